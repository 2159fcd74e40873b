//go:build deploy

package deploy

import (
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

var services = []string{"fanout", "sender", "retrier", "projector", "api"}

// managed is a values file that sets every value that becomes a flag.
const managed = `
existingSecret: keys
kafka: {tls: true, caFile: /certs/ca.crt, certFile: /certs/tls.crt, keyFile: /certs/tls.key,
  sasl: scram-sha-512, username: hookferry, createTopics: false, partitions: 5}
config: {profiles: {acme: {extends: localoy, timeout: 1m30s}, unused: {extends: localoy, timeout: 10m}}}
profiles: [localoy, acme]
shutdown: {longestTimeoutSeconds: 90, drainSeconds: 95, terminationGraceSeconds: 120}
allowNetworks: [10.0.0.0/8]
publicURL: https://webhooks.example.com
console: {url: "https://hookferry.example.com", oidc: {issuer: "https://login.example.com", clientID: console, scopes: [groups],
  adminGroups: ["cn=platform,dc=example", owners], supportGroups: [support], readGroups: [everyone]}}
otlpEndpoint: http://collector:4318
migration: {job: true}
clickhouse: {enabled: true, copy: {job: true}}
logRetention: 2160h
payloadRetention: 72h
extraEnv: [{name: TZ, value: UTC}]
extraVolumes: [{name: certs, secret: {secretName: kafka}}]
extraVolumeMounts: [{name: certs, mountPath: /certs}]
services: {sender: {extraEnv: [{name: HOOKFERRY_LOG_LEVEL, value: debug}]}}
`

func TestAMemoryLimitReachesTheGarbageCollector(t *testing.T) {
	rendered := render(t, `services: {sender: {resources: {limits: {memory: 1.5Gi}}}, fanout: {resources: {limits: {memory: 300Mi}}}}`)
	for service, want := range map[string]string{"sender": "1382MiB", "fanout": "270MiB", "api": ""} {
		assert.Equal(t, want, rendered.get(t, "Deployment/hookferry-"+service).container().env(t)["GOMEMLIMIT"], service)
	}
}

func TestEachServiceIsDeployedSafely(t *testing.T) {
	rendered := render(t, "{}")
	kinds := []string{"ConfigMap/hookferry", "ServiceAccount/hookferry", "Service/hookferry-api", "Service/hookferry-portal"}
	for _, service := range services {
		kinds = append(kinds, "Deployment/hookferry-"+service, "PodDisruptionBudget/hookferry-"+service)
		deployment := rendered.get(t, "Deployment/hookferry-"+service)
		pod, c := deployment.Spec.Template.Spec, deployment.container()
		assert.Equal(t, []string{"serve", service}, c.Args)
		assert.Equal(t, new(2), deployment.Spec.Replicas)
		assert.Equal(t, true, pod.Security["runAsNonRoot"])
		assert.Equal(t, true, c.Security["readOnlyRootFilesystem"])
		assert.Equal(t, "/healthz", c.Liveness.Get.Path)
		assert.Equal(t, "/readyz", c.Readiness.Get.Path)
		assert.Equal(t, 45, pod.Grace)
		assert.Subset(t, c.env(t), map[string]string{"HOOKFERRY_DRAIN_TIMEOUT": "30s", "HOOKFERRY_MIGRATE": "true"})

		var selector struct {
			Labels map[string]string `yaml:"matchLabels"`
		}
		budget := rendered.get(t, "PodDisruptionBudget/hookferry-"+service)
		require.NoError(t, budget.Spec.Selector.Decode(&selector))
		assert.Equal(t, deployment.Spec.Template.Metadata.Labels, selector.Labels)
	}
	assert.ElementsMatch(t, kinds, slices.Collect(maps.Keys(rendered)))
}

func TestThePortalHasAPortWithoutTheAPI(t *testing.T) {
	rendered := render(t, "{}")
	assert.Equal(t, "portal", rendered.get(t, "Service/hookferry-portal").Spec.Ports[0].TargetPort)
	assert.Equal(t, ":8081", rendered.get(t, "Deployment/hookferry-api").container().env(t)["HOOKFERRY_PORTAL_LISTEN"])
}

func TestEachServiceGetsOnlyItsSecrets(t *testing.T) {
	rendered := render(t, "{}")
	sending := []string{"database-url", "redis-url", "encryption-key", "other-encryption-keys", "egress-proxy"}
	for service, want := range map[string][]string{
		"retrier": nil, "fanout": {"database-url"}, "projector": {"database-url"},
		"sender": sending, "api": slices.Concat(sending, []string{"api-key", "smtp-url"}),
	} {
		assert.ElementsMatch(t, want, rendered.get(t, "Deployment/hookferry-"+service).container().secretKeys(), service)
	}
}

func TestOnlyFanoutGetsTheRegistrysSecret(t *testing.T) {
	rendered := render(t, `{schemaRegistry: {existingSecret: registry}}`)
	for _, service := range services {
		deployment, volume := rendered.get(t, "Deployment/hookferry-"+service), struct{ Name string }{"schema-registry"}
		assert.Equal(t, service == "fanout", slices.Contains(deployment.container().Mounts, volume), service)
		assert.Equal(t, service == "fanout", slices.Contains(deployment.Spec.Template.Spec.Volumes, volume), service)
	}
}

func TestOnlyTheAPIGetsTheSignInSettings(t *testing.T) {
	rendered := render(t, managed)
	assert.Subset(t, rendered.get(t, "Deployment/hookferry-api").container().env(t), map[string]string{
		"HOOKFERRY_OIDC_CLIENT_SECRET": "keys/oidc-client-secret", "HOOKFERRY_OIDC_ADMIN_GROUPS": `cn=platform\,dc=example,owners`,
	})
	assert.NotContains(t, rendered.get(t, "Deployment/hookferry-sender").container().env(t), "HOOKFERRY_OIDC_CLIENT_SECRET")
}

func TestOnAManagedKafka(t *testing.T) {
	rendered := render(t, managed)
	sender := rendered.get(t, "Deployment/hookferry-sender")
	assert.Subset(t, sender.container().env(t), map[string]string{
		"HOOKFERRY_KAFKA_BROKERS": "a:9092,b:9092", "HOOKFERRY_KAFKA_TLS": "true", "HOOKFERRY_KAFKA_CA_FILE": "/certs/ca.crt",
		"HOOKFERRY_KAFKA_SASL": "scram-sha-512", "HOOKFERRY_KAFKA_PASSWORD": "keys/kafka-password",
		"HOOKFERRY_CREATE_TOPICS": "false", "HOOKFERRY_MIGRATE": "false", "HOOKFERRY_PROFILES": "localoy,acme",
		"HOOKFERRY_DRAIN_TIMEOUT": "95s", "TZ": "UTC", "HOOKFERRY_LOG_LEVEL": "debug",
		"HOOKFERRY_LOG_RETENTION": "2160h", "HOOKFERRY_PAYLOAD_RETENTION": "72h",
	})
	assert.Equal(t, 120, sender.Spec.Template.Spec.Grace)
	assert.Contains(t, sender.container().Mounts, struct{ Name string }{"certs"})
	assert.Equal(t, "info", rendered.get(t, "Deployment/hookferry-api").container().env(t)["HOOKFERRY_LOG_LEVEL"])

	job := rendered.get(t, "Job/hookferry-migrate")
	assert.Equal(t, "pre-install,pre-upgrade", job.Metadata.Annotations["helm.sh/hook"])
	assert.Equal(t, []string{"migrate"}, job.container().Args)
	assert.ElementsMatch(t, []string{"database-url", "clickhouse-url"}, job.container().secretKeys())
	assert.Empty(t, job.Spec.Template.Spec.ServiceAccount, "it does not exist yet")
	assert.Equal(t, []struct{ Name string }{{"certs"}}, job.Spec.Template.Spec.Volumes, "the ConfigMap does not exist yet")
}

// The binary ignores a variable that it does not know, so a misspelt one would go unseen.
func TestEveryVariableIsAFlag(t *testing.T) {
	rendered := render(t, managed)
	for name, command := range map[string]string{
		"Deployment/hookferry-api": "serve", "Job/hookferry-migrate": "migrate", "Job/hookferry-log-copy-1": "log copy",
	} {
		help := rig.Command(t, nil, strings.Fields(command+" --help")...).Stdout
		for variable := range rendered.get(t, name).container().env(t) {
			if strings.HasPrefix(variable, "HOOKFERRY_") && !strings.Contains(help, "($"+variable+")") {
				t.Errorf("hookferry %s has no flag for %s", command, variable)
			}
		}
	}
}

func TestTheBinaryTakesTheConfigFile(t *testing.T) {
	checksums := map[string]bool{}
	for _, values := range []string{"{}", managed} {
		rendered := render(t, values)
		rig.Start(t, "--config="+rig.File(t, rendered.get(t, "ConfigMap/hookferry").Data["config.yaml"])).Stop()
		checksums[rendered.get(t, "Deployment/hookferry-sender").Spec.Template.Metadata.Annotations["checksum/config"]] = true
	}
	assert.Len(t, checksums, 2, "a changed file must restart the pods")
}

func TestMSKNeedsARoleAndNoPassword(t *testing.T) {
	rendered := render(t, `{kafka: {tls: true, sasl: aws-msk-iam}, serviceAccount: {annotations: {eks.amazonaws.com/role-arn: role}}}`)
	retrier := rendered.get(t, "Deployment/hookferry-retrier")
	assert.Empty(t, retrier.container().secretKeys())
	account := rendered.get(t, "ServiceAccount/"+retrier.Spec.Template.Spec.ServiceAccount)
	assert.Equal(t, "role", account.Metadata.Annotations["eks.amazonaws.com/role-arn"])
}

func TestOAuthGetsItsClientSecret(t *testing.T) {
	retrier := render(t, `kafka: {sasl: oauthbearer}`).get(t, "Deployment/hookferry-retrier")
	assert.Equal(t, []string{"kafka-oauth-client-secret"}, retrier.container().secretKeys())
}

func TestKEDAScalesConsumersUpToThePartitions(t *testing.T) {
	rendered := render(t, `{keda: {enabled: true, prometheusURL: "http://prometheus:9090"}, kafka: {partitions: 5},
  services: {fanout: {minReplicas: 6, lagPerReplica: 2000000}}}`)
	for service, want := range map[string][2]int{"fanout": {5, 5}, "sender": {2, 5}, "retrier": {2, 4}, "projector": {2, 4}} {
		scaler := rendered.get(t, "ScaledObject/hookferry-"+service).Spec
		assert.Equal(t, want, [2]int{scaler.MinReplicas, scaler.MaxReplicas}, service)
		assert.Equal(t, `max(hookferry_consumer_lag{service="`+service+`", namespace="hooks"})`, scaler.Triggers[0].Metadata["query"])
		assert.Nil(t, rendered.get(t, "Deployment/"+scaler.Target.Name).Spec.Replicas)
	}
	assert.Equal(t, "2000000", rendered["ScaledObject/hookferry-fanout"].Spec.Triggers[0].Metadata["threshold"])
	assert.Equal(t, new(2), rendered.get(t, "Deployment/hookferry-api").Spec.Replicas)
}

func TestKEDAScalesFanoutFurtherForAPattern(t *testing.T) {
	rendered := render(t, `{keda: {enabled: true, prometheusURL: "http://prometheus:9090"}, kafka: {partitions: 3},
  config: {sources: [{topic: orders}, {topic_pattern: shop.+}]}}`)
	assert.Equal(t, 6, rendered.get(t, "ScaledObject/hookferry-fanout").Spec.MaxReplicas)
	assert.Equal(t, 3, rendered.get(t, "ScaledObject/hookferry-sender").Spec.MaxReplicas)
}

func TestKEDAScalesSendersOnTheirSlotsToo(t *testing.T) {
	rendered := render(t, `{keda: {enabled: true, prometheusURL: "http://prometheus:9090", slotPercent: 20}}`)
	triggers := rendered.get(t, "ScaledObject/hookferry-sender").Spec.Triggers
	require.Len(t, triggers, 2)
	assert.Equal(t, `100 * avg_over_time(sum(hookferry_slot_usage_ratio{namespace="hooks"})[2m:15s])`, triggers[1].Metadata["query"])
	assert.Equal(t, "20", triggers[1].Metadata["threshold"])
	assert.Len(t, rendered.get(t, "ScaledObject/hookferry-fanout").Spec.Triggers, 1)
}

func TestTheOperatorGetsTheSameAlerts(t *testing.T) {
	rendered := render(t, `{podMonitor: {enabled: true, labels: {release: watch}},
  prometheusRule: {enabled: true, runbookURL: "https://wiki.example.com/hooks"}}`)
	assert.Equal(t, "watch", rendered.get(t, "PodMonitor/hookferry").Metadata.Labels["release"])
	want := alerts(t)
	for _, alert := range want {
		alert.Annotations["runbook_url"] = "https://wiki.example.com/hooks#" + strings.ToLower(alert.Name)
	}
	assert.Equal(t, want, flatten(rendered.get(t, "PrometheusRule/hookferry").Spec.Groups))
}

func TestBadValuesAreRefused(t *testing.T) {
	for values, want := range map[string]string{
		`image: {tag: ""}`:                            "set image.repository and image.tag",
		`kafka: {brokers: []}`:                        "set kafka.brokers",
		`kafka: {sasl: gssapi}`:                       "/kafka/sasl",
		`kafka: {sasl: plain}`:                        "set kafka.username",
		`kafka: {certFile: /certs/tls.crt}`:           "set both kafka.certFile and kafka.keyFile",
		`shutdown: {drainSeconds: 29}`:                "shutdown.drainSeconds is 29",
		`shutdown: {terminationGraceSeconds: 39}`:     "must be at least 40",
		`config: {profiles: {a: {timeout: 30500ms}}}`: "the profile a has a timeout of 30.5s",
		`clickhouse: {copy: {job: true}}`:             "set clickhouse.enabled too",
		`console: {oidc: {clientID: console}}`:        "OpenID Connect needs console.url",
		`payloadRetention: 7d`:                        "/payloadRetention",
		`keda: {enabled: true}`:                       "set keda.prometheusURL",
		`keda: {slotPercent: 50}`:                     "/keda/slotPercent",
		`services: {sender: {replicsa: 3}}`:           "replicsa",

		`config: {schema_registry: {ca_file: /etc/hookferry/schema-registry/ca.crt}}`:              "set schemaRegistry.existingSecret",
		`{keda: {enabled: true, prometheusURL: "http://p"}, services: {sender: {maxReplicas: 1}}}`: "services.sender.minReplicas",
	} {
		output, err := exec.CommandContext(t.Context(), "helm", append([]string{"template", chart}, valueFlags(t, values)...)...).CombinedOutput()
		require.Error(t, err, values)
		assert.Contains(t, string(output), want)
	}
}

func TestTheValuesInTheDocsRender(t *testing.T) {
	blocks := strings.Split(read(t, root+"docs/operate/deployment.md")+read(t, root+"docs/operate/clickhouse.md"), "```yaml\n")[1:]
	require.NotEmpty(t, blocks)
	for _, block := range blocks {
		values, _, _ := strings.Cut(block, "```")
		render(t, values)
	}
}
