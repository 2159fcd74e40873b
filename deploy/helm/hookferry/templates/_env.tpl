{{/* The environment of one service. It takes (dict "Values" .Values "service" NAME). */}}
{{- define "hookferry.env" -}}
{{- $kafka := .Values.kafka }}
{{- $flags := dict
  "config" "/etc/hookferry/config/config.yaml"
  "kafka-brokers" (join "," $kafka.brokers)
  "kafka-tls" (ternary "true" "" $kafka.tls)
  "kafka-ca-file" $kafka.caFile
  "kafka-cert-file" $kafka.certFile
  "kafka-key-file" $kafka.keyFile
  "kafka-sasl" $kafka.sasl
  "kafka-username" $kafka.username
  "topic-prefix" $kafka.topicPrefix
  "create-topics" (toString $kafka.createTopics)
  "partitions" (toString (int $kafka.partitions))
  "migrate" (toString (not .Values.migration.job))
  "profiles" (join "," .Values.profiles)
  "allow-networks" (join "," .Values.allowNetworks)
  "public-url" .Values.publicURL
  "otlp-endpoint" .Values.otlpEndpoint
  "log-retention" .Values.logRetention
  "payload-retention" .Values.payloadRetention
  "log-level" .Values.logLevel
  "drain-timeout" (printf "%ds" (int .Values.shutdown.drainSeconds))
}}

{{- /* Each key of the Secret that the service gets, and whether it is optional. */}}
{{- $secrets := dict }}
{{- if has $kafka.sasl (list "plain" "scram-sha-256" "scram-sha-512") }}
  {{- $_ := set $secrets "kafka-password" false }}
{{- else if eq $kafka.sasl "oauthbearer" }}
  {{- $_ := set $secrets "kafka-oauth-client-secret" true }}
{{- end }}
{{- if ne .service "retrier" }}
  {{- $_ := set $secrets "database-url" false }}
{{- end }}
{{- if and .Values.clickhouse.enabled (has .service (list "sender" "api" "projector")) }}
  {{- $_ := set $secrets "clickhouse-url" false }}
{{- end }}
{{- if has .service (list "sender" "api") }}
  {{- $secrets = merge $secrets (dict "redis-url" false "encryption-key" false "other-encryption-keys" true "egress-proxy" true) }}
{{- end }}
{{- if eq .service "api" }}
  {{- $_ := set $secrets "api-key" false }}
  {{- $_ := set $secrets "smtp-url" true }}
  {{- $_ := set $flags "portal-listen" ":8081" }}
  {{- $_ := set $flags "console-url" .Values.console.url }}
  {{- $oidc := .Values.console.oidc }}
  {{- if $oidc.issuer }}
    {{- $_ := set $secrets "oidc-client-secret" true }}
    {{- $flags = merge $flags (dict "oidc-issuer" $oidc.issuer "oidc-client-id" $oidc.clientID "oidc-groups-claim" $oidc.groupsClaim) }}
    {{- $_ := set $flags "oidc-scopes" (join "," $oidc.scopes) }}
    {{- range $scope := list "admin" "support" "read" }}
      {{- /* A group's name may have commas, as an LDAP name does. */}}
      {{- $groups := get $oidc (print $scope "Groups") | join "\n" | replace "," "\\," | replace "\n" "," }}
      {{- $_ := set $flags (printf "oidc-%s-groups" $scope) $groups }}
    {{- end }}
  {{- end }}
{{- end }}

{{- $env := list }}
{{- range $flag, $value := $flags }}
  {{- if $value }}
    {{- $env = append $env (dict "name" (include "hookferry.variable" $flag) "value" $value) }}
  {{- end }}
{{- end }}
{{- range $key, $optional := $secrets }}
  {{- $reference := dict "name" $.Values.existingSecret "key" $key "optional" $optional }}
  {{- $env = append $env (dict "name" (include "hookferry.variable" $key) "valueFrom" (dict "secretKeyRef" $reference)) }}
{{- end }}

{{- /* Go knows nothing of the container's limit, and lets the heap grow to twice what is in use. */}}
{{- $limit := dig "resources" "limits" "memory" "" (get .Values.services .service) | toString }}
{{- if regexMatch "^[0-9.]+[MG]i$" $limit }}
  {{- $mebibytes := mulf (regexFind "[0-9.]+" $limit) (ternary 1024 1 (hasSuffix "Gi" $limit)) 0.9 }}
  {{- $env = append $env (dict "name" "GOMEMLIMIT" "value" (printf "%dMiB" (int $mebibytes))) }}
{{- end }}

{{- /* A name given twice makes upgrades fail, so only the last of each is kept. */}}
{{- $env = concat $env .Values.extraEnv ((get .Values.services .service).extraEnv | default list) }}
{{- $last := dict }}
{{- range $i, $variable := $env }}
  {{- $_ := set $last $variable.name $i }}
{{- end }}
{{- $kept := list }}
{{- range $i, $variable := $env }}
  {{- if eq $i (get $last $variable.name) }}
    {{- $kept = append $kept $variable }}
  {{- end }}
{{- end }}
{{- toYaml $kept }}
{{- end }}

{{- define "hookferry.variable" -}}
HOOKFERRY_{{ . | upper | replace "-" "_" }}
{{- end }}
