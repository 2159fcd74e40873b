"""The signatures that a profile's signature key selects."""

import base64
import hmac
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from ._errors import VerificationError

# The sender signs with five keys at most, and each signature that is offered costs a pass over the body.
_MAX_ED25519_SIGNATURES = 10


class SignedRequest(NamedTuple):
    """A request that is not verified yet."""

    headers: Mapping[str, str]
    """The names are in lower case."""
    body: bytes
    values: Mapping[str, str]
    """What the receiver knows of a legacy signature's placeholders."""

    def header(self, name: str) -> str:
        if value := self.headers.get(name.lower()):
            return value
        raise VerificationError("missing_header", f"the request has no {name} header; check the endpoint's profile")


class Checked(NamedTuple):
    matches: bool
    signed_at: int | None
    """Unix seconds, or None if the signature covers no time."""


Scheme = Callable[[SignedRequest], Checked]
"""Checks a request with one key."""


def utf8(text: str) -> bytes:
    """Accepts anything that a server may have made of a header's bytes."""
    return text.encode(errors="replace")


def any_equal(offered: Iterable[str], expected: str) -> bool:
    """Takes the same time wherever two signatures differ."""
    return any(hmac.compare_digest(utf8(signature), expected.encode()) for signature in offered)


def _with_prefix(fields: Iterable[str], prefix: str, header: str) -> list[str]:
    if found := [field.removeprefix(prefix) for field in fields if field.startswith(prefix)]:
        return found
    raise VerificationError("malformed_header", f'the {header} header has no "{prefix}"')


def _unix_seconds(text: str) -> int:
    if not re.fullmatch("[0-9]{1,15}", text):
        raise VerificationError("malformed_header", "the timestamp is not in Unix seconds")
    return int(text)


def timestamped(secret: str, header: str) -> Scheme:
    def check(request: SignedRequest) -> Checked:
        fields = [field.strip() for field in request.header(header).split(",")]
        timestamp = _with_prefix(fields, "t=", header)[0]
        expected = hmac.digest(secret.encode(), utf8(f"{timestamp}.") + request.body, "sha256").hex()
        return Checked(any_equal(_with_prefix(fields, "v1=", header), expected), _unix_seconds(timestamp))

    return check


def _read_standard(request: SignedRequest, version: str) -> tuple[list[str], bytes, int]:
    offered = _with_prefix(request.header("webhook-signature").split(), f"{version},", "webhook-signature")
    timestamp = request.header("webhook-timestamp")
    return offered, utf8(f"{request.header('webhook-id')}.{timestamp}.") + request.body, _unix_seconds(timestamp)


def _from_base64(text: str) -> bytes:
    """Is empty unless the text is base64 with its padding."""
    return base64.b64decode(text) if len(text) % 4 == 0 and re.fullmatch("[A-Za-z0-9+/]+={0,2}", text) else b""


def standard(secret: str) -> Scheme:
    # Like the sender, take a secret that is not base64 as it is. An endpoint may keep one from another profile.
    key = _from_base64(secret.removeprefix("whsec_")) or secret.encode()

    def check(request: SignedRequest) -> Checked:
        offered, signed, signed_at = _read_standard(request, "v1")
        return Checked(any_equal(offered, base64.b64encode(hmac.digest(key, signed, "sha256")).decode()), signed_at)

    return check


def ed25519(public_key: str) -> Scheme:
    if not re.fullmatch("whpk_[A-Za-z0-9+/]{43}=", public_key):
        raise ValueError("a public key is whpk_ followed by the base64 of 32 bytes")
    try:
        from cryptography.exceptions import InvalidSignature
        from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
    except ImportError as error:
        raise ImportError("a public key needs the package cryptography; install this SDK with the extra [ed25519]") from error
    key = Ed25519PublicKey.from_public_bytes(_from_base64(public_key.removeprefix("whpk_")))

    def check(request: SignedRequest) -> Checked:
        offered, signed, signed_at = _read_standard(request, "v1a")
        for signature in offered[:_MAX_ED25519_SIGNATURES]:
            with suppress(InvalidSignature):
                key.verify(_from_base64(signature), signed)
                return Checked(True, signed_at)
        return Checked(False, signed_at)

    return check
