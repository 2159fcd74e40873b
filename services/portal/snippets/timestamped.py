import hashlib, hmac, time

# body is the request's raw bytes, before any JSON parsing.
def verify(headers, body: bytes, secret: str) -> bool:
    fields = [part.partition("=") for part in headers.get("SIGNATURE_HEADER", "").split(",")]
    t = next((value for name, _, value in fields if name == "t"), "")
    expected = hmac.new(secret.encode(), t.encode() + b"." + body, hashlib.sha256).hexdigest().encode()
    signed = any(name == "v1" and hmac.compare_digest(value.encode(), expected) for name, _, value in fields)
    return signed and abs(time.time() - int(t)) <= 300
