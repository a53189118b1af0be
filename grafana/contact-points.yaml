# Copy this into Grafana's provisioning/alerting, with both variables set. Then route the folder
# shardwatch to these, grouped by cluster and incident. The template is alertmanager/shardwatch.tmpl.
apiVersion: 1
contactPoints:
  - orgId: 1
    name: shardwatch-slack
    receivers:
      - uid: shardwatch-slack
        type: slack
        settings:
          url: $SLACK_URL
          title: '{{ template "shardwatch.title" . }}'
          text: '{{ template "shardwatch.slack" . }}'
  - orgId: 1
    name: shardwatch-pagerduty
    receivers:
      - uid: shardwatch-pagerduty
        type: pagerduty
        settings:
          integrationKey: $PAGERDUTY_KEY
          summary: '{{ template "shardwatch.page" . }}'
          severity: '{{ template "shardwatch.severity" . }}'
          client: shardwatch
          client_url: '{{ template "shardwatch.url" . }}'
templates:
  - orgId: 1
    name: shardwatch
    template: |
      {{ define "shardwatch.title" }}[{{ .Status | toUpper }}] {{ .CommonLabels.cluster }}:{{ range .Alerts }} {{ .Labels.alertname }}{{ end }}{{ end }}
      {{ define "shardwatch.plain" }}{{ range .Alerts.Firing }}{{ .Annotations.summary }} {{ or .Annotations.url .Annotations.runbook_url }}
      {{ end }}{{ range .Alerts.Resolved }}Resolved: {{ .Labels.alertname }} {{ .Labels.shard }} {{ .Labels.namespace }}
      {{ end }}{{ end }}
      {{ define "shardwatch.escaped" }}{{ . | reReplaceAll "&" "&amp;" | reReplaceAll "<" "&lt;" | reReplaceAll ">" "&gt;" }}{{ end }}
      {{ define "shardwatch.slack" }}{{ range .Alerts.Firing }}{{ template "shardwatch.escaped" .Annotations.summary }} <{{ or .Annotations.url .Annotations.runbook_url }}|Open>
      {{ end }}{{ range .Alerts.Resolved }}Resolved: {{ template "shardwatch.escaped" (print .Labels.alertname " " .Labels.shard " " .Labels.namespace) }}
      {{ end }}{{ end }}
      {{ define "shardwatch.severity" }}{{ $worst := "warning" }}{{ range .Alerts.Firing }}{{ if eq .Labels.severity "critical" }}{{ $worst = "critical" }}{{ end }}{{ end }}{{ $worst }}{{ end }}
      {{ define "shardwatch.page" }}{{ .CommonLabels.cluster }}: {{ (index .Alerts 0).Annotations.summary }}{{ end }}
      {{ define "shardwatch.url" }}{{ with index .Alerts 0 }}{{ or .Annotations.url .Annotations.runbook_url }}{{ end }}{{ end }}
