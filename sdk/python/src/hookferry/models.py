# Code generated from the OpenAPI document by make generate. DO NOT EDIT.
"""The API's types. A request is a TypedDict, and a response is a dataclass."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, Literal, NotRequired, TypedDict


class AckRequest(TypedDict):
    receipts: list[str]
    """At most 1000. A late or repeated one is no error."""


class BatchOptions(TypedDict):
    max_bytes: NotRequired[int | None]
    """The size of a body, from 1 KiB to 4 MiB. The default is 1 MiB. A larger event is sent alone."""
    max_events: NotRequired[int | None]
    """From 1 to 1000. The default is 100."""
    max_wait: NotRequired[float | str | None]
    """How long an event waits for others, at most 60 seconds. The default is 1 second."""


class DeadLetterCorrection(TypedDict):
    value: str
    """The record's whole value, as text. The key and the headers stay."""


class EndpointImport(TypedDict):
    dry_run: NotRequired[bool | None]
    """Only say what would happen."""
    items: Sequence[ImportedEndpoint]
    planned: NotRequired[Mapping[str, int] | None]
    """In a dry run: by tenant, how many endpoints earlier batches would have created. They count towards its limit."""


class EndpointPatch(TypedDict):
    batch: NotRequired[BatchOptions]
    """Send several events in a request, as a JSON array. Give at least one field. In an update, empty is none."""
    contact_email: NotRequired[str | None]
    """One address that is told when the endpoint fails. Empty is none."""
    description: NotRequired[str | None]
    event_types: NotRequired[list[str] | None]
    """Names, and patterns in which * matches any run of characters. Empty means all."""
    external_id: NotRequired[str | None]
    """Your own name for the endpoint, unique within its tenant. Empty is none."""
    filter: NotRequired[str | None]
    """A CEL expression over type and data that an event must satisfy. Empty is none."""
    headers: NotRequired[Mapping[str, str] | None]
    """Sent with every request. A masked value keeps what is stored. With a URL at another origin, every value must be given again."""
    kafka: NotRequired[KafkaOptions]
    """Required for the kind kafka."""
    kind: NotRequired[str | None]
    """http, pull, sqs or kafka, if the operator offers it. http if absent. It cannot change."""
    max_concurrency: NotRequired[int | None]
    """Requests in flight, at most 1000. 0 is the operator's default."""
    oauth2: NotRequired[OAuth2Options]
    """Send a token from the client credentials grant. Empty is none."""
    ordered: NotRequired[bool | None]
    """An event is not sent until the one before it with the same ordering_key has ended."""
    payload_version: NotRequired[str | None]
    """The version that events are converted down to. If absent, a new endpoint gets the newest, and an imported one the oldest."""
    profile: NotRequired[str | None]
    """The delivery contract. The operator's default if absent."""
    rate_limit: NotRequired[float | None]
    """Requests a second, from 0.1. 0 is no limit."""
    secret: NotRequired[str | None]
    """Your own signing secret, of 8-256 bytes. Made if absent."""
    sqs: NotRequired[SQSOptions]
    """Required for the kind sqs."""
    tls: NotRequired[TLSOptions]
    """A client certificate, and the authorities to trust. Empty is none."""
    transform: NotRequired[str | None]
    """A CEL expression over id, type, occurred_at and data, whose result is the whole body. Empty is none."""
    url: NotRequired[str | None]
    """A masked URL keeps what is stored, and so does a masked password at the same origin."""


class Event(TypedDict):
    data: object
    """Any JSON value. It reaches receivers byte for byte."""
    id: NotRequired[str | int | None]
    """1-128 of letters, digits and _ - :, or an integer. Made if absent."""
    occurred_at: NotRequired[datetime | str | float | None]
    """RFC 3339, or a Unix time in seconds, milliseconds, microseconds or nanoseconds. Other unambiguous forms are read too. Now if absent."""
    ordering_key: NotRequired[str | int | None]
    """Up to 256 bytes of text, or an integer. An ordered endpoint gets the events of one key in the order they were published."""
    payload_version: NotRequired[str | None]
    """The version that data is in. The oldest in the config file if absent, and ignored if that lists none."""
    search_keys: NotRequired[list[str] | None]
    """Texts of up to 128 characters, such as an order number, by which the delivery log finds the event. A number is taken as it is written. Receivers do not get them."""
    tenant: str | int | Sequence[str | int]
    """1-128 of letters, digits and _ - . : @. An integer is taken as its digits. Or a list of up to 1,000 tenants, or * for every tenant that has a subscribed endpoint; a key that is bound to a tenant can use neither."""
    type: str
    """1-256 of letters, digits and _ - . : /."""


class EventCopy(TypedDict):
    tenant: str
    """The tenant that should have had the event. It must have an endpoint."""


class EventSend(TypedDict):
    endpoint_id: str
    """An endpoint of the event's tenant."""
    even_if_hidden: NotRequired[bool | None]
    """Confirms sending a type that is hidden from the tenant. That needs the scope admin."""


