import type { WebhookEvent } from "./events.js";
import type { PulledItem, ReceiveRequest } from "./generated/models.js";
import { PullOperations } from "./generated/operations.js";
import type { Json } from "./json.js";
import { isTransient, maxRetryAfterMs, pause, retryDelayMs } from "./retry.js";
import { type CallOptions, type ConnectionOptions, Transport } from "./transport.js";
import type { Verifier, VerifyOptions } from "./verifier.js";

export interface PullConsumerOptions extends ConnectionOptions {
  /** The endpoint's `pull_url`. */
  url: string | undefined;
  /** The endpoint's `pull_token`. */
  token: string | undefined;
  verifier: Verifier;
}

export interface RunOptions extends Pick<VerifyOptions, "values"> {
  /** Stops the loop, once the events that it has received are handled and acknowledged. */
  signal?: AbortSignal;
  /** The most events to receive at a time. The default is 10. */
  max?: number;
  /** The seconds that the handler has for all of those events. The default is 30. */
  lease?: number;
  /** Gets each failure that the loop outlives. The default is `console.error`. If it throws, the loop ends with that error. */
  onError?: (error: unknown) => void;
}

/** Fetches the events of a pull endpoint. */
export class PullConsumer {
  readonly #operations: PullOperations;
  readonly #id: string;
  readonly #verifier: Verifier;

  constructor({ url, token, verifier, ...options }: PullConsumerOptions) {
    const [, base, id] = /^(.+)\/v1\/pull\/([\w-]+)\/?$/.exec(url ?? "") ?? [];
    if (!base || !id) throw new TypeError("url must be the endpoint's pull_url, which ends in /v1/pull/ and its id");
    // A poll may wait for a minute.
    this.#operations = new PullOperations(new Transport(base, token ?? "", { ...options, timeoutMs: options.timeoutMs ?? 90_000 }));
    this.#id = id;
    this.#verifier = verifier;
  }

  /** Leases items, which are not verified yet. Most programs need only `run`. */
  async receive(request: ReceiveRequest = {}, options?: CallOptions): Promise<PulledItem[]> {
    return (await this.#operations.receivePulled(this.#id, request, options)).items;
  }

  /** Returns how many deliveries this made delivered. */
  async acknowledge(receipts: readonly string[], options?: CallOptions): Promise<number> {
    return (await this.#operations.acknowledgePulled(this.#id, { receipts }, options)).acknowledged;
  }

  /**
   * Verifies, handles and acknowledges one event after another, until `signal` aborts. An event that fails either of the first two
   * comes again when its lease ends. The loop outlives an outage, and throws if the token or a setting is refused.
   */
  async run<Data = Json>(handle: (event: WebhookEvent<Data>) => unknown, options: RunOptions = {}): Promise<void> {
    const { signal, max = 10, lease = 30, values = {}, onError = console.error } = options;
    for (let failures = 0; !signal?.aborted; ) {
      let items: PulledItem[];
      try {
        items = await this.receive({ max, lease, wait: 20 }, { signal, maxRetries: 0 });
        failures = 0;
      } catch (error) {
        if (signal?.aborted) return;
        if (!isTransient(error)) throw error;
        onError(error);
        // Retry-After may be 0.
        await pause(Math.min(Math.max(retryDelayMs(error, failures++), 100), maxRetryAfterMs), signal);
        continue;
      }
      const [now, leaseEnd] = [new Date(), performance.now() + lease * 1000];
      for (const item of items) {
        // Another consumer may have the rest by now.
        if (performance.now() > leaseEnd) break;
        try {
          for (const event of this.#verifier.events<Data>(item.body, item.headers, { now, values })) await handle(event);
          await this.acknowledge([item.receipt]);
        } catch (error) {
          onError(error);
        }
      }
    }
  }
}
