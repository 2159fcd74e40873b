import { VerificationError } from "./errors.js";
import { readEvents, type WebhookEvent } from "./events.js";
import { type Json, parseJson } from "./json.js";
import { type LegacySignature, legacy } from "./legacy-signature.js";
import { ed25519, type Scheme, type SignedRequest, standard, timestamped } from "./signature.js";

const profiles = {
  localoy: { signature: "timestamped", headerPrefix: "X-Localoy" },
  nexor: { signature: "timestamped", headerPrefix: "X-Nexor" },
  standard: { signature: "standard", headerPrefix: "X-Hookferry" },
} as const;

export interface VerifierOptions {
  /** The endpoint's built-in profile, or the one that its profile extends. The default is `localoy`. The next four keys override it. */
  profile?: keyof typeof profiles;
  /** A public key selects `ed25519` by itself. */
  signature?: "timestamped" | "standard" | "ed25519";
  headerPrefix?: string;
  /** Give `raw` also if the endpoint has a transform. The other envelopes are recognised. */
  envelope?: "localoy" | "nexor" | "standard" | "raw";
  /** Checks this signature in place of the profile's own. */
  legacySignature?: LegacySignature;
  /** How far the signed time may be from now, in either direction. The default is 300. Zero does not turn the check off. */
  toleranceSeconds?: number;
}

export interface VerifyOptions {
  /** When the request arrived, if it was stored and is verified later. */
  now?: Date;
  /** The placeholders of a legacy signature that no header carries. */
  values?: { url?: string; path?: string; tenant?: string; endpoint_id?: string };
}

/** The body exactly as it arrived. */
export type RequestBody = string | Uint8Array | ArrayBuffer;
/** A `Headers`, a `Map`, or an object such as Node's `request.headers`. */
export type RequestHeaders = Iterable<readonly [string, string]> | Record<string, string | string[] | undefined>;

/** Checks that requests come from Hookferry, and reads them without rounding a number. */
export class Verifier {
  readonly #schemes: Scheme[];
  readonly #headerPrefix: string;
  readonly #raw: boolean;
  readonly #tolerance: number;

  /** @param secret The endpoint's secret or `whpk_` public key. With several, any one may match. */
  constructor(secret: string | readonly string[] | undefined, options: VerifierOptions = {}) {
    const profile = profiles[options.profile ?? "localoy"];
    if (!profile) throw new TypeError("profile must be localoy, nexor or standard; for your own, give the one that it extends");
    const secrets = [secret ?? []].flat();
    if (secrets.length === 0 || !secrets.every((key) => key && typeof key === "string")) {
      throw new TypeError("the secret is missing, or is not a string");
    }
    this.#headerPrefix = options.headerPrefix ?? profile.headerPrefix;
    this.#raw = options.envelope === "raw";
    this.#tolerance = options.toleranceSeconds ?? 300;
    this.#schemes = secrets.map((key) =>
      newScheme(key, options.signature ?? profile.signature, this.#headerPrefix, options.legacySignature),
    );
  }

  /** Returns the parsed body, or throws a `VerificationError`. */
  verify<Body = Json>(body: RequestBody, headers: RequestHeaders, options: VerifyOptions = {}): Body {
    const request = { body: bytesOf(body), headers: lowerCase(headers), values: options.values ?? {} };
    this.#check(request, options.now ?? new Date());
    try {
      return parseJson(new TextDecoder().decode(request.body));
    } catch {
      throw new VerificationError("malformed_body", "the body is not JSON, or is nested too deeply");
    }
  }

  /** Verifies, and returns the request's one event, or the events of its batch in order. */
  events<Data = Json>(body: RequestBody, headers: RequestHeaders, options: VerifyOptions = {}): WebhookEvent<Data>[] {
    const known = lowerCase(headers);
    return readEvents(this.verify(body, known, options), known, this.#headerPrefix, this.#raw);
  }

  #check(request: SignedRequest, now: Date): void {
    const match = firstMatch(this.#schemes, request);
    if (match.signedAt === undefined) return;
    const gap = Math.abs(Math.floor(now.getTime() / 1000) - match.signedAt);
    // Written so that NaN fails.
    if (!(gap <= this.#tolerance)) {
      throw new VerificationError("outside_tolerance", `the signed time is ${gap} s off, and ${this.#tolerance} s is allowed`);
    }
  }
}

/** A secret and a public key read different headers, and a request may have those of only one. */
function firstMatch(schemes: Scheme[], request: SignedRequest): ReturnType<Scheme> {
  const unreadable: VerificationError[] = [];
  for (const scheme of schemes) {
    try {
      const checked = scheme(request);
      if (checked.matches) return checked;
    } catch (error) {
      if (!(error instanceof VerificationError)) throw error;
      unreadable.push(error);
    }
  }
  if (unreadable.length === schemes.length) throw unreadable[0];
  throw new VerificationError("mismatch", "no signature matches; check the secret, and that the body is unchanged");
}

function newScheme(key: string, signature: string, headerPrefix: string, legacySignature: LegacySignature | undefined): Scheme {
  // Anyone could forge an HMAC that is keyed with a public key.
  const isPublic = key.startsWith("whpk_");
  if (legacySignature && isPublic) throw new TypeError("a legacy signature needs the secret, not the public key");
  if (legacySignature) return legacy(key, legacySignature, headerPrefix);
  if (key.startsWith("whsk_")) throw new TypeError("this is the private key; verify with the public one, which starts with whpk_");
  if (isPublic || signature === "ed25519") return ed25519(key);
  return signature === "standard" ? standard(key) : timestamped(key, `${headerPrefix}-Signature`);
}

function bytesOf(body: RequestBody): Uint8Array {
  if (typeof body === "string") return Buffer.from(body);
  if (ArrayBuffer.isView(body)) return body;
  if (body instanceof ArrayBuffer) return new Uint8Array(body);
  throw new TypeError("the body must be the bytes that arrived, not parsed JSON; in Express, use express.raw()");
}

function lowerCase(headers: RequestHeaders): Map<string, string> {
  const entries = Symbol.iterator in headers ? Array.from(headers as Iterable<readonly [string, string]>) : Object.entries(headers);
  return new Map(entries.flatMap(([name, value]) => (value === undefined ? [] : [[name.toLowerCase(), String(value)] as const])));
}
