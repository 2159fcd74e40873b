// Code generated from the OpenAPI document by make generate. DO NOT EDIT.

import type { Json } from "../json.js";

export interface AckRequest {
  /** At most 1000. A late or repeated one is no error. */
  receipts: readonly string[];
}

export interface BatchOptions {
  /** The size of a body, from 1 KiB to 4 MiB. The default is 1 MiB. A larger event is sent alone. */
  max_bytes?: number | null | undefined;
  /** From 1 to 1000. The default is 100. */
  max_events?: number | null | undefined;
  /** How long an event waits for others, at most 60 seconds. The default is 1 second. */
  max_wait?: number | string | null | undefined;
}

export interface DeadLetterCorrection {
  /** The record's whole value, as text. The key and the headers stay. */
  value: string;
}

export interface EndpointImport {
  /** Only say what would happen. */
  dry_run?: boolean | null | undefined;
  items: ReadonlyArray<ImportedEndpoint>;
  /** In a dry run: by tenant, how many endpoints earlier batches would have created. They count towards its limit. */
  planned?: Record<string, number> | null | undefined;
}

/** The read-only fields of the response may be sent too, and are ignored. */
export interface EndpointPatch {
  /** Send several events in a request, as a JSON array. Give at least one field. In an update, empty is none. */
  batch?: BatchOptions | undefined;
  /** One address that is told when the endpoint fails. Empty is none. */
  contact_email?: string | null | undefined;
  description?: string | null | undefined;
  /** Names, and patterns in which * matches any run of characters. Empty means all. */
  event_types?: readonly string[] | null | undefined;
  /** Your own name for the endpoint, unique within its tenant. Empty is none. */
  external_id?: string | null | undefined;
  /** A CEL expression over type and data that an event must satisfy. Empty is none. */
  filter?: string | null | undefined;
  /** Sent with every request. A masked value keeps what is stored. With a URL at another origin, every value must be given again. */
  headers?: Record<string, string> | null | undefined;
  /** Required for the kind kafka. */
  kafka?: KafkaOptions | undefined;
  /** http, pull, sqs or kafka, if the operator offers it. http if absent. It cannot change. */
  kind?: string | null | undefined;
  /** Requests in flight, at most 1000. 0 is the operator's default. */
  max_concurrency?: number | null | undefined;
  /** Send a token from the client credentials grant. Empty is none. */
  oauth2?: OAuth2Options | undefined;
  /** An event is not sent until the one before it with the same ordering_key has ended. */
  ordered?: boolean | null | undefined;
  /** The version that events are converted down to. If absent, a new endpoint gets the newest, and an imported one the oldest. */
  payload_version?: string | null | undefined;
  /** The delivery contract. The operator's default if absent. */
  profile?: string | null | undefined;
  /** Requests a second, from 0.1. 0 is no limit. */
  rate_limit?: number | null | undefined;
  /** Your own signing secret, of 8-256 bytes. Made if absent. */
  secret?: string | null | undefined;
  /** Required for the kind sqs. */
  sqs?: SQSOptions | undefined;
  /** A client certificate, and the authorities to trust. Empty is none. */
  tls?: TLSOptions | undefined;
  /** A CEL expression over id, type, occurred_at and data, whose result is the whole body. Empty is none. */
  transform?: string | null | undefined;
  /** A masked URL keeps what is stored, and so does a masked password at the same origin. */
  url?: string | null | undefined;
}

export interface Event {
  /** Any JSON value. It reaches receivers byte for byte. */
  data: unknown;
  /** 1-128 of letters, digits and _ - :, or an integer. Made if absent. */
  id?: string | number | null | undefined;
  /** RFC 3339, or a Unix time in seconds, milliseconds, microseconds or nanoseconds. Other unambiguous forms are read too. Now if absent. */
  occurred_at?: Date | string | number | null | undefined;
  /** Up to 256 bytes of text, or an integer. An ordered endpoint gets the events of one key in the order they were published. */
  ordering_key?: string | number | null | undefined;
  /** The version that data is in. The oldest in the config file if absent, and ignored if that lists none. */
  payload_version?: string | null | undefined;
  /** Texts of up to 128 characters, such as an order number, by which the delivery log finds the event. A number is taken as it is written. Receivers do not get them. */
  search_keys?: readonly string[] | null | undefined;
  /** 1-128 of letters, digits and _ - . : @. An integer is taken as its digits. Or a list of up to 1,000 tenants, or * for every tenant that has a subscribed endpoint; a key that is bound to a tenant can use neither. */
  tenant: string | number | ReadonlyArray<string | number>;
  /** 1-256 of letters, digits and _ - . : /. */
  type: string;
}

export interface EventCopy {
  /** The tenant that should have had the event. It must have an endpoint. */
  tenant: string;
}

export interface EventSend {
  /** An endpoint of the event's tenant. */
  endpoint_id: string;
  /** Confirms sending a type that is hidden from the tenant. That needs the scope admin. */
  even_if_hidden?: boolean | null | undefined;
}

export interface ImportedEndpoint {
  /** Send several events in a request, as a JSON array. Give at least one field. In an update, empty is none. */
  batch?: BatchOptions | undefined;
  /** One address that is told when the endpoint fails. Empty is none. */
  contact_email?: string | null | undefined;
  description?: string | null | undefined;
  /** Names, and patterns in which * matches any run of characters. Empty means all. */
  event_types?: readonly string[] | null | undefined;
  /** Your own name for the endpoint, unique within its tenant. Empty is none. */
  external_id?: string | null | undefined;
  /** A CEL expression over type and data that an event must satisfy. Empty is none. */
  filter?: string | null | undefined;
  /** Sent with every request. A masked value keeps what is stored. With a URL at another origin, every value must be given again. */
  headers?: Record<string, string> | null | undefined;
  /** Required for the kind kafka. */
  kafka?: KafkaOptions | undefined;
  /** http, pull, sqs or kafka, if the operator offers it. http if absent. It cannot change. */
  kind?: string | null | undefined;
  /** Requests in flight, at most 1000. 0 is the operator's default. */
  max_concurrency?: number | null | undefined;
  /** Send a token from the client credentials grant. Empty is none. */
  oauth2?: OAuth2Options | undefined;
  /** An event is not sent until the one before it with the same ordering_key has ended. */
  ordered?: boolean | null | undefined;
  /** The version that events are converted down to. If absent, a new endpoint gets the newest, and an imported one the oldest. */
  payload_version?: string | null | undefined;
  /** The delivery contract. The operator's default if absent. */
  profile?: string | null | undefined;
  /** Requests a second, from 0.1. 0 is no limit. */
  rate_limit?: number | null | undefined;
  /** Your own signing secret, of 8-256 bytes. Made if absent. */
  secret?: string | null | undefined;
  /** Required for the kind sqs. */
  sqs?: SQSOptions | undefined;
  /** enabled, disabled or paused. Applied if it differs from the last import's. An import enables or resumes only an endpoint that an import stopped. */
  status?: string | null | undefined;
  tenant?: string | null | undefined;
  /** A client certificate, and the authorities to trust. Empty is none. */
  tls?: TLSOptions | undefined;
  /** A CEL expression over id, type, occurred_at and data, whose result is the whole body. Empty is none. */
  transform?: string | null | undefined;
  url?: string | null | undefined;
}

