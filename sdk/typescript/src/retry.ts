import { setTimeout } from "node:timers/promises";
import { ApiError, NetworkError, RateLimitError } from "./errors.js";

/** A caller who is asked to wait for longer gets the error instead. */
export const maxRetryAfterMs = 60_000;

const transientStatuses = [408, 429, 500, 502, 503, 504];
const notConnectedCodes = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "UND_ERR_CONNECT_TIMEOUT"];

export function isTransient(error: unknown): boolean {
  return error instanceof NetworkError || (error instanceof ApiError && transientStatuses.includes(error.status));
}

/** Whether the request surely had no effect, so that even a write can be sent again. */
export function hadNoEffect(error: unknown): boolean {
  if (error instanceof RateLimitError) return true;
  const cause = error instanceof NetworkError ? error.cause : undefined;
  return cause instanceof Error && "code" in cause && notConnectedCodes.includes(String(cause.code));
}

/** Doubles from half a second to 8 seconds, less up to half at random, unless the response named a delay. */
export function retryDelayMs(error: unknown, earlierRetries: number): number {
  const backoff = Math.min(500 * 2 ** earlierRetries, 8000) * (1 - Math.random() / 2);
  return (error instanceof ApiError ? error.retryAfterMs : undefined) ?? backoff;
}

/** Reads seconds or a date. */
export function parseRetryAfter(header: string | null): number | undefined {
  if (header === null) return undefined;
  const delay = /^\d+(\.\d+)?$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(delay) ? undefined : Math.max(delay, 0);
}

/** Returns early if the signal aborts. */
export async function pause(delayMs: number, signal: AbortSignal | undefined): Promise<void> {
  await setTimeout(delayMs, undefined, { signal }).catch(() => {});
}
