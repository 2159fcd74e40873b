# Code generated from the OpenAPI document by make generate. DO NOT EDIT.

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime
from typing import Literal, Unpack

from . import models as m
from ._call import Call, route
from ._pages import AsyncPages, Pages
from ._transport import AsyncTransport, Transport


class Operations:
    def __init__(self, transport: Transport) -> None:
        self._transport = transport

    def list_audit(self, *, limit: int | None = None, cursor: str | None = None, tenant: str | None = None, actor_id: str | None = None, actor_name: str | None = None) -> Pages[m.AuditEntry, m.ListAuditEntry]:
        """List who changed what, or read a secret."""
        return Pages(self._transport, Call("GET", route("/v1/audit"), query={"limit": limit, "cursor": cursor, "tenant": tenant, "actor_id": actor_id, "actor_name": actor_name}, repeatable=True), m.ListAuditEntry)

    def list_dead_letter_groups(self) -> m.DeadLetterGroups:
        """Count the dead letters by cause."""
        return self._transport.send(Call("GET", route("/v1/dead-letter-groups"), repeatable=True), m.DeadLetterGroups)

    def list_dead_letters(self, *, limit: int | None = None, cursor: str | None = None, q: str | None = None, tenant: str | None = None, group: str | None = None, reason: str | None = None, since: datetime | str | None = None, until: datetime | str | None = None) -> Pages[m.DeadLetter, m.ListDeadLetter]:
        """List the records that could not be used."""
        return Pages(self._transport, Call("GET", route("/v1/dead-letters"), query={"limit": limit, "cursor": cursor, "q": q, "tenant": tenant, "group": group, "reason": reason, "since": since, "until": until}, repeatable=True), m.ListDeadLetter)

    def get_dead_letter(self, id: str) -> m.DeadLetter:
        """Read a dead letter with all of its record."""
        return self._transport.send(Call("GET", route("/v1/dead-letters/{}", id), repeatable=True), m.DeadLetter)

    def correct_dead_letter(self, id: str, **body: Unpack[m.DeadLetterCorrection]) -> m.DeadLetter:
        """Publish a corrected record in a dead letter's place."""
        return self._transport.send(Call("POST", route("/v1/dead-letters/{}/correct", id), body=body), m.DeadLetter)

    def diagnose_dead_letter(self, id: str) -> m.DeadLetterDiagnosis:
        """Learn whether a dead letter would be accepted now, or what became of it."""
        return self._transport.send(Call("GET", route("/v1/dead-letters/{}/diagnosis", id), repeatable=True), m.DeadLetterDiagnosis)

    def republish_dead_letter(self, id: str) -> m.DeadLetter:
        """Publish a dead letter again, unless it would fail again."""
        return self._transport.send(Call("POST", route("/v1/dead-letters/{}/republish", id)), m.DeadLetter)

    def search_deliveries(self, *, limit: int | None = None, cursor: str | None = None, endpoint_id: str | None = None, status: Sequence[Literal["pending", "delivered", "failed", "skipped"]] | None = None, event_type: str | None = None, event_id: str | None = None, since: datetime | str | None = None, until: datetime | str | None = None, q: str, tenant: str | None = None) -> Pages[m.Delivery, m.ListDelivery]:
        """Search the deliveries of all tenants."""
        return Pages(self._transport, Call("GET", route("/v1/deliveries"), query={"limit": limit, "cursor": cursor, "endpoint_id": endpoint_id, "status": status, "event_type": event_type, "event_id": event_id, "since": since, "until": until, "q": q, "tenant": tenant}, repeatable=True), m.ListDelivery)

    def get_diagnosis(self) -> m.Diagnosis:
        """Find out whether anything is wrong, and whose fault it is."""
        return self._transport.send(Call("GET", route("/v1/diagnosis"), repeatable=True), m.Diagnosis)

    def list_endpoint_problems(self, *, limit: int | None = None, cursor: str | None = None, tenant: str | None = None, kind: Literal["disabled", "failing", "held", "expression_error", "backed_up", "paused"] | None = None, fault: Literal["ours", "partner", "unclear", "nobody"] | None = None, needs_attention: bool | None = None) -> Pages[m.EndpointProblem, m.EndpointProblemList]:
        """List the endpoints that have a problem, worst first."""
        return Pages(self._transport, Call("GET", route("/v1/endpoint-problems"), query={"limit": limit, "cursor": cursor, "tenant": tenant, "kind": kind, "fault": fault, "needs_attention": needs_attention}, repeatable=True), m.EndpointProblemList)

    def list_all_endpoints(self, *, limit: int | None = None, cursor: str | None = None, status: Literal["enabled", "disabled", "paused"] | None = None, tenant: str | None = None, disabled_since: datetime | str | None = None, kind: Literal["http", "pull", "sqs", "kafka"] | None = None, payload_version: str | None = None) -> Pages[m.Endpoint, m.ListEndpoint]:
        """List the endpoints of all tenants, but not those for notices."""
        return Pages(self._transport, Call("GET", route("/v1/endpoints"), query={"limit": limit, "cursor": cursor, "status": status, "tenant": tenant, "disabled_since": disabled_since, "kind": kind, "payload_version": payload_version}, repeatable=True), m.ListEndpoint)

    def import_endpoints(self, **body: Unpack[m.EndpointImport]) -> m.ImportResults:
        """Create or update many endpoints, by external id."""
        return self._transport.send(Call("POST", route("/v1/endpoints/import"), body=body), m.ImportResults)

    def find_endpoint(self, id: str) -> m.Endpoint:
        """Read an endpoint of any tenant, or one for notices."""
        return self._transport.send(Call("GET", route("/v1/endpoints/{}", id), repeatable=True), m.Endpoint)

    def list_event_types(self, *, limit: int | None = None, cursor: str | None = None, payload_version: str | None = None) -> Pages[m.EventTypeRules, m.ListEventTypeRules]:
        """List the whole catalogue, by name."""
        return Pages(self._transport, Call("GET", route("/v1/event-types"), query={"limit": limit, "cursor": cursor, "payload_version": payload_version}, repeatable=True), m.ListEventTypeRules)

    def find_event(self, *, limit: int | None = None, cursor: str | None = None, id: str | None = None, q: str | None = None, tenant: str | None = None, since: datetime | str | None = None, until: datetime | str | None = None) -> Pages[m.FoundEvent, m.ListFoundEvent]:
        """Find events, and where they went."""
        return Pages(self._transport, Call("GET", route("/v1/events"), query={"limit": limit, "cursor": cursor, "id": id, "q": q, "tenant": tenant, "since": since, "until": until}, repeatable=True), m.ListFoundEvent)

    def publish_event(self, *, idempotency_key: str | None = None, **body: Unpack[m.Event]) -> m.Published:
        """Publish an event. It may be a CloudEvent too, structured or binary, with the tenant in the extension attribute tenant, any search keys in searchkeys, any version in payloadversion, and any ordering key in partitionkey."""
        return self._transport.send(Call("POST", route("/v1/events"), body=body).with_idempotency_key(idempotency_key), m.Published)

    def publish_events(self, body: Sequence[m.Event], *, idempotency_key: str | None = None) -> m.BatchResult:
        """Publish many events. An array of at most 1000 events or CloudEvents, in 4194304 bytes. A bad event does not stop the others."""
        return self._transport.send(Call("POST", route("/v1/events/batch"), body=body).with_idempotency_key(idempotency_key), m.BatchResult)

    def list_keys(self, *, limit: int | None = None, cursor: str | None = None) -> Pages[m.Key, m.ListKey]:
        """List the API keys."""
        return Pages(self._transport, Call("GET", route("/v1/keys"), query={"limit": limit, "cursor": cursor}, repeatable=True), m.ListKey)

    def create_key(self, **body: Unpack[m.NewKey]) -> m.CreatedKey:
        """Make an API key."""
        return self._transport.send(Call("POST", route("/v1/keys"), body=body), m.CreatedKey)

    def revoke_key(self, id: str) -> None:
        """Revoke an API key."""
        self._transport.send(Call("DELETE", route("/v1/keys/{}", id)), None)

    def list_notice_deliveries(self, *, limit: int | None = None, cursor: str | None = None, endpoint_id: str | None = None, status: Sequence[Literal["pending", "delivered", "failed", "skipped"]] | None = None, event_type: str | None = None, event_id: str | None = None, since: datetime | str | None = None, until: datetime | str | None = None, q: str | None = None) -> Pages[m.Delivery, m.ListDelivery]:
        """List or search the deliveries."""
        return Pages(self._transport, Call("GET", route("/v1/notices/deliveries"), query={"limit": limit, "cursor": cursor, "endpoint_id": endpoint_id, "status": status, "event_type": event_type, "event_id": event_id, "since": since, "until": until, "q": q}, repeatable=True), m.ListDelivery)

    def get_notice_delivery(self, id: str) -> m.DeliveryDetail:
        """Read a delivery, its payload and its attempts."""
        return self._transport.send(Call("GET", route("/v1/notices/deliveries/{}", id), repeatable=True), m.DeliveryDetail)

    def abandon_notice_delivery(self, id: str) -> m.Delivery:
        """Give up a waiting delivery, to free its ordering key."""
        return self._transport.send(Call("POST", route("/v1/notices/deliveries/{}/give-up", id)), m.Delivery)

    def replay_notice_delivery(self, id: str) -> m.Delivery:
        """Deliver the same event again, or try a pending delivery now."""
        return self._transport.send(Call("POST", route("/v1/notices/deliveries/{}/replay", id)), m.Delivery)

    def list_notice_endpoints(self, *, limit: int | None = None, cursor: str | None = None, external_id: str | None = None) -> Pages[m.Endpoint, m.ListEndpoint]:
        """List the endpoints."""
        return Pages(self._transport, Call("GET", route("/v1/notices/endpoints"), query={"limit": limit, "cursor": cursor, "external_id": external_id}, repeatable=True), m.ListEndpoint)

    def create_notice_endpoint(self, **body: Unpack[m.NewEndpoint]) -> m.CreatedEndpoint:
        """Create an endpoint."""
        return self._transport.send(Call("POST", route("/v1/notices/endpoints"), body=body), m.CreatedEndpoint)

    def delete_notice_endpoint(self, id: str) -> None:
        """Delete an endpoint."""
        self._transport.send(Call("DELETE", route("/v1/notices/endpoints/{}", id)), None)

    def get_notice_endpoint(self, id: str) -> m.Endpoint:
        """Read an endpoint."""
        return self._transport.send(Call("GET", route("/v1/notices/endpoints/{}", id), repeatable=True), m.Endpoint)

    def update_notice_endpoint(self, id: str, **body: Unpack[m.EndpointPatch]) -> m.Endpoint:
        """Change an endpoint."""
        return self._transport.send(Call("PATCH", route("/v1/notices/endpoints/{}", id), body=body), m.Endpoint)

    def disable_notice_endpoint(self, id: str) -> m.Endpoint:
        """Switch an endpoint off."""
        return self._transport.send(Call("POST", route("/v1/notices/endpoints/{}/disable", id), repeatable=True), m.Endpoint)

    def enable_notice_endpoint(self, id: str) -> m.Endpoint:
        """Switch an endpoint on."""
        return self._transport.send(Call("POST", route("/v1/notices/endpoints/{}/enable", id), repeatable=True), m.Endpoint)

    def end_notice_overlap(self, id: str) -> m.Endpoint:
        """Stop signing with the old secret."""
        return self._transport.send(Call("POST", route("/v1/notices/endpoints/{}/end-overlap", id)), m.Endpoint)

    def get_notice_missed(self, id: str) -> m.Missed:
        """Count what an endpoint missed."""
        return self._transport.send(Call("GET", route("/v1/notices/endpoints/{}/missed", id), repeatable=True), m.Missed)

    def pause_notice_endpoint(self, id: str) -> m.Endpoint:
        """Make deliveries wait."""
        return self._transport.send(Call("POST", route("/v1/notices/endpoints/{}/pause", id), repeatable=True), m.Endpoint)

    def recover_notice_endpoint(self, id: str, **body: Unpack[m.RecoveryRequest]) -> m.Recovery:
        """Replay what an endpoint missed."""
        return self._transport.send(Call("POST", route("/v1/notices/endpoints/{}/recover", id), body=body), m.Recovery)

    def resume_notice_endpoint(self, id: str) -> m.Endpoint:
        """Send what has waited."""
        return self._transport.send(Call("POST", route("/v1/notices/endpoints/{}/resume", id), repeatable=True), m.Endpoint)

    def retry_notice_endpoint(self, id: str, *, cursor: str | None = None) -> m.Retried:
        """Try now the deliveries that wait for a retry."""
        return self._transport.send(Call("POST", route("/v1/notices/endpoints/{}/retry", id), query={"cursor": cursor}), m.Retried)

    def rotate_notice_pull_token(self, id: str) -> m.PullToken:
        """Replace a pull endpoint's token."""
        return self._transport.send(Call("POST", route("/v1/notices/endpoints/{}/rotate-pull-token", id)), m.PullToken)

    def rotate_notice_secret(self, id: str, **body: Unpack[m.RotationRequest]) -> m.RotatedSecret:
        """Replace the signing secret, with an overlap."""
        return self._transport.send(Call("POST", route("/v1/notices/endpoints/{}/rotate-secret", id), body=body), m.RotatedSecret)

    def get_notice_secret(self, id: str) -> m.Secret:
        """Reveal the signing secret."""
        return self._transport.send(Call("GET", route("/v1/notices/endpoints/{}/secret", id), repeatable=True), m.Secret)

    def test_notice_endpoint(self, id: str, **body: Unpack[m.TestRequest]) -> m.DeliveryDetail:
        """Send one sample now."""
        return self._transport.send(Call("POST", route("/v1/notices/endpoints/{}/test", id), body=body), m.DeliveryDetail)

    def list_notice_waiting_keys(self, id: str, *, limit: int | None = None, cursor: str | None = None) -> Pages[m.WaitingKey, m.ListWaitingKey]:
        """List the ordering keys whose deliveries wait."""
        return Pages(self._transport, Call("GET", route("/v1/notices/endpoints/{}/waiting-keys", id), query={"limit": limit, "cursor": cursor}, repeatable=True), m.ListWaitingKey)

    def get_notice_recovery(self, id: str) -> m.Recovery:
        """Follow a recovery."""
        return self._transport.send(Call("GET", route("/v1/notices/recoveries/{}", id), repeatable=True), m.Recovery)

    def cancel_notice_recovery(self, id: str) -> m.Recovery:
        """Cancel a recovery."""
        return self._transport.send(Call("POST", route("/v1/notices/recoveries/{}/cancel", id)), m.Recovery)

    def list_payload_versions(self) -> m.PayloadVersions:
        """List the payload versions, oldest first."""
        return self._transport.send(Call("GET", route("/v1/payload-versions"), repeatable=True), m.PayloadVersions)

    def get_event_story(self, ref: str, *, endpoint_id: str | None = None) -> m.EventStory:
        """Read what became of an event at each endpoint, and why."""
        return self._transport.send(Call("GET", route("/v1/publications/{}", ref), query={"endpoint_id": endpoint_id}, repeatable=True), m.EventStory)

    def copy_event(self, ref: str, **body: Unpack[m.EventCopy]) -> m.Published:
        """Publish an event again for another tenant. The copy has the same id and data, and is that tenant's own event. A repeat gets 409, and publishes nothing."""
        return self._transport.send(Call("POST", route("/v1/publications/{}/copy", ref), body=body), m.Published)

    def send_event(self, ref: str, **body: Unpack[m.EventSend]) -> m.Delivery:
        """Send an event to an endpoint that has no delivery of it. It is sent whatever the endpoint's subscription and filter say, and is retried like any delivery. A repeat gets 409, and sends nothing."""
        return self._transport.send(Call("POST", route("/v1/publications/{}/send", ref), body=body), m.Delivery)

    def list_repairs(self, *, limit: int | None = None, cursor: str | None = None) -> Pages[m.Repair, m.ListRepair]:
        """List the repairs."""
        return Pages(self._transport, Call("GET", route("/v1/repairs"), query={"limit": limit, "cursor": cursor}, repeatable=True), m.ListRepair)

    def start_repair(self, **body: Unpack[m.RepairRequest]) -> m.Repair:
        """Start a repair, or a dry run of one."""
        return self._transport.send(Call("POST", route("/v1/repairs"), body=body), m.Repair)

    def get_repair(self, id: str) -> m.Repair:
        """Follow a repair."""
        return self._transport.send(Call("GET", route("/v1/repairs/{}", id), repeatable=True), m.Repair)

    def cancel_repair(self, id: str) -> m.Repair:
        """Stop a repair."""
        return self._transport.send(Call("POST", route("/v1/repairs/{}/cancel", id)), m.Repair)

    def confirm_repair(self, id: str) -> m.Repair:
        """Start, once, the repair that a dry run has counted."""
        return self._transport.send(Call("POST", route("/v1/repairs/{}/confirm", id)), m.Repair)

    def get_status(self) -> m.Status:
        """Read the services' members and lag, and what waits."""
        return self._transport.send(Call("GET", route("/v1/status"), repeatable=True), m.Status)

    def list_tenants(self, *, limit: int | None = None, cursor: str | None = None) -> Pages[m.Tenant, m.ListTenant]:
        """List, by name, the tenants that have endpoints."""
        return Pages(self._transport, Call("GET", route("/v1/tenants"), query={"limit": limit, "cursor": cursor}, repeatable=True), m.ListTenant)

    def erase_tenant(self, tenant: str) -> None:
        """Erase a tenant."""
        self._transport.send(Call("DELETE", route("/v1/tenants/{}", tenant)), None)

    def list_deliveries(self, tenant: str, *, limit: int | None = None, cursor: str | None = None, endpoint_id: str | None = None, status: Sequence[Literal["pending", "delivered", "failed", "skipped"]] | None = None, event_type: str | None = None, event_id: str | None = None, since: datetime | str | None = None, until: datetime | str | None = None, q: str | None = None) -> Pages[m.Delivery, m.ListDelivery]:
        """List or search the deliveries."""
        return Pages(self._transport, Call("GET", route("/v1/tenants/{}/deliveries", tenant), query={"limit": limit, "cursor": cursor, "endpoint_id": endpoint_id, "status": status, "event_type": event_type, "event_id": event_id, "since": since, "until": until, "q": q}, repeatable=True), m.ListDelivery)

    def get_delivery(self, tenant: str, id: str) -> m.DeliveryDetail:
        """Read a delivery, its payload and its attempts."""
        return self._transport.send(Call("GET", route("/v1/tenants/{}/deliveries/{}", tenant, id), repeatable=True), m.DeliveryDetail)

    def abandon_delivery(self, tenant: str, id: str) -> m.Delivery:
        """Give up a waiting delivery, to free its ordering key."""
        return self._transport.send(Call("POST", route("/v1/tenants/{}/deliveries/{}/give-up", tenant, id)), m.Delivery)

    def replay_delivery(self, tenant: str, id: str) -> m.Delivery:
        """Deliver the same event again, or try a pending delivery now."""
        return self._transport.send(Call("POST", route("/v1/tenants/{}/deliveries/{}/replay", tenant, id)), m.Delivery)

    def list_endpoints(self, tenant: str, *, limit: int | None = None, cursor: str | None = None, external_id: str | None = None) -> Pages[m.Endpoint, m.ListEndpoint]:
        """List the endpoints."""
        return Pages(self._transport, Call("GET", route("/v1/tenants/{}/endpoints", tenant), query={"limit": limit, "cursor": cursor, "external_id": external_id}, repeatable=True), m.ListEndpoint)

    def create_endpoint(self, tenant: str, **body: Unpack[m.NewEndpoint]) -> m.CreatedEndpoint:
        """Create an endpoint."""
        return self._transport.send(Call("POST", route("/v1/tenants/{}/endpoints", tenant), body=body), m.CreatedEndpoint)

    def delete_endpoint(self, tenant: str, id: str) -> None:
        """Delete an endpoint."""
        self._transport.send(Call("DELETE", route("/v1/tenants/{}/endpoints/{}", tenant, id)), None)

    def get_endpoint(self, tenant: str, id: str) -> m.Endpoint:
        """Read an endpoint."""
        return self._transport.send(Call("GET", route("/v1/tenants/{}/endpoints/{}", tenant, id), repeatable=True), m.Endpoint)

    def update_endpoint(self, tenant: str, id: str, **body: Unpack[m.EndpointPatch]) -> m.Endpoint:
        """Change an endpoint."""
        return self._transport.send(Call("PATCH", route("/v1/tenants/{}/endpoints/{}", tenant, id), body=body), m.Endpoint)

    def disable_endpoint(self, tenant: str, id: str) -> m.Endpoint:
        """Switch an endpoint off."""
        return self._transport.send(Call("POST", route("/v1/tenants/{}/endpoints/{}/disable", tenant, id), repeatable=True), m.Endpoint)

    def enable_endpoint(self, tenant: str, id: str) -> m.Endpoint:
        """Switch an endpoint on."""
        return self._transport.send(Call("POST", route("/v1/tenants/{}/endpoints/{}/enable", tenant, id), repeatable=True), m.Endpoint)

    def end_overlap(self, tenant: str, id: str) -> m.Endpoint:
        """Stop signing with the old secret."""
        return self._transport.send(Call("POST", route("/v1/tenants/{}/endpoints/{}/end-overlap", tenant, id)), m.Endpoint)

    def get_missed(self, tenant: str, id: str) -> m.Missed:
        """Count what an endpoint missed."""
        return self._transport.send(Call("GET", route("/v1/tenants/{}/endpoints/{}/missed", tenant, id), repeatable=True), m.Missed)

    def pause_endpoint(self, tenant: str, id: str) -> m.Endpoint:
        """Make deliveries wait."""
        return self._transport.send(Call("POST", route("/v1/tenants/{}/endpoints/{}/pause", tenant, id), repeatable=True), m.Endpoint)

    def recover_endpoint(self, tenant: str, id: str, **body: Unpack[m.RecoveryRequest]) -> m.Recovery:
        """Replay what an endpoint missed."""
        return self._transport.send(Call("POST", route("/v1/tenants/{}/endpoints/{}/recover", tenant, id), body=body), m.Recovery)

    def resume_endpoint(self, tenant: str, id: str) -> m.Endpoint:
        """Send what has waited."""
        return self._transport.send(Call("POST", route("/v1/tenants/{}/endpoints/{}/resume", tenant, id), repeatable=True), m.Endpoint)

    def retry_endpoint(self, tenant: str, id: str, *, cursor: str | None = None) -> m.Retried:
        """Try now the deliveries that wait for a retry."""
        return self._transport.send(Call("POST", route("/v1/tenants/{}/endpoints/{}/retry", tenant, id), query={"cursor": cursor}), m.Retried)

    def rotate_pull_token(self, tenant: str, id: str) -> m.PullToken:
        """Replace a pull endpoint's token."""
        return self._transport.send(Call("POST", route("/v1/tenants/{}/endpoints/{}/rotate-pull-token", tenant, id)), m.PullToken)

    def rotate_secret(self, tenant: str, id: str, **body: Unpack[m.RotationRequest]) -> m.RotatedSecret:
        """Replace the signing secret, with an overlap."""
        return self._transport.send(Call("POST", route("/v1/tenants/{}/endpoints/{}/rotate-secret", tenant, id), body=body), m.RotatedSecret)

    def get_secret(self, tenant: str, id: str) -> m.Secret:
        """Reveal the signing secret."""
        return self._transport.send(Call("GET", route("/v1/tenants/{}/endpoints/{}/secret", tenant, id), repeatable=True), m.Secret)

    def suspend_endpoint(self, tenant: str, id: str) -> m.Endpoint:
        """Switch an endpoint off so that its partner cannot switch it on."""
        return self._transport.send(Call("POST", route("/v1/tenants/{}/endpoints/{}/suspend", tenant, id), repeatable=True), m.Endpoint)

    def test_endpoint(self, tenant: str, id: str, **body: Unpack[m.TestRequest]) -> m.DeliveryDetail:
        """Send one sample now."""
        return self._transport.send(Call("POST", route("/v1/tenants/{}/endpoints/{}/test", tenant, id), body=body), m.DeliveryDetail)

    def get_version_changes(self, tenant: str, id: str, *, to: str | None = None) -> m.VersionChanges:
        """See what another version would change for an endpoint."""
        return self._transport.send(Call("GET", route("/v1/tenants/{}/endpoints/{}/version-changes", tenant, id), query={"to": to}, repeatable=True), m.VersionChanges)

    def list_waiting_keys(self, tenant: str, id: str, *, limit: int | None = None, cursor: str | None = None) -> Pages[m.WaitingKey, m.ListWaitingKey]:
        """List the ordering keys whose deliveries wait."""
        return Pages(self._transport, Call("GET", route("/v1/tenants/{}/endpoints/{}/waiting-keys", tenant, id), query={"limit": limit, "cursor": cursor}, repeatable=True), m.ListWaitingKey)

    def list_tenant_event_types(self, tenant: str, *, limit: int | None = None, cursor: str | None = None, payload_version: str | None = None) -> Pages[m.EventType, m.ListEventType]:
        """List the types that a tenant may see, by name."""
        return Pages(self._transport, Call("GET", route("/v1/tenants/{}/event-types", tenant), query={"limit": limit, "cursor": cursor, "payload_version": payload_version}, repeatable=True), m.ListEventType)

    def remove_payload(self, tenant: str, id: str) -> m.PayloadRemoval:
        """Remove an event's payload for good. The bodies of its attempts go too. The deliveries stay, and can no longer be replayed. It is safe to repeat."""
        return self._transport.send(Call("DELETE", route("/v1/tenants/{}/events/{}/payload", tenant, id)), m.PayloadRemoval)

    def list_tenant_payload_versions(self, tenant: str) -> m.PayloadVersions:
        """List the same, with a tenant's key."""
        return self._transport.send(Call("GET", route("/v1/tenants/{}/payload-versions", tenant), repeatable=True), m.PayloadVersions)

    def remove_payload_by_query(self, tenant: str, *, id: str) -> m.PayloadRemoval:
        """Remove an event's payload, whatever its id. The same as removePayload, also for an original id that a path cannot carry safely, such as one with a slash."""
        return self._transport.send(Call("DELETE", route("/v1/tenants/{}/payloads", tenant), query={"id": id}), m.PayloadRemoval)

    def revoke_portal_links(self, tenant: str) -> None:
        """Revoke all of a tenant's links."""
        self._transport.send(Call("DELETE", route("/v1/tenants/{}/portal-links", tenant)), None)

    def create_portal_link(self, tenant: str, **body: Unpack[m.PortalLinkRequest]) -> m.PortalLink:
        """Make a link to a tenant's portal."""
        return self._transport.send(Call("POST", route("/v1/tenants/{}/portal-links", tenant), body=body), m.PortalLink)

    def revoke_portal_link(self, tenant: str, id: str) -> None:
        """Revoke a link."""
        self._transport.send(Call("DELETE", route("/v1/tenants/{}/portal-links/{}", tenant, id)), None)

    def preview_payload(self, tenant: str, **body: Unpack[m.PreviewRequest]) -> m.Preview:
        """Try a version, a filter and a transform on an event, and send nothing."""
        return self._transport.send(Call("POST", route("/v1/tenants/{}/preview", tenant), body=body, repeatable=True), m.Preview)

    def get_recovery(self, tenant: str, id: str) -> m.Recovery:
        """Follow a recovery."""
        return self._transport.send(Call("GET", route("/v1/tenants/{}/recoveries/{}", tenant, id), repeatable=True), m.Recovery)

    def cancel_recovery(self, tenant: str, id: str) -> m.Recovery:
        """Cancel a recovery."""
        return self._transport.send(Call("POST", route("/v1/tenants/{}/recoveries/{}/cancel", tenant, id)), m.Recovery)