export interface KafkaOptions {
  /** Each as host:port. */
  brokers?: readonly string[] | null | undefined;
  /** The mask keeps what is stored. With a new broker or CA, it must be given again. */
  password?: string | null | undefined;
  /** Connect without TLS. Accepted only where the operator allows http. */
  plaintext?: boolean | null | undefined;
  /** plain, scram-sha-256 or scram-sha-512. Empty is no login. */
  sasl_mechanism?: string | null | undefined;
  topic?: string | null | undefined;
  username?: string | null | undefined;
}

export interface NewEndpoint {
  /** Send several events in a request, as a JSON array. Give at least one field. In an update, empty is none. */
  batch?: BatchOptions | undefined;
  /** One address that is told when the endpoint fails. Empty is none. */
  contact_email?: string | null | undefined;
  description?: string | null | undefined;
  /** Names, and patterns in which * matches any run of characters. Empty means all. */
  event_types?: readonly string[] | null | undefined;
  /** Your own name for the endpoint, unique within its tenant. Empty is none. */
  external_id?: string | null | undefined;
  /** A CEL expression over type and data that an event must satisfy. Empty is none. */
  filter?: string | null | undefined;
  /** Sent with every request. A masked value keeps what is stored. With a URL at another origin, every value must be given again. */
  headers?: Record<string, string> | null | undefined;
  /** Required for the kind kafka. */
  kafka?: KafkaOptions | undefined;
  /** http, pull, sqs or kafka, if the operator offers it. http if absent. It cannot change. */
  kind?: string | null | undefined;
  /** Requests in flight, at most 1000. 0 is the operator's default. */
  max_concurrency?: number | null | undefined;
  /** Send a token from the client credentials grant. Empty is none. */
  oauth2?: OAuth2Options | undefined;
  /** An event is not sent until the one before it with the same ordering_key has ended. */
  ordered?: boolean | null | undefined;
  /** The version that events are converted down to. If absent, a new endpoint gets the newest, and an imported one the oldest. */
  payload_version?: string | null | undefined;
  /** The delivery contract. The operator's default if absent. */
  profile?: string | null | undefined;
  /** Requests a second, from 0.1. 0 is no limit. */
  rate_limit?: number | null | undefined;
  /** Your own signing secret, of 8-256 bytes. Made if absent. */
  secret?: string | null | undefined;
  /** Required for the kind sqs. */
  sqs?: SQSOptions | undefined;
  /** A client certificate, and the authorities to trust. Empty is none. */
  tls?: TLSOptions | undefined;
  /** A CEL expression over id, type, occurred_at and data, whose result is the whole body. Empty is none. */
  transform?: string | null | undefined;
  /** Required for the kind http. An https URL. http is accepted only where the operator allows it. */
  url?: string | null | undefined;
}

export interface NewKey {
  /** The audit trail shows it. */
  name: string;
  scopes: ReadonlyArray<"admin" | "support" | "read" | "publish">;
  /** The one tenant that the key is for. All if absent. */
  tenant?: string | null | undefined;
}

export interface OAuth2Options {
  audience?: string | null | undefined;
  client_id?: string | null | undefined;
  /** The mask keeps what is stored. With a url or token_url at another origin, it must be given again. */
  client_secret?: string | null | undefined;
  scopes?: readonly string[] | null | undefined;
  token_url?: string | null | undefined;
}

export interface PortalLinkRequest {
  /** The session changes nothing, and is shown no secret. A key with the scope support must set it. */
  read_only?: boolean | null | undefined;
  /** How long the link and its session last, at most 30 days. An hour if absent. */
  ttl?: number | string | null | undefined;
  /** Whom the link is for. The audit trail shows it. */
  user?: string | null | undefined;
}

export interface PreviewRequest {
  /** In place of event_type: one of the tenant's deliveries, whose event is used. */
  delivery_id?: string | null | undefined;
  /** An endpoint, whose own settings stand in for the next three if they are absent. */
  endpoint_id?: string | null | undefined;
  /** A type of the catalogue, whose example is used. hookferry.test if absent. */
  event_type?: string | null | undefined;
  /** Empty is none. */
  filter?: string | null | undefined;
  /** Without an endpoint, the newest if absent. */
  payload_version?: string | null | undefined;
  /** Empty is none. */
  transform?: string | null | undefined;
}

export interface ReceiveRequest {
  /** An item that is not acknowledged within this time comes again. From 1 second to 12 hours; 30 seconds if absent. */
  lease?: number | string | null | undefined;
  /** The most items to return, from 1 to 1000. 10 if absent. A response of large items has fewer. */
  max?: number | null | undefined;
  /** How long to wait for the first item, at most 60 seconds. If absent, the response comes at once. */
  wait?: number | string | null | undefined;
}

export interface RecoveryRequest {
  /** Only count. The job that is returned has ended already. */
  dry_run?: boolean | null | undefined;
  /** Replays a second, at most 10000. 100 if absent. */
  rate?: number | null | undefined;
  since: Date | string;
  /** Exclusive. If absent, all that was missed by the job's start. */
  until?: Date | string | null | undefined;
}

export interface RepairRequest {
  /** For republish: only this one. */
  dead_letter_id?: string | null | undefined;
  /** Only count. */
  dry_run?: boolean | null | undefined;
  /** For cancel: a name, or a pattern with *. All if absent. */
  event_type?: string | null | undefined;
  /** For republish: only this group of dead letters. */
  group?: string | null | undefined;
  kind: "enable" | "cancel" | "republish" | "rebuild" | "requeue";
  /** For enable: replays a second to each endpoint. 100 if absent. */
  rate?: number | null | undefined;
  /** For republish: text that the dead letter's reason contains. */
  reason?: string | null | undefined;
  /** Required for enable and cancel. Not for requeue. */
  since?: Date | string | null | undefined;
  /** All if absent. Not for rebuild. */
  tenant?: string | null | undefined;
  /** Exclusive. The job's start if absent or later. For enable, cancel and republish. */
  until?: Date | string | null | undefined;
}

