import { VerificationError } from "./errors.js";
import type { Json } from "./json.js";

/** One event, in the same shape for every profile, whether it came alone or in a batch. */
export interface WebhookEvent<Data = Json> {
  /** An event can come more than once, always with this id. */
  id: string;
  type: string;
  /** RFC 3339. A raw body has no time. */
  occurredAt: string | undefined;
  data: Data;
  /** The payload version that `data` is in, if there are versions. */
  version: string | undefined;
  /** It was sent by Test, and reports nothing that happened. */
  test: boolean;
  /** The request's headers, and for an event in a batch those that were forwarded with it. The names are in lower case. */
  headers: Record<string, string>;
}

/** The fields of all the envelopes together. */
interface Envelope<Data> {
  id?: string;
  event_id?: string;
  type?: string;
  event_type?: string;
  occurredAt?: string;
  timestamp?: string;
  version?: string;
  headers?: Record<string, string>;
  test?: boolean;
  data: Data;
}

const textFields = ["id", "event_id", "type", "event_type", "occurredAt", "timestamp", "version"];

/** A raw or transformed body may have a field named data too. */
function isEnvelope<Data>(body: unknown): body is Envelope<Data> {
  if (typeof body !== "object" || body === null || !("data" in body)) return false;
  return Object.entries(body).every(([name, value]) => !textFields.includes(name) || typeof value === "string");
}

export function readEvents<Data>(body: Json, headers: Map<string, string>, headerPrefix: string, raw: boolean): WebhookEvent<Data>[] {
  const header = (suffix: string) => headers.get(`${headerPrefix.toLowerCase()}-${suffix}`);
  // Only a raw body can be an array without being a batch.
  const batch = Array.isArray(body) && (!raw || header("batch-size") !== undefined);
  const envelopes: unknown[] = batch ? body : [raw ? { data: body, test: header("delivery-test") === "true" } : body];

  return envelopes.map((envelope) => {
    if (!isEnvelope<Data>(envelope)) {
      throw new VerificationError("malformed_body", 'the body is not an envelope; for a raw or transformed body, set envelope: "raw"');
    }
    const id = envelope.event_id ?? envelope.id ?? headers.get("webhook-id") ?? header("event-id");
    const type = envelope.event_type ?? envelope.type ?? header("event-type");
    if (id === undefined || type === undefined) {
      throw new VerificationError("missing_header", `no header that starts with ${headerPrefix} has the event's id and type`);
    }
    const forwarded = Object.entries(envelope.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value] as const);
    return {
      id,
      type,
      occurredAt: envelope.occurredAt ?? envelope.timestamp,
      data: envelope.data,
      version: envelope.version ?? header("event-version"),
      test: envelope.test === true,
      headers: Object.fromEntries([...forwarded, ...headers]),
    };
  });
}
