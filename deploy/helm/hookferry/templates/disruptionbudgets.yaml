{{- if .Values.disruptionBudget.enabled }}
{{- range $name, $_ := .Values.services }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "hookferry.name" $ }}-{{ $name }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "hookferry.labels" $ | nindent 4 }}
spec:
  maxUnavailable: {{ $.Values.disruptionBudget.maxUnavailable }}
  selector:
    matchLabels:
      {{- include "hookferry.selector" $ | nindent 6 }}
      app.kubernetes.io/component: {{ $name }}
{{- end }}
{{- end }}
