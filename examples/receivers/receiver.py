import base64
import hmac
import os
import re
import sys
import time
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TOLERANCE_SECONDS, MAX_BODY = 300, 2 << 20
SECRET = os.environ.get("WEBHOOK_SECRET") or sys.exit("set WEBHOOK_SECRET")


def timestamped(headers: Message, body: bytes) -> bool:
    # The prefix is your profile's.
    t, *offered = headers.get("X-Localoy-Signature", "").removeprefix("t=").split(",")
    expected = hmac.digest(SECRET.encode(), f"{t}.".encode() + body, "sha256").hex()
    return recent(t) and any_equal(offered, "v1=" + expected)


def standard(headers: Message, body: bytes) -> bool:
    try:
        key = base64.b64decode(SECRET.removeprefix("whsec_"), validate=True)
    except ValueError:
        return False
    t = headers.get("webhook-timestamp", "")
    expected = base64.b64encode(hmac.digest(key, f"{headers['webhook-id']}.{t}.".encode() + body, "sha256"))
    return recent(t) and any_equal(headers.get("webhook-signature", "").split(), "v1," + expected.decode())


def recent(t: str) -> bool:
    return bool(re.fullmatch("[0-9]{1,12}", t)) and abs(time.time() - int(t)) <= TOLERANCE_SECONDS


def any_equal(offered: list[str], expected: str) -> bool:
    return any(hmac.compare_digest(one.encode(), expected.encode()) for one in offered)


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        length = int(self.headers.get("Content-Length", 0))
        if not 0 <= length <= MAX_BODY:
            return self.send_error(413)
        body = self.rfile.read(length)
        if not (timestamped(self.headers, body) or standard(self.headers, body)):
            return self.send_error(401)
        print("received", body.decode(), flush=True)  # Store it here, before you answer.
        self.send_response(204)
        self.end_headers()


server = ThreadingHTTPServer(("127.0.0.1", int(os.environ.get("PORT", 3000))), Receiver)
print(f"listening at http://127.0.0.1:{server.server_port}", flush=True)
server.serve_forever()
