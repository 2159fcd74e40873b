schema_registry:
  url: https://registry.example
  bearer_token: abcdefghij
  ca_file: ca.pem
  cert_file: client.pem
  key_file: client.key
