import { createPublicKey, verify as verifyEd25519 } from "node:crypto";

// body is the request's raw bytes, before any JSON parsing.
export function verify(headers, body, publicKey) {
  const x = Buffer.from(publicKey.replace(/^whpk_/, ""), "base64").toString("base64url");
  const key = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x } });
  const t = headers["webhook-timestamp"];
  const text = Buffer.concat([Buffer.from(`${headers["webhook-id"]}.${t}.`), body]);
  const signed = (headers["webhook-signature"] ?? "").split(" ").some((part) =>
    part.startsWith("v1a,")
      && verifyEd25519(null, text, key, Buffer.from(part.slice(4), "base64")));
  return signed && Math.abs(Date.now() / 1000 - Number(t)) <= 300;
}
