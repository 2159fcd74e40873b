schema_registry:
  url: https://registry.example
  username: hookferry
  password: {env: REGISTRY_PASSWORD}