class ImportedEndpoint(TypedDict):
    batch: NotRequired[BatchOptions]
    """Send several events in a request, as a JSON array. Give at least one field. In an update, empty is none."""
    contact_email: NotRequired[str | None]
    """One address that is told when the endpoint fails. Empty is none."""
    description: NotRequired[str | None]
    event_types: NotRequired[list[str] | None]
    """Names, and patterns in which * matches any run of characters. Empty means all."""
    external_id: NotRequired[str | None]
    """Your own name for the endpoint, unique within its tenant. Empty is none."""
    filter: NotRequired[str | None]
    """A CEL expression over type and data that an event must satisfy. Empty is none."""
    headers: NotRequired[Mapping[str, str] | None]
    """Sent with every request. A masked value keeps what is stored. With a URL at another origin, every value must be given again."""
    kafka: NotRequired[KafkaOptions]
    """Required for the kind kafka."""
    kind: NotRequired[str | None]
    """http, pull, sqs or kafka, if the operator offers it. http if absent. It cannot change."""
    max_concurrency: NotRequired[int | None]
    """Requests in flight, at most 1000. 0 is the operator's default."""
    oauth2: NotRequired[OAuth2Options]
    """Send a token from the client credentials grant. Empty is none."""
    ordered: NotRequired[bool | None]
    """An event is not sent until the one before it with the same ordering_key has ended."""
    payload_version: NotRequired[str | None]
    """The version that events are converted down to. If absent, a new endpoint gets the newest, and an imported one the oldest."""
    profile: NotRequired[str | None]
    """The delivery contract. The operator's default if absent."""
    rate_limit: NotRequired[float | None]
    """Requests a second, from 0.1. 0 is no limit."""
    secret: NotRequired[str | None]
    """Your own signing secret, of 8-256 bytes. Made if absent."""
    sqs: NotRequired[SQSOptions]
    """Required for the kind sqs."""
    status: NotRequired[str | None]
    """enabled, disabled or paused. Applied if it differs from the last import's. An import enables or resumes only an endpoint that an import stopped."""
    tenant: NotRequired[str | None]
    tls: NotRequired[TLSOptions]
    """A client certificate, and the authorities to trust. Empty is none."""
    transform: NotRequired[str | None]
    """A CEL expression over id, type, occurred_at and data, whose result is the whole body. Empty is none."""
    url: NotRequired[str | None]


class KafkaOptions(TypedDict):
    brokers: NotRequired[list[str] | None]
    """Each as host:port."""
    password: NotRequired[str | None]
    """The mask keeps what is stored. With a new broker or CA, it must be given again."""
    plaintext: NotRequired[bool | None]
    """Connect without TLS. Accepted only where the operator allows http."""
    sasl_mechanism: NotRequired[str | None]
    """plain, scram-sha-256 or scram-sha-512. Empty is no login."""
    topic: NotRequired[str | None]
    username: NotRequired[str | None]


class NewEndpoint(TypedDict):
    batch: NotRequired[BatchOptions]
    """Send several events in a request, as a JSON array. Give at least one field. In an update, empty is none."""
    contact_email: NotRequired[str | None]
    """One address that is told when the endpoint fails. Empty is none."""
    description: NotRequired[str | None]
    event_types: NotRequired[list[str] | None]
    """Names, and patterns in which * matches any run of characters. Empty means all."""
    external_id: NotRequired[str | None]
    """Your own name for the endpoint, unique within its tenant. Empty is none."""
    filter: NotRequired[str | None]
    """A CEL expression over type and data that an event must satisfy. Empty is none."""
    headers: NotRequired[Mapping[str, str] | None]
    """Sent with every request. A masked value keeps what is stored. With a URL at another origin, every value must be given again."""
    kafka: NotRequired[KafkaOptions]
    """Required for the kind kafka."""
    kind: NotRequired[str | None]
    """http, pull, sqs or kafka, if the operator offers it. http if absent. It cannot change."""
    max_concurrency: NotRequired[int | None]
    """Requests in flight, at most 1000. 0 is the operator's default."""
    oauth2: NotRequired[OAuth2Options]
    """Send a token from the client credentials grant. Empty is none."""
    ordered: NotRequired[bool | None]
    """An event is not sent until the one before it with the same ordering_key has ended."""
    payload_version: NotRequired[str | None]
    """The version that events are converted down to. If absent, a new endpoint gets the newest, and an imported one the oldest."""
    profile: NotRequired[str | None]
    """The delivery contract. The operator's default if absent."""
    rate_limit: NotRequired[float | None]
    """Requests a second, from 0.1. 0 is no limit."""
    secret: NotRequired[str | None]
    """Your own signing secret, of 8-256 bytes. Made if absent."""
    sqs: NotRequired[SQSOptions]
    """Required for the kind sqs."""
    tls: NotRequired[TLSOptions]
    """A client certificate, and the authorities to trust. Empty is none."""
    transform: NotRequired[str | None]
    """A CEL expression over id, type, occurred_at and data, whose result is the whole body. Empty is none."""
    url: NotRequired[str | None]
    """Required for the kind http. An https URL. http is accepted only where the operator allows it."""


class NewKey(TypedDict):
    name: str
    """The audit trail shows it."""
    scopes: Sequence[Literal["admin", "support", "read", "publish"]]
    tenant: NotRequired[str | None]
    """The one tenant that the key is for. All if absent."""


class OAuth2Options(TypedDict):
    audience: NotRequired[str | None]
    client_id: NotRequired[str | None]
    client_secret: NotRequired[str | None]
    """The mask keeps what is stored. With a url or token_url at another origin, it must be given again."""
    scopes: NotRequired[list[str] | None]
    token_url: NotRequired[str | None]


class PortalLinkRequest(TypedDict):
    read_only: NotRequired[bool | None]
    """The session changes nothing, and is shown no secret. A key with the scope support must set it."""
    ttl: NotRequired[int | str | None]
    """How long the link and its session last, at most 30 days. An hour if absent."""
    user: NotRequired[str | None]
    """Whom the link is for. The audit trail shows it."""


class PreviewRequest(TypedDict):
    delivery_id: NotRequired[str | None]
    """In place of event_type: one of the tenant's deliveries, whose event is used."""
    endpoint_id: NotRequired[str | None]
    """An endpoint, whose own settings stand in for the next three if they are absent."""
    event_type: NotRequired[str | None]
    """A type of the catalogue, whose example is used. hookferry.test if absent."""
    filter: NotRequired[str | None]
    """Empty is none."""
    payload_version: NotRequired[str | None]
    """Without an endpoint, the newest if absent."""
    transform: NotRequired[str | None]
    """Empty is none."""


