"""WEBHOOKS names a file of requests that the real sender signed. services/e2e/sdk records them."""

import hmac
import json
import os
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest

from hookferry import VerificationError, Verifier, dump_json

WEBHOOKS = {case["name"]: SimpleNamespace(**case) for case in json.loads(Path(os.environ["WEBHOOKS"]).read_bytes())}
each_webhook = pytest.mark.parametrize("webhook", WEBHOOKS.values(), ids=list(WEBHOOKS))


def verifier_for(webhook: SimpleNamespace, *secrets: str) -> Verifier:
    options = dict(webhook.profile)
    # On a busy machine, the requests may be minutes old by now.
    return Verifier(secrets or webhook.secrets, profile=options.pop("extends"), tolerance=3600, **options)


def wrong_secret(webhook: SimpleNamespace) -> str:
    return "whpk_11qYAYKxCrfVS/7TyWQHOg7hcvPapiMlrwIaaPcHURo=" if webhook.secrets[0].startswith("whpk_") else "another secret"


@each_webhook
def test_each_secret_of_a_rotation_verifies(webhook: SimpleNamespace) -> None:
    for secret in webhook.secrets:
        events = verifier_for(webhook, wrong_secret(webhook), secret).events(webhook.body.encode(), webhook.headers, values=webhook.values)
        found = [(event.id, event.type, event.version, event.test, dump_json(event.data)) for event in events]
        assert found == [(event_id, "order.paid", "v1", False, webhook.data) for event_id in webhook.ids]
        assert (events[0].occurred_at is None) == (webhook.profile.get("envelope") == "raw" and len(events) == 1)
    assert dump_json(verifier_for(webhook).verify(webhook.body, webhook.headers, values=webhook.values)) == webhook.body


@each_webhook
def test_a_change_a_wrong_secret_or_a_wrong_time_is_refused(webhook: SimpleNamespace) -> None:
    def reason(body: str = webhook.body, headers: dict[str, str] = webhook.headers, days: int = 0, secret: str = webhook.secrets[0]) -> str:
        with pytest.raises(VerificationError) as raised:
            verifier_for(webhook, secret).verify(body, headers, values=webhook.values, now=datetime.now(UTC) + timedelta(days))
        return raised.value.reason

    assert reason(body=webhook.body.replace("1.10", "1.1")) == reason(secret=wrong_secret(webhook)) == "mismatch"
    assert reason(body="\udcff") == "mismatch"
    assert reason(headers={}) == "missing_header"
    if webhook.signs_time:
        assert reason(days=1) == reason(days=-1) == "outside_tolerance"
    for name, original in webhook.headers.items():
        unused = "legacy_signature" in webhook.profile and name == "X-Localoy-Signature"
        if re.search("(?i)signature|hmac|time|webhook-id", name) and not unused:
            shifted = original.translate(str.maketrans("0123456789", "1234567890")).replace("one", "two")
            for value in {"", "é\udcff", "t=,v1=", "v1, v1a,", original[:9], shifted} - {original}:
                assert reason(headers=webhook.headers | {name: value}) in ("missing_header", "malformed_header", "mismatch")


def test_the_tolerance_is_five_minutes_to_the_second() -> None:
    webhook = WEBHOOKS["standard"]
    verifier, signed_at = Verifier(webhook.secrets, profile="standard"), int(webhook.headers["Webhook-Timestamp"])
    for sign in 1, -1:
        assert verifier.verify(webhook.body, webhook.headers, now=datetime.fromtimestamp(signed_at + sign * 300, UTC))
        with pytest.raises(VerificationError, match="301 s off"):
            verifier.verify(webhook.body, webhook.headers, now=datetime.fromtimestamp(signed_at + sign * 301, UTC))


def test_a_secret_and_a_public_key_can_be_given_together() -> None:
    shared, signed = WEBHOOKS["standard"], WEBHOOKS["ed25519"]
    verifier = verifier_for(shared, shared.secrets[0], signed.secrets[0])
    assert [verifier.events(webhook.body, webhook.headers)[0].id for webhook in (shared, signed)] == ["one", "one"]
    with pytest.raises(VerificationError, match="no signature matches"):
        verifier.verify(signed.body + " ", signed.headers)


@pytest.mark.parametrize("member", ['"version":1', '"timestamp":1', '"timestamp":"noon"', '"headers":[]', '"a":' + "[" * 100_000], ids=len)
def test_a_signed_body_that_only_looks_like_an_envelope_is_malformed(member: str) -> None:
    body = f'{{"id":"a","type":"a","data":0,{member}}}'.encode()
    with pytest.raises(VerificationError) as raised:
        Verifier("secret", legacy_signature={"header": "X-Hmac"}).events(body, {"X-Hmac": hmac.digest(b"secret", body, "sha256").hex()})
    assert raised.value.reason == "malformed_body"


def test_a_mistake_in_the_setup_is_named() -> None:
    raw, everything = WEBHOOKS["raw"], WEBHOOKS["everything"]
    for secret, message in ("", "secret is missing"), ("whsk_AAAA", "private key"), ("whpk_AAAA", "32 bytes"):
        with pytest.raises(ValueError, match=message):
            Verifier(secret)
    with pytest.raises(ValueError, match="not a string"):
        Verifier(b"secret")  # type: ignore[arg-type]
    with pytest.raises(ValueError, match="not the public key"):
        Verifier(WEBHOOKS["ed25519"].secrets, legacy_signature={"header": "X-Hmac"})
    with pytest.raises(TypeError, match="not parsed JSON"):
        Verifier("secret").verify({}, {})  # type: ignore[arg-type]
    with pytest.raises(VerificationError, match="envelope"):
        Verifier(raw.secrets, header_prefix="X-Acme", tolerance=3600).events(raw.body, raw.headers)
    with pytest.raises(ValueError, match="give it in values"):
        verifier_for(everything).verify(everything.body, everything.headers)
