// WEBHOOKS names a file of requests that the real sender signed. services/e2e/sdk records them.
import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { stringifyJson, VerificationError, Verifier, type VerifierOptions } from "hookferry";

interface Webhook {
  name: string;
  profile: Pick<VerifierOptions, "signature" | "envelope"> & {
    extends: VerifierOptions["profile"];
    header_prefix?: string;
    legacy_signature?: VerifierOptions["legacySignature"];
  };
  values: Record<string, string>;
  secrets: string[];
  signs_time: boolean;
  headers: Record<string, string>;
  body: string;
  ids: string[];
  data: string;
}

const webhooks: Webhook[] = JSON.parse(readFileSync(process.env.WEBHOOKS ?? "", "utf8"));
const named = (name: string) => webhooks.find((webhook) => webhook.name === name) ?? assert.fail(name);
const day = 86_400_000;

for (const { name, profile, values, secrets, signs_time, headers, body, ids, data } of webhooks) {
  const { extends: base, header_prefix: headerPrefix, legacy_signature: legacySignature, ...rest } = profile;
  // On a busy machine, the requests may be minutes old by now.
  const options = { ...rest, profile: base, headerPrefix, legacySignature, toleranceSeconds: 3600 };
  const verifier = new Verifier(secrets[0], options);
  const wrong = secrets[0].startsWith("whpk_") ? "whpk_11qYAYKxCrfVS/7TyWQHOg7hcvPapiMlrwIaaPcHURo=" : "another secret";

  test(`${name}: each secret of a rotation verifies it`, () => {
    for (const secret of secrets) {
      const events = new Verifier([wrong, secret], options).events(Buffer.from(body), new Headers(headers), { values });
      assert.deepEqual(
        events.map((event) => [event.id, event.type, event.version, event.test, stringifyJson(event.data)]),
        ids.map((id) => [id, "order.paid", "v1", false, data]),
      );
      assert.equal(events[0].occurredAt === undefined, profile.envelope === "raw" && ids.length === 1);
    }
    assert.equal(stringifyJson(verifier.verify(body, headers, { values })), body);
  });

  test(`${name}: a change, a wrong secret or a wrong time is refused`, () => {
    assert.throws(() => verifier.verify(body.replace("1.10", "1.1"), headers, { values }), { reason: "mismatch" });
    assert.throws(() => new Verifier(wrong, options).verify(body, headers, { values }), { reason: "mismatch" });
    assert.throws(() => verifier.verify(body, {}, { values }), { reason: "missing_header" });
    for (const now of signs_time ? [Date.now() + day, Date.now() - day, Number.NaN] : []) {
      assert.throws(() => verifier.verify(body, headers, { values, now: new Date(now) }), { reason: "outside_tolerance" });
    }
    for (const header of Object.keys(headers).filter((name) => /signature|hmac|time|webhook-id/i.test(name))) {
      if (legacySignature && header === "X-Localoy-Signature") continue;
      const shifted = headers[header].replace(/\d/g, (digit) => String((Number(digit) + 1) % 10)).replace("one", "two");
      for (const value of ["", "é", "t=,v1=", "v1, v1a,", headers[header].slice(0, 9), shifted].filter((v) => v !== headers[header])) {
        assert.throws(() => verifier.verify(body, { ...headers, [header]: value }, { values }), VerificationError, `${header}: ${value}`);
      }
    }
  });
}

test("the tolerance is five minutes, to the second", () => {
  const { secrets, body, headers } = named("standard");
  const after = (seconds: number) => ({ now: new Date((Number(headers["Webhook-Timestamp"]) + seconds) * 1000) });
  const verifier = new Verifier(secrets, { profile: "standard" });
  for (const seconds of [-300, 300]) assert.ok(verifier.verify(body, headers, after(seconds)));
  for (const seconds of [-301, 301]) assert.throws(() => verifier.verify(body, headers, after(seconds)), { reason: "outside_tolerance" });
});

test("a secret and a public key can be given together", () => {
  const [shared, signed] = [named("standard"), named("ed25519")];
  const verifier = new Verifier([shared.secrets[0], signed.secrets[0]], { profile: "standard", toleranceSeconds: 3600 });
  for (const { body, headers } of [shared, signed]) assert.equal(verifier.events(body, headers)[0].id, "one");
  assert.throws(() => verifier.verify(`${signed.body} `, signed.headers), { reason: "mismatch" });
});

test("a signed body that only looks like an envelope is malformed", () => {
  for (const body of ['{"id":1,"type":"a","data":{}}', '{"id":"a","type":"a","timestamp":1,"data":{}}', "[null]", '"data"']) {
    const headers = { "X-Hmac": createHmac("sha256", "secret").update(body).digest("hex") };
    const verifier = new Verifier("secret", { legacySignature: { header: "X-Hmac" } });
    assert.throws(() => verifier.events(body, headers), { reason: "malformed_body" });
  }
});

test("a mistake in the setup is named", () => {
  const [publicKey] = named("ed25519").secrets;
  assert.throws(() => new Verifier(undefined), /secret is missing/);
  assert.throws(() => new Verifier(["secret", ""]), /secret is missing/);
  assert.throws(() => new Verifier(Buffer.from("secret") as never), /not a string/);
  assert.throws(() => new Verifier("whsk_AAAA"), /private key/);
  assert.throws(() => new Verifier("secret", { signature: "ed25519" }), /whpk_/);
  assert.throws(() => new Verifier(publicKey, { legacySignature: { header: "X-Hmac" } }), /not the public key/);
  assert.throws(() => new Verifier("secret").verify({} as never, {}), /not parsed JSON/);
  const raw = named("raw");
  assert.throws(
    () => new Verifier(raw.secrets, { headerPrefix: "X-Acme", toleranceSeconds: 3600 }).events(raw.body, raw.headers),
    /envelope/,
  );
  const { secrets, profile, body, headers } = named("everything");
  assert.throws(() => new Verifier(secrets, { legacySignature: profile.legacy_signature }).verify(body, headers), /give it in values/);
});