class ReceiveRequest(TypedDict):
    lease: NotRequired[float | str | None]
    """An item that is not acknowledged within this time comes again. From 1 second to 12 hours; 30 seconds if absent."""
    max: NotRequired[int | None]
    """The most items to return, from 1 to 1000. 10 if absent. A response of large items has fewer."""
    wait: NotRequired[float | str | None]
    """How long to wait for the first item, at most 60 seconds. If absent, the response comes at once."""


class RecoveryRequest(TypedDict):
    dry_run: NotRequired[bool | None]
    """Only count. The job that is returned has ended already."""
    rate: NotRequired[int | None]
    """Replays a second, at most 10000. 100 if absent."""
    since: datetime | str
    until: NotRequired[datetime | str | None]
    """Exclusive. If absent, all that was missed by the job's start."""


class RepairRequest(TypedDict):
    dead_letter_id: NotRequired[str | None]
    """For republish: only this one."""
    dry_run: NotRequired[bool | None]
    """Only count."""
    event_type: NotRequired[str | None]
    """For cancel: a name, or a pattern with *. All if absent."""
    group: NotRequired[str | None]
    """For republish: only this group of dead letters."""
    kind: Literal["enable", "cancel", "republish", "rebuild", "requeue"]
    rate: NotRequired[int | None]
    """For enable: replays a second to each endpoint. 100 if absent."""
    reason: NotRequired[str | None]
    """For republish: text that the dead letter's reason contains."""
    since: NotRequired[datetime | str | None]
    """Required for enable and cancel. Not for requeue."""
    tenant: NotRequired[str | None]
    """All if absent. Not for rebuild."""
    until: NotRequired[datetime | str | None]
    """Exclusive. The job's start if absent or later. For enable, cancel and republish."""


class RotationRequest(TypedDict):
    overlap: NotRequired[int | str | None]
    """How long the old secret signs too, at most 30 days. 24 hours if absent; 0 ends it at once."""
    secret: NotRequired[str | None]
    """Your own new secret. Made if absent."""


class SQSOptions(TypedDict):
    access_key_id: NotRequired[str | None]
    queue_url: NotRequired[str | None]
    region: NotRequired[str | None]
    """Needed only if the queue's URL does not name it."""
    secret_access_key: NotRequired[str | None]
    """The mask keeps what is stored. With another queue_url, it must be given again."""


class TLSOptions(TypedDict):
    ca: NotRequired[str | None]
    """PEM. The authorities to trust in place of the public ones."""
    client_certificate: NotRequired[str | None]
    """PEM, with its chain. It may include the key."""
    client_key: NotRequired[str | None]
    """PEM, without a passphrase. The mask keeps what is stored. With a url at another origin or a new broker, it must be given again."""


class TestRequest(TypedDict):
    event_type: NotRequired[str | None]
    """A type of the catalogue, whose example is sent. hookferry.test if absent."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Acknowledged:
    acknowledged: int
    """How many deliveries this made delivered. It leaves out those that had ended before."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Attempt:
    batch: AttemptBatch | None = None
    """Only if the request was a batch. The request's body is then this delivery's element of the array, and the rest is the batch's."""
    duration_ms: int
    error: str | None
    """What went wrong, in words that may change."""
    error_kind: str | None
    """The same for programs, such as timeout, dns or status."""
    number: int
    request: Request
    response: Response | None
    """Null if none came."""
    started_at: datetime


@dataclasses.dataclass(frozen=True, kw_only=True)
class AttemptBatch:
    id: str
    """Requests with the same body have the same id."""
    index: int
    """Where this delivery's element was, from 0."""
    size: int
    """How many events the array had."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class AuditEntry:
    action: str
    actor_id: str
    """The id of a key or of a portal link, root for --api-key, or oidc: and a person's id at the identity provider."""
    actor_name: str
    """The key's name, the link's user, or the person's email address or user name."""
    at: datetime
    fields: list[str]
    """The settings that an update gave."""
    id: str
    target: str
    tenant: str | None


@dataclasses.dataclass(frozen=True, kw_only=True)
class Backend:
    error: str | None = None
    name: Literal["kafka", "redis", "database", "clickhouse"] | str
    up: bool