export interface RotationRequest {
  /** How long the old secret signs too, at most 30 days. 24 hours if absent; 0 ends it at once. */
  overlap?: number | string | null | undefined;
  /** Your own new secret. Made if absent. */
  secret?: string | null | undefined;
}

export interface SQSOptions {
  access_key_id?: string | null | undefined;
  queue_url?: string | null | undefined;
  /** Needed only if the queue's URL does not name it. */
  region?: string | null | undefined;
  /** The mask keeps what is stored. With another queue_url, it must be given again. */
  secret_access_key?: string | null | undefined;
}

/** The read-only fields of the response may be sent too, and are ignored. */
export interface TLSOptions {
  /** PEM. The authorities to trust in place of the public ones. */
  ca?: string | null | undefined;
  /** PEM, with its chain. It may include the key. */
  client_certificate?: string | null | undefined;
  /** PEM, without a passphrase. The mask keeps what is stored. With a url at another origin or a new broker, it must be given again. */
  client_key?: string | null | undefined;
}

export interface TestRequest {
  /** A type of the catalogue, whose example is sent. hookferry.test if absent. */
  event_type?: string | null | undefined;
}

export interface Acknowledged {
  /** How many deliveries this made delivered. It leaves out those that had ended before. */
  acknowledged: number;
}

export interface Attempt {
  /** Only if the request was a batch. The request's body is then this delivery's element of the array, and the rest is the batch's. */
  batch?: AttemptBatch;
  duration_ms: number;
  /** What went wrong, in words that may change. */
  error: string | null;
  /** The same for programs, such as timeout, dns or status. */
  error_kind: string | null;
  number: number;
  request: Request;
  /** Null if none came. */
  response: Response | null;
  started_at: string;
}

export interface AttemptBatch {
  /** Requests with the same body have the same id. */
  id: string;
  /** Where this delivery's element was, from 0. */
  index: number;
  /** How many events the array had. */
  size: number;
}

export interface AuditEntry {
  action: string;
  /** The id of a key or of a portal link, root for --api-key, or oidc: and a person's id at the identity provider. */
  actor_id: string;
  /** The key's name, the link's user, or the person's email address or user name. */
  actor_name: string;
  at: string;
  /** The settings that an update gave. */
  fields: string[];
  id: string;
  target: string;
  tenant: string | null;
}

export interface Backend {
  error?: string;
  name: "kafka" | "redis" | "database" | "clickhouse" | (string & {});
  up: boolean;
}

export interface Backlog {
  count: number;
  reason: "paused" | "retry_after" | "network_outage" | "internal_error" | "endpoint_failing" | "rate_limit" | "max_concurrency" | "endpoint_disabled" | "ordering" | "awaiting_pull" | "short_of_slots" | (string & {});
  /** When the first in line began to wait. */
  since: string;
}

export interface Batch {
  max_bytes: number;
  max_events: number;
  max_wait: string;
}

export interface BatchItem {
  /** Kafka has the event. */
  id?: string;
  /** Why the event was not published. */
  problem?: Problem;
}

export interface BatchResult {
  /** One for each event, in the request's order. */
  items: Array<BatchItem>;
  /** How many of the events were not published. */
  refused: number;
}

export interface ConsumerGroup {
  /** Offsets that Kafka removed unread, until the service next runs. */
  behind_retention: number;
  group: string;
  /** Records that are due and not finished, those under way included. */
  lag: number;
  /** How long the oldest of them has been due. */
  lag_seconds: number;
  members: Array<GroupMember>;
  partitions: number;
  rebalancing: boolean;
  service: "fanout" | "sender" | "retrier" | "projector" | (string & {});
}

export interface CreatedEndpoint {
  /** Null unless deliveries wait for more than a moment. */
  backlog: Backlog | null;
  batch?: Batch;
  consecutive_failures: number;
  contact_email: string | null;
  created_at: string;
  /** damaged or unknown_key, if the credentials cannot be decrypted. url and headers are then empty, and oauth2, tls, sqs and kafka absent. */
  credentials_error: string | null;
  description: string;
  disabled_at: string | null;
  /** too_many_failures, disabling_status, manual or suspended. */
  disabled_reason: string | null;
  event_types: string[];
  external_id: string | null;
  filter: string | null;
  /** Set while a burst of failures has deliveries held back. It is not disabled for its count before then. */
  grace_ends_at: string | null;
  /** With the values masked. */
  headers: Record<string, string>;
  id: string;
  kafka?: Kafka;
  /** pull, sqs or kafka, and then url is empty. Absent for http. */
  kind?: string;
  /** 0 for a pull endpoint. */
  max_concurrency: number;
  oauth2?: OAuth2;
  ordered?: boolean;
  /** Until then, the secret from before the last rotation signs too. */
  overlap_ends_at: string | null;
  paused_at: string | null;
  /** Null if there are no versions, and for notices. */
  payload_version: string | null;
  profile: string;
  /** Verifies its requests. Null unless the signature is ed25519. */
  public_key: string | null;
  /** Only for a pull endpoint. */
  pull_token?: string;
  /** Only for a pull endpoint. Its consumers call /receive and /ack under it. */
  pull_url?: string;
  rate_limit: number | null;
  secret: string;
  sqs?: SQS;
  /** One that is both paused and disabled shows as disabled. */
  status: "enabled" | "disabled" | "paused" | (string & {});
  tenant: string;
  tls?: TLS;
  transform: string | null;
  updated_at: string;
  /** With its password masked. Unless the key is admin, only the origin, and /******** in place of any rest. */
  url: string;
}

export interface CreatedKey {
  created_at: string;
  id: string;
  key: string;
  name: string;
  scopes: string[];
  tenant: string | null;
}

export interface DeadLetter {
  /** The event that was published in its place, if it was corrected. */
  corrected_event_id: string | null;
  /** Its group in GET /v1/dead-letter-groups. Null until the projector has given it one. */
  group: string | null;
  id: string;
  /** What q matched. */
  matched_by?: "event_id" | "record_key" | "payload" | "reason" | (string & {});
  offset: number;
  partition: number;
  /** The record was removed or has expired, so it is empty and cannot be republished. */
  payload_removed: boolean;
  reason: string;
  record: DeadRecord;
  republished_at: string | null;
  timestamp: string;
  topic: string;
}

