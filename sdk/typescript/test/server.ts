import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { TestContext } from "node:test";

export type Reply = (response: ServerResponse) => void;

export function json(body: unknown, status = 200, headers: Record<string, string> = {}): Reply {
  return (response) => response.writeHead(status, headers).end(JSON.stringify(body));
}

export function problem(status: number, retryAfter = "0"): Reply {
  return json({ detail: "it failed" }, status, { "Retry-After": retryAfter });
}

export const hangUp: Reply = (response) => response.destroy();
export const silence: Reply = () => {};

/** Starts a stand-in for the API that gives the replies in turn, and then the last one again. */
export async function serve(t: TestContext, ...replies: Reply[]) {
  const requests: { url: string; headers: IncomingHttpHeaders; body: string }[] = [];
  const server = createServer(async (request, response) => {
    const count = requests.push({ url: request.url ?? "", headers: request.headers, body: await text(request) });
    replies[Math.min(count, replies.length) - 1](response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}
