apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "hookferry.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "hookferry.labels" . | nindent 4 }}
data:
  config.yaml: |
    {{- toYaml .Values.config | nindent 4 }}
