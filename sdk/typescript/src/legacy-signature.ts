import { createHmac } from "node:crypto";
import { VerificationError } from "./errors.js";
import { equal, requiredHeader, type Scheme, type SignedRequest } from "./signature.js";

/** A profile's `legacy_signature`, with the keys and the defaults of the config file. */
export interface LegacySignature {
  header: string;
  signed?: string;
  hash?: "md5" | "sha1" | "sha256" | "sha384" | "sha512";
  key?: "text" | "hex" | "base64";
  encoding?: "hex" | "hex_upper" | "base64" | "base64url";
  format?: string;
  separator?: string;
  timestamp_header?: string;
  headers?: Record<string, string>;
}

/** A template's literal text, or one of its placeholders. */
type Part = { text: string; field?: never } | { field: string };
type Values = SignedRequest["values"];

const times: Record<string, { pattern: string; seconds: (text: string) => number }> = {
  timestamp: { pattern: "\\d{1,15}", seconds: Number },
  timestamp_ms: { pattern: "\\d{1,15}", seconds: (text) => Math.floor(Number(text) / 1000) },
  timestamp_iso: { pattern: "[\\dT:-]{19}Z", seconds: (text) => Date.parse(text) / 1000 },
};
const inOwnHeaders = { event_id: "event-id", event_type: "event-type", delivery_id: "delivery-id", attempt: "delivery-attempt" };

function parseTemplate(template: string): Part[] {
  const parts = template.matchAll(/\{\{|\}\}|\{(\w+)\}|[^{}]+|[{}]/g);
  return Array.from(parts, ([text, field]) => (field ? { field } : { text: /^[{}]/.test(text) ? text.charAt(0) : text }));
}

function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** Adds to `values` the placeholders that a header carries. Those that are known already must agree. */
function readHeader(request: SignedRequest, name: string, template: Part[], values: Values, signaturePattern: string): void {
  const unknown: string[] = [];
  const pattern = template.map((part) => {
    if (part.field === undefined) return literal(part.text);
    const known = values[part.field];
    if (known !== undefined) return literal(known);
    if (unknown.includes(part.field)) return `\\k<${part.field}>`;
    unknown.push(part.field);
    return `(?<${part.field}>${part.field === "signature" ? signaturePattern : (times[part.field]?.pattern ?? "[\\w.:@/-]{1,256}")})`;
  });
  const match = new RegExp(`^${pattern.join("")}$`).exec(requiredHeader(request, name));
  if (!match) throw new VerificationError("malformed_header", `the ${name} header does not have the expected format`);
  Object.assign(values, match.groups);
}

/** Like the sender, it takes a secret that is not in the given form as text. */
function decodeKey(secret: string, form: string): Buffer {
  const base64 = secret.replace(/^whsec_|=+$/g, "");
  if (form === "hex" && /^([0-9a-f]{2})+$/i.test(secret)) return Buffer.from(secret, "hex");
  if (form === "base64" && /^[A-Za-z0-9+/]+$/.test(base64) && base64.length % 4 !== 1) return Buffer.from(base64, "base64");
  return Buffer.from(secret);
}

export function legacy(secret: string, config: LegacySignature, headerPrefix: string): Scheme {
  const { hash = "sha256", encoding = "hex", separator = "" } = config;
  const key = decodeKey(secret, config.key ?? "text");
  const sign = (pieces: (string | Uint8Array)[]) => {
    const mac = createHmac(hash, key);
    for (const piece of pieces) mac.update(piece);
    return encoding === "hex_upper" ? mac.digest("hex").toUpperCase() : mac.digest(encoding);
  };
  const one = `[\\w+/=-]{${sign([]).length}}`;
  const signaturePattern = separator ? `${one}(?:${literal(separator)}${one})*` : one;

  const signed = parseTemplate(config.signed ?? "{body}");
  const covers = (field: string | undefined) => field !== undefined && signed.some((part) => part.field === field);
  const time = Object.keys(times).find(covers);
  const headers = Object.entries({ [config.header]: config.format ?? "{signature}", ...config.headers });
  if (config.timestamp_header && time) headers.push([config.timestamp_header, `{${time}}`]);
  const templates = headers.map(([name, template]) => [name, parseTemplate(template)] as const);

  return (request) => {
    const values: Values = { ...request.values };
    for (const [field, suffix] of Object.entries(inOwnHeaders))
      values[field] ??= request.headers.get(`${headerPrefix.toLowerCase()}-${suffix}`);
    for (const [name, template] of templates) {
      const needed = template.some(({ field = "" }) => values[field] === undefined && (field === "signature" || covers(field)));
      if (needed) readHeader(request, name, template, values, signaturePattern);
    }
    const value = (field: string) => values[field] ?? missing(field, headerPrefix);
    const expected = sign(
      signed.map((part) => (part.field === undefined ? part.text : part.field === "body" ? request.body : value(part.field))),
    );
    const offered = Array.from(
      value("signature").matchAll(new RegExp(`(${one})(?:${literal(separator)}|$)`, "g")),
      (match) => match[1] ?? "",
    );
    return {
      matches: offered.some((signature) => equal(signature, expected)),
      signedAt: time ? times[time]?.seconds(value(time)) : undefined,
    };
  };
}

function missing(field: string, headerPrefix: string): never {
  if (field in inOwnHeaders) throw new VerificationError("missing_header", `no header that starts with ${headerPrefix} has {${field}}`);
  throw new TypeError(`the legacy signature needs {${field}}, which no header carries; give it in values`);
}
