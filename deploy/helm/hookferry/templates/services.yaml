{{- range $port, $service := dict "api" .Values.apiService "portal" .Values.portalService }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "hookferry.name" $ }}-{{ $port }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "hookferry.labels" $ | nindent 4 }}
  annotations: {{- toYaml $service.annotations | nindent 4 }}
spec:
  type: {{ $service.type }}
  selector:
    {{- include "hookferry.selector" $ | nindent 4 }}
    app.kubernetes.io/component: api
  ports:
    - {name: http, port: {{ $service.port }}, targetPort: {{ $port }}}
{{- end }}
