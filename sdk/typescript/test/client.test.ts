import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { ApiError, Hookferry, NetworkError, RateLimitError, RequestTimeoutError, ServerError } from "hookferry";
import { hangUp, json, problem, type Reply, serve, silence } from "./server.js";

const apiKey = "a-key-that-must-stay-secret";
const event = { tenant: "acme", type: "order.paid", data: {} };

test("a publish keeps one idempotency key over its retries, and the next has another", async (t) => {
  const { url, requests } = await serve(t, problem(503), problem(429), json({ id: "evt" }, 202));
  const client = new Hookferry({ url, apiKey });
  assert.equal((await client.publishEvent(event)).id, "evt");
  await client.publishEvent(event);
  await client.publishEvents([event], { idempotencyKey: "mine" });
  const keys = requests.map((request) => request.headers["idempotency-key"]);
  assert.deepEqual(keys, [keys[0], keys[0], keys[0], keys[3], "mine"]);
  assert.notEqual(keys[0], keys[3]);
});

test("a publish that fails for good names its key", async (t) => {
  const { url, requests } = await serve(t, problem(503));
  const error = await new Hookferry({ url, apiKey }).publishEvent(event).catch((error) => error);
  assert.ok(error instanceof ServerError);
  assert.equal(requests.length, 4);
  assert.equal(error.idempotencyKey, requests[0].headers["idempotency-key"]);
});

test("a publish that another server answers is an error", async (t) => {
  const { url } = await serve(t, json({ id: "evt", status: "ok" }));
  await assert.rejects(new Hookferry({ url, apiKey }).publishEvent(event), /not the API's/);
});

test("only what is safe is sent again", async (t) => {
  const read = (client: Hookferry) => client.getStatus();
  const write = (client: Hookferry) => client.replayDelivery("acme", "dlv_1");
  const cases: [(client: Hookferry) => Promise<unknown>, Reply, number][] = [
    [read, hangUp, 2],
    [read, problem(502, "Thu, 01 Jan 1970 00:00:00 GMT"), 2],
    [read, problem(404), 1],
    [write, hangUp, 1],
    [write, problem(503), 1],
    [write, problem(429), 2],
  ];
  for (const [call, reply, sent] of cases) {
    const { url, requests } = await serve(t, reply);
    await assert.rejects(call(new Hookferry({ url, apiKey, maxRetries: 1 })));
    assert.equal(requests.length, sent);
  }
});

test("a write is sent again if it never connected", async () => {
  let tries = 0;
  const refused = new TypeError("fetch failed", { cause: Object.assign(new Error("refused"), { code: "ECONNREFUSED" }) });
  const fetch = async () => (tries++ === 0 ? Promise.reject(refused) : Response.json({ id: "dlv_2" }));
  assert.equal((await new Hookferry({ apiKey, fetch }).replayDelivery("acme", "dlv_1")).id, "dlv_2");
});

test("a long Retry-After is left to the caller", async (t) => {
  const { url, requests } = await serve(t, problem(429, "3600"));
  await assert.rejects(new Hookferry({ url, apiKey }).getStatus(), { name: RateLimitError.name, retryAfterMs: 3_600_000 });
  assert.equal(requests.length, 1);
});

test("a timeout covers the body, and a signal ends a call and its wait", async (t) => {
  const stalled = await serve(t, (response) => response.write("{"));
  await assert.rejects(new Hookferry({ url: stalled.url, apiKey }).getStatus({ timeoutMs: 50, maxRetries: 0 }), RequestTimeoutError);
  for (const reply of [silence, problem(503, "50")]) {
    const { url } = await serve(t, reply);
    await assert.rejects(new Hookferry({ url, apiKey }).getStatus({ signal: AbortSignal.timeout(100) }), { name: "TimeoutError" });
  }
});

test("the key follows no redirect, and is in no error", async (t) => {
  const other = await serve(t, json({}));
  const replies: [Reply, typeof ApiError | typeof NetworkError, RegExp][] = [
    [json({}, 307, { Location: other.url }), ApiError, /redirect/],
    [json({ detail: `bad header: Bearer ${apiKey}` }, 400), ApiError, /bad header/],
    [(response) => response.socket?.end(`${apiKey}\r\n\r\n`), NetworkError, /no response/],
    [(response) => response.end(`<html>${apiKey}`), ApiError, /not the API's/],
    [(response) => response.writeHead(502).end(`<html>${apiKey}`), ServerError, /proxy/],
  ];
  for (const [reply, kind, message] of replies) {
    const client = new Hookferry({ url: (await serve(t, reply)).url, apiKey, maxRetries: 0 });
    const error = await client.getStatus().catch((error) => error);
    assert.ok(error instanceof kind);
    assert.match(error.message, message);
    assert.ok(!inspect([error, client], { depth: 9, showHidden: true }).includes(apiKey));
  }
  assert.equal(other.requests.length, 0);
  assert.throws(() => new Hookferry({ apiKey: "two\nlines" }), { message: /^the API key or pull token is missing/ });
  assert.throws(() => new Hookferry({ apiKey, url: "http://user:password@localhost" }), /no login/);
});

test("a value cannot lead to another route", async (t) => {
  const { url, requests } = await serve(t, json({}));
  const client = new Hookferry({ url: `${url}/prefix/`, apiKey });
  for (const id of ["", "..", "a/b", undefined as never]) await assert.rejects(client.deleteEndpoint("acme", id), /not a tenant or an id/);
  await client.getEndpoint("a?b", "%2e%2e");
  assert.deepEqual(
    requests.map((request) => request.url),
    ["/prefix/v1/tenants/a%3Fb/endpoints/%252e%252e"],
  );
});

test("paging passes empty pages, keeps the filters and accepts what is new", async (t) => {
  const newer = { id: "b", status: "archived", colour: "red" };
  const pages = [
    { items: [], next_cursor: "1", stopped_early: true },
    { items: [{ id: "a" }], next_cursor: "2" },
    { items: [newer], next_cursor: null },
  ];
  const { url, requests } = await serve(t, ...[...pages, pages[1]].map((page) => json(page)));
  const query = { q: "a+b c", status: ["failed", "skipped"], since: new Date(0), until: undefined } as const;
  const found = new Hookferry({ url, apiKey }).listDeliveries("acme", query);
  assert.deepEqual(await found.toArray(), [{ id: "a" }, newer]);
  assert.equal(
    requests[2].url,
    "/v1/tenants/acme/deliveries?q=a%2Bb%20c&status=failed%2Cskipped&since=1970-01-01T00%3A00%3A00.000Z&cursor=2",
  );
  assert.deepEqual(await found.toArray(1), [{ id: "a" }]);
  assert.equal(requests.length, 4);
});
