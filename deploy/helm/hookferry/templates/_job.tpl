{{/* The pod of a Job that changes the databases. It takes (dict "root" . "name" NAME "args" LIST "resources" RESOURCES). */}}
{{- define "hookferry.jobPod" -}}
{{- $values := .root.Values -}}
{{- $keys := dict "database-url" $values.migration.databaseURLKey -}}
{{- if $values.clickhouse.enabled }}
  {{- $_ := set $keys "clickhouse-url" $values.migration.clickhouseURLKey }}
{{- end -}}
metadata:
  labels:
    {{- include "hookferry.selector" .root | nindent 4 }}
    app.kubernetes.io/component: {{ .name }}
    {{- with $values.podLabels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
  annotations: {{- toYaml $values.podAnnotations | nindent 4 }}
spec:
  {{- include "hookferry.pod" .root | nindent 2 }}
  {{- if not $values.serviceAccount.create }}
  serviceAccountName: {{ include "hookferry.serviceAccount" .root }}
  {{- end }}
  restartPolicy: Never
  containers:
    - name: {{ .name }}
      {{- include "hookferry.container" .root | nindent 6 }}
      args: {{- toYaml .args | nindent 8 }}
      env:
        {{- range $flag, $key := $keys }}
        - name: {{ include "hookferry.variable" $flag }}
          valueFrom:
            secretKeyRef:
              name: {{ $values.existingSecret | quote }}
              key: {{ $key | quote }}
        {{- end }}
        {{- with $values.extraEnv }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      resources: {{- toYaml .resources | nindent 8 }}
      volumeMounts: {{- toYaml $values.extraVolumeMounts | nindent 8 }}
  volumes: {{- toYaml $values.extraVolumes | nindent 4 }}
{{- end }}
