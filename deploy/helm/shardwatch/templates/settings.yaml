apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "shardwatch.labels" . | nindent 4 }}
data:
  settings.yaml: {{ toYaml .Values.settings | quote }}
