{{/* Short enough to leave room for a service's name, and for the prefix that KEDA gives its autoscaler. */}}
{{- define "hookferry.name" -}}
{{- ternary .Release.Name (printf "%s-hookferry" .Release.Name) (contains "hookferry" .Release.Name) | trunc 44 | trimSuffix "-" -}}
{{- end }}

{{- define "hookferry.selector" -}}
app.kubernetes.io/name: hookferry
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "hookferry.labels" -}}
{{ include "hookferry.selector" . }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ .Chart.Name }}-{{ .Chart.Version | replace "+" "_" }}
{{- end }}

{{- define "hookferry.serviceAccount" -}}
{{- .Values.serviceAccount.name | default (ternary (include "hookferry.name" .) "default" .Values.serviceAccount.create) -}}
{{- end }}