class PullOperations:
    def __init__(self, transport: Transport) -> None:
        self._transport = transport

    def acknowledge_pulled(self, id: str, **body: Unpack[m.AckRequest]) -> m.Acknowledged:
        """Acknowledge a pull endpoint's deliveries."""
        return self._transport.send(Call("POST", route("/v1/pull/{}/ack", id), body=body, repeatable=True), m.Acknowledged)

    def receive_pulled(self, id: str, **body: Unpack[m.ReceiveRequest]) -> m.PulledItems:
        """Lease a pull endpoint's deliveries."""
        return self._transport.send(Call("POST", route("/v1/pull/{}/receive", id), body=body, repeatable=True), m.PulledItems)


class AsyncOperations:
    def __init__(self, transport: AsyncTransport) -> None:
        self._transport = transport

    def list_audit(self, *, limit: int | None = None, cursor: str | None = None, tenant: str | None = None, actor_id: str | None = None, actor_name: str | None = None) -> AsyncPages[m.AuditEntry, m.ListAuditEntry]:
        """List who changed what, or read a secret."""
        return AsyncPages(self._transport, Call("GET", route("/v1/audit"), query={"limit": limit, "cursor": cursor, "tenant": tenant, "actor_id": actor_id, "actor_name": actor_name}, repeatable=True), m.ListAuditEntry)

    async def list_dead_letter_groups(self) -> m.DeadLetterGroups:
        """Count the dead letters by cause."""
        return await self._transport.send(Call("GET", route("/v1/dead-letter-groups"), repeatable=True), m.DeadLetterGroups)

    def list_dead_letters(self, *, limit: int | None = None, cursor: str | None = None, q: str | None = None, tenant: str | None = None, group: str | None = None, reason: str | None = None, since: datetime | str | None = None, until: datetime | str | None = None) -> AsyncPages[m.DeadLetter, m.ListDeadLetter]:
        """List the records that could not be used."""
        return AsyncPages(self._transport, Call("GET", route("/v1/dead-letters"), query={"limit": limit, "cursor": cursor, "q": q, "tenant": tenant, "group": group, "reason": reason, "since": since, "until": until}, repeatable=True), m.ListDeadLetter)

    async def get_dead_letter(self, id: str) -> m.DeadLetter:
        """Read a dead letter with all of its record."""
        return await self._transport.send(Call("GET", route("/v1/dead-letters/{}", id), repeatable=True), m.DeadLetter)

    async def correct_dead_letter(self, id: str, **body: Unpack[m.DeadLetterCorrection]) -> m.DeadLetter:
        """Publish a corrected record in a dead letter's place."""
        return await self._transport.send(Call("POST", route("/v1/dead-letters/{}/correct", id), body=body), m.DeadLetter)

    async def diagnose_dead_letter(self, id: str) -> m.DeadLetterDiagnosis:
        """Learn whether a dead letter would be accepted now, or what became of it."""
        return await self._transport.send(Call("GET", route("/v1/dead-letters/{}/diagnosis", id), repeatable=True), m.DeadLetterDiagnosis)

    async def republish_dead_letter(self, id: str) -> m.DeadLetter:
        """Publish a dead letter again, unless it would fail again."""
        return await self._transport.send(Call("POST", route("/v1/dead-letters/{}/republish", id)), m.DeadLetter)

    def search_deliveries(self, *, limit: int | None = None, cursor: str | None = None, endpoint_id: str | None = None, status: Sequence[Literal["pending", "delivered", "failed", "skipped"]] | None = None, event_type: str | None = None, event_id: str | None = None, since: datetime | str | None = None, until: datetime | str | None = None, q: str, tenant: str | None = None) -> AsyncPages[m.Delivery, m.ListDelivery]:
        """Search the deliveries of all tenants."""
        return AsyncPages(self._transport, Call("GET", route("/v1/deliveries"), query={"limit": limit, "cursor": cursor, "endpoint_id": endpoint_id, "status": status, "event_type": event_type, "event_id": event_id, "since": since, "until": until, "q": q, "tenant": tenant}, repeatable=True), m.ListDelivery)

    async def get_diagnosis(self) -> m.Diagnosis:
        """Find out whether anything is wrong, and whose fault it is."""
        return await self._transport.send(Call("GET", route("/v1/diagnosis"), repeatable=True), m.Diagnosis)

    def list_endpoint_problems(self, *, limit: int | None = None, cursor: str | None = None, tenant: str | None = None, kind: Literal["disabled", "failing", "held", "expression_error", "backed_up", "paused"] | None = None, fault: Literal["ours", "partner", "unclear", "nobody"] | None = None, needs_attention: bool | None = None) -> AsyncPages[m.EndpointProblem, m.EndpointProblemList]:
        """List the endpoints that have a problem, worst first."""
        return AsyncPages(self._transport, Call("GET", route("/v1/endpoint-problems"), query={"limit": limit, "cursor": cursor, "tenant": tenant, "kind": kind, "fault": fault, "needs_attention": needs_attention}, repeatable=True), m.EndpointProblemList)

    def list_all_endpoints(self, *, limit: int | None = None, cursor: str | None = None, status: Literal["enabled", "disabled", "paused"] | None = None, tenant: str | None = None, disabled_since: datetime | str | None = None, kind: Literal["http", "pull", "sqs", "kafka"] | None = None, payload_version: str | None = None) -> AsyncPages[m.Endpoint, m.ListEndpoint]:
        """List the endpoints of all tenants, but not those for notices."""
        return AsyncPages(self._transport, Call("GET", route("/v1/endpoints"), query={"limit": limit, "cursor": cursor, "status": status, "tenant": tenant, "disabled_since": disabled_since, "kind": kind, "payload_version": payload_version}, repeatable=True), m.ListEndpoint)

    async def import_endpoints(self, **body: Unpack[m.EndpointImport]) -> m.ImportResults:
        """Create or update many endpoints, by external id."""
        return await self._transport.send(Call("POST", route("/v1/endpoints/import"), body=body), m.ImportResults)

    async def find_endpoint(self, id: str) -> m.Endpoint:
        """Read an endpoint of any tenant, or one for notices."""
        return await self._transport.send(Call("GET", route("/v1/endpoints/{}", id), repeatable=True), m.Endpoint)

    def list_event_types(self, *, limit: int | None = None, cursor: str | None = None, payload_version: str | None = None) -> AsyncPages[m.EventTypeRules, m.ListEventTypeRules]:
        """List the whole catalogue, by name."""
        return AsyncPages(self._transport, Call("GET", route("/v1/event-types"), query={"limit": limit, "cursor": cursor, "payload_version": payload_version}, repeatable=True), m.ListEventTypeRules)

    def find_event(self, *, limit: int | None = None, cursor: str | None = None, id: str | None = None, q: str | None = None, tenant: str | None = None, since: datetime | str | None = None, until: datetime | str | None = None) -> AsyncPages[m.FoundEvent, m.ListFoundEvent]:
        """Find events, and where they went."""
        return AsyncPages(self._transport, Call("GET", route("/v1/events"), query={"limit": limit, "cursor": cursor, "id": id, "q": q, "tenant": tenant, "since": since, "until": until}, repeatable=True), m.ListFoundEvent)

    async def publish_event(self, *, idempotency_key: str | None = None, **body: Unpack[m.Event]) -> m.Published:
        """Publish an event. It may be a CloudEvent too, structured or binary, with the tenant in the extension attribute tenant, any search keys in searchkeys, any version in payloadversion, and any ordering key in partitionkey."""
        return await self._transport.send(Call("POST", route("/v1/events"), body=body).with_idempotency_key(idempotency_key), m.Published)

    async def publish_events(self, body: Sequence[m.Event], *, idempotency_key: str | None = None) -> m.BatchResult:
        """Publish many events. An array of at most 1000 events or CloudEvents, in 4194304 bytes. A bad event does not stop the others."""
        return await self._transport.send(Call("POST", route("/v1/events/batch"), body=body).with_idempotency_key(idempotency_key), m.BatchResult)

    def list_keys(self, *, limit: int | None = None, cursor: str | None = None) -> AsyncPages[m.Key, m.ListKey]:
        """List the API keys."""
        return AsyncPages(self._transport, Call("GET", route("/v1/keys"), query={"limit": limit, "cursor": cursor}, repeatable=True), m.ListKey)

    async def create_key(self, **body: Unpack[m.NewKey]) -> m.CreatedKey:
        """Make an API key."""
        return await self._transport.send(Call("POST", route("/v1/keys"), body=body), m.CreatedKey)

    async def revoke_key(self, id: str) -> None:
        """Revoke an API key."""
        await self._transport.send(Call("DELETE", route("/v1/keys/{}", id)), None)

    def list_notice_deliveries(self, *, limit: int | None = None, cursor: str | None = None, endpoint_id: str | None = None, status: Sequence[Literal["pending", "delivered", "failed", "skipped"]] | None = None, event_type: str | None = None, event_id: str | None = None, since: datetime | str | None = None, until: datetime | str | None = None, q: str | None = None) -> AsyncPages[m.Delivery, m.ListDelivery]:
        """List or search the deliveries."""
        return AsyncPages(self._transport, Call("GET", route("/v1/notices/deliveries"), query={"limit": limit, "cursor": cursor, "endpoint_id": endpoint_id, "status": status, "event_type": event_type, "event_id": event_id, "since": since, "until": until, "q": q}, repeatable=True), m.ListDelivery)

    async def get_notice_delivery(self, id: str) -> m.DeliveryDetail:
        """Read a delivery, its payload and its attempts."""
        return await self._transport.send(Call("GET", route("/v1/notices/deliveries/{}", id), repeatable=True), m.DeliveryDetail)

    async def abandon_notice_delivery(self, id: str) -> m.Delivery:
        """Give up a waiting delivery, to free its ordering key."""
        return await self._transport.send(Call("POST", route("/v1/notices/deliveries/{}/give-up", id)), m.Delivery)

    async def replay_notice_delivery(self, id: str) -> m.Delivery:
        """Deliver the same event again, or try a pending delivery now."""
        return await self._transport.send(Call("POST", route("/v1/notices/deliveries/{}/replay", id)), m.Delivery)

    def list_notice_endpoints(self, *, limit: int | None = None, cursor: str | None = None, external_id: str | None = None) -> AsyncPages[m.Endpoint, m.ListEndpoint]:
        """List the endpoints."""
        return AsyncPages(self._transport, Call("GET", route("/v1/notices/endpoints"), query={"limit": limit, "cursor": cursor, "external_id": external_id}, repeatable=True), m.ListEndpoint)

    async def create_notice_endpoint(self, **body: Unpack[m.NewEndpoint]) -> m.CreatedEndpoint:
        """Create an endpoint."""
        return await self._transport.send(Call("POST", route("/v1/notices/endpoints"), body=body), m.CreatedEndpoint)

    async def delete_notice_endpoint(self, id: str) -> None:
        """Delete an endpoint."""
        await self._transport.send(Call("DELETE", route("/v1/notices/endpoints/{}", id)), None)

    async def get_notice_endpoint(self, id: str) -> m.Endpoint:
        """Read an endpoint."""
        return await self._transport.send(Call("GET", route("/v1/notices/endpoints/{}", id), repeatable=True), m.Endpoint)

    async def update_notice_endpoint(self, id: str, **body: Unpack[m.EndpointPatch]) -> m.Endpoint:
        """Change an endpoint."""
        return await self._transport.send(Call("PATCH", route("/v1/notices/endpoints/{}", id), body=body), m.Endpoint)

    async def disable_notice_endpoint(self, id: str) -> m.Endpoint:
        """Switch an endpoint off."""
        return await self._transport.send(Call("POST", route("/v1/notices/endpoints/{}/disable", id), repeatable=True), m.Endpoint)

    async def enable_notice_endpoint(self, id: str) -> m.Endpoint:
        """Switch an endpoint on."""
        return await self._transport.send(Call("POST", route("/v1/notices/endpoints/{}/enable", id), repeatable=True), m.Endpoint)

    async def end_notice_overlap(self, id: str) -> m.Endpoint:
        """Stop signing with the old secret."""
        return await self._transport.send(Call("POST", route("/v1/notices/endpoints/{}/end-overlap", id)), m.Endpoint)

    async def get_notice_missed(self, id: str) -> m.Missed:
        """Count what an endpoint missed."""
        return await self._transport.send(Call("GET", route("/v1/notices/endpoints/{}/missed", id), repeatable=True), m.Missed)

    async def pause_notice_endpoint(self, id: str) -> m.Endpoint:
        """Make deliveries wait."""
        return await self._transport.send(Call("POST", route("/v1/notices/endpoints/{}/pause", id), repeatable=True), m.Endpoint)

    async def recover_notice_endpoint(self, id: str, **body: Unpack[m.RecoveryRequest]) -> m.Recovery:
        """Replay what an endpoint missed."""
        return await self._transport.send(Call("POST", route("/v1/notices/endpoints/{}/recover", id), body=body), m.Recovery)

    async def resume_notice_endpoint(self, id: str) -> m.Endpoint:
        """Send what has waited."""
        return await self._transport.send(Call("POST", route("/v1/notices/endpoints/{}/resume", id), repeatable=True), m.Endpoint)

    async def retry_notice_endpoint(self, id: str, *, cursor: str | None = None) -> m.Retried:
        """Try now the deliveries that wait for a retry."""
        return await self._transport.send(Call("POST", route("/v1/notices/endpoints/{}/retry", id), query={"cursor": cursor}), m.Retried)

    async def rotate_notice_pull_token(self, id: str) -> m.PullToken:
        """Replace a pull endpoint's token."""
        return await self._transport.send(Call("POST", route("/v1/notices/endpoints/{}/rotate-pull-token", id)), m.PullToken)

    async def rotate_notice_secret(self, id: str, **body: Unpack[m.RotationRequest]) -> m.RotatedSecret:
        """Replace the signing secret, with an overlap."""
        return await self._transport.send(Call("POST", route("/v1/notices/endpoints/{}/rotate-secret", id), body=body), m.RotatedSecret)

    async def get_notice_secret(self, id: str) -> m.Secret:
        """Reveal the signing secret."""
        return await self._transport.send(Call("GET", route("/v1/notices/endpoints/{}/secret", id), repeatable=True), m.Secret)

    async def test_notice_endpoint(self, id: str, **body: Unpack[m.TestRequest]) -> m.DeliveryDetail:
        """Send one sample now."""
        return await self._transport.send(Call("POST", route("/v1/notices/endpoints/{}/test", id), body=body), m.DeliveryDetail)

    def list_notice_waiting_keys(self, id: str, *, limit: int | None = None, cursor: str | None = None) -> AsyncPages[m.WaitingKey, m.ListWaitingKey]:
        """List the ordering keys whose deliveries wait."""
        return AsyncPages(self._transport, Call("GET", route("/v1/notices/endpoints/{}/waiting-keys", id), query={"limit": limit, "cursor": cursor}, repeatable=True), m.ListWaitingKey)

    async def get_notice_recovery(self, id: str) -> m.Recovery:
        """Follow a recovery."""
        return await self._transport.send(Call("GET", route("/v1/notices/recoveries/{}", id), repeatable=True), m.Recovery)

    async def cancel_notice_recovery(self, id: str) -> m.Recovery:
        """Cancel a recovery."""
        return await self._transport.send(Call("POST", route("/v1/notices/recoveries/{}/cancel", id)), m.Recovery)

    async def list_payload_versions(self) -> m.PayloadVersions:
        """List the payload versions, oldest first."""
        return await self._transport.send(Call("GET", route("/v1/payload-versions"), repeatable=True), m.PayloadVersions)

    async def get_event_story(self, ref: str, *, endpoint_id: str | None = None) -> m.EventStory:
        """Read what became of an event at each endpoint, and why."""
        return await self._transport.send(Call("GET", route("/v1/publications/{}", ref), query={"endpoint_id": endpoint_id}, repeatable=True), m.EventStory)

    async def copy_event(self, ref: str, **body: Unpack[m.EventCopy]) -> m.Published:
        """Publish an event again for another tenant. The copy has the same id and data, and is that tenant's own event. A repeat gets 409, and publishes nothing."""
        return await self._transport.send(Call("POST", route("/v1/publications/{}/copy", ref), body=body), m.Published)

    async def send_event(self, ref: str, **body: Unpack[m.EventSend]) -> m.Delivery:
        """Send an event to an endpoint that has no delivery of it. It is sent whatever the endpoint's subscription and filter say, and is retried like any delivery. A repeat gets 409, and sends nothing."""
        return await self._transport.send(Call("POST", route("/v1/publications/{}/send", ref), body=body), m.Delivery)

    def list_repairs(self, *, limit: int | None = None, cursor: str | None = None) -> AsyncPages[m.Repair, m.ListRepair]:
        """List the repairs."""
        return AsyncPages(self._transport, Call("GET", route("/v1/repairs"), query={"limit": limit, "cursor": cursor}, repeatable=True), m.ListRepair)

    async def start_repair(self, **body: Unpack[m.RepairRequest]) -> m.Repair:
        """Start a repair, or a dry run of one."""
        return await self._transport.send(Call("POST", route("/v1/repairs"), body=body), m.Repair)

    async def get_repair(self, id: str) -> m.Repair:
        """Follow a repair."""
        return await self._transport.send(Call("GET", route("/v1/repairs/{}", id), repeatable=True), m.Repair)

    async def cancel_repair(self, id: str) -> m.Repair:
        """Stop a repair."""
        return await self._transport.send(Call("POST", route("/v1/repairs/{}/cancel", id)), m.Repair)

    async def confirm_repair(self, id: str) -> m.Repair:
        """Start, once, the repair that a dry run has counted."""
        return await self._transport.send(Call("POST", route("/v1/repairs/{}/confirm", id)), m.Repair)

    async def get_status(self) -> m.Status:
        """Read the services' members and lag, and what waits."""
        return await self._transport.send(Call("GET", route("/v1/status"), repeatable=True), m.Status)

    def list_tenants(self, *, limit: int | None = None, cursor: str | None = None) -> AsyncPages[m.Tenant, m.ListTenant]:
        """List, by name, the tenants that have endpoints."""
        return AsyncPages(self._transport, Call("GET", route("/v1/tenants"), query={"limit": limit, "cursor": cursor}, repeatable=True), m.ListTenant)

    async def erase_tenant(self, tenant: str) -> None:
        """Erase a tenant."""
        await self._transport.send(Call("DELETE", route("/v1/tenants/{}", tenant)), None)

    def list_deliveries(self, tenant: str, *, limit: int | None = None, cursor: str | None = None, endpoint_id: str | None = None, status: Sequence[Literal["pending", "delivered", "failed", "skipped"]] | None = None, event_type: str | None = None, event_id: str | None = None, since: datetime | str | None = None, until: datetime | str | None = None, q: str | None = None) -> AsyncPages[m.Delivery, m.ListDelivery]:
        """List or search the deliveries."""
        return AsyncPages(self._transport, Call("GET", route("/v1/tenants/{}/deliveries", tenant), query={"limit": limit, "cursor": cursor, "endpoint_id": endpoint_id, "status": status, "event_type": event_type, "event_id": event_id, "since": since, "until": until, "q": q}, repeatable=True), m.ListDelivery)

    async def get_delivery(self, tenant: str, id: str) -> m.DeliveryDetail:
        """Read a delivery, its payload and its attempts."""
        return await self._transport.send(Call("GET", route("/v1/tenants/{}/deliveries/{}", tenant, id), repeatable=True), m.DeliveryDetail)

    async def abandon_delivery(self, tenant: str, id: str) -> m.Delivery:
        """Give up a waiting delivery, to free its ordering key."""
        return await self._transport.send(Call("POST", route("/v1/tenants/{}/deliveries/{}/give-up", tenant, id)), m.Delivery)

    async def replay_delivery(self, tenant: str, id: str) -> m.Delivery:
        """Deliver the same event again, or try a pending delivery now."""
        return await self._transport.send(Call("POST", route("/v1/tenants/{}/deliveries/{}/replay", tenant, id)), m.Delivery)

    def list_endpoints(self, tenant: str, *, limit: int | None = None, cursor: str | None = None, external_id: str | None = None) -> AsyncPages[m.Endpoint, m.ListEndpoint]:
        """List the endpoints."""
        return AsyncPages(self._transport, Call("GET", route("/v1/tenants/{}/endpoints", tenant), query={"limit": limit, "cursor": cursor, "external_id": external_id}, repeatable=True), m.ListEndpoint)

    async def create_endpoint(self, tenant: str, **body: Unpack[m.NewEndpoint]) -> m.CreatedEndpoint:
        """Create an endpoint."""
        return await self._transport.send(Call("POST", route("/v1/tenants/{}/endpoints", tenant), body=body), m.CreatedEndpoint)

    async def delete_endpoint(self, tenant: str, id: str) -> None:
        """Delete an endpoint."""
        await self._transport.send(Call("DELETE", route("/v1/tenants/{}/endpoints/{}", tenant, id)), None)

    async def get_endpoint(self, tenant: str, id: str) -> m.Endpoint:
        """Read an endpoint."""
        return await self._transport.send(Call("GET", route("/v1/tenants/{}/endpoints/{}", tenant, id), repeatable=True), m.Endpoint)

    async def update_endpoint(self, tenant: str, id: str, **body: Unpack[m.EndpointPatch]) -> m.Endpoint:
        """Change an endpoint."""
        return await self._transport.send(Call("PATCH", route("/v1/tenants/{}/endpoints/{}", tenant, id), body=body), m.Endpoint)

    async def disable_endpoint(self, tenant: str, id: str) -> m.Endpoint:
        """Switch an endpoint off."""
        return await self._transport.send(Call("POST", route("/v1/tenants/{}/endpoints/{}/disable", tenant, id), repeatable=True), m.Endpoint)

    async def enable_endpoint(self, tenant: str, id: str) -> m.Endpoint:
        """Switch an endpoint on."""
        return await self._transport.send(Call("POST", route("/v1/tenants/{}/endpoints/{}/enable", tenant, id), repeatable=True), m.Endpoint)

    async def end_overlap(self, tenant: str, id: str) -> m.Endpoint:
        """Stop signing with the old secret."""
        return await self._transport.send(Call("POST", route("/v1/tenants/{}/endpoints/{}/end-overlap", tenant, id)), m.Endpoint)

    async def get_missed(self, tenant: str, id: str) -> m.Missed:
        """Count what an endpoint missed."""
        return await self._transport.send(Call("GET", route("/v1/tenants/{}/endpoints/{}/missed", tenant, id), repeatable=True), m.Missed)

    async def pause_endpoint(self, tenant: str, id: str) -> m.Endpoint:
        """Make deliveries wait."""
        return await self._transport.send(Call("POST", route("/v1/tenants/{}/endpoints/{}/pause", tenant, id), repeatable=True), m.Endpoint)

    async def recover_endpoint(self, tenant: str, id: str, **body: Unpack[m.RecoveryRequest]) -> m.Recovery:
        """Replay what an endpoint missed."""
        return await self._transport.send(Call("POST", route("/v1/tenants/{}/endpoints/{}/recover", tenant, id), body=body), m.Recovery)

    async def resume_endpoint(self, tenant: str, id: str) -> m.Endpoint:
        """Send what has waited."""
        return await self._transport.send(Call("POST", route("/v1/tenants/{}/endpoints/{}/resume", tenant, id), repeatable=True), m.Endpoint)

    async def retry_endpoint(self, tenant: str, id: str, *, cursor: str | None = None) -> m.Retried:
        """Try now the deliveries that wait for a retry."""
        return await self._transport.send(Call("POST", route("/v1/tenants/{}/endpoints/{}/retry", tenant, id), query={"cursor": cursor}), m.Retried)

    async def rotate_pull_token(self, tenant: str, id: str) -> m.PullToken:
        """Replace a pull endpoint's token."""
        return await self._transport.send(Call("POST", route("/v1/tenants/{}/endpoints/{}/rotate-pull-token", tenant, id)), m.PullToken)

    async def rotate_secret(self, tenant: str, id: str, **body: Unpack[m.RotationRequest]) -> m.RotatedSecret:
        """Replace the signing secret, with an overlap."""
        return await self._transport.send(Call("POST", route("/v1/tenants/{}/endpoints/{}/rotate-secret", tenant, id), body=body), m.RotatedSecret)

    async def get_secret(self, tenant: str, id: str) -> m.Secret:
        """Reveal the signing secret."""
        return await self._transport.send(Call("GET", route("/v1/tenants/{}/endpoints/{}/secret", tenant, id), repeatable=True), m.Secret)

    async def suspend_endpoint(self, tenant: str, id: str) -> m.Endpoint:
        """Switch an endpoint off so that its partner cannot switch it on."""
        return await self._transport.send(Call("POST", route("/v1/tenants/{}/endpoints/{}/suspend", tenant, id), repeatable=True), m.Endpoint)

    async def test_endpoint(self, tenant: str, id: str, **body: Unpack[m.TestRequest]) -> m.DeliveryDetail:
        """Send one sample now."""
        return await self._transport.send(Call("POST", route("/v1/tenants/{}/endpoints/{}/test", tenant, id), body=body), m.DeliveryDetail)

    async def get_version_changes(self, tenant: str, id: str, *, to: str | None = None) -> m.VersionChanges:
        """See what another version would change for an endpoint."""
        return await self._transport.send(Call("GET", route("/v1/tenants/{}/endpoints/{}/version-changes", tenant, id), query={"to": to}, repeatable=True), m.VersionChanges)

    def list_waiting_keys(self, tenant: str, id: str, *, limit: int | None = None, cursor: str | None = None) -> AsyncPages[m.WaitingKey, m.ListWaitingKey]:
        """List the ordering keys whose deliveries wait."""
        return AsyncPages(self._transport, Call("GET", route("/v1/tenants/{}/endpoints/{}/waiting-keys", tenant, id), query={"limit": limit, "cursor": cursor}, repeatable=True), m.ListWaitingKey)

    def list_tenant_event_types(self, tenant: str, *, limit: int | None = None, cursor: str | None = None, payload_version: str | None = None) -> AsyncPages[m.EventType, m.ListEventType]:
        """List the types that a tenant may see, by name."""
        return AsyncPages(self._transport, Call("GET", route("/v1/tenants/{}/event-types", tenant), query={"limit": limit, "cursor": cursor, "payload_version": payload_version}, repeatable=True), m.ListEventType)

    async def remove_payload(self, tenant: str, id: str) -> m.PayloadRemoval:
        """Remove an event's payload for good. The bodies of its attempts go too. The deliveries stay, and can no longer be replayed. It is safe to repeat."""
        return await self._transport.send(Call("DELETE", route("/v1/tenants/{}/events/{}/payload", tenant, id)), m.PayloadRemoval)

    async def list_tenant_payload_versions(self, tenant: str) -> m.PayloadVersions:
        """List the same, with a tenant's key."""
        return await self._transport.send(Call("GET", route("/v1/tenants/{}/payload-versions", tenant), repeatable=True), m.PayloadVersions)

    async def remove_payload_by_query(self, tenant: str, *, id: str) -> m.PayloadRemoval:
        """Remove an event's payload, whatever its id. The same as removePayload, also for an original id that a path cannot carry safely, such as one with a slash."""
        return await self._transport.send(Call("DELETE", route("/v1/tenants/{}/payloads", tenant), query={"id": id}), m.PayloadRemoval)

    async def revoke_portal_links(self, tenant: str) -> None:
        """Revoke all of a tenant's links."""
        await self._transport.send(Call("DELETE", route("/v1/tenants/{}/portal-links", tenant)), None)

    async def create_portal_link(self, tenant: str, **body: Unpack[m.PortalLinkRequest]) -> m.PortalLink:
        """Make a link to a tenant's portal."""
        return await self._transport.send(Call("POST", route("/v1/tenants/{}/portal-links", tenant), body=body), m.PortalLink)

    async def revoke_portal_link(self, tenant: str, id: str) -> None:
        """Revoke a link."""
        await self._transport.send(Call("DELETE", route("/v1/tenants/{}/portal-links/{}", tenant, id)), None)

    async def preview_payload(self, tenant: str, **body: Unpack[m.PreviewRequest]) -> m.Preview:
        """Try a version, a filter and a transform on an event, and send nothing."""
        return await self._transport.send(Call("POST", route("/v1/tenants/{}/preview", tenant), body=body, repeatable=True), m.Preview)

    async def get_recovery(self, tenant: str, id: str) -> m.Recovery:
        """Follow a recovery."""
        return await self._transport.send(Call("GET", route("/v1/tenants/{}/recoveries/{}", tenant, id), repeatable=True), m.Recovery)

    async def cancel_recovery(self, tenant: str, id: str) -> m.Recovery:
        """Cancel a recovery."""
        return await self._transport.send(Call("POST", route("/v1/tenants/{}/recoveries/{}/cancel", tenant, id)), m.Recovery)


class AsyncPullOperations:
    def __init__(self, transport: AsyncTransport) -> None:
        self._transport = transport

    async def acknowledge_pulled(self, id: str, **body: Unpack[m.AckRequest]) -> m.Acknowledged:
        """Acknowledge a pull endpoint's deliveries."""
        return await self._transport.send(Call("POST", route("/v1/pull/{}/ack", id), body=body, repeatable=True), m.Acknowledged)

    async def receive_pulled(self, id: str, **body: Unpack[m.ReceiveRequest]) -> m.PulledItems:
        """Lease a pull endpoint's deliveries."""
        return await self._transport.send(Call("POST", route("/v1/pull/{}/receive", id), body=body, repeatable=True), m.PulledItems)
