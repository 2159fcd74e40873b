# With the registry-*.yaml files, it has every key that this format's release took.
default_profile: localoy
profiles:
  legacy:
    extends: localoy
    timeout: 10s
    retry_delays: [15s]
    retry_on: [5xx, 429]
    disable_after: {failures: 50, duration: 10m}
    disable_on: [410]
    honor_retry_after: true
    grace_period: 0s
    user_agent: Acme-Webhooks/1.0
    header_prefix: X-Acme
    signature: timestamped
    envelope: raw
    legacy_signature:
      header: X-Old-Signature
      signed: "{event_id}.{body}"
      hash: sha512
      key: text
      encoding: base64
      format: "v0={signature}"
      separator: ","
      headers: {X-Old-Type: "{event_type}"}
  keyed:
    extends: standard
    signature: ed25519
    self_heal: {probe_after: 1m, probe_at_least_every: 1h, give_up_after: 168h, rate: 10}
  stamped:
    legacy_signature: {header: X-Old-Signature, signed: "{timestamp}:{body}", timestamp_header: X-Old-Timestamp}
sources:
  - topic: shop.orders
    start: earliest
    format: json
    filter: value.status != "draft"
    tenant: key
    type: '"order." + value.status'
    id: value.?ref
    time: value.at
    data: value.order
    key_format: text
    search_keys: [value.ref]
    ordering_key: value.ref
    omit: [cost]
    payload_version: '"v2"'
    forward_headers: {X-Status: value.status}
  - topic: shop.orders
    name: carriers
    start: earliest
    tenant: '"carrier"'
    type: '"pickup.requested"'
    id: value.?ref
payload_versions:
  - name: v1
    from_next:
      invoice.*: '{"number": data.id}'
  - name: v2
    description: An invoice has an id in place of its number.
event_types:
  order.paid:
    description: The customer has paid.
    schema: {type: object, required: [total]}
    example: '{"total": 19.90}'
    validate: true
  order.refunded:
    schema_file: empty.json
    example_file: empty.json
    tenants: [acme]
  invoice.sent:
    example: {id: 1042}
    versions:
      v1:
        schema: {required: [number]}
        example: {number: 1042}
  password.reset:
    retention: 1s
  ledger.*:
    hidden: true
