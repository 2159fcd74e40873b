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
    metadata:
      labels:
        {{- include "hookferry.selector" . | nindent 8 }}
        app.kubernetes.io/component: migrate
        {{- with .Values.podLabels }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      annotations: {{- toYaml .Values.podAnnotations | nindent 8 }}
    spec:
      {{- include "hookferry.pod" . | nindent 6 }}
      {{- if not .Values.serviceAccount.create }}
      serviceAccountName: {{ include "hookferry.serviceAccount" . }}
      {{- end }}
      restartPolicy: Never
      containers:
        - name: migrate
          {{- include "hookferry.container" . | nindent 10 }}
          args: [migrate]
          env:
            - name: HOOKFERRY_DATABASE_URL
              valueFrom:
                secretKeyRef:
                  name: {{ .Values.existingSecret | quote }}
                  key: {{ .Values.migration.databaseURLKey | quote }}
            {{- with .Values.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          resources: {{- toYaml .Values.migration.resources | nindent 12 }}
          volumeMounts: {{- toYaml .Values.extraVolumeMounts | nindent 12 }}
      volumes: {{- toYaml .Values.extraVolumes | nindent 8 }}
{{- end }}
