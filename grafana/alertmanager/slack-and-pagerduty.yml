# In place of alertmanager.yml: Slack hears of everything, and PagerDuty of what is not info.
templates: [shardwatch.tmpl]
route:
  receiver: slack
  group_by: [cluster, incident]
  group_wait: 30s
  group_interval: 5m
  repeat_interval: 12h
  routes:
    - {receiver: pagerduty, matchers: ['severity!="info"'], continue: true}
    - {receiver: slack}
inhibit_rules:
  - source_matchers: ['alertname="ShardwatchHotShard"', 'severity!="info"']
    target_matchers: ['alertname="ShardwatchHotShardForecast"']
    equal: [cluster, shard]
  - source_matchers: ['alertname="ShardwatchHotShard"', 'severity!="info"']
    target_matchers: ['alertname=~"Shardwatch(HotKey|MonotonicKey|LowCardinality|JumboForecast)"']
    equal: [cluster, namespace]
receivers:
  - name: slack
    slack_configs:
      - api_url_file: /etc/alertmanager/secrets/slack-url
        send_resolved: true
        title: '{{ template "shardwatch.title" . }}'
        title_link: '{{ template "shardwatch.url" . }}'
        text: '{{ template "shardwatch.slack" . }}'
  - name: pagerduty
    pagerduty_configs:
      - url: https://events.pagerduty.com/v2/enqueue
        routing_key_file: /etc/alertmanager/secrets/pagerduty-key
        description: '{{ template "shardwatch.page" . }}'
        severity: '{{ template "shardwatch.severity" . }}'
        client: shardwatch
        client_url: '{{ template "shardwatch.url" . }}'
        details: {firing: '{{ template "shardwatch.plain" . }}', resolved: ''}
