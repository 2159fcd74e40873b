"""A profile's legacy_signature: an HMAC that imitates another sender's."""

import base64
import hmac
import re
from collections.abc import Callable, Mapping
from datetime import datetime
from string import Formatter
from typing import Literal, Required, TypedDict

from ._errors import VerificationError
from ._signature import Checked, SignedRequest, any_equal, utf8


class LegacySignature(TypedDict, total=False):
    """It has the keys and the defaults of the config file."""

    header: Required[str]
    signed: str
    hash: Literal["md5", "sha1", "sha256", "sha384", "sha512"]
    key: Literal["text", "hex", "base64"]
    encoding: Literal["hex", "hex_upper", "base64", "base64url"]
    format: str
    separator: str
    timestamp_header: str
    headers: Mapping[str, str]


_TIMES = {"timestamp": "[0-9]{1,15}", "timestamp_ms": "[0-9]{1,15}", "timestamp_iso": "[0-9T:-]{19}Z"}
_IN_OWN_HEADERS = {"event_id": "event-id", "event_type": "event-type", "delivery_id": "delivery-id", "attempt": "delivery-attempt"}
_ENCODINGS: dict[str, Callable[[bytes], str]] = {
    "hex": bytes.hex,
    "hex_upper": lambda digest: digest.hex().upper(),
    "base64": lambda digest: base64.b64encode(digest).decode(),
    "base64url": lambda digest: base64.urlsafe_b64encode(digest).decode().rstrip("="),
}


def _parse(template: str) -> list[tuple[str, str | None]]:
    """Returns each literal text with the placeholder after it. The templates have the syntax of str.format."""
    return [(text, field) for text, field, _, _ in Formatter().parse(template)]


def _decode_key(secret: str, form: str) -> bytes:
    """Like the sender, it takes a secret that is not in the given form as text."""
    unpadded = secret.removeprefix("whsec_").rstrip("=")
    if form == "hex" and re.fullmatch("([0-9a-fA-F]{2})+", secret):
        return bytes.fromhex(secret)
    if form == "base64" and re.fullmatch("[A-Za-z0-9+/]+", unpadded) and len(unpadded) % 4 != 1:
        return base64.b64decode(unpadded + "==")
    return secret.encode()


def _seconds(field: str, text: str) -> int:
    try:
        return (
            int(datetime.fromisoformat(text).timestamp())
            if field == "timestamp_iso"
            else int(text) // (1 if field == "timestamp" else 1000)
        )
    except ValueError:
        raise VerificationError("malformed_header", f"{text} is not a time") from None


class LegacyScheme:
    def __init__(self, secret: str, config: LegacySignature, header_prefix: str) -> None:
        self._key, self._hash = _decode_key(secret, config.get("key", "text")), config.get("hash", "sha256")
        self._encode, self._prefix = _ENCODINGS[config.get("encoding", "hex")], header_prefix
        self._signed = _parse(config.get("signed", "{body}"))
        self._needed = {field for _, field in self._signed if field and field != "body"} | {"signature"}
        self._time = next((field for field in _TIMES if field in self._needed), None)

        one, separator = f"[A-Za-z0-9_+/=-]{{{len(self._sign(b''))}}}", re.escape(config.get("separator", ""))
        self._each_signature = re.compile(f"({one})(?:{separator}|$)")
        self._patterns = {**_TIMES, "signature": f"{one}(?:{separator}{one})*" if separator else one}
        templates = {config["header"]: config.get("format", "{signature}"), **config.get("headers", {})}
        if "timestamp_header" in config and self._time:
            templates[config["timestamp_header"]] = f"{{{self._time}}}"
        self._templates = {name: _parse(template) for name, template in templates.items()}

    def __call__(self, request: SignedRequest) -> Checked:
        values = self._values(request)
        signed = b"".join(
            utf8(text) + (request.body if field == "body" else utf8(values[field] if field else "")) for text, field in self._signed
        )
        matches = any_equal(self._each_signature.findall(values["signature"]), self._sign(signed))
        return Checked(matches, _seconds(self._time, values[self._time]) if self._time else None)

    def _sign(self, text: bytes) -> str:
        return self._encode(hmac.digest(self._key, text, self._hash))

    def _values(self, request: SignedRequest) -> dict[str, str]:
        own = {field: request.headers.get(f"{self._prefix.lower()}-{suffix}") for field, suffix in _IN_OWN_HEADERS.items()}
        values = {field: value for field, value in own.items() if value is not None} | dict(request.values)
        for name, template in self._templates.items():
            if any(field in self._needed and field not in values for _, field in template):
                match = re.fullmatch(self._pattern(template, values), request.header(name))
                if not match:
                    raise VerificationError("malformed_header", f"the {name} header does not have the expected format")
                values |= match.groupdict()
        for field in sorted(self._needed - values.keys()):
            if field in _IN_OWN_HEADERS:
                raise VerificationError("missing_header", f"no header that starts with {self._prefix} has {{{field}}}")
            raise ValueError(f"the legacy signature needs {{{field}}}, which no header carries; give it in values")
        return values

    def _pattern(self, template: list[tuple[str, str | None]], known: Mapping[str, str]) -> str:
        """Captures the placeholders of a header. Those that are known already must agree."""
        pattern, captured = "", set()
        for text, field in template:
            pattern += re.escape(text + known.get(field or "", ""))
            if field and field not in known:
                pattern += f"(?P={field})" if field in captured else f"(?P<{field}>{self._patterns.get(field, '[A-Za-z0-9_.:@/-]{1,256}')})"
                captured.add(field)
        return pattern
