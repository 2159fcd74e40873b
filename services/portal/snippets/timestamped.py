import hmac, time

# body is the request's raw bytes, before any JSON parsing.
def verify(headers, body: bytes, secret: str) -> bool:
    headers = {name.lower(): value for name, value in headers.items()}
    parts = headers.get("signature_header", "").split(",")
    t = next((part[2:] for part in parts if part.startswith("t=")), "")
    digest = hmac.digest(secret.encode(), t.encode() + b"." + body, "sha256")
    expected = b"v1=" + digest.hex().encode()
    signed = any(hmac.compare_digest(part.encode(), expected) for part in parts)
    return signed and abs(time.time() - int(t)) <= 300
