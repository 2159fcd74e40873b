import { randomUUID } from "node:crypto";
import { type Call, queryString } from "./call.js";
import { ApiError, apiError, HookferryError, NetworkError, RequestTimeoutError } from "./errors.js";
import { parseJson, stringifyJson } from "./json.js";
import { hadNoEffect, isTransient, maxRetryAfterMs, parseRetryAfter, pause, retryDelayMs } from "./retry.js";

interface Limits {
  /** The limit on each try, from connecting to the response's last byte. The default is a minute. */
  timeoutMs?: number | undefined;
  /** How often a request is sent again, where that is safe. The default is 3. */
  maxRetries?: number | undefined;
}

export interface ConnectionOptions extends Limits {
  /** Replaces the global `fetch`, for example to use a proxy or a private CA. */
  fetch?: typeof fetch | undefined;
}

export interface CallOptions extends Limits {
  /** Ends the call and its retries, which then throws the signal's reason. */
  signal?: AbortSignal | undefined;
}

export interface IdempotentCallOptions extends CallOptions {
  /** For 24 hours, a repeat with this key publishes nothing more. The default is a new key for each call, kept over its retries. */
  idempotencyKey?: string | undefined;
}

/** Sends requests, and sends them again where that is safe. */
export class Transport {
  readonly #url: string;
  readonly #token: string;
  readonly #options: ConnectionOptions;

  constructor(url: string, token: string, options: ConnectionOptions) {
    if (!/^https?:\/\/[^@?#/]+(\/[^?#]*)?$/i.test(url) || !URL.canParse(url)) {
      throw new TypeError("url must be an address such as http://localhost:8080, with no login or query");
    }
    // fetch would quote a bad header in its error.
    if (!/^[ -~]+$/.test(token?.trim() ?? "")) throw new TypeError("the API key or pull token is missing, or is not printable ASCII");
    this.#url = url.replace(/\/+$/, "");
    this.#token = token.trim();
    this.#options = options;
  }

  async send<T>(call: Call, options: IdempotentCallOptions = {}): Promise<T> {
    const { signal, maxRetries = this.#options.maxRetries ?? 3, timeoutMs = this.#options.timeoutMs ?? 60_000 } = options;
    const url = this.#url + call.path() + queryString(call.query);
    const headers = new Headers({ Authorization: `Bearer ${this.#token}`, "Content-Type": "application/json" });
    const idempotencyKey = call.idempotent ? options.idempotencyKey || randomUUID() : undefined;
    if (idempotencyKey) headers.set("Idempotency-Key", idempotencyKey);
    const body = call.body === undefined ? null : stringifyJson(call.body);

    for (let retries = 0; ; retries++) {
      try {
        const response = await this.#exchange(url, { method: call.method, headers, body, redirect: "manual" }, timeoutMs, signal);
        return this.#read(call, response);
      } catch (error) {
        if (idempotencyKey && error instanceof HookferryError) error.idempotencyKey = idempotencyKey;
        const safe = call.repeatable || call.idempotent ? isTransient(error) : hadNoEffect(error);
        const delay = retryDelayMs(error, retries);
        if (!(safe && retries < maxRetries && delay <= maxRetryAfterMs)) throw error;
        await pause(delay, signal);
      }
    }
  }

  async #exchange(url: string, request: RequestInit, timeoutMs: number, signal: AbortSignal | undefined): Promise<Received> {
    signal?.throwIfAborted();
    // AbortSignal.any would leak for as long as a consumer's signal lives.
    const controller = new AbortController();
    const abort = () => controller.abort();
    const timer = setTimeout(abort, Math.min(timeoutMs, 2 ** 31 - 1));
    signal?.addEventListener("abort", abort);
    try {
      const response = await (this.#options.fetch ?? fetch)(url, { ...request, signal: controller.signal });
      return { status: response.status, retryAfter: response.headers.get("Retry-After"), body: await response.text() };
    } catch (error) {
      signal?.throwIfAborted();
      if (controller.signal.aborted) throw new RequestTimeoutError(`no response from ${this.#url} within ${timeoutMs} ms`);
      const { message, code } = (error instanceof Error && error.cause instanceof Error ? error.cause : error) as NodeJS.ErrnoException;
      // The original error may hold the request, or the bytes of a response that quotes it.
      const cause = Object.assign(new Error(this.#redact(String(message || code))), { code });
      throw new NetworkError(`no response from ${this.#url}: ${cause.message}`, { cause });
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
    }
  }

  #read<T>(call: Call, { status, retryAfter, body }: Received): T {
    if (status < 200 || status > 299) throw apiError(status, this.#redact(body), parseRetryAfter(retryAfter));
    try {
      // Any server may answer 200 with JSON, and the events would be lost without a word.
      if (!call.empty && (!call.idempotent || status === 202)) return parseJson(body);
      if (call.empty && body === "") return undefined as T;
    } catch {
      // It is not JSON, so it is not the API's.
    }
    throw new ApiError({ status, detail: "the response is not the API's; check the URL" });
  }

  /** A proxy's error may quote the request. A short key, such as "secret" in development, is also a word of the API's messages. */
  #redact(text: string): string {
    return text.replaceAll(this.#token.length < 16 ? `Bearer ${this.#token}` : this.#token, "********");
  }
}

interface Received {
  status: number;
  retryAfter: string | null;
  body: string;
}
