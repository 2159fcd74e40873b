"""Checks that requests come from Hookferry."""

import time
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, Literal, Protocol

from ._errors import VerificationError
from ._events import WebhookEvent, read_events
from ._json import parse_json
from ._legacy_signature import LegacyScheme, LegacySignature
from ._signature import Checked, Scheme, SignedRequest, ed25519, standard, timestamped, utf8

_PROFILES = {"localoy": ("timestamped", "X-Localoy"), "nexor": ("timestamped", "X-Nexor"), "standard": ("standard", "X-Hookferry")}


class Headers(Protocol):
    """A dict, or the headers of any web framework."""

    def items(self) -> Iterable[tuple[str, str]]: ...


class Verifier:
    """Checks that requests come from Hookferry, and reads them without rounding a number.

    Args:
        secret: The endpoint's secret or whpk_ public key. With several, any one may match.
        profile: The endpoint's built-in profile, or the one that its profile extends. The next four arguments override it.
        signature: A public key selects ed25519 by itself.
        header_prefix: Such as X-Acme.
        envelope: Give raw also if the endpoint has a transform. The other envelopes are recognised.
        legacy_signature: Checks this signature in place of the profile's own.
        tolerance: How many seconds the signed time may be from now, in either direction. Zero does not turn the check off.
    """

    def __init__(
        self,
        secret: str | Sequence[str],
        *,
        profile: Literal["localoy", "nexor", "standard"] = "localoy",
        signature: Literal["timestamped", "standard", "ed25519"] | None = None,
        header_prefix: str | None = None,
        envelope: Literal["localoy", "nexor", "standard", "raw"] | None = None,
        legacy_signature: LegacySignature | None = None,
        tolerance: float = 300,
    ) -> None:
        if profile not in _PROFILES:
            raise ValueError("profile must be localoy, nexor or standard; for your own, give the one that it extends")
        secrets = [secret] if isinstance(secret, str) else secret
        if not secrets or not all(key and isinstance(key, str) for key in secrets):
            raise ValueError("the secret is missing, or is not a string")
        own_signature, own_prefix = _PROFILES[profile]
        self._prefix, self._raw, self._tolerance = header_prefix or own_prefix, envelope == "raw", tolerance
        self._schemes = [_scheme(key, signature or own_signature, self._prefix, legacy_signature) for key in secrets]

    def verify(self, body: bytes | str, headers: Headers, *, now: datetime | None = None, values: Mapping[str, str] | None = None) -> Any:
        """Returns the parsed body, or raises VerificationError.

        Args:
            body: Exactly as it arrived.
            headers: Their names may be in any case.
            now: When the request arrived, if it was stored and is verified later.
            values: The placeholders of a legacy signature that no header carries: url, path, tenant or endpoint_id.
        """
        if not isinstance(body, bytes | bytearray | str):
            raise TypeError("the body must be the bytes that arrived, not parsed JSON")
        request = SignedRequest(_lower_case(headers), utf8(body) if isinstance(body, str) else body, values or {})
        self._check(request, now.timestamp() if now else time.time())
        try:
            return parse_json(request.body)
        except (ValueError, RecursionError):
            raise VerificationError("malformed_body", "the body is not JSON, or is nested too deeply") from None

    def events(
        self, body: bytes | str, headers: Headers, *, now: datetime | None = None, values: Mapping[str, str] | None = None
    ) -> list[WebhookEvent]:
        """Verifies, and returns the request's one event, or the events of its batch in order."""
        return read_events(self.verify(body, headers, now=now, values=values), _lower_case(headers), self._prefix, self._raw)

    def _check(self, request: SignedRequest, now: float) -> None:
        match = _first_match(self._schemes, request)
        # Written so that a tolerance of NaN fails.
        if match.signed_at is not None and not (gap := abs(int(now) - match.signed_at)) <= self._tolerance:
            raise VerificationError("outside_tolerance", f"the signed time is {gap} s off, and {self._tolerance} s is allowed")


def _first_match(schemes: list[Scheme], request: SignedRequest) -> Checked:
    """A secret and a public key read different headers, and a request may have those of only one."""
    unreadable = []
    for scheme in schemes:
        try:
            if (checked := scheme(request)).matches:
                return checked
        except VerificationError as error:
            unreadable.append(error)
    if len(unreadable) == len(schemes):
        raise unreadable[0]
    raise VerificationError("mismatch", "no signature matches; check the secret, and that the body is unchanged")


def _scheme(key: str, signature: str, header_prefix: str, legacy_signature: LegacySignature | None) -> Scheme:
    # Anyone could forge an HMAC that is keyed with a public key.
    is_public = key.startswith("whpk_")
    if legacy_signature and is_public:
        raise ValueError("a legacy signature needs the secret, not the public key")
    if legacy_signature:
        return LegacyScheme(key, legacy_signature, header_prefix)
    if key.startswith("whsk_"):
        raise ValueError("this is the private key; verify with the public one, which starts with whpk_")
    if is_public or signature == "ed25519":
        return ed25519(key)
    return standard(key) if signature == "standard" else timestamped(key, f"{header_prefix}-Signature")


def _lower_case(headers: Headers) -> dict[str, str]:
    return {name.lower(): str(value) for name, value in headers.items()}
