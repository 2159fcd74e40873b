// Code generated from the OpenAPI document by make generate. DO NOT EDIT.

import { route } from "../call.js";
import { Pages } from "../pages.js";
import type { CallOptions, IdempotentCallOptions, Transport } from "../transport.js";
import type * as m from "./models.js";

export class Operations {
  readonly #transport: Transport;

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  /** List who changed what, or read a secret. */
  listAudit(query: m.ListAuditQuery = {}, options?: CallOptions): Pages<m.AuditEntry, m.ListAuditEntry> {
    return new Pages(this.#transport, { method: "GET", path: route`/v1/audit`, query, repeatable: true }, options);
  }

  /** Count the dead letters by cause. */
  listDeadLetterGroups(options?: CallOptions): Promise<m.DeadLetterGroups> {
    return this.#transport.send({ method: "GET", path: route`/v1/dead-letter-groups`, repeatable: true }, options);
  }

  /** List the records that could not be used. */
  listDeadLetters(query: m.ListDeadLettersQuery = {}, options?: CallOptions): Pages<m.DeadLetter, m.ListDeadLetter> {
    return new Pages(this.#transport, { method: "GET", path: route`/v1/dead-letters`, query, repeatable: true }, options);
  }

  /** Read a dead letter with all of its record. */
  getDeadLetter(id: string, options?: CallOptions): Promise<m.DeadLetter> {
    return this.#transport.send({ method: "GET", path: route`/v1/dead-letters/${id}`, repeatable: true }, options);
  }

  /** Publish a corrected record in a dead letter's place. */
  correctDeadLetter(id: string, body: m.DeadLetterCorrection, options?: CallOptions): Promise<m.DeadLetter> {
    return this.#transport.send({ method: "POST", path: route`/v1/dead-letters/${id}/correct`, body }, options);
  }

  /** Learn whether a dead letter would be accepted now, or what became of it. */
  diagnoseDeadLetter(id: string, options?: CallOptions): Promise<m.DeadLetterDiagnosis> {
    return this.#transport.send({ method: "GET", path: route`/v1/dead-letters/${id}/diagnosis`, repeatable: true }, options);
  }

  /** Publish a dead letter again, unless it would fail again. */
  republishDeadLetter(id: string, options?: CallOptions): Promise<m.DeadLetter> {
    return this.#transport.send({ method: "POST", path: route`/v1/dead-letters/${id}/republish` }, options);
  }

  /** Search the deliveries of all tenants. */
  searchDeliveries(query: m.SearchDeliveriesQuery, options?: CallOptions): Pages<m.Delivery, m.ListDelivery> {
    return new Pages(this.#transport, { method: "GET", path: route`/v1/deliveries`, query, repeatable: true }, options);
  }

  /** Find out whether anything is wrong, and whose fault it is. */
  getDiagnosis(options?: CallOptions): Promise<m.Diagnosis> {
    return this.#transport.send({ method: "GET", path: route`/v1/diagnosis`, repeatable: true }, options);
  }

  /** List the endpoints that have a problem, worst first. */
  listEndpointProblems(query: m.ListEndpointProblemsQuery = {}, options?: CallOptions): Pages<m.EndpointProblem, m.EndpointProblemList> {
    return new Pages(this.#transport, { method: "GET", path: route`/v1/endpoint-problems`, query, repeatable: true }, options);
  }

  /** List the endpoints of all tenants, but not those for notices. */
  listAllEndpoints(query: m.ListAllEndpointsQuery = {}, options?: CallOptions): Pages<m.Endpoint, m.ListEndpoint> {
    return new Pages(this.#transport, { method: "GET", path: route`/v1/endpoints`, query, repeatable: true }, options);
  }

  /** Create or update many endpoints, by external id. */
  importEndpoints(body: m.EndpointImport, options?: CallOptions): Promise<m.ImportResults> {
    return this.#transport.send({ method: "POST", path: route`/v1/endpoints/import`, body }, options);
  }

  /** Read an endpoint of any tenant, or one for notices. */
  findEndpoint(id: string, options?: CallOptions): Promise<m.Endpoint> {
    return this.#transport.send({ method: "GET", path: route`/v1/endpoints/${id}`, repeatable: true }, options);
  }

  /** List the whole catalogue, by name. */
  listEventTypes(query: m.ListEventTypesQuery = {}, options?: CallOptions): Pages<m.EventTypeRules, m.ListEventTypeRules> {
    return new Pages(this.#transport, { method: "GET", path: route`/v1/event-types`, query, repeatable: true }, options);
  }

  /** Find events, and where they went. */
  findEvent(query: m.FindEventQuery = {}, options?: CallOptions): Pages<m.FoundEvent, m.ListFoundEvent> {
    return new Pages(this.#transport, { method: "GET", path: route`/v1/events`, query, repeatable: true }, options);
  }

  /** Publish an event. It may be a CloudEvent too, structured or binary, with the tenant in the extension attribute tenant, any search keys in searchkeys, any version in payloadversion, and any ordering key in partitionkey. */
  publishEvent(body: m.Event, options?: IdempotentCallOptions): Promise<m.Published> {
    return this.#transport.send({ method: "POST", path: route`/v1/events`, body, idempotent: true }, options);
  }

  /** Publish many events. An array of at most 1000 events or CloudEvents, in 4194304 bytes. A bad event does not stop the others. */
  publishEvents(body: ReadonlyArray<m.Event>, options?: IdempotentCallOptions): Promise<m.BatchResult> {
    return this.#transport.send({ method: "POST", path: route`/v1/events/batch`, body, idempotent: true }, options);
  }

  /** List the API keys. */
  listKeys(query: m.ListKeysQuery = {}, options?: CallOptions): Pages<m.Key, m.ListKey> {
    return new Pages(this.#transport, { method: "GET", path: route`/v1/keys`, query, repeatable: true }, options);
  }

  /** Make an API key. */
  createKey(body: m.NewKey, options?: CallOptions): Promise<m.CreatedKey> {
    return this.#transport.send({ method: "POST", path: route`/v1/keys`, body }, options);
  }

  /** Revoke an API key. */
  revokeKey(id: string, options?: CallOptions): Promise<void> {
    return this.#transport.send({ method: "DELETE", path: route`/v1/keys/${id}`, empty: true }, options);
  }

  /** List or search the deliveries. */
  listNoticeDeliveries(query: m.ListNoticeDeliveriesQuery = {}, options?: CallOptions): Pages<m.Delivery, m.ListDelivery> {
    return new Pages(this.#transport, { method: "GET", path: route`/v1/notices/deliveries`, query, repeatable: true }, options);
  }

  /** Read a delivery, its payload and its attempts. */
  getNoticeDelivery(id: string, options?: CallOptions): Promise<m.DeliveryDetail> {
    return this.#transport.send({ method: "GET", path: route`/v1/notices/deliveries/${id}`, repeatable: true }, options);
  }

  /** Give up a waiting delivery, to free its ordering key. */
  abandonNoticeDelivery(id: string, options?: CallOptions): Promise<m.Delivery> {
    return this.#transport.send({ method: "POST", path: route`/v1/notices/deliveries/${id}/give-up` }, options);
  }

  /** Deliver the same event again, or try a pending delivery now. */
  replayNoticeDelivery(id: string, options?: CallOptions): Promise<m.Delivery> {
    return this.#transport.send({ method: "POST", path: route`/v1/notices/deliveries/${id}/replay` }, options);
  }

  /** List the endpoints. */
  listNoticeEndpoints(query: m.ListNoticeEndpointsQuery = {}, options?: CallOptions): Pages<m.Endpoint, m.ListEndpoint> {
    return new Pages(this.#transport, { method: "GET", path: route`/v1/notices/endpoints`, query, repeatable: true }, options);
  }

  /** Create an endpoint. */
  createNoticeEndpoint(body: m.NewEndpoint, options?: CallOptions): Promise<m.CreatedEndpoint> {
    return this.#transport.send({ method: "POST", path: route`/v1/notices/endpoints`, body }, options);
  }

  /** Delete an endpoint. */
  deleteNoticeEndpoint(id: string, options?: CallOptions): Promise<void> {
    return this.#transport.send({ method: "DELETE", path: route`/v1/notices/endpoints/${id}`, empty: true }, options);
  }

  /** Read an endpoint. */
  getNoticeEndpoint(id: string, options?: CallOptions): Promise<m.Endpoint> {
    return this.#transport.send({ method: "GET", path: route`/v1/notices/endpoints/${id}`, repeatable: true }, options);
  }

  /** Change an endpoint. */
  updateNoticeEndpoint(id: string, body: m.EndpointPatch, options?: CallOptions): Promise<m.Endpoint> {
    return this.#transport.send({ method: "PATCH", path: route`/v1/notices/endpoints/${id}`, body }, options);
  }

  /** Switch an endpoint off. */
  disableNoticeEndpoint(id: string, options?: CallOptions): Promise<m.Endpoint> {
    return this.#transport.send({ method: "POST", path: route`/v1/notices/endpoints/${id}/disable`, repeatable: true }, options);
  }

  /** Switch an endpoint on. */
  enableNoticeEndpoint(id: string, options?: CallOptions): Promise<m.Endpoint> {
    return this.#transport.send({ method: "POST", path: route`/v1/notices/endpoints/${id}/enable`, repeatable: true }, options);
  }

  /** Stop signing with the old secret. */
  endNoticeOverlap(id: string, options?: CallOptions): Promise<m.Endpoint> {
    return this.#transport.send({ method: "POST", path: route`/v1/notices/endpoints/${id}/end-overlap` }, options);
  }

  /** Count what an endpoint missed. */
  getNoticeMissed(id: string, options?: CallOptions): Promise<m.Missed> {
    return this.#transport.send({ method: "GET", path: route`/v1/notices/endpoints/${id}/missed`, repeatable: true }, options);
  }

  /** Make deliveries wait. */
  pauseNoticeEndpoint(id: string, options?: CallOptions): Promise<m.Endpoint> {
    return this.#transport.send({ method: "POST", path: route`/v1/notices/endpoints/${id}/pause`, repeatable: true }, options);
  }

  /** Replay what an endpoint missed. */
  recoverNoticeEndpoint(id: string, body: m.RecoveryRequest, options?: CallOptions): Promise<m.Recovery> {
    return this.#transport.send({ method: "POST", path: route`/v1/notices/endpoints/${id}/recover`, body }, options);
  }

  /** Send what has waited. */
  resumeNoticeEndpoint(id: string, options?: CallOptions): Promise<m.Endpoint> {
    return this.#transport.send({ method: "POST", path: route`/v1/notices/endpoints/${id}/resume`, repeatable: true }, options);
  }

  /** Try now the deliveries that wait for a retry. */
  retryNoticeEndpoint(id: string, query: m.RetryNoticeEndpointQuery = {}, options?: CallOptions): Promise<m.Retried> {
    return this.#transport.send({ method: "POST", path: route`/v1/notices/endpoints/${id}/retry`, query }, options);
  }

  /** Replace a pull endpoint's token. */
  rotateNoticePullToken(id: string, options?: CallOptions): Promise<m.PullToken> {
    return this.#transport.send({ method: "POST", path: route`/v1/notices/endpoints/${id}/rotate-pull-token` }, options);
  }

  /** Replace the signing secret, with an overlap. */
  rotateNoticeSecret(id: string, body: m.RotationRequest = {}, options?: CallOptions): Promise<m.RotatedSecret> {
    return this.#transport.send({ method: "POST", path: route`/v1/notices/endpoints/${id}/rotate-secret`, body }, options);
  }

  /** Reveal the signing secret. */
  getNoticeSecret(id: string, options?: CallOptions): Promise<m.Secret> {
    return this.#transport.send({ method: "GET", path: route`/v1/notices/endpoints/${id}/secret`, repeatable: true }, options);
  }

  /** Send one sample now. */
  testNoticeEndpoint(id: string, body: m.TestRequest = {}, options?: CallOptions): Promise<m.DeliveryDetail> {
    return this.#transport.send({ method: "POST", path: route`/v1/notices/endpoints/${id}/test`, body }, options);
  }

  /** List the ordering keys whose deliveries wait. */
  listNoticeWaitingKeys(id: string, query: m.ListNoticeWaitingKeysQuery = {}, options?: CallOptions): Pages<m.WaitingKey, m.ListWaitingKey> {
    return new Pages(this.#transport, { method: "GET", path: route`/v1/notices/endpoints/${id}/waiting-keys`, query, repeatable: true }, options);
  }

  /** Follow a recovery. */
  getNoticeRecovery(id: string, options?: CallOptions): Promise<m.Recovery> {
    return this.#transport.send({ method: "GET", path: route`/v1/notices/recoveries/${id}`, repeatable: true }, options);
  }

  /** Cancel a recovery. */
  cancelNoticeRecovery(id: string, options?: CallOptions): Promise<m.Recovery> {
    return this.#transport.send({ method: "POST", path: route`/v1/notices/recoveries/${id}/cancel` }, options);
  }

  /** List the payload versions, oldest first. */
  listPayloadVersions(options?: CallOptions): Promise<m.PayloadVersions> {
    return this.#transport.send({ method: "GET", path: route`/v1/payload-versions`, repeatable: true }, options);
  }

  /** Read what became of an event at each endpoint, and why. */
  getEventStory(ref: string, query: m.GetEventStoryQuery = {}, options?: CallOptions): Promise<m.EventStory> {
    return this.#transport.send({ method: "GET", path: route`/v1/publications/${ref}`, query, repeatable: true }, options);
  }

  /** Publish an event again for another tenant. The copy has the same id and data, and is that tenant's own event. A repeat gets 409, and publishes nothing. */
  copyEvent(ref: string, body: m.EventCopy, options?: CallOptions): Promise<m.Published> {
    return this.#transport.send({ method: "POST", path: route`/v1/publications/${ref}/copy`, body }, options);
  }

  /** Send an event to an endpoint that has no delivery of it. It is sent whatever the endpoint's subscription and filter say, and is retried like any delivery. A repeat gets 409, and sends nothing. */
  sendEvent(ref: string, body: m.EventSend, options?: CallOptions): Promise<m.Delivery> {
    return this.#transport.send({ method: "POST", path: route`/v1/publications/${ref}/send`, body }, options);
  }

  /** List the repairs. */
  listRepairs(query: m.ListRepairsQuery = {}, options?: CallOptions): Pages<m.Repair, m.ListRepair> {
    return new Pages(this.#transport, { method: "GET", path: route`/v1/repairs`, query, repeatable: true }, options);
  }

  /** Start a repair, or a dry run of one. */
  startRepair(body: m.RepairRequest, options?: CallOptions): Promise<m.Repair> {
    return this.#transport.send({ method: "POST", path: route`/v1/repairs`, body }, options);
  }

  /** Follow a repair. */
  getRepair(id: string, options?: CallOptions): Promise<m.Repair> {
    return this.#transport.send({ method: "GET", path: route`/v1/repairs/${id}`, repeatable: true }, options);
  }

  /** Stop a repair. */
  cancelRepair(id: string, options?: CallOptions): Promise<m.Repair> {
    return this.#transport.send({ method: "POST", path: route`/v1/repairs/${id}/cancel` }, options);
  }

  /** Start, once, the repair that a dry run has counted. */
  confirmRepair(id: string, options?: CallOptions): Promise<m.Repair> {
    return this.#transport.send({ method: "POST", path: route`/v1/repairs/${id}/confirm` }, options);
  }

  /** Read the services' members and lag, and what waits. */
  getStatus(options?: CallOptions): Promise<m.Status> {
    return this.#transport.send({ method: "GET", path: route`/v1/status`, repeatable: true }, options);
  }

  /** List, by name, the tenants that have endpoints. */
  listTenants(query: m.ListTenantsQuery = {}, options?: CallOptions): Pages<m.Tenant, m.ListTenant> {
    return new Pages(this.#transport, { method: "GET", path: route`/v1/tenants`, query, repeatable: true }, options);
  }

  /** Erase a tenant. */
  eraseTenant(tenant: string, options?: CallOptions): Promise<void> {
    return this.#transport.send({ method: "DELETE", path: route`/v1/tenants/${tenant}`, empty: true }, options);
  }

  /** List or search the deliveries. */
  listDeliveries(tenant: string, query: m.ListDeliveriesQuery = {}, options?: CallOptions): Pages<m.Delivery, m.ListDelivery> {
    return new Pages(this.#transport, { method: "GET", path: route`/v1/tenants/${tenant}/deliveries`, query, repeatable: true }, options);
  }

  /** Read a delivery, its payload and its attempts. */
  getDelivery(tenant: string, id: string, options?: CallOptions): Promise<m.DeliveryDetail> {
    return this.#transport.send({ method: "GET", path: route`/v1/tenants/${tenant}/deliveries/${id}`, repeatable: true }, options);
  }

  /** Give up a waiting delivery, to free its ordering key. */
  abandonDelivery(tenant: string, id: string, options?: CallOptions): Promise<m.Delivery> {
    return this.#transport.send({ method: "POST", path: route`/v1/tenants/${tenant}/deliveries/${id}/give-up` }, options);
  }

  /** Deliver the same event again, or try a pending delivery now. */
  replayDelivery(tenant: string, id: string, options?: CallOptions): Promise<m.Delivery> {
    return this.#transport.send({ method: "POST", path: route`/v1/tenants/${tenant}/deliveries/${id}/replay` }, options);
  }

  /** List the endpoints. */
  listEndpoints(tenant: string, query: m.ListEndpointsQuery = {}, options?: CallOptions): Pages<m.Endpoint, m.ListEndpoint> {
    return new Pages(this.#transport, { method: "GET", path: route`/v1/tenants/${tenant}/endpoints`, query, repeatable: true }, options);
  }

  /** Create an endpoint. */
  createEndpoint(tenant: string, body: m.NewEndpoint, options?: CallOptions): Promise<m.CreatedEndpoint> {
    return this.#transport.send({ method: "POST", path: route`/v1/tenants/${tenant}/endpoints`, body }, options);
  }

  /** Delete an endpoint. */
  deleteEndpoint(tenant: string, id: string, options?: CallOptions): Promise<void> {
    return this.#transport.send({ method: "DELETE", path: route`/v1/tenants/${tenant}/endpoints/${id}`, empty: true }, options);
  }

  /** Read an endpoint. */
  getEndpoint(tenant: string, id: string, options?: CallOptions): Promise<m.Endpoint> {
    return this.#transport.send({ method: "GET", path: route`/v1/tenants/${tenant}/endpoints/${id}`, repeatable: true }, options);
  }

  /** Change an endpoint. */
  updateEndpoint(tenant: string, id: string, body: m.EndpointPatch, options?: CallOptions): Promise<m.Endpoint> {
    return this.#transport.send({ method: "PATCH", path: route`/v1/tenants/${tenant}/endpoints/${id}`, body }, options);
  }

  /** Switch an endpoint off. */
  disableEndpoint(tenant: string, id: string, options?: CallOptions): Promise<m.Endpoint> {
    return this.#transport.send({ method: "POST", path: route`/v1/tenants/${tenant}/endpoints/${id}/disable`, repeatable: true }, options);
  }

  /** Switch an endpoint on. */
  enableEndpoint(tenant: string, id: string, options?: CallOptions): Promise<m.Endpoint> {
    return this.#transport.send({ method: "POST", path: route`/v1/tenants/${tenant}/endpoints/${id}/enable`, repeatable: true }, options);
  }

  /** Stop signing with the old secret. */
  endOverlap(tenant: string, id: string, options?: CallOptions): Promise<m.Endpoint> {
    return this.#transport.send({ method: "POST", path: route`/v1/tenants/${tenant}/endpoints/${id}/end-overlap` }, options);
  }

  /** Count what an endpoint missed. */
  getMissed(tenant: string, id: string, options?: CallOptions): Promise<m.Missed> {
    return this.#transport.send({ method: "GET", path: route`/v1/tenants/${tenant}/endpoints/${id}/missed`, repeatable: true }, options);
  }

  /** Make deliveries wait. */
  pauseEndpoint(tenant: string, id: string, options?: CallOptions): Promise<m.Endpoint> {
    return this.#transport.send({ method: "POST", path: route`/v1/tenants/${tenant}/endpoints/${id}/pause`, repeatable: true }, options);
  }

  /** Replay what an endpoint missed. */
  recoverEndpoint(tenant: string, id: string, body: m.RecoveryRequest, options?: CallOptions): Promise<m.Recovery> {
    return this.#transport.send({ method: "POST", path: route`/v1/tenants/${tenant}/endpoints/${id}/recover`, body }, options);
  }

  /** Send what has waited. */
  resumeEndpoint(tenant: string, id: string, options?: CallOptions): Promise<m.Endpoint> {
    return this.#transport.send({ method: "POST", path: route`/v1/tenants/${tenant}/endpoints/${id}/resume`, repeatable: true }, options);
  }

  /** Try now the deliveries that wait for a retry. */
  retryEndpoint(tenant: string, id: string, query: m.RetryEndpointQuery = {}, options?: CallOptions): Promise<m.Retried> {
    return this.#transport.send({ method: "POST", path: route`/v1/tenants/${tenant}/endpoints/${id}/retry`, query }, options);
  }

  /** Replace a pull endpoint's token. */
  rotatePullToken(tenant: string, id: string, options?: CallOptions): Promise<m.PullToken> {
    return this.#transport.send({ method: "POST", path: route`/v1/tenants/${tenant}/endpoints/${id}/rotate-pull-token` }, options);
  }

  /** Replace the signing secret, with an overlap. */
  rotateSecret(tenant: string, id: string, body: m.RotationRequest = {}, options?: CallOptions): Promise<m.RotatedSecret> {
    return this.#transport.send({ method: "POST", path: route`/v1/tenants/${tenant}/endpoints/${id}/rotate-secret`, body }, options);
  }

  /** Reveal the signing secret. */
  getSecret(tenant: string, id: string, options?: CallOptions): Promise<m.Secret> {
    return this.#transport.send({ method: "GET", path: route`/v1/tenants/${tenant}/endpoints/${id}/secret`, repeatable: true }, options);
  }

  /** Switch an endpoint off so that its partner cannot switch it on. */
  suspendEndpoint(tenant: string, id: string, options?: CallOptions): Promise<m.Endpoint> {
    return this.#transport.send({ method: "POST", path: route`/v1/tenants/${tenant}/endpoints/${id}/suspend`, repeatable: true }, options);
  }

  /** Send one sample now. */
  testEndpoint(tenant: string, id: string, body: m.TestRequest = {}, options?: CallOptions): Promise<m.DeliveryDetail> {
    return this.#transport.send({ method: "POST", path: route`/v1/tenants/${tenant}/endpoints/${id}/test`, body }, options);
  }

  /** See what another version would change for an endpoint. */
  getVersionChanges(tenant: string, id: string, query: m.GetVersionChangesQuery = {}, options?: CallOptions): Promise<m.VersionChanges> {
    return this.#transport.send({ method: "GET", path: route`/v1/tenants/${tenant}/endpoints/${id}/version-changes`, query, repeatable: true }, options);
  }

  /** List the ordering keys whose deliveries wait. */
  listWaitingKeys(tenant: string, id: string, query: m.ListWaitingKeysQuery = {}, options?: CallOptions): Pages<m.WaitingKey, m.ListWaitingKey> {
    return new Pages(this.#transport, { method: "GET", path: route`/v1/tenants/${tenant}/endpoints/${id}/waiting-keys`, query, repeatable: true }, options);
  }

  /** List the types that a tenant may see, by name. */
  listTenantEventTypes(tenant: string, query: m.ListTenantEventTypesQuery = {}, options?: CallOptions): Pages<m.EventType, m.ListEventType> {
    return new Pages(this.#transport, { method: "GET", path: route`/v1/tenants/${tenant}/event-types`, query, repeatable: true }, options);
  }

  /** Remove an event's payload for good. The bodies of its attempts go too. The deliveries stay, and can no longer be replayed. It is safe to repeat. */
  removePayload(tenant: string, id: string, options?: CallOptions): Promise<m.PayloadRemoval> {
    return this.#transport.send({ method: "DELETE", path: route`/v1/tenants/${tenant}/events/${id}/payload` }, options);
  }

  /** List the same, with a tenant's key. */
  listTenantPayloadVersions(tenant: string, options?: CallOptions): Promise<m.PayloadVersions> {
    return this.#transport.send({ method: "GET", path: route`/v1/tenants/${tenant}/payload-versions`, repeatable: true }, options);
  }

  /** Remove an event's payload, whatever its id. The same as removePayload, also for an original id that a path cannot carry safely, such as one with a slash. */
  removePayloadByQuery(tenant: string, query: m.RemovePayloadByQueryQuery, options?: CallOptions): Promise<m.PayloadRemoval> {
    return this.#transport.send({ method: "DELETE", path: route`/v1/tenants/${tenant}/payloads`, query }, options);
  }

  /** Revoke all of a tenant's links. */
  revokePortalLinks(tenant: string, options?: CallOptions): Promise<void> {
    return this.#transport.send({ method: "DELETE", path: route`/v1/tenants/${tenant}/portal-links`, empty: true }, options);
  }

  /** Make a link to a tenant's portal. */
  createPortalLink(tenant: string, body: m.PortalLinkRequest = {}, options?: CallOptions): Promise<m.PortalLink> {
    return this.#transport.send({ method: "POST", path: route`/v1/tenants/${tenant}/portal-links`, body }, options);
  }

  /** Revoke a link. */
  revokePortalLink(tenant: string, id: string, options?: CallOptions): Promise<void> {
    return this.#transport.send({ method: "DELETE", path: route`/v1/tenants/${tenant}/portal-links/${id}`, empty: true }, options);
  }

  /** Try a version, a filter and a transform on an event, and send nothing. */
  previewPayload(tenant: string, body: m.PreviewRequest, options?: CallOptions): Promise<m.Preview> {
    return this.#transport.send({ method: "POST", path: route`/v1/tenants/${tenant}/preview`, body, repeatable: true }, options);
  }

  /** Follow a recovery. */
  getRecovery(tenant: string, id: string, options?: CallOptions): Promise<m.Recovery> {
    return this.#transport.send({ method: "GET", path: route`/v1/tenants/${tenant}/recoveries/${id}`, repeatable: true }, options);
  }

  /** Cancel a recovery. */
  cancelRecovery(tenant: string, id: string, options?: CallOptions): Promise<m.Recovery> {
    return this.#transport.send({ method: "POST", path: route`/v1/tenants/${tenant}/recoveries/${id}/cancel` }, options);
  }
}

export class PullOperations {
  readonly #transport: Transport;

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  /** Acknowledge a pull endpoint's deliveries. */
  acknowledgePulled(id: string, body: m.AckRequest, options?: CallOptions): Promise<m.Acknowledged> {
    return this.#transport.send({ method: "POST", path: route`/v1/pull/${id}/ack`, body, repeatable: true }, options);
  }

  /** Lease a pull endpoint's deliveries. */
  receivePulled(id: string, body: m.ReceiveRequest = {}, options?: CallOptions): Promise<m.PulledItems> {
    return this.#transport.send({ method: "POST", path: route`/v1/pull/${id}/receive`, body, repeatable: true }, options);
  }
}
