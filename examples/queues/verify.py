import base64
import hmac
import os
import re
import sys

SECRET = os.environ.get("WEBHOOK_SECRET") or sys.exit("set WEBHOOK_SECRET")


def is_signed(headers: dict[str, str], body: bytes, now: float, tolerance: float) -> bool:
    if "webhook-signature" in headers:
        t, offered = headers.get("webhook-timestamp", ""), headers["webhook-signature"].split()
        try:
            key = base64.b64decode(SECRET.removeprefix("whsec_"), validate=True)
        except ValueError:
            return False
        signed = f"{headers.get('webhook-id')}.{t}.".encode() + body
        expected = b"v1," + base64.b64encode(hmac.digest(key, signed, "sha256"))
    else:
        # The prefix is your profile's.
        t, *offered = headers.get("x-localoy-signature", "").removeprefix("t=").split(",")
        expected = b"v1=" + hmac.digest(SECRET.encode(), f"{t}.".encode() + body, "sha256").hex().encode()
    recent = bool(re.fullmatch("[0-9]{1,12}", t)) and abs(now - int(t)) <= tolerance
    return recent and any(hmac.compare_digest(one.encode(), expected) for one in offered)
