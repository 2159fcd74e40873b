import type { FieldProblem, Problem } from "./generated/models.js";

/** The base of every failure of a call or a verification. A wrong argument throws a `TypeError` instead. */
export class HookferryError extends Error {
  override name = this.constructor.name;
  /** Set if a publish failed. Repeat it with this key, and no event is doubled. */
  declare idempotencyKey?: string;
}

/** No complete response came. The request may have taken effect. */
export class NetworkError extends HookferryError {}

/** No complete response came within `timeoutMs`. */
export class RequestTimeoutError extends NetworkError {}

/** The API, or a proxy in front of it, refused the request. */
export class ApiError extends HookferryError {
  readonly status: number;
  /** The cause, for people. Its wording may change. */
  readonly detail: string;
  /** Names the cause where the status is not enough, such as `payload_removed`. */
  readonly code: string | undefined;
  /** What is wrong with each invalid field. */
  readonly errors: FieldProblem[];
  /** The delay that the response's Retry-After header asked for. */
  readonly retryAfterMs: number | undefined;

  constructor(problem: Omit<Problem, "title">, retryAfterMs?: number) {
    super(`${problem.detail} (${problem.status})`);
    this.status = problem.status;
    this.detail = problem.detail;
    this.code = problem.code;
    this.errors = problem.errors ?? [];
    this.retryAfterMs = retryAfterMs;
  }
}

/** 400, 413 or 422. */
export class InvalidRequestError extends ApiError {}
/** 401. */
export class AuthenticationError extends ApiError {}
/** 403: the key lacks the scope, or belongs to another tenant. */
export class ForbiddenError extends ApiError {}
/** 404. */
export class NotFoundError extends ApiError {}
/** 409. */
export class ConflictError extends ApiError {}
/** 429. */
export class RateLimitError extends ApiError {}
/** Any 5xx. The request may have taken effect. */
export class ServerError extends ApiError {}

const byStatus: Record<number, typeof ApiError> = {
  400: InvalidRequestError,
  401: AuthenticationError,
  403: ForbiddenError,
  404: NotFoundError,
  409: ConflictError,
  413: InvalidRequestError,
  422: InvalidRequestError,
  429: RateLimitError,
};

export function apiError(status: number, body: string, retryAfterMs: number | undefined): ApiError {
  const kind = byStatus[status] ?? (status >= 500 ? ServerError : ApiError);
  const detail =
    status < 400
      ? "the response is a redirect, which is never followed; set url to the API's own address"
      : "the response is not the API's; it may come from a proxy";
  return new kind({ detail, ...readProblem(body), status }, retryAfterMs);
}

function readProblem(body: string): Problem | undefined {
  try {
    const problem = JSON.parse(body);
    return typeof problem?.detail === "string" ? problem : undefined;
  } catch {
    return undefined;
  }
}

export type VerificationFailure = "missing_header" | "malformed_header" | "mismatch" | "outside_tolerance" | "malformed_body";

/** The request must not be trusted, or cannot be read. */
export class VerificationError extends HookferryError {
  readonly reason: VerificationFailure;

  constructor(reason: VerificationFailure, message: string) {
    super(message);
    this.reason = reason;
  }
}
