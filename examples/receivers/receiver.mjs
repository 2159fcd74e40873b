import { createHmac, timingSafeEqual } from "node:crypto";
import { createServer } from "node:http";

const toleranceSeconds = 300;
const maxBody = 2 << 20;
const secret = process.env.WEBHOOK_SECRET;
if (!secret) throw new Error("set WEBHOOK_SECRET");

function timestamped(headers, body) {
  // The prefix is your profile's.
  const [t, ...offered] = (headers["x-localoy-signature"] ?? "").replace(/^t=/, "").split(",");
  const expected = createHmac("sha256", secret).update(`${t}.`).update(body).digest("hex");
  return recent(t) && anyEqual(offered, `v1=${expected}`);
}

function standard(headers, body) {
  const encoded = secret.replace(/^whsec_/, "");
  const key = Buffer.from(encoded, "base64");
  // Node skips what is not base64, which could leave a key that anyone can guess.
  if (key.toString("base64") !== encoded) return false;
  const t = headers["webhook-timestamp"];
  const expected = createHmac("sha256", key).update(`${headers["webhook-id"]}.${t}.`).update(body).digest("base64");
  return recent(t) && anyEqual((headers["webhook-signature"] ?? "").split(" "), `v1,${expected}`);
}

function recent(t) {
  return Math.abs(Date.now() / 1000 - Number(t)) <= toleranceSeconds;
}

function anyEqual(offered, expected) {
  const wanted = Buffer.from(expected);
  return offered.map((one) => Buffer.from(one)).some((one) => one.length === wanted.length && timingSafeEqual(one, wanted));
}

const server = createServer((request, response) => {
  if (!(Number(request.headers["content-length"]) <= maxBody)) return response.writeHead(413).end();
  const chunks = [];
  request.on("data", (chunk) => chunks.push(chunk));
  request.on("end", () => {
    const body = Buffer.concat(chunks);
    if (!timestamped(request.headers, body) && !standard(request.headers, body)) return response.writeHead(401).end();
    console.log("received", body.toString()); // Store it here, before you answer.
    response.writeHead(204).end();
  });
});
server.listen(process.env.PORT ?? 3000, "127.0.0.1", () => console.log(`listening at http://127.0.0.1:${server.address().port}`));
