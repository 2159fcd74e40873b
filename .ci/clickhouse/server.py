"""Serves ClickHouse's HTTP interface on loopback, for tests: server.py FOLDER PORT [USER:PASSWORD].

The engine is the real one, from chdb. This file only carries requests to it. Unlike a real
server, it has one user, sends a result only once it is whole, and lets a query run on when its
client has gone.
"""

import base64
import contextlib
import json
import os
import re
import signal
import sys
import threading
from collections import defaultdict
from collections.abc import Iterator
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from chdb import _chdb

# The server's defaults for http_max_uri_size and http_max_field_value_size.
MAX_URI_BYTES = 1 << 20
MAX_FIELD_BYTES = 128 << 10
# Fields of a request that are neither settings nor parameters.
RESERVED = {"query", "database", "default_format", "wait_end_of_query", "buffer_size", "query_id", "user", "password"}
STATUS_BY_CODE = {
    36: HTTPStatus.BAD_REQUEST,
    47: HTTPStatus.NOT_FOUND,
    60: HTTPStatus.NOT_FOUND,
    62: HTTPStatus.BAD_REQUEST,
    81: HTTPStatus.NOT_FOUND,
    115: HTTPStatus.NOT_FOUND,
    159: HTTPStatus.REQUEST_TIMEOUT,
    497: HTTPStatus.FORBIDDEN,
    516: HTTPStatus.FORBIDDEN,
}
INSERT = re.compile(r"\s*(INSERT\s.*)\sFORMAT\s+(\w+)\s*", re.DOTALL | re.IGNORECASE)

Settings = tuple[tuple[str, str], ...]


def failure(code: int, message: str) -> RuntimeError:
    return RuntimeError(f"Code: {code}. DB::Exception: {message}")


def quote(text: str, mark: str) -> str:
    return mark + text.replace("\\", "\\\\").replace(mark, "\\" + mark) + mark


class Sessions:
    """Keeps connections by their settings, so that a request costs one statement."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        # The engine stops with its last connection.
        self.first = _chdb.connect(folder)
        self.lock = threading.Lock()
        self.idle: dict[Settings, list[tuple[_chdb.connect, str]]] = defaultdict(list)

    @contextlib.contextmanager
    def use(self, database: str, settings: Settings) -> Iterator[_chdb.connect]:
        with self.lock:
            connection, current = self.idle[settings].pop() if self.idle[settings] else (None, "")
        if connection is None:
            connection = _chdb.connect(self.folder)
            if settings:
                assignments = (quote(name, "`") + " = " + quote(value, "'") for name, value in settings)
                connection.query("SET " + ", ".join(assignments))
        try:
            if current != database:
                connection.query("USE " + quote(database, "`"))
                current = database
            yield connection
        finally:
            with self.lock:
                self.idle[settings].append((connection, current))


def form_fields(body: bytes, boundary: str) -> Iterator[tuple[str, str]]:
    for part in (b"\r\n" + body).split(b"\r\n--" + boundary.encode())[1:-1]:
        head, _, value = part.partition(b"\r\n\r\n")
        yield head.split(b'name="')[1].split(b'"')[0].decode(), value.decode()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    sessions: Sessions
    login: str

    def do_GET(self) -> None:
        if urlsplit(self.path).path == "/ping" or self.path == "/":
            self.respond(HTTPStatus.OK, b"Ok.\n", {})
        else:
            self.do_POST()

    def do_POST(self) -> None:
        try:
            result = self.run(self.rfile.read(int(self.headers.get("Content-Length", 0))))
        except RuntimeError as error:
            found = re.search(r"Code: (\d+)", str(error))
            code = int(found[1]) if found else 1001
            status = STATUS_BY_CODE.get(code, HTTPStatus.INTERNAL_SERVER_ERROR)
            self.respond(status, f"{error}\n".encode(), {"X-ClickHouse-Exception-Code": str(code)})
            return
        summary = {"read_rows": str(result.storage_rows_read()), "read_bytes": str(result.storage_bytes_read())}
        self.respond(HTTPStatus.OK, result.bytes(), {"X-ClickHouse-Summary": json.dumps(summary)})

    def run(self, body: bytes) -> _chdb.query_result:
        fields = dict(parse_qsl(urlsplit(self.path).query, keep_blank_values=True))
        if self.headers.get_content_type() == "multipart/form-data":
            fields.update(form_fields(body, self.headers.get_boundary("")))
            body = b""
        if len(self.path) > MAX_URI_BYTES or any(len(value) > MAX_FIELD_BYTES for value in fields.values()):
            raise failure(1000, "HTML Form Exception: Field value too long")
        self.authenticate(fields)
        parameters = {name[6:]: value for name, value in fields.items() if name.startswith("param_")}
        settings = {name: value for name, value in fields.items() if name not in RESERVED and not name.startswith("param_")}
        if self.command == "GET":
            settings.setdefault("readonly", "2")
        database = fields.get("database") or self.headers.get("X-ClickHouse-Database", "default")
        query = fields.get("query", "")
        with self.sessions.use(database, tuple(settings.items())) as connection:
            if insert := INSERT.fullmatch(query):
                stream = connection.send_insert(insert[1], insert[2])
                connection.insert_append(stream, body)
                return connection.insert_done(stream)
            output = fields.get("default_format") or self.headers.get("X-ClickHouse-Format", "TabSeparated")
            return connection.query(query + "\n" + body.decode(), output, params=parameters)

    def authenticate(self, fields: dict[str, str]) -> None:
        user = self.headers.get("X-ClickHouse-User", fields.get("user", "default"))
        login = user + ":" + self.headers.get("X-ClickHouse-Key", fields.get("password", ""))
        if basic := self.headers.get("Authorization"):
            login = base64.b64decode(basic.removeprefix("Basic ")).decode()
        if login != self.login:
            reason = "Authentication failed: password is incorrect, or there is no user with such name. (AUTHENTICATION_FAILED)"
            raise failure(516, f"{login.partition(':')[0]}: {reason}")

    def respond(self, status: HTTPStatus, body: bytes, headers: dict[str, str]) -> None:
        lines = [f"HTTP/1.1 {status.value} {status.phrase}", f"Content-Length: {len(body)}"]
        lines += [f"{name}: {value}" for name, value in headers.items()]
        with contextlib.suppress(ConnectionError):
            self.wfile.write("\r\n".join(lines).encode() + b"\r\n\r\n" + body)


class Server(ThreadingHTTPServer):
    request_queue_size = 128


def main(folder: str, port: str, login: str = "default:") -> None:
    Handler.sessions, Handler.login = Sessions(folder), login
    # The engine's own shutdown waits for queries, and its data survives a kill.
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, lambda *_: os._exit(0))
    server = Server(("127.0.0.1", int(port)), Handler)
    print("Ready for connections", flush=True)
    server.serve_forever(poll_interval=5)


if __name__ == "__main__":
    main(*sys.argv[1:])