export interface DeadLetterDiagnosis {
  /** The reason, with … for each offset, id, number and quoted value. */
  cause: string;
  /** Whether it can be republished with another value. */
  correctable: boolean;
  /** The event that it became, once that is in the delivery log. */
  event_id: string | null;
  /** Up to 10 of that event's tenants. */
  event_tenants: string[];
  /** The dead letter that its record became when it was republished. */
  failed_again_as: string | null;
  /** What usually fixes it. */
  fix: string;
  /** What would become of the unchanged record now, or republished if it has been. */
  forecast: "accepted" | "refused" | "skipped" | "impossible" | "unknown" | "republished" | (string & {});
  /** The events topic, a source's topic, or one that only Hookferry should write to. */
  origin: "events" | "source" | "internal" | (string & {});
  /** The cause in plain words. */
  problem: string;
  /** The reason for a forecast other than accepted or republished. */
  why: string | null;
}

export interface DeadLetterGroup {
  /** The reason, with … for each offset, id, number and quoted value. */
  cause: string;
  count: number;
  first_at: string;
  /** What usually fixes it. */
  fix: string;
  id: string;
  last_at: string;
  /** The events topic, a source's topic, or one that only Hookferry should write to. */
  origin: "events" | "source" | "internal" | (string & {});
  /** The cause in plain words. */
  problem: string;
  republished: number;
  /** Records that name no tenant, or a list, are left out. */
  tenant_count: number;
  /** Up to 5, those with the most first. Only an admin key sees names that have no endpoint. */
  tenants: Array<DeadLetterTenant>;
  topic: string;
}

export interface DeadLetterGroups {
  /** Before the request, if there are too many to count each time. */
  counted_at: string;
  /** Up to 100, those with the most dead letters that were not republished first. */
  groups: Array<DeadLetterGroup>;
  /** The dead letters that the projector has yet to give a group, as after an upgrade. */
  ungrouped: number;
  /** The dead letters of further groups. */
  unlisted: number;
}

export interface DeadLetterTenant {
  count: number;
  tenant: string;
}

export interface DeadRecord {
  /** With the values masked unless the key is admin. */
  headers: Record<string, string>;
  key: string;
  /** The exact bytes. */
  key_base64: string;
  /** Whether the value goes on. A list holds the first 64 KiB of each. */
  truncated: boolean;
  /** As text; bytes that are not UTF-8 show as U+FFFD. */
  value: string;
  /** The exact bytes. */
  value_base64: string;
  /** Whether the key, the value and the producer's headers were not stored, because a source of the topic has omit. Republishing reads them from the topic. */
  value_omitted: boolean;
  /** Whether key and value are left empty, because the record is not from the events topic and the API key is not admin. */
  withheld: boolean;
}

export interface Delivery {
  attempt_count: number;
  created_at: string;
  endpoint_id: string;
  /** Why the conversion or the transform failed, in words that may change. */
  error: string | null;
  event_id: string;
  event_type: string;
  id: string;
  /** In a list, without headers and request body. */
  last_attempt: Attempt | null;
  /** Only in the results of q: what it matched. */
  matched_by?: "id" | "event_id" | "search_key" | "endpoint" | "payload" | (string & {});
  next_attempt_at: string | null;
  /** Absent if the event has none. */
  ordering_key?: string;
  /** The payload and the attempts' bodies were removed or have expired, so it cannot be replayed. */
  payload_removed: boolean;
  /** The version that the event was published in. Null if there were no versions. */
  payload_version: string | null;
  /** Why it failed or was skipped. */
  reason: string | null;
  replay_of: string | null;
  /** The latest replay. */
  replayed_by: string | null;
  search_keys: string[];
  /** A person sent it to an endpoint that had no delivery of the event. */
  sent_by_hand?: boolean;
  status: "pending" | "delivered" | "failed" | "skipped" | (string & {});
  tenant: string;
  test: boolean;
}

export interface DeliveryDetail {
  attempt_count: number;
  attempts: Array<Attempt>;
  created_at: string;
  endpoint_id: string;
  /** Why the conversion or the transform failed, in words that may change. */
  error: string | null;
  event_id: string;
  event_type: string;
  id: string;
  /** In a list, without headers and request body. */
  last_attempt: Attempt | null;
  /** Only in the results of q: what it matched. */
  matched_by?: "id" | "event_id" | "search_key" | "endpoint" | "payload" | (string & {});
  next_attempt_at: string | null;
  /** Absent if the event has none. */
  ordering_key?: string;
  /** The event's data as it was published, as a string so that no reader rounds a number. Empty if it was removed. */
  payload: string;
  /** The payload and the attempts' bodies were removed or have expired, so it cannot be replayed. */
  payload_removed: boolean;
  /** The version that the event was published in. Null if there were no versions. */
  payload_version: string | null;
  /** Why it failed or was skipped. */
  reason: string | null;
  replay_of: string | null;
  /** The latest replay. */
  replayed_by: string | null;
  search_keys: string[];
  /** A person sent it to an endpoint that had no delivery of the event. */
  sent_by_hand?: boolean;
  status: "pending" | "delivered" | "failed" | "skipped" | (string & {});
  tenant: string;
  test: boolean;
  /** While it waits behind others with its ordering key: the id of the first of them. */
  waits_for?: string;
}

export interface Diagnosis {
  /** Worst first. */
  findings: Array<Finding>;
  severity: "ok" | "warning" | "critical" | (string & {});
  /** One sentence. */
  verdict: string;
}

