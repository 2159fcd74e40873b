{{- if .Values.serviceAccount.create }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "hookferry.serviceAccount" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "hookferry.labels" . | nindent 4 }}
  annotations: {{- toYaml .Values.serviceAccount.annotations | nindent 4 }}
{{- end }}
