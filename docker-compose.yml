# Runs Hookferry with Kafka, Redis and PostgreSQL, each service in its own container. To start it:
#
#   echo "HOOKFERRY_API_KEY=$(openssl rand -hex 24)" >>.env
#   echo "HOOKFERRY_ENCRYPTION_KEY=$(openssl rand -hex 32)" >>.env
#   docker compose up --build --scale sender=3
#
# The API is at 127.0.0.1:8080 and Kafka at 127.0.0.1:9092. Keep the .env file:
# without the encryption key, Hookferry cannot read the stored endpoints.
#
# For monitoring, add --profile monitoring before "up". Prometheus is then at
# 127.0.0.1:9090 and Grafana at 127.0.0.1:3001.
#
# To keep the delivery log in ClickHouse, add these before the first start.
# docs/operate/clickhouse.md says how to move a log that exists.
#
#   echo "COMPOSE_PROFILES=clickhouse" >>.env
#   echo "HOOKFERRY_CLICKHOUSE_URL=http://hookferry:hookferry@clickhouse:8123/hookferry" >>.env
name: hookferry

x-hookferry: &hookferry
  build: .
  restart: unless-stopped
  # Gives requests in flight time to finish before the container is killed.
  stop_grace_period: 1m
  environment:
    HOOKFERRY_KAFKA_BROKERS: kafka:19092
    HOOKFERRY_REDIS_URL: redis://redis:6379
    HOOKFERRY_DATABASE_URL: postgres://hookferry:${POSTGRES_PASSWORD:-hookferry}@postgres:5432/hookferry?sslmode=disable
    HOOKFERRY_CLICKHOUSE_URL: ${HOOKFERRY_CLICKHOUSE_URL:-}
    HOOKFERRY_ENCRYPTION_KEY: ${HOOKFERRY_ENCRYPTION_KEY:?set it in .env to 32 or more random characters}
    HOOKFERRY_API_KEY: ${HOOKFERRY_API_KEY:?set it in .env to a random key}
    # Matches the longest request timeout of the built-in profiles.
    HOOKFERRY_DRAIN_TIMEOUT: 30s
    HOOKFERRY_LISTEN: ":8080"
    HOOKFERRY_OPS_LISTEN: ":9090"
  depends_on:
    kafka: {condition: service_healthy}
    redis: {condition: service_healthy}
    postgres: {condition: service_healthy}
  healthcheck:
    test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9090/readyz"]
    interval: 5s
    start_period: 1m

services:
  api:
    <<: *hookferry
    command: [serve, api]
    ports: ["127.0.0.1:8080:8080"]

  # These four services publish no port, so you can scale each with --scale.
  fanout:
    <<: *hookferry
    command: [serve, fanout]
  sender:
    <<: *hookferry
    command: [serve, sender]
  retrier:
    <<: *hookferry
    command: [serve, retrier]
  projector:
    <<: *hookferry
    command: [serve, projector]

  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      # Containers and the host reach the broker at different addresses.
      KAFKA_LISTENERS: CONTAINERS://:19092,HOST://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: CONTAINERS://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: CONTAINERS:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: CONTAINERS
      # Otherwise a producer that starts before Hookferry would create the events topic with the broker's defaults.
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      # Kafka's internal topics default to three replicas, but there is only one broker here.
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_SHARE_COORDINATOR_STATE_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_SHARE_COORDINATOR_STATE_TOPIC_MIN_ISR: 1
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "localhost:19092"]
      interval: 15s
      timeout: 15s
      start_period: 2m

  redis:
    image: redis:7-alpine
    restart: unless-stopped
    # Persistence is off, because Redis holds nothing that cannot be rebuilt.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    volumes: ["postgres:/var/lib/postgresql/data"]
    environment:
      POSTGRES_USER: hookferry
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-hookferry}
    healthcheck:
      # Checks over TCP, because the temporary server that initialises the database also responds on the Unix socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, hookferry]
      interval: 5s
      start_period: 1m

  # No service depends on it: deliveries go on while it is down, and the log catches up.
  clickhouse:
    profiles: [clickhouse]
    image: clickhouse/clickhouse-server:26.11
    restart: unless-stopped
    volumes: ["clickhouse:/var/lib/clickhouse"]
    ulimits: {nofile: 262144}
    environment:
      CLICKHOUSE_DB: hookferry
      CLICKHOUSE_USER: hookferry
      CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD:-hookferry}
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8123/ping"]
      interval: 5s
      start_period: 1m

  prometheus:
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./deploy/prometheus/prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ./deploy/helm/hookferry/files/alerts.yaml:/etc/prometheus/alerts.yaml:ro
      - prometheus:/prometheus

  grafana:
    profiles: [monitoring]
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    # Uses port 3001, to leave port 3000 free for `hookferry listen`.
    ports: ["127.0.0.1:3001:3000"]
    depends_on: [prometheus]
    volumes:
      - ./deploy/grafana/datasource.yaml:/etc/grafana/provisioning/datasources/prometheus.yaml:ro
      - ./deploy/grafana/provider.yaml:/etc/grafana/provisioning/dashboards/hookferry.yaml:ro
      - ./deploy/grafana/dashboard.json:/etc/grafana/dashboards/hookferry.json:ro
    environment:
      # Anyone on this machine can view the dashboards without logging in. No account with a default password is created.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/hookferry.json

volumes:
  clickhouse:
  kafka:
  postgres:
  prometheus:
