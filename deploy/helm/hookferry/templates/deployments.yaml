{{- range $name, $service := .Values.services }}
{{- $registrySecret := and (eq $name "fanout") $.Values.schemaRegistry.existingSecret }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "hookferry.name" $ }}-{{ $name }}
  namespace: {{ $.Release.Namespace | quote }}
  labels:
    {{- include "hookferry.labels" $ | nindent 4 }}
    app.kubernetes.io/component: {{ $name }}
spec:
  {{- /* With KEDA, a number here would undo its scaling at each upgrade. */}}
  {{- if or (eq $name "api") (not $.Values.keda.enabled) }}
  replicas: {{ $service.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      {{- include "hookferry.selector" $ | nindent 6 }}
      app.kubernetes.io/component: {{ $name }}
  template:
    metadata:
      labels:
        {{- include "hookferry.selector" $ | nindent 8 }}
        app.kubernetes.io/component: {{ $name }}
        {{- with $.Values.podLabels }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      annotations:
        checksum/config: {{ toYaml $.Values.config | sha256sum | quote }}
        {{- with $.Values.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      {{- include "hookferry.pod" $ | nindent 6 }}
      serviceAccountName: {{ include "hookferry.serviceAccount" $ }}
      terminationGracePeriodSeconds: {{ $.Values.shutdown.terminationGraceSeconds }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "hookferry.selector" $ | nindent 14 }}
              app.kubernetes.io/component: {{ $name }}
      containers:
        - name: {{ $name }}
          {{- include "hookferry.container" $ | nindent 10 }}
          args: [serve, {{ $name }}]
          env: {{- include "hookferry.env" (dict "Values" $.Values "service" $name) | nindent 12 }}
          ports:
            - {name: ops, containerPort: 9090}
            {{- if eq $name "api" }}
            - {name: api, containerPort: 8080}
            - {name: portal, containerPort: 8081}
          lifecycle:
            # New connections still arrive until every proxy has heard that the pod is going.
            preStop:
              exec: {command: [sleep, "5"]}
            {{- end }}
          # It answers while a backend is down, so an outage restarts nothing.
          livenessProbe:
            httpGet: {path: /healthz, port: ops}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: ops}
            periodSeconds: 5
            timeoutSeconds: 5
          resources: {{- toYaml $service.resources | nindent 12 }}
          volumeMounts:
            - {name: config, mountPath: /etc/hookferry/config, readOnly: true}
            {{- if $registrySecret }}
            - {name: schema-registry, mountPath: /etc/hookferry/schema-registry, readOnly: true}
            {{- end }}
            {{- with $.Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: config
          configMap:
            name: {{ include "hookferry.name" $ }}
        {{- with $registrySecret }}
        - name: schema-registry
          secret:
            secretName: {{ . | quote }}
        {{- end }}
        {{- with $.Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
{{- end }}
