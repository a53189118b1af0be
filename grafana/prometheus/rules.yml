# An alert counts as firing until event time moves on without it, so a monitor that is down or
# restarting resolves nothing. ../provisioning/alerting/rules.yaml is generated from this file.
# A summary is the monitor's own text, with its figures and its remedy, for as long as that is scraped.
groups:
  - name: shardwatch-verdicts
    rules:
      - alert: ShardwatchHotShard
        expr: |-
          (max by (cluster, monitor_url, severity, shard, namespace, cause, incident, metric) (last_over_time(shardwatch_incident_alert_seen_timestamp_seconds{kind="hot_shard"}[1d]))
            >= on (cluster) group_left () max by (cluster) (last_over_time(shardwatch_event_time_timestamp_seconds[1d])))
        for: 0s
        annotations:
          summary: |-
            {{ with printf `shardwatch_alert_info{kind="hot_shard", cluster=%q, shard=%q}` $labels.cluster $labels.shard | query }}{{ . | first | label "text" }}{{ else }}{{ $labels.shard }} is hot{{ with $labels.metric }} in {{ . }}{{ end }} because of {{ $labels.namespace }} ({{ $labels.cause }}).{{ end }}
          runbook_url: "{{ $labels.monitor_url }}/runbook#hot_shard"
          url: "{{ $labels.monitor_url }}/{{ with $labels.incident }}incident?id={{ . }}{{ else }}collection?ns={{ $labels.namespace | urlquery }}{{ end }}"
      - alert: ShardwatchHotShardForecast
        expr: |-
          (max by (cluster, monitor_url, severity, shard, namespace, cause, incident, metric) (last_over_time(shardwatch_incident_alert_seen_timestamp_seconds{kind="hot_shard_forecast"}[1d]))
            >= on (cluster) group_left () max by (cluster) (last_over_time(shardwatch_event_time_timestamp_seconds[1d])))
        for: 0s
        annotations:
          summary: |-
            {{ with printf `shardwatch_alert_info{kind="hot_shard_forecast", cluster=%q, shard=%q}` $labels.cluster $labels.shard | query }}{{ . | first | label "text" }}{{ else }}{{ $labels.shard }} is on course to get hot{{ with $labels.metric }} in {{ . }}{{ end }} because of {{ $labels.namespace }} ({{ $labels.cause }}).{{ end }}
          runbook_url: "{{ $labels.monitor_url }}/runbook#hot_shard_forecast"
          url: "{{ $labels.monitor_url }}/{{ with $labels.incident }}incident?id={{ . }}{{ else }}collection?ns={{ $labels.namespace | urlquery }}{{ end }}"
      - alert: ShardwatchHotKey
        expr: |-
          (max by (cluster, monitor_url, severity, namespace, incident) (last_over_time(shardwatch_incident_alert_seen_timestamp_seconds{kind="hot_key"}[1d]))
            >= on (cluster) group_left () max by (cluster) (last_over_time(shardwatch_event_time_timestamp_seconds[1d])))
        for: 0s
        annotations:
          summary: |-
            {{ with printf `shardwatch_alert_info{kind="hot_key", cluster=%q, namespace=%q}` $labels.cluster $labels.namespace | query }}{{ . | first | label "text" }}{{ else }}One key value takes too many of the writes to {{ $labels.namespace }}.{{ end }}
          runbook_url: "{{ $labels.monitor_url }}/runbook#hot_key"
          url: "{{ $labels.monitor_url }}/{{ with $labels.incident }}incident?id={{ . }}{{ else }}collection?ns={{ $labels.namespace | urlquery }}{{ end }}"
      - alert: ShardwatchMonotonicKey
        expr: |-
          (max by (cluster, monitor_url, severity, namespace, incident) (last_over_time(shardwatch_incident_alert_seen_timestamp_seconds{kind="monotonic_key"}[1d]))
            >= on (cluster) group_left () max by (cluster) (last_over_time(shardwatch_event_time_timestamp_seconds[1d])))
        for: 0s
        annotations:
          summary: |-
            {{ with printf `shardwatch_alert_info{kind="monotonic_key", cluster=%q, namespace=%q}` $labels.cluster $labels.namespace | query }}{{ . | first | label "text" }}{{ else }}Inserts into {{ $labels.namespace }} follow one edge of its key, and so land on one shard.{{ end }}
          runbook_url: "{{ $labels.monitor_url }}/runbook#monotonic_key"
          url: "{{ $labels.monitor_url }}/{{ with $labels.incident }}incident?id={{ . }}{{ else }}collection?ns={{ $labels.namespace | urlquery }}{{ end }}"
      - alert: ShardwatchLowCardinality
        expr: |-
          (max by (cluster, monitor_url, severity, namespace, incident) (last_over_time(shardwatch_incident_alert_seen_timestamp_seconds{kind="low_cardinality"}[1d]))
            >= on (cluster) group_left () max by (cluster) (last_over_time(shardwatch_event_time_timestamp_seconds[1d])))
        for: 0s
        annotations:
          summary: |-
            {{ with printf `shardwatch_alert_info{kind="low_cardinality", cluster=%q, namespace=%q}` $labels.cluster $labels.namespace | query }}{{ . | first | label "text" }}{{ else }}The key of {{ $labels.namespace }} has too few values to spread.{{ end }}
          runbook_url: "{{ $labels.monitor_url }}/runbook#low_cardinality"
          url: "{{ $labels.monitor_url }}/{{ with $labels.incident }}incident?id={{ . }}{{ else }}collection?ns={{ $labels.namespace | urlquery }}{{ end }}"
      - alert: ShardwatchJumboForecast
        expr: |-
          (max by (cluster, monitor_url, severity, namespace, incident) (last_over_time(shardwatch_incident_alert_seen_timestamp_seconds{kind="jumbo_forecast"}[1d]))
            >= on (cluster) group_left () max by (cluster) (last_over_time(shardwatch_event_time_timestamp_seconds[1d])))
        for: 0s
        annotations:
          summary: |-
            {{ with printf `shardwatch_alert_info{kind="jumbo_forecast", cluster=%q, namespace=%q}` $labels.cluster $labels.namespace | query }}{{ . | first | label "text" }}{{ else }}A range of {{ $labels.namespace }} is growing too large to move.{{ end }}
          runbook_url: "{{ $labels.monitor_url }}/runbook#jumbo_forecast"
          url: "{{ $labels.monitor_url }}/{{ with $labels.incident }}incident?id={{ . }}{{ else }}collection?ns={{ $labels.namespace | urlquery }}{{ end }}"
      - alert: ShardwatchPlanStalled
        expr: |-
          (max by (cluster, monitor_url, severity, namespace, incident) (last_over_time(shardwatch_incident_alert_seen_timestamp_seconds{kind="plan_stalled"}[1d]))
            >= on (cluster) group_left () max by (cluster) (last_over_time(shardwatch_event_time_timestamp_seconds[1d])))
        for: 0s
        annotations:
          summary: |-
            {{ with printf `shardwatch_alert_info{kind="plan_stalled", cluster=%q, namespace=%q}` $labels.cluster $labels.namespace | query }}{{ . | first | label "text" }}{{ else }}The plan for {{ $labels.namespace }} has stalled. Run its script again, or give it up.{{ end }}
          runbook_url: "{{ $labels.monitor_url }}/runbook#plan_stalled"
          url: "{{ $labels.monitor_url }}/{{ with $labels.incident }}incident?id={{ . }}{{ else }}collection?ns={{ $labels.namespace | urlquery }}{{ end }}"
      - alert: ShardwatchClusterCapacity
        expr: |-
          (max by (cluster, monitor_url, severity, incident, metric) (last_over_time(shardwatch_incident_alert_seen_timestamp_seconds{kind="cluster_capacity"}[1d]))
            >= on (cluster) group_left () max by (cluster) (last_over_time(shardwatch_event_time_timestamp_seconds[1d])))
        for: 0s
        annotations:
          summary: |-
            {{ with printf `shardwatch_alert_info{kind="cluster_capacity", cluster=%q, metric=%q}` $labels.cluster $labels.metric | query }}{{ . | first | label "text" }}{{ else }}The cluster is running out of room in {{ $labels.metric }}, however it is balanced.{{ end }}
          runbook_url: "{{ $labels.monitor_url }}/runbook#cluster_capacity"
          url: "{{ $labels.monitor_url }}/capacity"
      - alert: ShardwatchRouterOverload
        expr: |-
          (max by (cluster, monitor_url, severity, router, incident, metric) (last_over_time(shardwatch_incident_alert_seen_timestamp_seconds{kind="router_overload"}[1d]))
            >= on (cluster) group_left () max by (cluster) (last_over_time(shardwatch_event_time_timestamp_seconds[1d])))
        for: 0s
        annotations:
          summary: |-
            {{ with printf `shardwatch_alert_info{kind="router_overload", cluster=%q, router=%q}` $labels.cluster $labels.router | query }}{{ . | first | label "text" }}{{ else }}The router {{ $labels.router }} has too many {{ $labels.metric }}.{{ end }}
          runbook_url: "{{ $labels.monitor_url }}/runbook#router_overload"
          url: "{{ $labels.monitor_url }}/capacity"
  - name: shardwatch-monitor
    rules:
      - alert: ShardwatchDown
        expr: |-
          (count by (cluster, monitor_url) (last_over_time(shardwatch_event_time_timestamp_seconds[1d]))
            unless on (cluster) shardwatch_event_time_timestamp_seconds)
          or absent_over_time(shardwatch_event_time_timestamp_seconds[1d])
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "shardwatch is not judging this cluster. Check its process and its scrape target, and restart it with the same data directory."
          runbook_url: "{{ if $labels.monitor_url }}{{ $labels.monitor_url }}/runbook{{ else }}docs/runbook.md{{ end }}#monitor_down"
      - alert: ShardwatchFeedStale
        expr: |-
          max by (cluster, monitor_url) (shardwatch_feed_stale) > 0
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: "No writes or heartbeats are arriving, so the cluster is unwatched."
          runbook_url: "{{ $labels.monitor_url }}/runbook#feed_stale"
      - alert: ShardwatchFallingBehind
        expr: |-
          max by (cluster, monitor_url) (shardwatch_stream_lag_seconds) > 300
          unless on (cluster) shardwatch_feed_stale > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "shardwatch is more than five minutes behind, so its alerts are late."
          runbook_url: "{{ $labels.monitor_url }}/runbook#falling_behind"
      - alert: ShardwatchCatalogStale
        expr: |-
          max by (cluster, monitor_url) (shardwatch_catalog_stale) > 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "The chunk map is not being updated, so shard rates may be wrong."
          runbook_url: "{{ $labels.monitor_url }}/runbook#catalog_stale"
      - alert: ShardwatchFeedGap
        expr: |-
          max by (cluster, monitor_url) (shardwatch_feed_gap_end_timestamp_seconds) > time() - 3600
        for: 0s
        labels: {severity: warning}
        annotations:
          summary: "The feed lost events in the last hour."
          runbook_url: "{{ $labels.monitor_url }}/runbook#feed_gap"
      - alert: ShardwatchWritesMissing
        expr: |-
          max by (cluster, monitor_url, outcome) (increase(shardwatch_events_total{outcome=~"rejected|unrouted"}[10m])) > 0
        for: 0s
        labels: {severity: warning}
        annotations:
          summary: "Some events are {{ $labels.outcome }}, so shard rates are too low."
          runbook_url: "{{ $labels.monitor_url }}/runbook#writes_missing"
      - alert: ShardwatchWritesLate
        expr: |-
          max by (cluster, monitor_url) (shardwatch_event_time_timestamp_seconds)
          and on (cluster) shardwatch_state{state="writes_late"}
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Many writes come late, so shard rates are too low."
          runbook_url: "{{ $labels.monitor_url }}/runbook#writes_late"
      - alert: ShardwatchWebhookFailing
        expr: |-
          max by (cluster, monitor_url) (shardwatch_webhook_waiting_alerts) > 0
          and on (cluster) increase(shardwatch_webhook_attempts_total{outcome="failed"}[3m]) > 0
          or max by (cluster, monitor_url) (increase(shardwatch_webhook_attempts_total{outcome="set_aside"}[15m])) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The webhook is not taking alerts."
          runbook_url: "{{ $labels.monitor_url }}/runbook#webhook_failing"
