// These need a running Hookferry, which services/e2e/sdk starts.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { ApiError, Hookferry, JsonNumber, Pages, PullConsumer, parseJson, stringifyJson, Verifier, type WebhookEvent } from "hookferry";

const { HOOKFERRY_URL: url, LOSSY_URL: lossyUrl } = process.env;
assert.ok(url && lossyUrl, "run make test-sdk");
const client = new Hookferry();
const data = {
  id: 12345678901234567890n,
  rate: new JsonNumber("0.1000000000000000055"),
  price: new JsonNumber("1.10"),
  text: "Åse ☃ 1.10",
};
const exact = '{"id":12345678901234567890,"rate":0.1000000000000000055,"price":1.10,"text":"Åse ☃ 1.10"}';

test("events are published once through a lost response, pulled, paged and read without rounding", async () => {
  const tenant = randomUUID();
  const endpoint = await client.createEndpoint(tenant, { kind: "pull", ordered: true });
  const event = { tenant, type: "order.paid", ordering_key: "order", occurred_at: new Date(1e12), data };
  const lossy = new Hookferry({ url: lossyUrl });
  const ids = [(await lossy.publishEvent(event)).id, ...(await lossy.publishEvents([event, event])).items.map((item) => item.id)];

  const stop = new AbortController();
  const pulled: WebhookEvent[] = [];
  const consumer = new PullConsumer({ url: endpoint.pull_url, token: endpoint.pull_token, verifier: new Verifier(endpoint.secret) });
  await consumer.run((event) => pulled.push(event) === 3 && stop.abort(), { signal: stop.signal, onError: assert.ifError });
  assert.deepEqual(
    pulled.map((event) => [event.id, event.occurredAt, stringifyJson(event.data)]),
    ids.map((id) => [id, "2001-09-09T01:46:40Z", exact]),
  );

  const delivered = client.listDeliveries(tenant, { status: ["delivered"], limit: 2 });
  while ((await delivered.toArray()).length < 3) await setTimeout(25);
  const [{ id }] = (await delivered.firstPage()).items;
  assert.equal(stringifyJson(parseJson((await client.getDelivery(tenant, id)).payload)), exact);
  const preview = await client.previewPayload(tenant, { delivery_id: id, transform: "data" });
  assert.equal(stringifyJson(parseJson(preview.body ?? "")), exact);

  await client.testEndpoint(tenant, endpoint.id);
  const [item] = await consumer.receive({ wait: 60 });
  assert.equal(new Verifier(endpoint.secret).events(item.body, item.headers)[0].test, true);
  assert.equal((await client.updateEndpoint(tenant, endpoint.id, { description: "one field" })).ordered, true);
  assert.equal(await client.deleteEndpoint(tenant, endpoint.id), undefined);
});

test("an event type's example and schema are not rounded", async () => {
  const type = (await client.listEventTypes().toArray()).find((type) => type.name === "order.paid");
  assert.equal(stringifyJson(parseJson(type?.example ?? "")), exact);
  assert.match(stringifyJson(type?.schema), /:12345678901234567891\b/);
});

test("a problem becomes an error of its kind", async () => {
  const message = /^url: /;
  await assert.rejects(client.createEndpoint("acme", { url: "nonsense" }), { name: "InvalidRequestError", status: 422, message });
  await assert.rejects(client.getEndpoint("acme", "ep_none"), { name: "NotFoundError" });
  await assert.rejects(new Hookferry({ apiKey: "wrong" }).getStatus(), { name: "AuthenticationError" });
  const reader = new Hookferry({ apiKey: (await client.createKey({ name: "reader", scopes: ["read"] })).key });
  await assert.rejects(reader.eraseTenant("nobody"), { name: "ForbiddenError" });
});

test("every route has a method that calls it", async () => {
  const { paths } = (await (await fetch(`${url}/openapi.json`)).json()) as {
    paths: Record<string, Record<string, { operationId: string }>>;
  };
  let called = "";
  const recorder = new Hookferry({
    fetch: async (address, request) => {
      called = `${request?.method} ${address}`;
      return new Response("", { status: 418 });
    },
  }) as unknown as Record<string, (...values: string[]) => Promise<unknown> | Pages<never, never>>;
  for (const [path, operations] of Object.entries(paths).filter(([path]) => !path.startsWith("/v1/pull/"))) {
    for (const [method, { operationId }] of Object.entries(operations)) {
      const result = recorder[operationId](...Array.from(path.matchAll(/\{(\w+)\}/g), (match) => match[1]));
      await assert.rejects(result instanceof Pages ? result.firstPage() : result, ApiError);
      assert.equal(called, `${method.toUpperCase()} ${url}${path.replace(/[{}]/g, "")}`);
    }
  }
});
