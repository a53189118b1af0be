apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "shardwatch.labels" . | nindent 4 }}
spec:
  # A monitor whose feed is stale is not ready, and that is when its console is needed.
  publishNotReadyAddresses: true
  selector: {{- include "shardwatch.labels" . | nindent 4 }}
  ports:
    - {name: http, port: 9464, targetPort: http}
