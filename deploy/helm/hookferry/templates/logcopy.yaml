{{- /* It is no hook, because it waits for the pods that this same upgrade replaces, and may then run for days. */}}
{{- if .Values.clickhouse.copy.job }}
{{- $copy := .Values.clickhouse.copy }}
apiVersion: batch/v1
kind: Job
metadata:
  # A Job cannot be changed, so each upgrade replaces it. The new one goes on where the old one was.
  name: {{ include "hookferry.name" . }}-log-copy-{{ .Release.Revision }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "hookferry.labels" . | nindent 4 }}
    app.kubernetes.io/component: log-copy
spec:
  backoffLimit: 6
  template:
    {{- $args := list "log" "copy" (printf "--rate=%d" (int $copy.rate)) }}
    {{- include "hookferry.jobPod" (dict "root" . "name" "log-copy" "args" $args "resources" $copy.resources) | nindent 4 }}
{{- end }}
