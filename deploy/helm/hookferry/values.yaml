# Required. Build the Dockerfile, and push the image to a registry of yours.
image:
  repository: ""
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# A Secret that you create. Each service is given only the keys that it needs:
#   database-url, redis-url, encryption-key, api-key
#   kafka-password                        with plain and scram
#   kafka-oauth-client-secret             with oauthbearer, unless a file has the token
#   other-encryption-keys, egress-proxy   optional
#   smtp-url                              optional; set HOOKFERRY_MAIL_FROM in extraEnv too
existingSecret: hookferry

kafka:
  # Required: host:port of the bootstrap brokers.
  brokers: []
  tls: false
  # Paths in the container: mount them with extraVolumes and extraVolumeMounts.
  caFile: ""
  certFile: ""
  keyFile: ""
  # plain, scram-sha-256, scram-sha-512, oauthbearer or aws-msk-iam.
  sasl: ""
  username: ""
  topicPrefix: hookferry
  # Switch it off where someone else creates what `hookferry topics --print` lists.
  createTopics: true
  # Of each topic. No consumer is scaled beyond it.
  partitions: 12

# The file given to --config. A change restarts the pods.
config: {}
# The profiles in use; all if empty.
profiles: []

# Private CIDRs that endpoints may be in.
allowNetworks: []
# Where browsers reach the portal, such as https://webhooks.example.com.
publicURL: ""
# An OTLP/HTTP collector for traces, such as http://collector:4318.
otlpEndpoint: ""
logLevel: info

# Each must cover the one before it, or the chart does not render.
shutdown:
  # The longest timeout of a profile in use. Of the built-in ones that is nexor's.
  longestTimeoutSeconds: 30
  # --drain-timeout. A rebalance also waits up to this long for requests under way.
  drainSeconds: 30
  # At least 10 more than the drain.
  terminationGraceSeconds: 45

migration:
  # Migrate in a Job before each install and upgrade, instead of as each pod starts.
  job: false
  # The key of the Job's database URL, if it has a role of its own. The services' role
  # must be a member of it, because only the tables' owner can add each day's partitions.
  databaseURLKey: database-url
  resources:
    requests: {cpu: 50m, memory: 64Mi}

# replicas applies without KEDA; minReplicas, maxReplicas and lagPerReplica (in records) with it.
# Each service may have an extraEnv of its own. A memory limit in Mi or Gi also sets GOMEMLIMIT, to 90% of it.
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

# Keep this one private.
apiService:
  type: ClusterIP
  port: 8080
  annotations: {}
# It serves the portal without the API, so it is the one to expose.
portalService:
  type: ClusterIP
  port: 8081
  annotations: {}

disruptionBudget:
  enabled: true
  maxUnavailable: 1

keda:
  enabled: false
  # Required with KEDA, such as http://prometheus-operated.monitoring:9090.
  prometheusURL: ""
  # How much of --max-in-flight the mean sender is to use. At most 40, since slow endpoints stop at 50.
  slotPercent: 30
  # Label matchers that pick this installation's metrics. By default, namespace="<the release's>".
  matchers: ""
  # The name of a TriggerAuthentication for Prometheus, and its authModes.
  authentication: ""
  authModes: bearer
  # Every change of replicas is a rebalance, so scaling in is unhurried.
  scaleDownSeconds: 600

# Both need the Prometheus Operator. The labels are for its selectors.
podMonitor:
  enabled: false
  interval: 30s
  labels: {}
prometheusRule:
  enabled: false
  labels: {}
  # Where your people can open docs/runbooks.md.
  runbookURL: docs/runbooks.md

serviceAccount:
  create: true
  name: ""
  # For MSK IAM: {eks.amazonaws.com/role-arn: ...}
  annotations: {}

# Any other flag, as HOOKFERRY_... The migration Job gets these three too.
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
  # Lets the process read a mounted key or token that is not readable by all.
  fsGroup: 10001
  seccompProfile: {type: RuntimeDefault}
securityContext:
  readOnlyRootFilesystem: true
  allowPrivilegeEscalation: false
  capabilities: {drop: [ALL]}
