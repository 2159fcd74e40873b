{{- if .Values.prometheusRule.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "hookferry.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "hookferry.labels" . | nindent 4 }}
    {{- with .Values.prometheusRule.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  {{- .Files.Get "files/alerts.yaml" | replace "docs/runbooks.md" .Values.prometheusRule.runbookURL | nindent 2 }}
{{- end }}
