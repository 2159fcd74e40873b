export { Hookferry, type HookferryOptions } from "./client.js";
export {
  ApiError,
  AuthenticationError,
  ConflictError,
  ForbiddenError,
  HookferryError,
  InvalidRequestError,
  NetworkError,
  NotFoundError,
  RateLimitError,
  RequestTimeoutError,
  ServerError,
  VerificationError,
  type VerificationFailure,
} from "./errors.js";
export type { WebhookEvent } from "./events.js";
export type * from "./generated/models.js";
export { type Json, JsonNumber, parseJson, RawJson, stringifyJson } from "./json.js";
export type { LegacySignature } from "./legacy-signature.js";
export { Pages } from "./pages.js";
export { PullConsumer, type PullConsumerOptions, type RunOptions } from "./pull.js";
export type { CallOptions, ConnectionOptions, IdempotentCallOptions } from "./transport.js";
export { type RequestBody, type RequestHeaders, Verifier, type VerifierOptions, type VerifyOptions } from "./verifier.js";
