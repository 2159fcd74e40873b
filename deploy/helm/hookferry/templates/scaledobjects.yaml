{{- if .Values.keda.enabled }}
{{- $matchers := .Values.keda.matchers | default (printf "namespace=%q" .Release.Namespace) }}
{{- range $name, $service := omit .Values.services "api" }}
{{- /* Not KEDA's Kafka trigger, which would count retries that are not yet due. */}}
{{- $triggers := list (dict "query" (printf "max(hookferry_consumer_lag{service=%q, %s})" $name $matchers) "threshold" $service.lagPerReplica) }}
{{- if eq $name "sender" }}
{{- /* A sender that is short of slots parks deliveries, and so shows no lag. */}}
{{- /* The sum comes first, or a pod that was just replaced would count beside its successor. */}}
{{- $slots := printf "100 * avg_over_time(sum(hookferry_slot_usage_ratio{%s})[2m:15s])" $matchers }}
{{- $triggers = append $triggers (dict "query" $slots "threshold" $.Values.keda.slotPercent) }}
{{- end }}
{{- $maxReplicas := min $service.maxReplicas $.Values.kafka.partitions }}
{{- range $.Values.config.sources }}
{{- /* A pattern can bring any number of partitions. */}}
{{- if and (eq $name "fanout") .topic_pattern }}
{{- $maxReplicas = int $service.maxReplicas }}
{{- end }}
{{- end }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: {{ include "hookferry.name" $ }}-{{ $name }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "hookferry.labels" $ | nindent 4 }}
spec:
  scaleTargetRef:
    name: {{ include "hookferry.name" $ }}-{{ $name }}
  # A copy without a partition would do nothing.
  minReplicaCount: {{ min $service.minReplicas $.Values.kafka.partitions }}
  maxReplicaCount: {{ $maxReplicas }}
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        scaleDown:
          stabilizationWindowSeconds: {{ $.Values.keda.scaleDownSeconds }}
  triggers:
    {{- range $triggers }}
    - type: prometheus
      metadata:
        serverAddress: {{ $.Values.keda.prometheusURL | quote }}
        query: {{ .query | quote }}
        threshold: {{ int .threshold | quote }}
        # A metric is absent while its source is down, which must not pass for no load.
        ignoreNullValues: "false"
      {{- with $.Values.keda.authentication }}
        authModes: {{ $.Values.keda.authModes | quote }}
      authenticationRef:
        name: {{ . | quote }}
      {{- end }}
    {{- end }}
{{- end }}
{{- end }}