export interface Endpoint {
  /** Null unless deliveries wait for more than a moment. */
  backlog: Backlog | null;
  batch?: Batch;
  consecutive_failures: number;
  contact_email: string | null;
  created_at: string;
  /** damaged or unknown_key, if the credentials cannot be decrypted. url and headers are then empty, and oauth2, tls, sqs and kafka absent. */
  credentials_error: string | null;
  description: string;
  disabled_at: string | null;
  /** too_many_failures, disabling_status, manual or suspended. */
  disabled_reason: string | null;
  event_types: string[];
  external_id: string | null;
  filter: string | null;
  /** Set while a burst of failures has deliveries held back. It is not disabled for its count before then. */
  grace_ends_at: string | null;
  /** With the values masked. */
  headers: Record<string, string>;
  id: string;
  kafka?: Kafka;
  /** pull, sqs or kafka, and then url is empty. Absent for http. */
  kind?: string;
  /** 0 for a pull endpoint. */
  max_concurrency: number;
  oauth2?: OAuth2;
  ordered?: boolean;
  /** Until then, the secret from before the last rotation signs too. */
  overlap_ends_at: string | null;
  paused_at: string | null;
  /** Null if there are no versions, and for notices. */
  payload_version: string | null;
  profile: string;
  /** Verifies its requests. Null unless the signature is ed25519. */
  public_key: string | null;
  /** Only for a pull endpoint. Its consumers call /receive and /ack under it. */
  pull_url?: string;
  rate_limit: number | null;
  sqs?: SQS;
  /** One that is both paused and disabled shows as disabled. */
  status: "enabled" | "disabled" | "paused" | (string & {});
  tenant: string;
  tls?: TLS;
  transform: string | null;
  updated_at: string;
  /** With its password masked. Unless the key is admin, only the origin, and /******** in place of any rest. */
  url: string;
}

export interface EndpointBacklog {
  count: number;
  endpoint_id: string;
  paused: boolean;
  /** As in an endpoint's backlog. */
  reason: string;
  since: string;
  tenant: string;
}

export interface EndpointOutcome {
  deleted: boolean;
  /** Newest first. */
  deliveries: Array<Delivery>;
  endpoint_id: string;
  /** Only if there are no deliveries. */
  not_sent?: NotSent;
}

export interface EndpointProblem {
  cause: string;
  consecutive_failures: number;
  description: string;
  /** Its URL, queue or topic, or where it is pulled from. */
  destination: string;
  endpoint_id: string;
  fault: "ours" | "partner" | "unclear" | "nobody" | (string & {});
  kind: "disabled" | "failing" | "held" | "expression_error" | "backed_up" | "paused" | (string & {});
  /** False for what someone chose, and for an endpoint that stopped over a day ago. */
  needs_attention: boolean;
  /** A disabled_reason, the reason of a backlog, or attempts_fail, filter_error, transform_error or conversion_error. */
  reason: string;
  remedy: string;
  /** When it began. For an expression_error, the latest error. */
  since: string;
  tenant: string;
  /** The deliveries in its backlog. */
  waiting: number;
}

export interface EndpointProblemList {
  /** True if Redis or the delivery log did not respond, or too many endpoints have problems to examine them all. */
  incomplete: boolean;
  items: Array<EndpointProblem>;
  /** Null on the last page. An endpoint whose rank changes between two pages may be on both, or on neither. */
  next_cursor: string | null;
  /** The matches on all pages. */
  total: number;
}

export interface EventPublication {
  id: string;
  occurred_at: string;
  received_at: string;
  ref: string;
  tenant: string;
  type: string;
}

export interface EventStory {
  /** Up to ten dead letters with the same tenant and event id. */
  dead_letter_ids: string[];
  /** The tenant's endpoints, and the deleted ones that have a delivery. Empty if the tenant has none. */
  endpoints: Array<EndpointOutcome>;
  /** The config file now hides its type from its tenant. */
  hidden: boolean;
  id: string;
  occurred_at: string;
  /** Absent if the event has none. */
  ordering_key?: string;
  /** Up to ten with the same id, of any tenant. findEvent lists all. */
  other_publications: Array<EventPublication>;
  /** The event's data, as a string so that no reader rounds a number. Empty if it was removed. */
  payload: string;
  /** It was removed or has expired, so the event cannot be sent. */
  payload_removed: boolean;
  /** The version that it was published in. Null if there were no versions. */
  payload_version: string | null;
  received_at: string;
  ref: string;
  search_keys: string[];
  /** If endpoints is empty: up to three tenants with a similar name that have endpoints. */
  similar_tenants: Array<SimilarTenant>;
  tenant: string;
  /** A test goes only to the endpoint that was tested. */
  test: boolean;
  /** It has more than 3,000 deliveries, so only the endpoints of the newest are listed. */
  truncated: boolean;
  type: string;
}

export interface EventType {
  description: string;
  /** An event's data, as a string so that no JSON reader rounds a number in it. */
  example: string | null;
  name: string;
  /** The JSON Schema of data, or null. */
  schema: Json;
}

export interface EventTypeRules {
  description: string;
  /** An event's data, as a string so that no JSON reader rounds a number in it. */
  example: string | null;
  /** No tenant sees or receives it. */
  hidden: boolean;
  name: string;
  /** The JSON Schema of data, or null. */
  schema: Json;
  /** The only tenants that see and receive it. Null if all do. */
  tenants: string[] | null;
  /** An event that does not match the schema is a dead letter. */
  validate: boolean;
}

export interface FieldChange {
  /** changed is another value of the same type. */
  change: "added" | "removed" | "retyped" | "changed" | (string & {});
  /** text, number, boolean, list, object or null. Null if the field is added. */
  from_type: string | null;
  path: string;
  /** Null if the field is removed. */
  to_type: string | null;
}

export interface FieldProblem {
  field: string;
  message: string;
}

export interface Finding {
  code: "backend_down" | "no_members" | "records_lost" | "lag" | "network_outage" | "internal_error" | "short_of_slots" | "source_waiting" | "overflow" | "dead_letters" | "many_disabled" | "endpoint_problems" | "notices_fail" | (string & {});
  /** A command that helps with the remedy. */
  command: string | null;
  detail: string;
  fault: "ours" | "partner" | "producer" | "unclear" | (string & {});
  remedy: string;
  severity: "warning" | "critical" | (string & {});
  /** Null if it is not known. */
  since: string | null;
  /** The backend, service, source, cause of an outage, or kind of problem. */
  subject: string | null;
  title: string;
}

export interface FoundEvent {
  /** The newest 250. */
  deliveries: Array<Delivery>;
  /** Replays included. */
  delivery_count: number;
  id: string;
  /** False if no endpoint wanted it. */
  matched: boolean;
  /** What q matched. */
  matched_by?: "event_id" | "search_key" | "payload" | (string & {});
  occurred_at: string;
  payload_removed: boolean;
  /** The version that it was published in. Null if there were no versions. */
  payload_version: string | null;
  received_at: string;
  /** Names this publication in getEventStory. */
  ref: string;
  search_keys: string[];
  tenant: string;
  type: string;
}

export interface GroupMember {
  host: string;
  id: string;
  lag: number;
  partitions: number;
}

