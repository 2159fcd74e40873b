# Required. Build the Dockerfile, and push the image to your own registry.
image:
  repository: ""
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# The name of a Secret that you create, with these keys. Each service gets only the keys that it needs.
#   database-url, redis-url, encryption-key, api-key   required
#   kafka-password                                     if kafka.sasl is plain or scram
#   kafka-oauth-client-secret                          if kafka.sasl is oauthbearer, unless the token comes from a file
#   clickhouse-url                                     if clickhouse.enabled
#   oidc-client-secret                                 if console.oidc.issuer is set, unless the client is public
#   other-encryption-keys, egress-proxy                optional
#   smtp-url                                           optional; also set HOOKFERRY_MAIL_FROM in extraEnv
existingSecret: hookferry

kafka:
  # Required. The bootstrap brokers, as a list of host:port.
  brokers: []
  tls: false
  # Paths of TLS files in the container. Mount the files with extraVolumes and extraVolumeMounts.
  caFile: ""
  certFile: ""
  keyFile: ""
  # The SASL mechanism: plain, scram-sha-256, scram-sha-512, oauthbearer or aws-msk-iam.
  sasl: ""
  username: ""
  topicPrefix: hookferry
  # Set to false if you create the topics yourself. `hookferry topics --print` lists them.
  createTopics: true
  # The number of partitions in each busy topic. KEDA never scales a service to more replicas than this,
  # except fanout if a source has a topic_pattern.
  # It is twice the default of `hookferry serve`, so that senders can scale to their maxReplicas.
  partitions: 12

# For sources that use a schema registry. Its URL goes in config.schema_registry.
schemaRegistry:
  # The name of a Secret with the registry's credentials and certificates. Only fanout gets it, with each key as a file in
  # /etc/hookferry/schema-registry. Name those files in the config, as in password: {file: /etc/hookferry/schema-registry/password}.
  existingSecret: ""

# ClickHouse as the delivery log's engine. See docs/operate/clickhouse.md.
clickhouse:
  # Gives the Secret's clickhouse-url to api, sender and projector. On an installation that has run before, also set copy.job.
  # For replicated tables, end that URL with ?cluster=NAME.
  enabled: false
  copy:
    # If true, a Job moves the existing log from PostgreSQL. The old pods go on serving until the Job lets the new ones start.
    job: false
    # The most events that it copies in a second.
    rate: 10000
    resources:
      requests: {cpu: 500m, memory: 256Mi}

# The console for your staff, at /console/ on apiService. API keys sign in without any of these.
console:
  # The URL at which your staff's browsers reach apiService, such as https://hookferry.internal.example.com.
  url: ""
  # Sign-in through OpenID Connect. Register <url>/console/oidc/callback as the redirect URI. See docs/operate/sign-in.md.
  oidc:
    issuer: ""
    clientID: ""
    # Scopes to ask for besides openid, email and profile. Okta and Dex need groups.
    scopes: []
    groupsClaim: groups
    # The groups that get each scope. Nobody else can sign in.
    adminGroups: []
    supportGroups: []
    readGroups: []

# How long the delivery log is kept, and how long its payloads, such as 720h. By default both are kept for 30 days.
logRetention: ""
payloadRetention: ""

# The contents of the config file (--config). Changing them restarts the pods.
config: {}
# The names of the profiles in use. If the list is empty, all profiles are in use.
profiles: []

# Private networks (CIDRs) that endpoints may use. Other private addresses are blocked.
allowNetworks: []
# The URL at which browsers reach the portal, such as https://webhooks.example.com.
publicURL: ""
# An OTLP/HTTP collector for traces, such as http://collector:4318.
otlpEndpoint: ""
logLevel: info

# These timeouts let requests finish when a pod stops. The chart does not render if they break the rules below.
shutdown:
  # The longest request timeout of any profile in use. Among the built-in profiles, nexor has the longest.
  longestTimeoutSeconds: 30
  # Sets --drain-timeout: how long a shutdown or a rebalance waits for requests in flight.
  # Must be at least longestTimeoutSeconds.
  drainSeconds: 30
  # Must be at least drainSeconds + 10, which leaves time to commit offsets.
  terminationGraceSeconds: 45

