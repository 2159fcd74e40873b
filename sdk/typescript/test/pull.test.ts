import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { test } from "node:test";
import { AuthenticationError, PullConsumer, Verifier } from "hookferry";
import { json, problem, serve } from "./server.js";

function item(id: string, secret = "secret") {
  const [body, time] = [JSON.stringify({ id, type: "order.paid", data: {} }), Math.floor(Date.now() / 1000)];
  const signature = createHmac("sha256", secret).update(`${time}.${body}`).digest("hex");
  return { receipt: id, body, headers: { "X-Localoy-Signature": `t=${time},v1=${signature}` } };
}

const consumerOf = (url: string) => new PullConsumer({ url: `${url}/v1/pull/ep_1`, token: "token", verifier: new Verifier("secret") });

test("the loop outlives failures, acknowledges only what was handled, and finishes before it stops", async (t) => {
  const items = [item("forged", "other"), item("fails"), item("stops"), item("last")];
  const { url, requests } = await serve(t, problem(503), json({ items: [] }), json({ items }), json({ acknowledged: 1 }));
  const stop = new AbortController();
  const errors: string[] = [];
  await consumerOf(url).run(
    async (event) => {
      if (event.id === "fails") throw new RangeError();
      stop.abort();
    },
    { signal: stop.signal, onError: (error) => errors.push((error as Error).name) },
  );
  assert.deepEqual(errors, ["ServerError", "VerificationError", "RangeError"]);
  assert.deepEqual(
    requests.slice(3).map((request) => request.body),
    ['{"receipts":["stops"]}', '{"receipts":["last"]}'],
  );
});

test("items whose lease has ended are left, and a refused token ends the loop", async (t) => {
  const { url } = await serve(t, json({ items: [item("late")] }), problem(401));
  const handled: unknown[] = [];
  await assert.rejects(
    consumerOf(url).run((event) => handled.push(event), { lease: -1 }),
    AuthenticationError,
  );
  assert.deepEqual(handled, []);
});

test("a stop ends a poll that is waiting", async (t) => {
  const stop = new AbortController();
  const { url, requests } = await serve(t, () => stop.abort());
  await consumerOf(url).run(() => {}, { signal: stop.signal, onError: assert.ifError });
  assert.equal(requests.length, 1);
});
