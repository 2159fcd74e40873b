import { createHmac, timingSafeEqual } from "node:crypto";

// body is the request's raw bytes, before any JSON parsing.
export function verify(headers, body, secret) {
  const header = headers["signature_header"] ?? "";
  const fields = header.split(",").map((part) => part.split("="));
  const t = fields.find(([name]) => name === "t")?.[1];
  const expected = createHmac("sha256", secret).update(`${t}.`).update(body).digest();
  const signed = fields.some(([name, value = ""]) => {
    const given = Buffer.from(value, "hex");
    return name === "v1" && given.length === expected.length
      && timingSafeEqual(given, expected);
  });
  return signed && Math.abs(Date.now() / 1000 - Number(t)) <= 300;
}