migration:
  # If true, a Job migrates the database before each install and upgrade. If false, pods migrate it as they start.
  job: false
  # The key in existingSecret that holds the Job's database URL. Change it to give the Job its own database role.
  # The services' role must then be a member of the Job's role, because only the tables' owner can add daily partitions.
  databaseURLKey: database-url
  # The same for ClickHouse. The copy Job uses this key too, because it creates the tables.
  clickhouseURLKey: clickhouse-url
  resources:
    requests: {cpu: 50m, memory: 64Mi}

# Without KEDA, each service runs the number of pods in replicas. With KEDA, each service except api scales between
# minReplicas and maxReplicas, with one replica for each lagPerReplica records of consumer lag.
# Each service may have its own extraEnv. A memory limit in Mi or Gi also sets GOMEMLIMIT, to 90% of the limit.
services:
  fanout:
    replicas: 2
    minReplicas: 2
    maxReplicas: 6
    lagPerReplica: 10000
    resources:
      requests: {cpu: 250m, memory: 256Mi}
  sender:
    replicas: 2
    minReplicas: 2
    maxReplicas: 12
    lagPerReplica: 5000
    resources:
      requests: {cpu: 500m, memory: 512Mi}
  retrier:
    replicas: 2
    minReplicas: 2
    maxReplicas: 4
    lagPerReplica: 10000
    resources:
      requests: {cpu: 100m, memory: 256Mi}
  projector:
    replicas: 2
    minReplicas: 2
    maxReplicas: 4
    lagPerReplica: 50000
    resources:
      requests: {cpu: 250m, memory: 256Mi}
  api:
    replicas: 2
    resources:
      requests: {cpu: 100m, memory: 256Mi}

# This Service serves the API and the console. Keep it private.
apiService:
  type: ClusterIP
  port: 8080
  annotations: {}
# This Service serves the portal without the API. Expose this one to partners.
portalService:
  type: ClusterIP
  port: 8081
  annotations: {}

disruptionBudget:
  enabled: true
  maxUnavailable: 1

keda:
  enabled: false
  # Required with KEDA. The Prometheus that scrapes Hookferry, such as http://prometheus-operated.monitoring:9090.
  prometheusURL: ""
  # KEDA adds senders until they use this percentage of --max-in-flight on average.
  # The maximum is 40, because a sender limits slow endpoints to 50%.
  slotPercent: 30
  # Prometheus label matchers that select this installation's metrics. The default is namespace="<release namespace>".
  matchers: ""
  # If Prometheus requires authentication: the name of a KEDA TriggerAuthentication, and its authModes.
  authentication: ""
  authModes: bearer
  # How long KEDA waits before it removes replicas. The wait is long because each change causes a Kafka rebalance.
  scaleDownSeconds: 600

# podMonitor and prometheusRule need the Prometheus Operator. Set their labels to match the operator's selectors.
podMonitor:
  enabled: false
  interval: 30s
  labels: {}
prometheusRule:
  enabled: false
  labels: {}
  # The URL at which your on-call engineers can read docs/runbooks.md. The alerts link to it.
  runbookURL: docs/runbooks.md

serviceAccount:
  create: true
  name: ""
  # For MSK IAM: {eks.amazonaws.com/role-arn: ...}
  annotations: {}

# Use extraEnv to set any other flag, as a HOOKFERRY_... variable.
# extraEnv, extraVolumes and extraVolumeMounts also apply to the Jobs.
extraEnv: []
extraVolumes: []
extraVolumeMounts: []

podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""

podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  # Lets the process read a mounted key or token that is not world-readable.
  fsGroup: 10001
  seccompProfile: {type: RuntimeDefault}
securityContext:
  readOnlyRootFilesystem: true
  allowPrivilegeEscalation: false
  capabilities: {drop: [ALL]}
