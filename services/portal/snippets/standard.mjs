import { createHmac, timingSafeEqual } from "node:crypto";

// body is the request's raw bytes, before any JSON parsing.
export function verify(headers, body, secret) {
  const key = Buffer.from(secret.replace(/^whsec_/, ""), "base64");
  const t = headers["webhook-timestamp"];
  const prefix = `${headers["webhook-id"]}.${t}.`;
  const expected = createHmac("sha256", key).update(prefix).update(body).digest();
  const signed = (headers["webhook-signature"] ?? "").split(" ").some((part) => {
    const given = Buffer.from(part.slice(3), "base64");
    return part.startsWith("v1,") && given.length === expected.length
      && timingSafeEqual(given, expected);
  });
  return signed && Math.abs(Date.now() / 1000 - Number(t)) <= 300;
}
