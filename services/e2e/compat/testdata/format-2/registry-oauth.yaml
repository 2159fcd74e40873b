schema_registry:
  url: [https://registry-1.example, https://registry-2.example]
  logical_cluster: lsrc-1
  identity_pool: pool-1
  oauth:
    token_url: https://login.example/token
    client_id: hookferry
    client_secret: {file: empty.json}
    scopes: [schema_registry]
    audience: registry
sources:
  - topic_pattern: 'shop\.(orders|refunds)\..+'
    start: latest
    format: schema_registry
    key_format: schema_registry
    tenant: key.merchant
    type: topic
  - topic: shop.public.orders
    start: 2026-03-01T12:00:00Z
    format: debezium
    replica_identity: index
    tenant: value.after.merchant
    type: '"order.changed"'
    data: json(value.after.body)
