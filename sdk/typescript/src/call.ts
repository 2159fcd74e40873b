/** A request, as a generated method describes it. */
export interface Call {
  method: string;
  path: Route;
  query?: object;
  body?: unknown;
  /** Sending it twice does no harm. */
  repeatable?: boolean;
  /** It takes an Idempotency-Key, which makes it repeatable. */
  idempotent?: boolean;
  /** The response has no body. */
  empty?: boolean;
}

/** It is lazy, so that a bad value rejects the call's promise like any other failure. */
type Route = () => string;

export function route(literals: TemplateStringsArray, ...values: string[]): Route {
  return () => String.raw(literals, ...values.map(segment));
}

function segment(value: string): string {
  // Once a proxy has cleaned the path, these would name another route, such as the tenant's erasure.
  if (typeof value !== "string" || /^\.*$|\//.test(value)) throw new TypeError(`${JSON.stringify(value)} is not a tenant or an id`);
  return encodeURIComponent(value);
}

export function queryString(query: object = {}): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null);
  const pairs = given.map(([name, value]) => `${name}=${encodeURIComponent(value instanceof Date ? value.toISOString() : String(value))}`);
  return pairs.length > 0 ? `?${pairs.join("&")}` : "";
}
