# Generated from ../../prometheus/rules.yml by ShippedFilesTest, into app/target/rules.yaml.
# Grafana has no inhibition, so "unless" quiets what a hot shard explains.
apiVersion: 1
groups:
  - orgId: 1
    name: shardwatch-verdicts
    folder: shardwatch
    interval: 30s
    rules:
      - uid: shardwatch-hot-shard
        title: ShardwatchHotShard
        condition: B
        for: 0s
        noDataState: OK
        execErrState: KeepLast
        annotations:
          summary: "{{ with $values.C.Labels.text }}{{ . }}{{ else }}{{ $labels.shard }} is hot{{ with $labels.metric }} in {{ . }}{{ end }} because of {{ $labels.namespace }} ({{ $labels.cause }}).{{ end }}"
          runbook_url: "{{ $labels.monitor_url }}/runbook#hot_shard"
          url: "{{ $labels.monitor_url }}/{{ with $labels.incident }}incident?id={{ . }}{{ else }}collection?ns={{ $labels.namespace | urlquery }}{{ end }}"
        data:
          - refId: A
            datasourceUid: shardwatch-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: A
              instant: true
              expr: |-
                (max by (cluster, monitor_url, severity, shard, namespace, cause, incident, metric) (last_over_time(shardwatch_incident_alert_seen_timestamp_seconds{kind="hot_shard"}[1d]))
                  >= on (cluster) group_left () max by (cluster) (last_over_time(shardwatch_event_time_timestamp_seconds[1d])))
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange:
              from: 0
              to: 0
            model:
              refId: B
              type: threshold
              expression: A
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
          - refId: C
            datasourceUid: shardwatch-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: C
              instant: true
              expr: |-
                max by (cluster, monitor_url, severity, shard, namespace, cause, incident, metric, text) (shardwatch_alert_info{kind="hot_shard"})
                or on (cluster, monitor_url, severity, shard, namespace, cause, incident, metric) (max by (cluster, monitor_url, severity, shard, namespace, cause, incident, metric) (last_over_time(shardwatch_incident_alert_seen_timestamp_seconds{kind="hot_shard"}[1d]))
                  >= on (cluster) group_left () max by (cluster) (last_over_time(shardwatch_event_time_timestamp_seconds[1d])))
      - uid: shardwatch-hot-shard-forecast
        title: ShardwatchHotShardForecast
        condition: B
        for: 0s
        noDataState: OK
        execErrState: KeepLast
        annotations:
          summary: "{{ with $values.C.Labels.text }}{{ . }}{{ else }}{{ $labels.shard }} is on course to get hot{{ with $labels.metric }} in {{ . }}{{ end }} because of {{ $labels.namespace }} ({{ $labels.cause }}).{{ end }}"
          runbook_url: "{{ $labels.monitor_url }}/runbook#hot_shard_forecast"
          url: "{{ $labels.monitor_url }}/{{ with $labels.incident }}incident?id={{ . }}{{ else }}collection?ns={{ $labels.namespace | urlquery }}{{ end }}"
        data:
          - refId: A
            datasourceUid: shardwatch-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: A
              instant: true
              expr: |-
                (max by (cluster, monitor_url, severity, shard, namespace, cause, incident, metric) (last_over_time(shardwatch_incident_alert_seen_timestamp_seconds{kind="hot_shard_forecast"}[1d]))
                  >= on (cluster) group_left () max by (cluster) (last_over_time(shardwatch_event_time_timestamp_seconds[1d])))
                unless on (cluster, shard) (last_over_time(shardwatch_alert_seen_timestamp_seconds{kind="hot_shard", severity!="info"}[1d])
                  >= on (cluster) group_left () max by (cluster) (last_over_time(shardwatch_event_time_timestamp_seconds[1d])))
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange:
              from: 0
              to: 0
            model:
              refId: B
              type: threshold
              expression: A
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
          - refId: C
            datasourceUid: shardwatch-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: C
              instant: true
              expr: |-
                max by (cluster, monitor_url, severity, shard, namespace, cause, incident, metric, text) (shardwatch_alert_info{kind="hot_shard_forecast"})
                or on (cluster, monitor_url, severity, shard, namespace, cause, incident, metric) (max by (cluster, monitor_url, severity, shard, namespace, cause, incident, metric) (last_over_time(shardwatch_incident_alert_seen_timestamp_seconds{kind="hot_shard_forecast"}[1d]))
                  >= on (cluster) group_left () max by (cluster) (last_over_time(shardwatch_event_time_timestamp_seconds[1d])))
      - uid: shardwatch-hot-key
        title: ShardwatchHotKey
        condition: B
        for: 0s
        noDataState: OK
        execErrState: KeepLast
        annotations:
          summary: "{{ with $values.C.Labels.text }}{{ . }}{{ else }}One key value takes too many of the writes to {{ $labels.namespace }}.{{ end }}"
          runbook_url: "{{ $labels.monitor_url }}/runbook#hot_key"
          url: "{{ $labels.monitor_url }}/{{ with $labels.incident }}incident?id={{ . }}{{ else }}collection?ns={{ $labels.namespace | urlquery }}{{ end }}"
        data:
          - refId: A
            datasourceUid: shardwatch-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: A
              instant: true
              expr: |-
                (max by (cluster, monitor_url, severity, namespace, incident) (last_over_time(shardwatch_incident_alert_seen_timestamp_seconds{kind="hot_key"}[1d]))
                  >= on (cluster) group_left () max by (cluster) (last_over_time(shardwatch_event_time_timestamp_seconds[1d])))
                unless on (cluster, namespace) (last_over_time(shardwatch_alert_seen_timestamp_seconds{kind="hot_shard", severity!="info"}[1d])
                  >= on (cluster) group_left () max by (cluster) (last_over_time(shardwatch_event_time_timestamp_seconds[1d])))
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange:
              from: 0
              to: 0
            model:
              refId: B
              type: threshold
              expression: A
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
          - refId: C
            datasourceUid: shardwatch-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: C
              instant: true
              expr: |-
                max by (cluster, monitor_url, severity, namespace, incident, text) (shardwatch_alert_info{kind="hot_key"})
                or on (cluster, monitor_url, severity, namespace, incident) (max by (cluster, monitor_url, severity, namespace, incident) (last_over_time(shardwatch_incident_alert_seen_timestamp_seconds{kind="hot_key"}[1d]))
                  >= on (cluster) group_left () max by (cluster) (last_over_time(shardwatch_event_time_timestamp_seconds[1d])))
      - uid: shardwatch-monotonic-key
        title: ShardwatchMonotonicKey
        condition: B
        for: 0s
        noDataState: OK
        execErrState: KeepLast
        annotations:
          summary: "{{ with $values.C.Labels.text }}{{ . }}{{ else }}Inserts into {{ $labels.namespace }} follow one edge of its key, and so land on one shard.{{ end }}"
          runbook_url: "{{ $labels.monitor_url }}/runbook#monotonic_key"
          url: "{{ $labels.monitor_url }}/{{ with $labels.incident }}incident?id={{ . }}{{ else }}collection?ns={{ $labels.namespace | urlquery }}{{ end }}"
        data:
          - refId: A
            datasourceUid: shardwatch-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: A
              instant: true
              expr: |-
                (max by (cluster, monitor_url, severity, namespace, incident) (last_over_time(shardwatch_incident_alert_seen_timestamp_seconds{kind="monotonic_key"}[1d]))
                  >= on (cluster) group_left () max by (cluster) (last_over_time(shardwatch_event_time_timestamp_seconds[1d])))
                unless on (cluster, namespace) (last_over_time(shardwatch_alert_seen_timestamp_seconds{kind="hot_shard", severity!="info"}[1d])
                  >= on (cluster) group_left () max by (cluster) (last_over_time(shardwatch_event_time_timestamp_seconds[1d])))
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange:
              from: 0
              to: 0
            model:
              refId: B
              type: threshold
              expression: A
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
          - refId: C
            datasourceUid: shardwatch-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: C
              instant: true
              expr: |-
                max by (cluster, monitor_url, severity, namespace, incident, text) (shardwatch_alert_info{kind="monotonic_key"})
                or on (cluster, monitor_url, severity, namespace, incident) (max by (cluster, monitor_url, severity, namespace, incident) (last_over_time(shardwatch_incident_alert_seen_timestamp_seconds{kind="monotonic_key"}[1d]))
                  >= on (cluster) group_left () max by (cluster) (last_over_time(shardwatch_event_time_timestamp_seconds[1d])))
      - uid: shardwatch-low-cardinality
        title: ShardwatchLowCardinality
        condition: B
        for: 0s
        noDataState: OK
        execErrState: KeepLast
        annotations:
          summary: "{{ with $values.C.Labels.text }}{{ . }}{{ else }}The key of {{ $labels.namespace }} has too few values to spread.{{ end }}"
          runbook_url: "{{ $labels.monitor_url }}/runbook#low_cardinality"
          url: "{{ $labels.monitor_url }}/{{ with $labels.incident }}incident?id={{ . }}{{ else }}collection?ns={{ $labels.namespace | urlquery }}{{ end }}"
        data:
          - refId: A
            datasourceUid: shardwatch-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: A
              instant: true
              expr: |-
                (max by (cluster, monitor_url, severity, namespace, incident) (last_over_time(shardwatch_incident_alert_seen_timestamp_seconds{kind="low_cardinality"}[1d]))
                  >= on (cluster) group_left () max by (cluster) (last_over_time(shardwatch_event_time_timestamp_seconds[1d])))
                unless on (cluster, namespace) (last_over_time(shardwatch_alert_seen_timestamp_seconds{kind="hot_shard", severity!="info"}[1d])
                  >= on (cluster) group_left () max by (cluster) (last_over_time(shardwatch_event_time_timestamp_seconds[1d])))
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange:
              from: 0
              to: 0
            model:
              refId: B
              type: threshold
              expression: A
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
          - refId: C
            datasourceUid: shardwatch-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: C
              instant: true
              expr: |-
                max by (cluster, monitor_url, severity, namespace, incident, text) (shardwatch_alert_info{kind="low_cardinality"})
                or on (cluster, monitor_url, severity, namespace, incident) (max by (cluster, monitor_url, severity, namespace, incident) (last_over_time(shardwatch_incident_alert_seen_timestamp_seconds{kind="low_cardinality"}[1d]))
                  >= on (cluster) group_left () max by (cluster) (last_over_time(shardwatch_event_time_timestamp_seconds[1d])))
      - uid: shardwatch-jumbo-forecast
        title: ShardwatchJumboForecast
        condition: B
        for: 0s
        noDataState: OK
        execErrState: KeepLast
        annotations:
          summary: "{{ with $values.C.Labels.text }}{{ . }}{{ else }}A range of {{ $labels.namespace }} is growing too large to move.{{ end }}"
          runbook_url: "{{ $labels.monitor_url }}/runbook#jumbo_forecast"
          url: "{{ $labels.monitor_url }}/{{ with $labels.incident }}incident?id={{ . }}{{ else }}collection?ns={{ $labels.namespace | urlquery }}{{ end }}"
        data:
          - refId: A
            datasourceUid: shardwatch-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: A
              instant: true
              expr: |-
                (max by (cluster, monitor_url, severity, namespace, incident) (last_over_time(shardwatch_incident_alert_seen_timestamp_seconds{kind="jumbo_forecast"}[1d]))
                  >= on (cluster) group_left () max by (cluster) (last_over_time(shardwatch_event_time_timestamp_seconds[1d])))
                unless on (cluster, namespace) (last_over_time(shardwatch_alert_seen_timestamp_seconds{kind="hot_shard", severity!="info"}[1d])
                  >= on (cluster) group_left () max by (cluster) (last_over_time(shardwatch_event_time_timestamp_seconds[1d])))
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange:
              from: 0
              to: 0
            model:
              refId: B
              type: threshold
              expression: A
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
          - refId: C
            datasourceUid: shardwatch-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: C
              instant: true
              expr: |-
                max by (cluster, monitor_url, severity, namespace, incident, text) (shardwatch_alert_info{kind="jumbo_forecast"})
                or on (cluster, monitor_url, severity, namespace, incident) (max by (cluster, monitor_url, severity, namespace, incident) (last_over_time(shardwatch_incident_alert_seen_timestamp_seconds{kind="jumbo_forecast"}[1d]))
                  >= on (cluster) group_left () max by (cluster) (last_over_time(shardwatch_event_time_timestamp_seconds[1d])))
      - uid: shardwatch-plan-stalled
        title: ShardwatchPlanStalled
        condition: B
        for: 0s
        noDataState: OK
        execErrState: KeepLast
        annotations:
          summary: "{{ with $values.C.Labels.text }}{{ . }}{{ else }}The plan for {{ $labels.namespace }} has stalled. Run its script again, or give it up.{{ end }}"
          runbook_url: "{{ $labels.monitor_url }}/runbook#plan_stalled"
          url: "{{ $labels.monitor_url }}/{{ with $labels.incident }}incident?id={{ . }}{{ else }}collection?ns={{ $labels.namespace | urlquery }}{{ end }}"
        data:
          - refId: A
            datasourceUid: shardwatch-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: A
              instant: true
              expr: |-
                (max by (cluster, monitor_url, severity, namespace, incident) (last_over_time(shardwatch_incident_alert_seen_timestamp_seconds{kind="plan_stalled"}[1d]))
                  >= on (cluster) group_left () max by (cluster) (last_over_time(shardwatch_event_time_timestamp_seconds[1d])))
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange:
              from: 0
              to: 0
            model:
              refId: B
              type: threshold
              expression: A
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
          - refId: C
            datasourceUid: shardwatch-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: C
              instant: true
              expr: |-
                max by (cluster, monitor_url, severity, namespace, incident, text) (shardwatch_alert_info{kind="plan_stalled"})
                or on (cluster, monitor_url, severity, namespace, incident) (max by (cluster, monitor_url, severity, namespace, incident) (last_over_time(shardwatch_incident_alert_seen_timestamp_seconds{kind="plan_stalled"}[1d]))
                  >= on (cluster) group_left () max by (cluster) (last_over_time(shardwatch_event_time_timestamp_seconds[1d])))
      - uid: shardwatch-cluster-capacity
        title: ShardwatchClusterCapacity
        condition: B
        for: 0s
        noDataState: OK
        execErrState: KeepLast
        annotations:
          summary: "{{ with $values.C.Labels.text }}{{ . }}{{ else }}The cluster is running out of room in {{ $labels.metric }}, however it is balanced.{{ end }}"
          runbook_url: "{{ $labels.monitor_url }}/runbook#cluster_capacity"
          url: "{{ $labels.monitor_url }}/capacity"
        data:
          - refId: A
            datasourceUid: shardwatch-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: A
              instant: true
              expr: |-
                (max by (cluster, monitor_url, severity, incident, metric) (last_over_time(shardwatch_incident_alert_seen_timestamp_seconds{kind="cluster_capacity"}[1d]))
                  >= on (cluster) group_left () max by (cluster) (last_over_time(shardwatch_event_time_timestamp_seconds[1d])))
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange:
              from: 0
              to: 0
            model:
              refId: B
              type: threshold
              expression: A
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
          - refId: C
            datasourceUid: shardwatch-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: C
              instant: true
              expr: |-
                max by (cluster, monitor_url, severity, incident, metric, text) (shardwatch_alert_info{kind="cluster_capacity"})
                or on (cluster, monitor_url, severity, incident, metric) (max by (cluster, monitor_url, severity, incident, metric) (last_over_time(shardwatch_incident_alert_seen_timestamp_seconds{kind="cluster_capacity"}[1d]))
                  >= on (cluster) group_left () max by (cluster) (last_over_time(shardwatch_event_time_timestamp_seconds[1d])))
      - uid: shardwatch-router-overload
        title: ShardwatchRouterOverload
        condition: B
        for: 0s
        noDataState: OK
        execErrState: KeepLast
        annotations:
          summary: "{{ with $values.C.Labels.text }}{{ . }}{{ else }}The router {{ $labels.router }} has too many {{ $labels.metric }}.{{ end }}"
          runbook_url: "{{ $labels.monitor_url }}/runbook#router_overload"
          url: "{{ $labels.monitor_url }}/capacity"
        data:
          - refId: A
            datasourceUid: shardwatch-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: A
              instant: true
              expr: |-
                (max by (cluster, monitor_url, severity, router, incident, metric) (last_over_time(shardwatch_incident_alert_seen_timestamp_seconds{kind="router_overload"}[1d]))
                  >= on (cluster) group_left () max by (cluster) (last_over_time(shardwatch_event_time_timestamp_seconds[1d])))
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange:
              from: 0
              to: 0
            model:
              refId: B
              type: threshold
              expression: A
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
          - refId: C
            datasourceUid: shardwatch-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: C
              instant: true
              expr: |-
                max by (cluster, monitor_url, severity, router, incident, metric, text) (shardwatch_alert_info{kind="router_overload"})
                or on (cluster, monitor_url, severity, router, incident, metric) (max by (cluster, monitor_url, severity, router, incident, metric) (last_over_time(shardwatch_incident_alert_seen_timestamp_seconds{kind="router_overload"}[1d]))
                  >= on (cluster) group_left () max by (cluster) (last_over_time(shardwatch_event_time_timestamp_seconds[1d])))
  - orgId: 1
    name: shardwatch-monitor
    folder: shardwatch
    interval: 30s
    rules:
      - uid: shardwatch-monitor-down
        title: ShardwatchDown
        condition: B
        for: 2m
        noDataState: OK
        execErrState: Alerting
        labels:
          severity: critical
        annotations:
          summary: "shardwatch is not judging this cluster. Check its process and its scrape target, and restart it with the same data directory."
          runbook_url: "{{ if $labels.monitor_url }}{{ $labels.monitor_url }}/runbook{{ else }}docs/runbook.md{{ end }}#monitor_down"
        data:
          - refId: A
            datasourceUid: shardwatch-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: A
              instant: true
              expr: |-
                (count by (cluster, monitor_url) (last_over_time(shardwatch_event_time_timestamp_seconds[1d]))
                  unless on (cluster) shardwatch_event_time_timestamp_seconds)
                or absent_over_time(shardwatch_event_time_timestamp_seconds[1d])
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange:
              from: 0
              to: 0
            model:
              refId: B
              type: threshold
              expression: A
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
      - uid: shardwatch-feed-stale
        title: ShardwatchFeedStale
        condition: B
        for: 30s
        noDataState: OK
        execErrState: KeepLast
        labels:
          severity: critical
        annotations:
          summary: "No writes or heartbeats are arriving, so the cluster is unwatched."
          runbook_url: "{{ $labels.monitor_url }}/runbook#feed_stale"
        data:
          - refId: A
            datasourceUid: shardwatch-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: A
              instant: true
              expr: "max by (cluster, monitor_url) (shardwatch_feed_stale) > 0"
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange:
              from: 0
              to: 0
            model:
              refId: B
              type: threshold
              expression: A
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
      - uid: shardwatch-falling-behind
        title: ShardwatchFallingBehind
        condition: B
        for: 5m
        noDataState: OK
        execErrState: KeepLast
        labels:
          severity: warning
        annotations:
          summary: "shardwatch is more than five minutes behind, so its alerts are late."
          runbook_url: "{{ $labels.monitor_url }}/runbook#falling_behind"
        data:
          - refId: A
            datasourceUid: shardwatch-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: A
              instant: true
              expr: |-
                max by (cluster, monitor_url) (shardwatch_stream_lag_seconds) > 300
                unless on (cluster) shardwatch_feed_stale > 0
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange:
              from: 0
              to: 0
            model:
              refId: B
              type: threshold
              expression: A
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
      - uid: shardwatch-catalog-stale
        title: ShardwatchCatalogStale
        condition: B
        for: 1m
        noDataState: OK
        execErrState: KeepLast
        labels:
          severity: warning
        annotations:
          summary: "The chunk map is not being updated, so shard rates may be wrong."
          runbook_url: "{{ $labels.monitor_url }}/runbook#catalog_stale"
        data:
          - refId: A
            datasourceUid: shardwatch-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: A
              instant: true
              expr: "max by (cluster, monitor_url) (shardwatch_catalog_stale) > 0"
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange:
              from: 0
              to: 0
            model:
              refId: B
              type: threshold
              expression: A
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
      - uid: shardwatch-feed-gap
        title: ShardwatchFeedGap
        condition: B
        for: 0s
        noDataState: OK
        execErrState: KeepLast
        labels:
          severity: warning
        annotations:
          summary: The feed lost events in the last hour.
          runbook_url: "{{ $labels.monitor_url }}/runbook#feed_gap"
        data:
          - refId: A
            datasourceUid: shardwatch-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: A
              instant: true
              expr: "max by (cluster, monitor_url) (shardwatch_feed_gap_end_timestamp_seconds) > time() - 3600"
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange:
              from: 0
              to: 0
            model:
              refId: B
              type: threshold
              expression: A
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
      - uid: shardwatch-writes-missing
        title: ShardwatchWritesMissing
        condition: B
        for: 0s
        noDataState: OK
        execErrState: KeepLast
        labels:
          severity: warning
        annotations:
          summary: "Some events are {{ $labels.outcome }}, so shard rates are too low."
          runbook_url: "{{ $labels.monitor_url }}/runbook#writes_missing"
        data:
          - refId: A
            datasourceUid: shardwatch-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: A
              instant: true
              expr: "max by (cluster, monitor_url, outcome) (increase(shardwatch_events_total{outcome=~\"rejected|unrouted\"}[10m])) > 0"
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange:
              from: 0
              to: 0
            model:
              refId: B
              type: threshold
              expression: A
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
      - uid: shardwatch-writes-late
        title: ShardwatchWritesLate
        condition: B
        for: 5m
        noDataState: OK
        execErrState: KeepLast
        labels:
          severity: warning
        annotations:
          summary: "Many writes come late, so shard rates are too low."
          runbook_url: "{{ $labels.monitor_url }}/runbook#writes_late"
        data:
          - refId: A
            datasourceUid: shardwatch-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: A
              instant: true
              expr: |-
                max by (cluster, monitor_url) (shardwatch_event_time_timestamp_seconds)
                and on (cluster) shardwatch_state{state="writes_late"}
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange:
              from: 0
              to: 0
            model:
              refId: B
              type: threshold
              expression: A
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
      - uid: shardwatch-webhook-failing
        title: ShardwatchWebhookFailing
        condition: B
        for: 5m
        noDataState: OK
        execErrState: KeepLast
        labels:
          severity: warning
        annotations:
          summary: The webhook is not taking alerts.
          runbook_url: "{{ $labels.monitor_url }}/runbook#webhook_failing"
        data:
          - refId: A
            datasourceUid: shardwatch-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: A
              instant: true
              expr: |-
                max by (cluster, monitor_url) (shardwatch_webhook_waiting_alerts) > 0
                and on (cluster) increase(shardwatch_webhook_attempts_total{outcome="failed"}[3m]) > 0
                or max by (cluster, monitor_url) (increase(shardwatch_webhook_attempts_total{outcome="set_aside"}[15m])) > 0
          - refId: B
            datasourceUid: __expr__
            relativeTimeRange:
              from: 0
              to: 0
            model:
              refId: B
              type: threshold
              expression: A
              conditions:
                - evaluator:
                    type: gt
                    params:
                      - 0
