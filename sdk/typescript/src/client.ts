import { Operations } from "./generated/operations.js";
import { type ConnectionOptions, Transport } from "./transport.js";

export interface HookferryOptions extends ConnectionOptions {
  /** The API's address. The default is `HOOKFERRY_URL`, or else http://127.0.0.1:8080. */
  url?: string | undefined;
  /** The default is `HOOKFERRY_API_KEY`. */
  apiKey?: string | undefined;
}

/** A client of the API. It has a method for each route, named by the route's `operationId`. */
export class Hookferry extends Operations {
  constructor({ url, apiKey, ...options }: HookferryOptions = {}) {
    super(
      new Transport(url ?? (process.env.HOOKFERRY_URL || "http://127.0.0.1:8080"), apiKey ?? process.env.HOOKFERRY_API_KEY ?? "", options),
    );
  }
}
