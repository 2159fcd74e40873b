import { createHmac, createPublicKey, timingSafeEqual, verify } from "node:crypto";
import { VerificationError } from "./errors.js";

/** A request that is not verified yet. */
export interface SignedRequest {
  /** The names are in lower case. */
  headers: Map<string, string>;
  body: Uint8Array;
  /** What the receiver knows of a legacy signature's placeholders. */
  values: Record<string, string | undefined>;
}

/** Checks a request with one key. `signedAt` is in Unix seconds, and is missing if the signature covers no time. */
export type Scheme = (request: SignedRequest) => { matches: boolean; signedAt: number | undefined };

const paddedBase64 = /^(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/;

export function requiredHeader(request: SignedRequest, name: string): string {
  const value = request.headers.get(name.toLowerCase());
  if (!value) throw new VerificationError("missing_header", `the request has no ${name} header; check the endpoint's profile`);
  return value;
}

/** Takes the same time wherever the two differ. */
export function equal(offered: string, expected: string): boolean {
  const [a, b] = [Buffer.from(offered), Buffer.from(expected)];
  return a.length === b.length && timingSafeEqual(a, b);
}

function withPrefix(fields: string[], prefix: string, header: string): [string, ...string[]] {
  const [first, ...rest] = fields.filter((field) => field.startsWith(prefix)).map((field) => field.slice(prefix.length));
  if (first === undefined) throw new VerificationError("malformed_header", `the ${header} header has no "${prefix}"`);
  return [first, ...rest];
}

function unixSeconds(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new VerificationError("malformed_header", "the timestamp is not in Unix seconds");
  return Number(text);
}

export function timestamped(secret: string, header: string): Scheme {
  return (request) => {
    const fields = requiredHeader(request, header)
      .split(",")
      .map((field) => field.trim());
    const [timestamp] = withPrefix(fields, "t=", header);
    const expected = createHmac("sha256", secret).update(`${timestamp}.`).update(request.body).digest("hex");
    return { signedAt: unixSeconds(timestamp), matches: withPrefix(fields, "v1=", header).some((offered) => equal(offered, expected)) };
  };
}

function readStandard(request: SignedRequest, version: string) {
  const offered = withPrefix(requiredHeader(request, "webhook-signature").split(" "), `${version},`, "webhook-signature");
  const timestamp = requiredHeader(request, "webhook-timestamp");
  const signed = Buffer.concat([Buffer.from(`${requiredHeader(request, "webhook-id")}.${timestamp}.`), request.body]);
  return { offered, signed, signedAt: unixSeconds(timestamp) };
}

export function standard(secret: string): Scheme {
  const encoded = secret.replace(/^whsec_/, "");
  // Like the sender, take a secret that is not base64 as it is. An endpoint may keep one from another profile.
  const key = encoded && paddedBase64.test(encoded) ? Buffer.from(encoded, "base64") : secret;
  return (request) => {
    const { offered, signed, signedAt } = readStandard(request, "v1");
    const expected = createHmac("sha256", key).update(signed).digest("base64");
    return { signedAt, matches: offered.some((signature) => equal(signature, expected)) };
  };
}

/** The sender signs with five keys at most, and each signature that is offered costs a pass over the body. */
const maxEd25519Signatures = 10;

export function ed25519(publicKey: string): Scheme {
  if (!/^whpk_[A-Za-z0-9+/]{43}=$/.test(publicKey)) throw new TypeError("a public key is whpk_ followed by the base64 of 32 bytes");
  const x = Buffer.from(publicKey.slice("whpk_".length), "base64").toString("base64url");
  const key = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x } });
  return (request) => {
    const { offered, signed, signedAt } = readStandard(request, "v1a");
    const accepts = (signature: string) => paddedBase64.test(signature) && verify(null, signed, key, Buffer.from(signature, "base64"));
    return { signedAt, matches: offered.slice(0, maxEd25519Signatures).some(accepts) };
  };
}