export interface HeldStatus {
  /** Endpoints whose deliveries wait in a grace period. */
  endpoint_failing: number;
  /** Endpoints whose deliveries wait for another fault on our side, which the sender's log names. */
  internal_error: number;
  /** Endpoints whose deliveries wait for a fault in our network to end. */
  network_outage: number;
  /** Empty unless a sender is in a network outage. */
  outage_causes: Array<"no_answers" | "resolver" | "proxy" | (string & {})>;
  /** Endpoints whose deliveries wait because their sender is at --max-in-flight. Add senders, or raise that. */
  short_of_slots: number;
}

export interface ImportResult {
  /** Why it was refused, beginning with the field. */
  error: string | null;
  /** The endpoint. Null if it was refused, or only a dry run created it. */
  id: string | null;
  outcome: "created" | "updated" | "unchanged" | "refused" | (string & {});
}

export interface ImportResults {
  items: Array<ImportResult>;
}

export interface Kafka {
  brokers: string[];
  /** Masked. */
  password?: string;
  plaintext?: boolean;
  sasl_mechanism?: string;
  topic: string;
  username?: string;
}

export interface KafkaStatus {
  groups: Array<ConsumerGroup>;
  /** Events of tenants that are over their budget, which wait until the senders have room. They are not lag. */
  overflow_events: number;
  /** How long the oldest of them has waited. */
  overflow_seconds: number;
  /** Absent until this replica has watched Kafka for a second. */
  rates?: Rates;
  /** Those that are not yet due. They are not lag. */
  waiting_retries: number;
}

export interface Key {
  created_at: string;
  id: string;
  name: string;
  scopes: string[];
  tenant: string | null;
}

export interface ListAuditEntry {
  items: Array<AuditEntry>;
  /** Null on the last page. */
  next_cursor: string | null;
}

export interface ListDeadLetter {
  items: Array<DeadLetter>;
  /** Null on the last page. */
  next_cursor: string | null;
  /** With stopped_early: older payloads have not been read. */
  searched_back_to?: string;
  /** The search stopped before the page was full, which may even be empty. next_cursor goes on there. */
  stopped_early?: boolean;
}

export interface ListDelivery {
  items: Array<Delivery>;
  /** Null on the last page. */
  next_cursor: string | null;
  /** With stopped_early: older payloads have not been read. */
  searched_back_to?: string;
  /** The search stopped before the page was full, which may even be empty. next_cursor goes on there. */
  stopped_early?: boolean;
}

export interface ListEndpoint {
  items: Array<Endpoint>;
  /** Null on the last page. */
  next_cursor: string | null;
}

export interface ListEventType {
  items: Array<EventType>;
  /** Null on the last page. */
  next_cursor: string | null;
}

export interface ListEventTypeRules {
  items: Array<EventTypeRules>;
  /** Null on the last page. */
  next_cursor: string | null;
}

export interface ListFoundEvent {
  items: Array<FoundEvent>;
  /** Null on the last page. */
  next_cursor: string | null;
  /** With stopped_early: older payloads have not been read. */
  searched_back_to?: string;
  /** The search stopped before the page was full, which may even be empty. next_cursor goes on there. */
  stopped_early?: boolean;
}

export interface ListKey {
  items: Array<Key>;
  /** Null on the last page. */
  next_cursor: string | null;
}

export interface ListRepair {
  items: Array<Repair>;
  /** Null on the last page. */
  next_cursor: string | null;
}

export interface ListTenant {
  items: Array<Tenant>;
  /** Null on the last page. */
  next_cursor: string | null;
}

export interface ListWaitingKey {
  items: Array<WaitingKey>;
  /** Null on the last page. */
  next_cursor: string | null;
}

export interface Missed {
  /** The events that failed or were skipped, and have not been replayed since. */
  count: number;
  /** The endpoint's newest recovery, other than a dry run. */
  latest_recovery_id: string | null;
  /** Counting stopped at 1000, or took too long, so there may be more. A recovery's dry run counts them all. */
  more: boolean;
  /** A recovery from this time covers them all. Null if nothing was missed. */
  since: string | null;
}

export interface NotSent {
  /** With unknown, the endpoint's settings would now give it a delivery. */
  cause: "created_later" | "hidden_type" | "not_subscribed" | "filtered_out" | "filter_not_run" | "unknown" | (string & {});
  /** The endpoint was changed after the event, so its settings may have been different then. */
  changed: boolean;
  /** The endpoint's subscription. */
  event_types: string[];
  /** The endpoint's filter, or empty. */
  filter: string;
  /** The entry of event_types that looks like a misspelling of the event's type. */
  near_miss?: string;
  /** The same for people, in words that may change. */
  reason: string;
}

export interface OAuth2 {
  audience?: string;
  client_id: string;
  /** Masked. */
  client_secret: string;
  scopes?: string[];
  /** Unless the key is admin, only the origin. */
  token_url: string;
}

export interface PayloadRemoval {
  /** The dead letters with that tenant and id, which have lost their record. One for a list of tenants keeps it until it is removed for the last of them. */
  dead_letters: number;
  /** How often the id was published. Each of those events has lost its payload. */
  events: number;
  /** These will still be sent, with the payload that they carry. */
  pending_deliveries: number;
}

export interface PayloadVersion {
  description: string;
  name: string;
}

export interface PayloadVersions {
  items: Array<PayloadVersion>;
}

export interface PortalLink {
  expires_at: string;
  id: string;
  read_only: boolean;
  url: string;
}

export interface Preview {
  /** The transform's result, whatever the filter says. Null without a transform, or with an error. */
  body: string | null;
  /** What the filter and the transform see, as a string so that no reader rounds a number. */
  data: string;
  /** Why the conversion or the transform failed. */
  error: string | null;
  event_type: string;
  filter_error: string | null;
  /** The filter lets the event through, or there is none. */
  matches: boolean;
  /** The version that data is in. */
  payload_version: string | null;
}

export interface Problem {
  /** Names the cause for programs, where the status is not enough: payload_removed. */
  code?: string;
  /** The cause, beginning with the field if one is at fault. */
  detail: string;
  errors?: Array<FieldProblem> | null;
  status: number;
  title: string;
}

export interface Published {
  id: string;
}

export interface PullToken {
  pull_token: string;
}

export interface PulledItem {
  /** The signature covers this text, as UTF-8. */
  body: string;
  headers: Record<string, string>;
  /** Send it to the ack route once the item is handled. */
  receipt: string;
}

export interface PulledItems {
  items: Array<PulledItem>;
}

