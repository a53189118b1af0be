{{- if .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ .Release.Name }}
  labels:
    {{- include "shardwatch.labels" . | nindent 4 }}
    {{- with .Values.serviceMonitor.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  selector:
    matchLabels: {{- include "shardwatch.labels" . | nindent 6 }}
  endpoints:
    - port: http
      interval: 15s
      # In shardwatch's series, namespace is a collection, and cluster is a MongoDB cluster.
      honorLabels: true
      relabelings:
        - {action: labeldrop, regex: namespace}
      {{- if index .Values.settings "metric-key-values" }}
      authorization:
        credentials: {name: {{ .Values.secret.name }}, key: token}
      {{- end }}
{{- end }}
