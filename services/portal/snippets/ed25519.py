import base64, contextlib, time
# pip install cryptography
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

# body is the request's raw bytes, before any JSON parsing.
def verify(headers, body: bytes, public_key: str) -> bool:
    headers = {name.lower(): value for name, value in headers.items()}
    key = Ed25519PublicKey.from_public_bytes(base64.b64decode(public_key[5:]))
    t = headers.get("webhook-timestamp", "")
    text = f"{headers.get('webhook-id', '')}.{t}.".encode() + body
    for part in headers.get("webhook-signature", "").split():
        if part.startswith("v1a,"):
            with contextlib.suppress(InvalidSignature, ValueError):
                key.verify(base64.b64decode(part[4:]), text)
                return abs(time.time() - int(t)) <= 300
    return False
