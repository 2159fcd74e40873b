{{- /* What values.schema.json cannot say: how values must agree with each other. It renders nothing. */}}
{{- if not (and .Values.image.repository .Values.image.tag) }}
  {{- fail "set image.repository and image.tag to an image that you built from the Dockerfile" }}
{{- end }}
{{- if not .Values.kafka.brokers }}
  {{- fail "set kafka.brokers to a list of host:port" }}
{{- end }}

{{- $longest := int .Values.shutdown.longestTimeoutSeconds }}
{{- $drain := int .Values.shutdown.drainSeconds }}
{{- $grace := int .Values.shutdown.terminationGraceSeconds }}
{{- range $name, $profile := .Values.config.profiles }}
  {{- if and $profile $profile.timeout (or (not $.Values.profiles) (has $name $.Values.profiles)) }}
    {{- /* Adding it to a date is Helm's only way to parse a duration. */}}
    {{- $start := toDate "2006" "2000" }}
    {{- $timeout := ($start | mustDateModify (toString $profile.timeout)).Sub $start }}
    {{- if gt $timeout.Seconds (float64 $longest) }}
      {{- fail (printf "the profile %s has a timeout of %s: raise shutdown.longestTimeoutSeconds, which is %d" $name $timeout $longest) }}
    {{- end }}
  {{- end }}
{{- end }}
{{- if lt $drain $longest }}
  {{- fail (printf "shutdown.drainSeconds is %d, which would cut requests off: it must be at least shutdown.longestTimeoutSeconds, %d" $drain $longest) }}
{{- end }}
{{- if lt $grace (add $drain 10) }}
  {{- fail (printf "shutdown.terminationGraceSeconds is %d: it must be at least %d, to leave 10 s after the drain for committing offsets" $grace (add $drain 10)) }}
{{- end }}

{{- with .Values.kafka }}
  {{- if ne (empty .certFile) (empty .keyFile) }}
    {{- fail "set both kafka.certFile and kafka.keyFile, or neither" }}
  {{- end }}
  {{- if and (has .sasl (list "plain" "scram-sha-256" "scram-sha-512")) (not .username) }}
    {{- fail (printf "set kafka.username, which %s needs" .sasl) }}
  {{- end }}
{{- end }}

{{- $registryFiles := contains "/etc/hookferry/schema-registry/" (toJson .Values.config.schema_registry) }}
{{- if and $registryFiles (not .Values.schemaRegistry.existingSecret) }}
  {{- fail "config.schema_registry names files in /etc/hookferry/schema-registry: set schemaRegistry.existingSecret to the Secret that has them" }}
{{- end }}

{{- if and .Values.clickhouse.copy.job (not .Values.clickhouse.enabled) }}
  {{- fail "clickhouse.copy.job waits until the pods have ClickHouse's URL: set clickhouse.enabled too" }}
{{- end }}

{{- with .Values.console.oidc }}
  {{- $hasGroups := or .adminGroups .supportGroups .readGroups }}
  {{- if and (or .issuer .clientID $hasGroups) (not (and .issuer .clientID $hasGroups $.Values.console.url)) }}
    {{- fail "OpenID Connect needs console.url, and in console.oidc the issuer, the clientID and at least one group" }}
  {{- end }}
{{- end }}

{{- if .Values.keda.enabled }}
  {{- if not .Values.keda.prometheusURL }}
    {{- fail "set keda.prometheusURL to the Prometheus that scrapes Hookferry" }}
  {{- end }}
  {{- range $name, $service := omit .Values.services "api" }}
    {{- if gt (int $service.minReplicas) (int $service.maxReplicas) }}
      {{- fail (printf "services.%s.minReplicas is above its maxReplicas" $name) }}
    {{- end }}
  {{- end }}
{{- end }}