@dataclasses.dataclass(frozen=True, kw_only=True)
class Backlog:
    count: int
    reason: Literal["paused", "retry_after", "network_outage", "internal_error", "endpoint_failing", "rate_limit", "max_concurrency", "endpoint_disabled", "ordering", "awaiting_pull", "short_of_slots"] | str
    since: datetime
    """When the first in line began to wait."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Batch:
    max_bytes: int
    max_events: int
    max_wait: str


@dataclasses.dataclass(frozen=True, kw_only=True)
class BatchItem:
    id: str | None = None
    """Kafka has the event."""
    problem: Problem | None = None
    """Why the event was not published."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class BatchResult:
    items: list[BatchItem]
    """One for each event, in the request's order."""
    refused: int
    """How many of the events were not published."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class ConsumerGroup:
    behind_retention: int
    """Offsets that Kafka removed unread, until the service next runs."""
    group: str
    lag: int
    """Records that are due and not finished, those under way included."""
    lag_seconds: float
    """How long the oldest of them has been due."""
    members: list[GroupMember]
    partitions: int
    rebalancing: bool
    service: Literal["fanout", "sender", "retrier", "projector"] | str


@dataclasses.dataclass(frozen=True, kw_only=True)
class CreatedEndpoint:
    backlog: Backlog | None
    """Null unless deliveries wait for more than a moment."""
    batch: Batch | None = None
    consecutive_failures: int
    contact_email: str | None
    created_at: datetime
    credentials_error: str | None
    """damaged or unknown_key, if the credentials cannot be decrypted. url and headers are then empty, and oauth2, tls, sqs and kafka absent."""
    description: str
    disabled_at: datetime | None
    disabled_reason: str | None
    """too_many_failures, disabling_status, manual or suspended."""
    event_types: list[str]
    external_id: str | None
    filter: str | None
    grace_ends_at: datetime | None
    """Set while a burst of failures has deliveries held back. It is not disabled for its count before then."""
    headers: dict[str, str]
    """With the values masked."""
    id: str
    kafka: Kafka | None = None
    kind: str | None = None
    """pull, sqs or kafka, and then url is empty. Absent for http."""
    max_concurrency: int
    """0 for a pull endpoint."""
    oauth2: OAuth2 | None = None
    ordered: bool | None = None
    overlap_ends_at: datetime | None
    """Until then, the secret from before the last rotation signs too."""
    paused_at: datetime | None
    payload_version: str | None
    """Null if there are no versions, and for notices."""
    profile: str
    public_key: str | None
    """Verifies its requests. Null unless the signature is ed25519."""
    pull_token: str | None = dataclasses.field(default=None, repr=False)
    """Only for a pull endpoint."""
    pull_url: str | None = None
    """Only for a pull endpoint. Its consumers call /receive and /ack under it."""
    rate_limit: float | None
    secret: str = dataclasses.field(repr=False)
    sqs: SQS | None = None
    status: Literal["enabled", "disabled", "paused"] | str
    """One that is both paused and disabled shows as disabled."""
    tenant: str
    tls: TLS | None = None
    transform: str | None
    updated_at: datetime
    url: str
    """With its password masked. Unless the key is admin, only the origin, and /******** in place of any rest."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class CreatedKey:
    created_at: datetime
    id: str
    key: str = dataclasses.field(repr=False)
    name: str
    scopes: list[str]
    tenant: str | None


@dataclasses.dataclass(frozen=True, kw_only=True)
class DeadLetter:
    corrected_event_id: str | None
    """The event that was published in its place, if it was corrected."""
    group: str | None
    """Its group in GET /v1/dead-letter-groups. Null until the projector has given it one."""
    id: str
    matched_by: Literal["event_id", "record_key", "payload", "reason"] | str | None = None
    """What q matched."""
    offset: int
    partition: int
    payload_removed: bool
    """The record was removed or has expired, so it is empty and cannot be republished."""
    reason: str
    record: DeadRecord
    republished_at: datetime | None
    timestamp: datetime
    topic: str


@dataclasses.dataclass(frozen=True, kw_only=True)
class DeadLetterDiagnosis:
    cause: str
    """The reason, with … for each offset, id, number and quoted value."""
    correctable: bool
    """Whether it can be republished with another value."""
    event_id: str | None
    """The event that it became, once that is in the delivery log."""
    event_tenants: list[str]
    """Up to 10 of that event's tenants."""
    failed_again_as: str | None
    """The dead letter that its record became when it was republished."""
    fix: str
    """What usually fixes it."""
    forecast: Literal["accepted", "refused", "skipped", "impossible", "unknown", "republished"] | str
    """What would become of the unchanged record now, or republished if it has been."""
    origin: Literal["events", "source", "internal"] | str
    """The events topic, a source's topic, or one that only Hookferry should write to."""
    problem: str
    """The cause in plain words."""
    why: str | None
    """The reason for a forecast other than accepted or republished."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class DeadLetterGroup:
    cause: str
    """The reason, with … for each offset, id, number and quoted value."""
    count: int
    first_at: datetime
    fix: str
    """What usually fixes it."""
    id: str
    last_at: datetime
    origin: Literal["events", "source", "internal"] | str
    """The events topic, a source's topic, or one that only Hookferry should write to."""
    problem: str
    """The cause in plain words."""
    republished: int
    tenant_count: int
    """Records that name no tenant, or a list, are left out."""
    tenants: list[DeadLetterTenant]
    """Up to 5, those with the most first. Only an admin key sees names that have no endpoint."""
    topic: str


@dataclasses.dataclass(frozen=True, kw_only=True)
class DeadLetterGroups:
    counted_at: datetime
    """Before the request, if there are too many to count each time."""
    groups: list[DeadLetterGroup]
    """Up to 100, those with the most dead letters that were not republished first."""
    ungrouped: int
    """The dead letters that the projector has yet to give a group, as after an upgrade."""
    unlisted: int
    """The dead letters of further groups."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class DeadLetterTenant:
    count: int
    tenant: str


@dataclasses.dataclass(frozen=True, kw_only=True)
class DeadRecord:
    headers: dict[str, str]
    """With the values masked unless the key is admin."""
    key: str = dataclasses.field(repr=False)
    key_base64: str
    """The exact bytes."""
    truncated: bool
    """Whether the value goes on. A list holds the first 64 KiB of each."""
    value: str
    """As text; bytes that are not UTF-8 show as U+FFFD."""
    value_base64: str
    """The exact bytes."""
    value_omitted: bool
    """Whether the key, the value and the producer's headers were not stored, because a source of the topic has omit. Republishing reads them from the topic."""
    withheld: bool
    """Whether key and value are left empty, because the record is not from the events topic and the API key is not admin."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Delivery:
    attempt_count: int
    created_at: datetime
    endpoint_id: str
    error: str | None
    """Why the conversion or the transform failed, in words that may change."""
    event_id: str
    event_type: str
    id: str
    last_attempt: Attempt | None
    """In a list, without headers and request body."""
    matched_by: Literal["id", "event_id", "search_key", "endpoint", "payload"] | str | None = None
    """Only in the results of q: what it matched."""
    next_attempt_at: datetime | None
    ordering_key: str | None = None
    """Absent if the event has none."""
    payload_removed: bool
    """The payload and the attempts' bodies were removed or have expired, so it cannot be replayed."""
    payload_version: str | None
    """The version that the event was published in. Null if there were no versions."""
    reason: str | None
    """Why it failed or was skipped."""
    replay_of: str | None
    replayed_by: str | None
    """The latest replay."""
    search_keys: list[str]
    sent_by_hand: bool | None = None
    """A person sent it to an endpoint that had no delivery of the event."""
    status: Literal["pending", "delivered", "failed", "skipped"] | str
    tenant: str
    test: bool


@dataclasses.dataclass(frozen=True, kw_only=True)
class DeliveryDetail:
    attempt_count: int
    attempts: list[Attempt]
    created_at: datetime
    endpoint_id: str
    error: str | None
    """Why the conversion or the transform failed, in words that may change."""
    event_id: str
    event_type: str
    id: str
    last_attempt: Attempt | None
    """In a list, without headers and request body."""
    matched_by: Literal["id", "event_id", "search_key", "endpoint", "payload"] | str | None = None
    """Only in the results of q: what it matched."""
    next_attempt_at: datetime | None
    ordering_key: str | None = None
    """Absent if the event has none."""
    payload: str
    """The event's data as it was published, as a string so that no reader rounds a number. Empty if it was removed."""
    payload_removed: bool
    """The payload and the attempts' bodies were removed or have expired, so it cannot be replayed."""
    payload_version: str | None
    """The version that the event was published in. Null if there were no versions."""
    reason: str | None
    """Why it failed or was skipped."""
    replay_of: str | None
    replayed_by: str | None
    """The latest replay."""
    search_keys: list[str]
    sent_by_hand: bool | None = None
    """A person sent it to an endpoint that had no delivery of the event."""
    status: Literal["pending", "delivered", "failed", "skipped"] | str
    tenant: str
    test: bool
    waits_for: str | None = None
    """While it waits behind others with its ordering key: the id of the first of them."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Diagnosis:
    findings: list[Finding]
    """Worst first."""
    severity: Literal["ok", "warning", "critical"] | str
    verdict: str
    """One sentence."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Endpoint:
    backlog: Backlog | None
    """Null unless deliveries wait for more than a moment."""
    batch: Batch | None = None
    consecutive_failures: int
    contact_email: str | None
    created_at: datetime
    credentials_error: str | None
    """damaged or unknown_key, if the credentials cannot be decrypted. url and headers are then empty, and oauth2, tls, sqs and kafka absent."""
    description: str
    disabled_at: datetime | None
    disabled_reason: str | None
    """too_many_failures, disabling_status, manual or suspended."""
    event_types: list[str]
    external_id: str | None
    filter: str | None
    grace_ends_at: datetime | None
    """Set while a burst of failures has deliveries held back. It is not disabled for its count before then."""
    headers: dict[str, str]
    """With the values masked."""
    id: str
    kafka: Kafka | None = None
    kind: str | None = None
    """pull, sqs or kafka, and then url is empty. Absent for http."""
    max_concurrency: int
    """0 for a pull endpoint."""
    oauth2: OAuth2 | None = None
    ordered: bool | None = None
    overlap_ends_at: datetime | None
    """Until then, the secret from before the last rotation signs too."""
    paused_at: datetime | None
    payload_version: str | None
    """Null if there are no versions, and for notices."""
    profile: str
    public_key: str | None
    """Verifies its requests. Null unless the signature is ed25519."""
    pull_url: str | None = None
    """Only for a pull endpoint. Its consumers call /receive and /ack under it."""
    rate_limit: float | None
    sqs: SQS | None = None
    status: Literal["enabled", "disabled", "paused"] | str
    """One that is both paused and disabled shows as disabled."""
    tenant: str
    tls: TLS | None = None
    transform: str | None
    updated_at: datetime
    url: str
    """With its password masked. Unless the key is admin, only the origin, and /******** in place of any rest."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class EndpointBacklog:
    count: int
    endpoint_id: str
    paused: bool
    reason: str
    """As in an endpoint's backlog."""
    since: datetime
    tenant: str


@dataclasses.dataclass(frozen=True, kw_only=True)
class EndpointOutcome:
    deleted: bool
    deliveries: list[Delivery]
    """Newest first."""
    endpoint_id: str
    not_sent: NotSent | None = None
    """Only if there are no deliveries."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class EndpointProblem:
    cause: str
    consecutive_failures: int
    description: str
    destination: str
    """Its URL, queue or topic, or where it is pulled from."""
    endpoint_id: str
    fault: Literal["ours", "partner", "unclear", "nobody"] | str
    kind: Literal["disabled", "failing", "held", "expression_error", "backed_up", "paused"] | str
    needs_attention: bool
    """False for what someone chose, and for an endpoint that stopped over a day ago."""
    reason: str
    """A disabled_reason, the reason of a backlog, or attempts_fail, filter_error, transform_error or conversion_error."""
    remedy: str
    since: datetime
    """When it began. For an expression_error, the latest error."""
    tenant: str
    waiting: int
    """The deliveries in its backlog."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class EndpointProblemList:
    incomplete: bool
    """True if Redis or the delivery log did not respond, or too many endpoints have problems to examine them all."""
    items: list[EndpointProblem]
    next_cursor: str | None
    """Null on the last page. An endpoint whose rank changes between two pages may be on both, or on neither."""
    total: int
    """The matches on all pages."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class EventPublication:
    id: str
    occurred_at: datetime
    received_at: datetime
    ref: str
    tenant: str
    type: str


@dataclasses.dataclass(frozen=True, kw_only=True)
class EventStory:
    dead_letter_ids: list[str]
    """Up to ten dead letters with the same tenant and event id."""
    endpoints: list[EndpointOutcome]
    """The tenant's endpoints, and the deleted ones that have a delivery. Empty if the tenant has none."""
    hidden: bool
    """The config file now hides its type from its tenant."""
    id: str
    occurred_at: datetime
    ordering_key: str | None = None
    """Absent if the event has none."""
    other_publications: list[EventPublication]
    """Up to ten with the same id, of any tenant. findEvent lists all."""
    payload: str
    """The event's data, as a string so that no reader rounds a number. Empty if it was removed."""
    payload_removed: bool
    """It was removed or has expired, so the event cannot be sent."""
    payload_version: str | None
    """The version that it was published in. Null if there were no versions."""
    received_at: datetime
    ref: str
    search_keys: list[str]
    similar_tenants: list[SimilarTenant]
    """If endpoints is empty: up to three tenants with a similar name that have endpoints."""
    tenant: str
    test: bool
    """A test goes only to the endpoint that was tested."""
    truncated: bool
    """It has more than 3,000 deliveries, so only the endpoints of the newest are listed."""
    type: str


@dataclasses.dataclass(frozen=True, kw_only=True)
class EventType:
    description: str
    example: str | None
    """An event's data, as a string so that no JSON reader rounds a number in it."""
    name: str
    schema: Any
    """The JSON Schema of data, or null."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class EventTypeRules:
    description: str
    example: str | None
    """An event's data, as a string so that no JSON reader rounds a number in it."""
    hidden: bool
    """No tenant sees or receives it."""
    name: str
    schema: Any
    """The JSON Schema of data, or null."""
    tenants: list[str] | None
    """The only tenants that see and receive it. Null if all do."""
    validate: bool
    """An event that does not match the schema is a dead letter."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class FieldChange:
    change: Literal["added", "removed", "retyped", "changed"] | str
    """changed is another value of the same type."""
    from_type: str | None
    """text, number, boolean, list, object or null. Null if the field is added."""
    path: str
    to_type: str | None
    """Null if the field is removed."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class FieldProblem:
    field: str
    message: str


@dataclasses.dataclass(frozen=True, kw_only=True)
class Finding:
    code: Literal["backend_down", "no_members", "records_lost", "lag", "network_outage", "internal_error", "short_of_slots", "source_waiting", "overflow", "dead_letters", "many_disabled", "endpoint_problems", "notices_fail"] | str
    command: str | None
    """A command that helps with the remedy."""
    detail: str
    fault: Literal["ours", "partner", "producer", "unclear"] | str
    remedy: str
    severity: Literal["warning", "critical"] | str
    since: datetime | None
    """Null if it is not known."""
    subject: str | None
    """The backend, service, source, cause of an outage, or kind of problem."""
    title: str


@dataclasses.dataclass(frozen=True, kw_only=True)
class FoundEvent:
    deliveries: list[Delivery]
    """The newest 250."""
    delivery_count: int
    """Replays included."""
    id: str
    matched: bool
    """False if no endpoint wanted it."""
    matched_by: Literal["event_id", "search_key", "payload"] | str | None = None
    """What q matched."""
    occurred_at: datetime
    payload_removed: bool
    payload_version: str | None
    """The version that it was published in. Null if there were no versions."""
    received_at: datetime
    ref: str
    """Names this publication in getEventStory."""
    search_keys: list[str]
    tenant: str
    type: str


@dataclasses.dataclass(frozen=True, kw_only=True)
class GroupMember:
    host: str
    id: str
    lag: int
    partitions: int


@dataclasses.dataclass(frozen=True, kw_only=True)
class HeldStatus:
    endpoint_failing: int
    """Endpoints whose deliveries wait in a grace period."""
    internal_error: int
    """Endpoints whose deliveries wait for another fault on our side, which the sender's log names."""
    network_outage: int
    """Endpoints whose deliveries wait for a fault in our network to end."""
    outage_causes: list[Literal["no_answers", "resolver", "proxy"] | str]
    """Empty unless a sender is in a network outage."""
    short_of_slots: int
    """Endpoints whose deliveries wait because their sender is at --max-in-flight. Add senders, or raise that."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class ImportResult:
    error: str | None
    """Why it was refused, beginning with the field."""
    id: str | None
    """The endpoint. Null if it was refused, or only a dry run created it."""
    outcome: Literal["created", "updated", "unchanged", "refused"] | str


@dataclasses.dataclass(frozen=True, kw_only=True)
class ImportResults:
    items: list[ImportResult]


@dataclasses.dataclass(frozen=True, kw_only=True)
class Kafka:
    brokers: list[str]
    password: str | None = None
    """Masked."""
    plaintext: bool | None = None
    sasl_mechanism: str | None = None
    topic: str
    username: str | None = None


@dataclasses.dataclass(frozen=True, kw_only=True)
class KafkaStatus:
    groups: list[ConsumerGroup]
    overflow_events: int
    """Events of tenants that are over their budget, which wait until the senders have room. They are not lag."""
    overflow_seconds: float
    """How long the oldest of them has waited."""
    rates: Rates | None = None
    """Absent until this replica has watched Kafka for a second."""
    waiting_retries: int
    """Those that are not yet due. They are not lag."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Key:
    created_at: datetime
    id: str
    name: str
    scopes: list[str]
    tenant: str | None


@dataclasses.dataclass(frozen=True, kw_only=True)
class ListAuditEntry:
    items: list[AuditEntry]
    next_cursor: str | None
    """Null on the last page."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class ListDeadLetter:
    items: list[DeadLetter]
    next_cursor: str | None
    """Null on the last page."""
    searched_back_to: datetime | None = None
    """With stopped_early: older payloads have not been read."""
    stopped_early: bool | None = None
    """The search stopped before the page was full, which may even be empty. next_cursor goes on there."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class ListDelivery:
    items: list[Delivery]
    next_cursor: str | None
    """Null on the last page."""
    searched_back_to: datetime | None = None
    """With stopped_early: older payloads have not been read."""
    stopped_early: bool | None = None
    """The search stopped before the page was full, which may even be empty. next_cursor goes on there."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class ListEndpoint:
    items: list[Endpoint]
    next_cursor: str | None
    """Null on the last page."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class ListEventType:
    items: list[EventType]
    next_cursor: str | None
    """Null on the last page."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class ListEventTypeRules:
    items: list[EventTypeRules]
    next_cursor: str | None
    """Null on the last page."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class ListFoundEvent:
    items: list[FoundEvent]
    next_cursor: str | None
    """Null on the last page."""
    searched_back_to: datetime | None = None
    """With stopped_early: older payloads have not been read."""
    stopped_early: bool | None = None
    """The search stopped before the page was full, which may even be empty. next_cursor goes on there."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class ListKey:
    items: list[Key]
    next_cursor: str | None
    """Null on the last page."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class ListRepair:
    items: list[Repair]
    next_cursor: str | None
    """Null on the last page."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class ListTenant:
    items: list[Tenant]
    next_cursor: str | None
    """Null on the last page."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class ListWaitingKey:
    items: list[WaitingKey]
    next_cursor: str | None
    """Null on the last page."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Missed:
    count: int
    """The events that failed or were skipped, and have not been replayed since."""
    latest_recovery_id: str | None
    """The endpoint's newest recovery, other than a dry run."""
    more: bool
    """Counting stopped at 1000, or took too long, so there may be more. A recovery's dry run counts them all."""
    since: datetime | None
    """A recovery from this time covers them all. Null if nothing was missed."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class NotSent:
    cause: Literal["created_later", "hidden_type", "not_subscribed", "filtered_out", "filter_not_run", "unknown"] | str
    """With unknown, the endpoint's settings would now give it a delivery."""
    changed: bool
    """The endpoint was changed after the event, so its settings may have been different then."""
    event_types: list[str]
    """The endpoint's subscription."""
    filter: str
    """The endpoint's filter, or empty."""
    near_miss: str | None = None
    """The entry of event_types that looks like a misspelling of the event's type."""
    reason: str
    """The same for people, in words that may change."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class OAuth2:
    audience: str | None = None
    client_id: str
    client_secret: str
    """Masked."""
    scopes: list[str] | None = None
    token_url: str
    """Unless the key is admin, only the origin."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class PayloadRemoval:
    dead_letters: int
    """The dead letters with that tenant and id, which have lost their record. One for a list of tenants keeps it until it is removed for the last of them."""
    events: int
    """How often the id was published. Each of those events has lost its payload."""
    pending_deliveries: int
    """These will still be sent, with the payload that they carry."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class PayloadVersion:
    description: str
    name: str


@dataclasses.dataclass(frozen=True, kw_only=True)
class PayloadVersions:
    items: list[PayloadVersion]


@dataclasses.dataclass(frozen=True, kw_only=True)
class PortalLink:
    expires_at: datetime
    id: str
    read_only: bool
    url: str = dataclasses.field(repr=False)


@dataclasses.dataclass(frozen=True, kw_only=True)
class Preview:
    body: str | None
    """The transform's result, whatever the filter says. Null without a transform, or with an error."""
    data: str
    """What the filter and the transform see, as a string so that no reader rounds a number."""
    error: str | None
    """Why the conversion or the transform failed."""
    event_type: str
    filter_error: str | None
    matches: bool
    """The filter lets the event through, or there is none."""
    payload_version: str | None
    """The version that data is in."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Problem:
    code: str | None = None
    """Names the cause for programs, where the status is not enough: payload_removed."""
    detail: str
    """The cause, beginning with the field if one is at fault."""
    errors: list[FieldProblem] | None = None
    status: int
    title: str


@dataclasses.dataclass(frozen=True, kw_only=True)
class Published:
    id: str


@dataclasses.dataclass(frozen=True, kw_only=True)
class PullToken:
    pull_token: str = dataclasses.field(repr=False)


@dataclasses.dataclass(frozen=True, kw_only=True)
class PulledItem:
    body: str
    """The signature covers this text, as UTF-8."""
    headers: dict[str, str]
    receipt: str
    """Send it to the ack route once the item is handled."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class PulledItems:
    items: list[PulledItem]


@dataclasses.dataclass(frozen=True, kw_only=True)
class Rates:
    dead_letters: float
    deliveries: float
    """Queued for the senders, retries and replays included."""
    events: float
    """Written to the events topic and the sources' topics."""
    fanout: float
    """Of those, finished by fan-out."""
    projector: float
    """Entries stored in the delivery log."""
    retries: float
    """Scheduled."""
    seconds: float
    """How long a time they are the mean of. It is less than a minute just after this replica's start."""
    sender: float
    """Of those, sent, skipped or parked."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Recovery:
    arrived: int | None
    """The replays that were delivered. This count and the next three are null if they took too long."""
    awaiting_retry: int | None
    """The endpoint's deliveries, replays or not, whose retry is not due yet. At most 10000."""
    created_at: datetime
    dry_run: bool
    endpoint_id: str
    failed: int | None
    """The replays that failed or were skipped."""
    finished_at: datetime | None
    id: str
    rate: int
    reason: str | None
    """Why it stopped: endpoint_disabled or endpoint_deleted."""
    replayed: int
    since: datetime
    status: Literal["running", "completed", "cancelled", "stopped"] | str
    total: int
    """It can grow while the log catches up."""
    until: datetime
    waiting: int | None
    """The replays that are still pending."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Repair:
    created_at: datetime
    dead_letter_id: str | None = None
    """For republish: only this one."""
    done: int
    dry_run: bool | None = None
    """Only count."""
    dry_run_id: str | None
    """The dry run that it confirms."""
    event_type: str | None = None
    """For cancel: a name, or a pattern with *. All if absent."""
    finished_at: datetime | None
    group: str | None = None
    """For republish: only this group of dead letters."""
    id: str
    kind: Literal["enable", "cancel", "republish", "rebuild", "requeue"] | str
    note: str | None
    """What a running job waits for, or why it was interrupted."""
    rate: int | None = None
    """For enable: replays a second to each endpoint. 100 if absent."""
    reason: str | None = None
    """For republish: text that the dead letter's reason contains."""
    since: datetime | None = None
    """Required for enable and cancel. Not for requeue."""
    skipped: int
    """Endpoints that someone switched meanwhile, dead letters that cannot go back, lost deliveries without a payload, or log records that expired meanwhile."""
    started_by: str | None
    """The name of the key or the person. Null if an earlier release started the job."""
    status: Literal["running", "completed", "cancelled"] | str
    tenant: str | None = None
    """All if absent. Not for rebuild."""
    total: int | None
    """Endpoints, deliveries, dead letters or log records, by kind. Null until they are counted."""
    until: datetime | None = None
    """Exclusive. The job's start if absent or later. For enable, cancel and republish."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Request:
    body: str | None = None
    headers: dict[str, str] | None = None
    url: str
    """For an admin key, the URL that was used, with its login masked. For other keys, or if it is no longer known, only the origin, and /******** in place of any rest."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Response:
    body: str
    headers: dict[str, str] | None = None
    status: int
    truncated: bool


@dataclasses.dataclass(frozen=True, kw_only=True)
class Retried:
    count: int
    next_cursor: str | None
    """Set if more deliveries wait. One request takes up to 1000."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class RotatedSecret:
    overlap_ends_at: datetime | None
    """Null if the old secret no longer signs."""
    public_key: str | None
    """Null unless the signature is ed25519."""
    secret: str = dataclasses.field(repr=False)


@dataclasses.dataclass(frozen=True, kw_only=True)
class SQS:
    access_key_id: str
    queue_url: str
    region: str | None = None
    secret_access_key: str
    """Masked."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Secret:
    pull_token: str | None = dataclasses.field(default=None, repr=False)
    """Only for a pull endpoint."""
    secret: str = dataclasses.field(repr=False)


@dataclasses.dataclass(frozen=True, kw_only=True)
class SimilarTenant:
    event_ref: str | None = None
    """Only if it has an event with the same id and type."""
    name: str


@dataclasses.dataclass(frozen=True, kw_only=True)
class Status:
    at: datetime
    backends: list[Backend]
    database: StoredStatus | None = None
    held: HeldStatus | None = None
    kafka: KafkaStatus | None = None


@dataclasses.dataclass(frozen=True, kw_only=True)
class StoredStatus:
    dead_letters: int
    """Those that have not been published again."""
    dead_letters_last_hour: int
    disabled_endpoints: int
    endpoints: int
    largest_backlogs: list[EndpointBacklog]
    parked_deliveries: int
    queued_for_pull: int | None = None
    """Deliveries of pull endpoints that are not acknowledged. Absent if there are none."""
    queued_in_order: int | None = None
    """Deliveries that wait in the queues of ordered endpoints. Absent if there are none."""
    running_recoveries: int
    running_repairs: int
    waiting_sources: list[WaitingSource]


@dataclasses.dataclass(frozen=True, kw_only=True)
class TLS:
    ca: str | None = None
    ca_expires_at: datetime | None = None
    """When the last of the authorities in ca expires."""
    client_certificate: str | None = None
    client_key: str | None = None
    """Masked."""
    expires_at: datetime | None = None
    """Of the client certificate."""
    issuer: str | None = None
    """Of the client certificate."""
    subject: str | None = None
    """Of the client certificate."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Tenant:
    disabled_endpoints: int
    endpoints: int
    name: str
    paused_endpoints: int


@dataclasses.dataclass(frozen=True, kw_only=True)
class TypeChange:
    after: str | None
    """The example in to_version."""
    before: str | None
    """The example in from_version, as a string. Null if the catalogue has none."""
    event_type: str
    """A name, or a pattern such as order.* for types that the catalogue does not list."""
    fields: list[FieldChange]
    """Empty unless there are both examples."""
    filter_problem: str | None
    """What goes wrong with the endpoint's filter in to_version."""
    transform_problem: str | None
    """What goes wrong with the endpoint's transform in to_version."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class VersionChanges:
    from_version: str | None
    """The endpoint's. Null if there are no versions."""
    to_version: str | None
    types: list[TypeChange]
    """The subscribed types that differ, by name."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class WaitingKey:
    attempt_count: int
    behind: int
    """How many deliveries wait behind it."""
    delivery_id: str
    """The delivery that the key waits for."""
    event_id: str
    event_type: str
    next_attempt_at: datetime | None
    """Null if the delivery is due. For a pull endpoint, the end of its lease."""
    ordering_key: str
    """Empty for the events that have none."""
    since: datetime
    """When that delivery was created."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class WaitingSource:
    cause: str
    reason: Literal["unreadable", "registry"] | str
    """A topic cannot be read, or the schema registry is down or refuses us."""
    since: datetime
    source: str
    """Its name, topic or pattern."""