export interface Rates {
  dead_letters: number;
  /** Queued for the senders, retries and replays included. */
  deliveries: number;
  /** Written to the events topic and the sources' topics. */
  events: number;
  /** Of those, finished by fan-out. */
  fanout: number;
  /** Entries stored in the delivery log. */
  projector: number;
  /** Scheduled. */
  retries: number;
  /** How long a time they are the mean of. It is less than a minute just after this replica's start. */
  seconds: number;
  /** Of those, sent, skipped or parked. */
  sender: number;
}

export interface Recovery {
  /** The replays that were delivered. This count and the next three are null if they took too long. */
  arrived: number | null;
  /** The endpoint's deliveries, replays or not, whose retry is not due yet. At most 10000. */
  awaiting_retry: number | null;
  created_at: string;
  dry_run: boolean;
  endpoint_id: string;
  /** The replays that failed or were skipped. */
  failed: number | null;
  finished_at: string | null;
  id: string;
  rate: number;
  /** Why it stopped: endpoint_disabled or endpoint_deleted. */
  reason: string | null;
  replayed: number;
  since: string;
  status: "running" | "completed" | "cancelled" | "stopped" | (string & {});
  /** It can grow while the log catches up. */
  total: number;
  until: string;
  /** The replays that are still pending. */
  waiting: number | null;
}

export interface Repair {
  created_at: string;
  /** For republish: only this one. */
  dead_letter_id?: string;
  done: number;
  /** Only count. */
  dry_run?: boolean;
  /** The dry run that it confirms. */
  dry_run_id: string | null;
  /** For cancel: a name, or a pattern with *. All if absent. */
  event_type?: string;
  finished_at: string | null;
  /** For republish: only this group of dead letters. */
  group?: string;
  id: string;
  kind: "enable" | "cancel" | "republish" | "rebuild" | "requeue" | (string & {});
  /** What a running job waits for, or why it was interrupted. */
  note: string | null;
  /** For enable: replays a second to each endpoint. 100 if absent. */
  rate?: number;
  /** For republish: text that the dead letter's reason contains. */
  reason?: string;
  /** Required for enable and cancel. Not for requeue. */
  since?: string;
  /** Endpoints that someone switched meanwhile, dead letters that cannot go back, lost deliveries without a payload, or log records that expired meanwhile. */
  skipped: number;
  /** The name of the key or the person. Null if an earlier release started the job. */
  started_by: string | null;
  status: "running" | "completed" | "cancelled" | (string & {});
  /** All if absent. Not for rebuild. */
  tenant?: string;
  /** Endpoints, deliveries, dead letters or log records, by kind. Null until they are counted. */
  total: number | null;
  /** Exclusive. The job's start if absent or later. For enable, cancel and republish. */
  until?: string;
}

export interface Request {
  body?: string;
  headers?: Record<string, string>;
  /** For an admin key, the URL that was used, with its login masked. For other keys, or if it is no longer known, only the origin, and /******** in place of any rest. */
  url: string;
}

export interface Response {
  body: string;
  headers?: Record<string, string>;
  status: number;
  truncated: boolean;
}

export interface Retried {
  count: number;
  /** Set if more deliveries wait. One request takes up to 1000. */
  next_cursor: string | null;
}

export interface RotatedSecret {
  /** Null if the old secret no longer signs. */
  overlap_ends_at: string | null;
  /** Null unless the signature is ed25519. */
  public_key: string | null;
  secret: string;
}

export interface SQS {
  access_key_id: string;
  queue_url: string;
  region?: string;
  /** Masked. */
  secret_access_key: string;
}

export interface Secret {
  /** Only for a pull endpoint. */
  pull_token?: string;
  secret: string;
}

export interface SimilarTenant {
  /** Only if it has an event with the same id and type. */
  event_ref?: string;
  name: string;
}

export interface Status {
  at: string;
  backends: Array<Backend>;
  database?: StoredStatus;
  held?: HeldStatus;
  kafka?: KafkaStatus;
}

export interface StoredStatus {
  /** Those that have not been published again. */
  dead_letters: number;
  dead_letters_last_hour: number;
  disabled_endpoints: number;
  endpoints: number;
  largest_backlogs: Array<EndpointBacklog>;
  parked_deliveries: number;
  /** Deliveries of pull endpoints that are not acknowledged. Absent if there are none. */
  queued_for_pull?: number;
  /** Deliveries that wait in the queues of ordered endpoints. Absent if there are none. */
  queued_in_order?: number;
  running_recoveries: number;
  running_repairs: number;
  waiting_sources: Array<WaitingSource>;
}

export interface TLS {
  ca?: string;
  /** When the last of the authorities in ca expires. */
  ca_expires_at?: string;
  client_certificate?: string;
  /** Masked. */
  client_key?: string;
  /** Of the client certificate. */
  expires_at?: string;
  /** Of the client certificate. */
  issuer?: string;
  /** Of the client certificate. */
  subject?: string;
}

export interface Tenant {
  disabled_endpoints: number;
  endpoints: number;
  name: string;
  paused_endpoints: number;
}

export interface TypeChange {
  /** The example in to_version. */
  after: string | null;
  /** The example in from_version, as a string. Null if the catalogue has none. */
  before: string | null;
  /** A name, or a pattern such as order.* for types that the catalogue does not list. */
  event_type: string;
  /** Empty unless there are both examples. */
  fields: Array<FieldChange>;
  /** What goes wrong with the endpoint's filter in to_version. */
  filter_problem: string | null;
  /** What goes wrong with the endpoint's transform in to_version. */
  transform_problem: string | null;
}

export interface VersionChanges {
  /** The endpoint's. Null if there are no versions. */
  from_version: string | null;
  to_version: string | null;
  /** The subscribed types that differ, by name. */
  types: Array<TypeChange>;
}

export interface WaitingKey {
  attempt_count: number;
  /** How many deliveries wait behind it. */
  behind: number;
  /** The delivery that the key waits for. */
  delivery_id: string;
  event_id: string;
  event_type: string;
  /** Null if the delivery is due. For a pull endpoint, the end of its lease. */
  next_attempt_at: string | null;
  /** Empty for the events that have none. */
  ordering_key: string;
  /** When that delivery was created. */
  since: string;
}

export interface WaitingSource {
  cause: string;
  /** A topic cannot be read, or the schema registry is down or refuses us. */
  reason: "unreadable" | "registry" | (string & {});
  since: string;
  /** Its name, topic or pattern. */
  source: string;
}

