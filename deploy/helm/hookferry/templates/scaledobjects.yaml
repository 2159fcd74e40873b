{{- if .Values.keda.enabled }}
{{- $matchers := .Values.keda.matchers | default (printf "namespace=%q" .Release.Namespace) }}
{{- range $name, $service := omit .Values.services "api" }}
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
  maxReplicaCount: {{ min $service.maxReplicas $.Values.kafka.partitions }}
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        scaleDown:
          stabilizationWindowSeconds: {{ $.Values.keda.scaleDownSeconds }}
  triggers:
    # Not KEDA's Kafka trigger, which would count retries that are not yet due.
    - type: prometheus
      metadata:
        serverAddress: {{ $.Values.keda.prometheusURL | quote }}
        query: {{ printf "max(hookferry_consumer_lag{service=%q, %s})" $name $matchers | quote }}
        threshold: {{ int $service.lagPerReplica | quote }}
        # The gauge is absent while Kafka or the api is down, which must not pass for no lag.
        ignoreNullValues: "false"
      {{- with $.Values.keda.authentication }}
        authModes: {{ $.Values.keda.authModes | quote }}
      authenticationRef:
        name: {{ . | quote }}
      {{- end }}
{{- end }}
{{- end }}
