import base64, hmac, time

# body is the request's raw bytes, before any JSON parsing.
def verify(headers, body: bytes, secret: str) -> bool:
    headers = {name.lower(): value for name, value in headers.items()}
    key = base64.b64decode(secret.removeprefix("whsec_") + "==")
    t = headers.get("webhook-timestamp", "")
    text = f"{headers.get('webhook-id', '')}.{t}.".encode() + body
    expected = b"v1," + base64.b64encode(hmac.digest(key, text, "sha256"))
    given = headers.get("webhook-signature", "").split()
    signed = any(hmac.compare_digest(part.encode(), expected) for part in given)
    return signed and abs(time.time() - int(t)) <= 300