export interface ListAuditQuery {
  limit?: number | undefined;
  /** The next_cursor of the page before. */
  cursor?: string | undefined;
  tenant?: string | undefined;
  actor_id?: string | undefined;
  /** The whole name, in the same case. */
  actor_name?: string | undefined;
}

export interface ListDeadLettersQuery {
  limit?: number | undefined;
  /** The next_cursor of the page before. */
  cursor?: string | undefined;
  /** The event's id, the record's key, or text in the record or the reason. Only what the API key may read is searched. */
  q?: string | undefined;
  /** Only records in which this tenant can be read, alone or in a list. */
  tenant?: string | undefined;
  /** The id of a group. */
  group?: string | undefined;
  /** Text that the reason contains. */
  reason?: string | undefined;
  since?: Date | string | undefined;
  until?: Date | string | undefined;
}

export interface SearchDeliveriesQuery {
  limit?: number | undefined;
  /** The next_cursor of the page before. */
  cursor?: string | undefined;
  endpoint_id?: string | undefined;
  /** One or several. Separate them by commas, or repeat the parameter. */
  status?: ReadonlyArray<"pending" | "delivered" | "failed" | "skipped"> | null | undefined;
  event_type?: string | undefined;
  /** The event's id, or the original id that it was converted from. */
  event_id?: string | undefined;
  /** Created at or after this time. */
  since?: Date | string | undefined;
  /** Created before this time. */
  until?: Date | string | undefined;
  /** An id, a search key, or text in the payload, in any case. */
  q: string;
  tenant?: string | undefined;
}

export interface ListEndpointProblemsQuery {
  limit?: number | undefined;
  /** The next_cursor of the page before. */
  cursor?: string | undefined;
  tenant?: string | undefined;
  kind?: "disabled" | "failing" | "held" | "expression_error" | "backed_up" | "paused" | undefined;
  fault?: "ours" | "partner" | "unclear" | "nobody" | undefined;
  /** If true, only those that do. */
  needs_attention?: boolean | undefined;
}

export interface ListAllEndpointsQuery {
  limit?: number | undefined;
  /** The next_cursor of the page before. */
  cursor?: string | undefined;
  status?: "enabled" | "disabled" | "paused" | undefined;
  tenant?: string | undefined;
  disabled_since?: Date | string | undefined;
  kind?: "http" | "pull" | "sqs" | "kafka" | undefined;
  payload_version?: string | undefined;
}

export interface ListEventTypesQuery {
  limit?: number | undefined;
  /** The next_cursor of the page before. */
  cursor?: string | undefined;
  /** The version of the schemas and examples. The newest if absent. */
  payload_version?: string | undefined;
}

export interface FindEventQuery {
  limit?: number | undefined;
  /** The next_cursor of the page before. */
  cursor?: string | undefined;
  /** The event's id, or the original id that it was converted from. Give either this or q. */
  id?: string | undefined;
  /** An event id, a search key, or text in the payload, in any case. */
  q?: string | undefined;
  tenant?: string | undefined;
  /** With q: received at or after this time. */
  since?: Date | string | undefined;
  /** With q: received before this time. */
  until?: Date | string | undefined;
}

export interface ListKeysQuery {
  limit?: number | undefined;
  /** The next_cursor of the page before. */
  cursor?: string | undefined;
}

export interface ListNoticeDeliveriesQuery {
  limit?: number | undefined;
  /** The next_cursor of the page before. */
  cursor?: string | undefined;
  endpoint_id?: string | undefined;
  /** One or several. Separate them by commas, or repeat the parameter. */
  status?: ReadonlyArray<"pending" | "delivered" | "failed" | "skipped"> | null | undefined;
  event_type?: string | undefined;
  /** The event's id, or the original id that it was converted from. */
  event_id?: string | undefined;
  /** Created at or after this time. */
  since?: Date | string | undefined;
  /** Created before this time. */
  until?: Date | string | undefined;
  /** An id, a search key, or text in the payload, in any case. */
  q?: string | undefined;
}

export interface ListNoticeEndpointsQuery {
  limit?: number | undefined;
  /** The next_cursor of the page before. */
  cursor?: string | undefined;
  /** Only the endpoint with this external id. */
  external_id?: string | undefined;
}

export interface RetryNoticeEndpointQuery {
  /** The next_cursor of the previous response. */
  cursor?: string | undefined;
}

export interface ListNoticeWaitingKeysQuery {
  limit?: number | undefined;
  /** The next_cursor of the page before. */
  cursor?: string | undefined;
}

export interface GetEventStoryQuery {
  /** Explain only this endpoint. Its filter is then run however many others have one. */
  endpoint_id?: string | undefined;
}

export interface ListRepairsQuery {
  limit?: number | undefined;
  /** The next_cursor of the page before. */
  cursor?: string | undefined;
}

export interface ListTenantsQuery {
  limit?: number | undefined;
  /** The next_cursor of the page before. */
  cursor?: string | undefined;
}

export interface ListDeliveriesQuery {
  limit?: number | undefined;
  /** The next_cursor of the page before. */
  cursor?: string | undefined;
  endpoint_id?: string | undefined;
  /** One or several. Separate them by commas, or repeat the parameter. */
  status?: ReadonlyArray<"pending" | "delivered" | "failed" | "skipped"> | null | undefined;
  event_type?: string | undefined;
  /** The event's id, or the original id that it was converted from. */
  event_id?: string | undefined;
  /** Created at or after this time. */
  since?: Date | string | undefined;
  /** Created before this time. */
  until?: Date | string | undefined;
  /** An id, a search key, or text in the payload, in any case. */
  q?: string | undefined;
}

export interface ListEndpointsQuery {
  limit?: number | undefined;
  /** The next_cursor of the page before. */
  cursor?: string | undefined;
  /** Only the endpoint with this external id. */
  external_id?: string | undefined;
}

export interface RetryEndpointQuery {
  /** The next_cursor of the previous response. */
  cursor?: string | undefined;
}

export interface GetVersionChangesQuery {
  /** A payload version. The newest if absent. */
  to?: string | undefined;
}

export interface ListWaitingKeysQuery {
  limit?: number | undefined;
  /** The next_cursor of the page before. */
  cursor?: string | undefined;
}

export interface ListTenantEventTypesQuery {
  limit?: number | undefined;
  /** The next_cursor of the page before. */
  cursor?: string | undefined;
  /** The version of the schemas and examples. The newest if absent. */
  payload_version?: string | undefined;
}

export interface RemovePayloadByQueryQuery {
  /** The event's id, or the original id that it was converted from. */
  id: string;
}
