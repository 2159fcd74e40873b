"""Calls the API through the client that openapi-python-client generates, and prints each response as a line of JSON.

Arguments: the API's address, a key, a tenant and a receiver's URL.
"""
import datetime, importlib, json, pathlib, re, sys

from hookferry_client import AuthenticatedClient, models

base_url, key, tenant, url = sys.argv[1:]
client = AuthenticatedClient(base_url, key, raise_on_unexpected_status=True)
# Every route's module must load, also if it is not called below.
paths = pathlib.Path("hookferry_client/api").glob("*/*.py")
modules = {path.stem: importlib.import_module(f"hookferry_client.api.{path.parent.name}.{path.stem}") for path in paths}
since = datetime.datetime(2020, 1, 1, tzinfo=datetime.timezone.utc)


def call(name, *args, refused=False, **kwargs):
    response = modules[name].sync_detailed(*args, client=client, **kwargs)
    assert (response.status_code >= 300) == refused, (name, response.content)
    if response.content:
        assert response.parsed.to_dict().keys() == json.loads(response.content).keys(), name
    operation = re.sub("_(.)", lambda match: match[1].upper(), name)
    status = "default" if refused else str(response.status_code.value)
    print(json.dumps({"operation": operation, "status": status, "body": response.content.decode()}))
    return response.parsed


def manage_endpoints(on):
    """on(name, ...) calls one of the tenant's routes."""
    created = on("create_endpoint", body=models.NewEndpoint(url=url))
    patched = on("update_endpoint", created.id, body=models.EndpointPatch(description="one field"))
    assert (patched.description, patched.url, patched.backlog) == ("one field", url, None)
    assert on("update_endpoint", created.id, body=models.EndpointPatch.from_dict(patched.to_dict())).description == "one field"
    assert on("get_secret", created.id).secret == created.secret
    assert on("rotate_secret", created.id, body=models.RotationRequest(overlap="1h")).overlap_ends_at
    for name in "get_endpoint", "end_overlap", "disable_endpoint", "enable_endpoint", "pause_endpoint", "resume_endpoint":
        on(name, created.id)
    assert on("test_endpoint", created.id).attempts[0].response.status == 200
    on("list_endpoints")

    job = on("recover_endpoint", created.id, body=models.RecoveryRequest(since=since))
    assert on("retry_endpoint", created.id).count == 0
    on("get_recovery", job.id)
    on("cancel_recovery", job.id)
    delivery = next(d for d in on("list_deliveries", since=since).items if d.status == "delivered" and not d.test)
    on("get_delivery", delivery.id)
    assert on("list_waiting_keys", created.id).items == []
    on("abandon_delivery", delivery.id, refused=True)
    assert on("replay_delivery", delivery.id).last_attempt is None
    on("delete_endpoint", created.id)

    pull = on("create_endpoint", body=models.NewEndpoint(kind="pull", ordered=True))
    assert on("rotate_pull_token", pull.id).pull_token == on("get_secret", pull.id).pull_token != pull.pull_token
    on("delete_endpoint", pull.id)
    oauth2 = models.OAuth2Options(token_url=url, client_id="shop", client_secret="stays hidden", scopes=["hooks"])
    bank = on("create_endpoint", body=models.NewEndpoint(url=url, batch=models.BatchOptions(max_wait="500ms"), oauth2=oauth2))
    read = on("get_endpoint", bank.id)
    assert on("update_endpoint", bank.id, body=models.EndpointPatch.from_dict(read.to_dict())).batch.max_wait == "500ms"
    on("delete_endpoint", bank.id)


statuses = [models.ListDeliveriesStatusType0Item.DELIVERED, models.ListDeliveriesStatusType0Item.FAILED]
deliveries = call("list_deliveries", tenant, status=statuses).items
assert {d.status: d.last_attempt.response and d.last_attempt.response.status for d in deliveries} == {"delivered": 200, "failed": None}
# A later release may add fields.
assert models.Delivery.from_dict(deliveries[0].to_dict() | {"field": 1})["field"] == 1

manage_endpoints(lambda name, *args, **kwargs: call(name, tenant, *args, **kwargs))

paused = next(e for e in call("list_all_endpoints", tenant=tenant).items if e.status == "paused")
assert paused.backlog.reason == "paused"
call("update_endpoint", tenant, paused.id, body=models.EndpointPatch.from_dict(paused.to_dict()))
assert call("update_endpoint", tenant, paused.id, body=models.EndpointPatch(url="nonsense"), refused=True).errors[0].field == "url"
assert call("get_version_changes", tenant, paused.id).types == []
assert call("list_payload_versions").items == call("list_tenant_payload_versions", tenant).items
assert call("preview_payload", tenant, body=models.PreviewRequest(endpoint_id=paused.id, transform="[type]")).body == '["hookferry.test"]'
call("suspend_endpoint", tenant, paused.id)
rows = [models.ImportedEndpoint(tenant=tenant, external_id="new", url=url), models.ImportedEndpoint()]
assert [row.outcome for row in call("import_endpoints", body=models.EndpointImport(items=rows)).items] == ["created", "refused"]

event = models.Event(tenant=tenant, type_="order.paid", data={"total": 1999})
call("publish_event", body=event, idempotency_key="once")
assert call("publish_events", body=[event, models.Event(tenant="not a name", type_="order.paid", data=1)]).refused == 1
assert call("find_event", id=deliveries[0].event_id).items
assert {d.matched_by for d in call("search_deliveries", q="one", tenant=tenant).items} == {"event_id"}
assert call("remove_payload", tenant, "one").events == 1
assert call("remove_payload_by_query", tenant, id="one").events == 1
assert call("replay_delivery", tenant, deliveries[0].id, refused=True).code == "payload_removed"
assert call("list_event_types").items and call("list_tenant_event_types", tenant).items
call("get_dead_letter", call("list_dead_letters").items[0].id)
assert call("get_status").backends and call("list_tenants").items and call("list_audit").items

repair = call("start_repair", body=models.RepairRequest(kind=models.RepairRequestKind.ENABLE, since=since, dry_run=True))
call("get_repair", repair.id)
call("cancel_repair", repair.id)
call("list_repairs")
new_key = call("create_key", body=models.NewKey(name="reader", scopes=[models.NewKeyScopesItem.READ]))
call("list_keys")
call("revoke_key", new_key.id)
call("revoke_portal_link", tenant, call("create_portal_link", tenant, body=models.PortalLinkRequest(ttl=60)).id)
call("revoke_portal_links", tenant)
call("erase_tenant", tenant)
