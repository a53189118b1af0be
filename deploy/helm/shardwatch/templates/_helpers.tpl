{{- define "shardwatch.labels" -}}
app.kubernetes.io/name: shardwatch
app.kubernetes.io/instance: {{ .Release.Name }}
{{- end }}
