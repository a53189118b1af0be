{{- if not (has .Values.mode (list "watch" "run")) }}{{ fail "mode is watch or run" }}{{ end }}
{{- if and (eq .Values.mode "watch") (gt (int .Values.replicas) 1) }}{{ fail "watch runs as one replica; use run for more" }}{{ end }}
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "shardwatch.labels" . | nindent 4 }}
spec:
  serviceName: {{ .Release.Name }}
  replicas: {{ .Values.replicas }}
  podManagementPolicy: Parallel
  selector:
    matchLabels: {{- include "shardwatch.labels" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "shardwatch.labels" . | nindent 8 }}
      annotations:
        checksum/settings: {{ toYaml .Values.settings | sha256sum | quote }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 90
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: shardwatch
          image: {{ .Values.image | quote }}
          command: [/opt/shardwatch/bin/shardwatch, {{ .Values.mode }}]
          env:
            - {name: SHARDWATCH_CONFIG, value: /etc/shardwatch/settings.yaml}
            - {name: SHARDWATCH_DATA_DIR, value: /data/shardwatch}
            - {name: SHARDWATCH_BIND, value: 0.0.0.0}
            - {name: SHARDWATCH_PORT, value: "9464"}
            - {name: JAVA_OPTS, value: {{ .Values.javaOpts | quote }}}
            {{- range .Values.secret.keys }}
            - {name: SHARDWATCH_{{ . | upper | replace "-" "_" }}_FILE, value: /secrets/{{ . }}}
            {{- end }}
          ports:
            - {name: http, containerPort: 9464}
          startupProbe:
            httpGet: {path: /health/live, port: http}
            periodSeconds: 5
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /health/live, port: http}
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /health/ready, port: http}
            timeoutSeconds: 10
          resources: {{ toJson .Values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: settings, mountPath: /etc/shardwatch, readOnly: true}
            - {name: secrets, mountPath: /secrets, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: settings
          configMap: {name: {{ .Release.Name }}}
        - name: secrets
          secret: {secretName: {{ .Values.secret.name }}, defaultMode: 288}
        - name: tmp
          emptyDir: {}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.storage.className }}
        storageClassName: {{ . }}
        {{- end }}
        resources:
          requests: {storage: {{ .Values.storage.size }}}
