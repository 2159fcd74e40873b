{{- /* A hook runs before the release's ConfigMap and ServiceAccount exist, so it uses neither. */}}
{{- if .Values.migration.job }}
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ include "hookferry.name" . }}-migrate
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "hookferry.labels" . | nindent 4 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    # A failed Job stays, for its log.
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 2
  template:
    {{- include "hookferry.jobPod" (dict "root" . "name" "migrate" "args" (list "migrate") "resources" .Values.migration.resources) | nindent 4 }}
{{- end }}
