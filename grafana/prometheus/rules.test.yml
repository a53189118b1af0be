rule_files: [rules.yml]
evaluation_interval: 1m
tests:
  - name: verdicts fire, and resolve when event time moves on without them
    interval: 1m
    input_series:
      - series: 'shardwatch_event_time_timestamp_seconds{cluster="a", monitor_url="http://m"}'
        values: 60+60x30
      - series: 'shardwatch_incident_alert_seen_timestamp_seconds{cluster="a", monitor_url="http://m", kind="hot_shard", severity="warning", shard="s1", namespace="a.b&c", cause="hot_key"}'
        values: _ _ 180+60x3 stale
      - series: 'shardwatch_incident_alert_seen_timestamp_seconds{cluster="a", monitor_url="http://m", kind="hot_shard_forecast", severity="warning", shard="s1", namespace="a.b&c", cause="hot_key"}'
        values: _ _ 180+60x3 stale
      - series: 'shardwatch_incident_alert_seen_timestamp_seconds{cluster="a", monitor_url="http://m", kind="hot_key", severity="warning", shard="s1", namespace="a.b&c"}'
        values: _ _ 180+60x3 stale
      - series: 'shardwatch_incident_alert_seen_timestamp_seconds{cluster="a", monitor_url="http://m", kind="monotonic_key", severity="warning", shard="s1", namespace="a.b&c"}'
        values: _ _ 180+60x3 stale
      - series: 'shardwatch_incident_alert_seen_timestamp_seconds{cluster="a", monitor_url="http://m", kind="low_cardinality", severity="warning", shard="s1", namespace="a.b&c"}'
        values: _ _ 180+60x3 stale
      - series: 'shardwatch_incident_alert_seen_timestamp_seconds{cluster="a", monitor_url="http://m", kind="jumbo_forecast", severity="warning", shard="s1", namespace="a.b&c"}'
        values: _ _ 180+60x3 stale
      - series: 'shardwatch_incident_alert_seen_timestamp_seconds{cluster="a", monitor_url="http://m", kind="plan_stalled", severity="warning", shard="s1", namespace="a.b&c"}'
        values: _ _ 180+60x3 stale
    promql_expr_test:
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchHotShard", alertstate="firing"})
        eval_time: 4m
        exp_samples:
          - {labels: '{cluster="a", severity="warning"}', value: 1}
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchHotShard", alertstate="firing"})
        eval_time: 7m
        exp_samples: []
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchHotShardForecast", alertstate="firing"})
        eval_time: 4m
        exp_samples:
          - {labels: '{cluster="a", severity="warning"}', value: 1}
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchHotShardForecast", alertstate="firing"})
        eval_time: 7m
        exp_samples: []
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchHotKey", alertstate="firing"})
        eval_time: 4m
        exp_samples:
          - {labels: '{cluster="a", severity="warning"}', value: 1}
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchHotKey", alertstate="firing"})
        eval_time: 7m
        exp_samples: []
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchMonotonicKey", alertstate="firing"})
        eval_time: 4m
        exp_samples:
          - {labels: '{cluster="a", severity="warning"}', value: 1}
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchMonotonicKey", alertstate="firing"})
        eval_time: 7m
        exp_samples: []
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchLowCardinality", alertstate="firing"})
        eval_time: 4m
        exp_samples:
          - {labels: '{cluster="a", severity="warning"}', value: 1}
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchLowCardinality", alertstate="firing"})
        eval_time: 7m
        exp_samples: []
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchJumboForecast", alertstate="firing"})
        eval_time: 4m
        exp_samples:
          - {labels: '{cluster="a", severity="warning"}', value: 1}
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchJumboForecast", alertstate="firing"})
        eval_time: 7m
        exp_samples: []
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchPlanStalled", alertstate="firing"})
        eval_time: 4m
        exp_samples:
          - {labels: '{cluster="a", severity="warning"}', value: 1}
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchPlanStalled", alertstate="firing"})
        eval_time: 7m
        exp_samples: []
    alert_rule_test:
      - alertname: ShardwatchHotShard
        eval_time: 4m
        exp_alerts:
          - exp_labels: {cluster: a, monitor_url: "http://m", severity: warning, shard: s1, namespace: "a.b&c", cause: hot_key}
            exp_annotations:
              summary: s1 is hot because of a.b&c (hot_key).
              runbook_url: http://m/runbook#hot_shard
              url: http://m/collection?ns=a.b%26c
  - name: each verdict fires once, with the incident that it is part of now
    interval: 1m
    input_series:
      - series: 'shardwatch_event_time_timestamp_seconds{cluster="a", monitor_url="http://m"}'
        values: 60+60x30
      - series: 'shardwatch_alert_seen_timestamp_seconds{cluster="a", monitor_url="http://m", kind="hot_shard", severity="warning", shard="s1", namespace="a.b"}'
        values: 60+60x3 stale _ 420+60x3 stale
      - series: 'shardwatch_incident_alert_seen_timestamp_seconds{cluster="a", monitor_url="http://m", kind="hot_shard", severity="warning", shard="s1", namespace="a.b", incident="first"}'
        values: 60+60x3 stale
      - series: 'shardwatch_alert_seen_timestamp_seconds{cluster="a", monitor_url="http://m", kind="hot_shard_forecast", severity="warning", shard="s1", namespace="a.b"}'
        values: 60+60x3 stale
      - series: 'shardwatch_incident_alert_seen_timestamp_seconds{cluster="a", monitor_url="http://m", kind="hot_shard_forecast", severity="warning", shard="s1", namespace="a.b", incident="first"}'
        values: 60+60x3 stale
      - series: 'shardwatch_alert_seen_timestamp_seconds{cluster="a", monitor_url="http://m", kind="hot_key", severity="warning", shard="s1", namespace="a.b"}'
        values: 60+60x3 stale
      - series: 'shardwatch_incident_alert_seen_timestamp_seconds{cluster="a", monitor_url="http://m", kind="hot_key", severity="warning", shard="s1", namespace="a.b", incident="first"}'
        values: 60+60x3 stale
      - series: 'shardwatch_alert_seen_timestamp_seconds{cluster="a", monitor_url="http://m", kind="monotonic_key", severity="warning", shard="s1", namespace="a.b"}'
        values: 60+60x3 stale
      - series: 'shardwatch_incident_alert_seen_timestamp_seconds{cluster="a", monitor_url="http://m", kind="monotonic_key", severity="warning", shard="s1", namespace="a.b", incident="first"}'
        values: 60+60x3 stale
      - series: 'shardwatch_alert_seen_timestamp_seconds{cluster="a", monitor_url="http://m", kind="low_cardinality", severity="warning", shard="s1", namespace="a.b"}'
        values: 60+60x3 stale
      - series: 'shardwatch_incident_alert_seen_timestamp_seconds{cluster="a", monitor_url="http://m", kind="low_cardinality", severity="warning", shard="s1", namespace="a.b", incident="first"}'
        values: 60+60x3 stale
      - series: 'shardwatch_alert_seen_timestamp_seconds{cluster="a", monitor_url="http://m", kind="jumbo_forecast", severity="warning", shard="s1", namespace="a.b"}'
        values: 60+60x3 stale
      - series: 'shardwatch_incident_alert_seen_timestamp_seconds{cluster="a", monitor_url="http://m", kind="jumbo_forecast", severity="warning", shard="s1", namespace="a.b", incident="first"}'
        values: 60+60x3 stale
      - series: 'shardwatch_incident_alert_seen_timestamp_seconds{cluster="a", monitor_url="http://m", kind="hot_shard", severity="warning", shard="s1", namespace="a.b", incident="second", metric="reads"}'
        values: _x6 420+60x3 stale
    promql_expr_test:
      - expr: count by (incident) (ALERTS{alertstate="firing"})
        eval_time: 2m
        exp_samples:
          - {labels: '{incident="first"}', value: 6}
      - expr: count by (incident) (ALERTS{alertstate="firing"})
        eval_time: 5m
        exp_samples: []
      - expr: count by (incident, metric) (ALERTS{alertstate="firing"})
        eval_time: 8m
        exp_samples:
          - {labels: '{incident="second", metric="reads"}', value: 1}
    alert_rule_test:
      - alertname: ShardwatchHotShard
        eval_time: 8m
        exp_alerts:
          - exp_labels: {cluster: a, monitor_url: "http://m", severity: warning, shard: s1, namespace: a.b, incident: second, metric: reads}
            exp_annotations:
              summary: s1 is hot in reads because of a.b ().
              runbook_url: http://m/runbook#hot_shard
              url: http://m/incident?id=second
  - name: a monitor that goes down resolves nothing, and another cluster does not hide it
    interval: 1m
    input_series:
      - series: 'shardwatch_event_time_timestamp_seconds{cluster="a", monitor_url="http://m"}'
        values: 60+60x5 stale
      - series: 'shardwatch_incident_alert_seen_timestamp_seconds{cluster="a", monitor_url="http://m", kind="hot_shard", severity="warning", shard="s1", namespace="a.b&c", cause="hot_key"}'
        values: 60+60x5 stale
      - series: 'shardwatch_event_time_timestamp_seconds{cluster="b"}'
        values: 60+60x30
    promql_expr_test:
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchDown", alertstate="firing"})
        eval_time: 5m
        exp_samples: []
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchDown", alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{cluster="a", severity="critical"}', value: 1}
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchHotShard", alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{cluster="a", severity="warning"}', value: 1}
  - name: a judge that moves to another instance is one alert and no outage
    interval: 1m
    input_series:
      - series: 'shardwatch_event_time_timestamp_seconds{cluster="a", monitor_url="http://m", instance="1"}'
        values: 60+60x5 stale
      - series: 'shardwatch_incident_alert_seen_timestamp_seconds{cluster="a", monitor_url="http://m", kind="hot_shard", severity="warning", shard="s1", namespace="a.b&c", cause="hot_key", instance="1"}'
        values: 60+60x5 stale
      - series: 'shardwatch_event_time_timestamp_seconds{cluster="a", monitor_url="http://m", instance="2"}'
        values: _x7 480+60x9
      - series: 'shardwatch_incident_alert_seen_timestamp_seconds{cluster="a", monitor_url="http://m", kind="hot_shard", severity="warning", shard="s1", namespace="a.b&c", cause="hot_key", instance="2"}'
        values: _x7 480+60x9
    promql_expr_test:
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchHotShard", alertstate="firing"})
        eval_time: 6m
        exp_samples:
          - {labels: '{cluster="a", severity="warning"}', value: 1}
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchHotShard", alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{cluster="a", severity="warning"}', value: 1}
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchDown", alertstate="firing"})
        eval_time: 10m
        exp_samples: []
  - name: a monitor that was never scraped is down
    interval: 1m
    input_series:
      - series: 'up{job="shardwatch"}'
        values: 0x9
    promql_expr_test:
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchDown", alertstate="firing"})
        eval_time: 5m
        exp_samples:
          - {labels: '{severity="critical"}', value: 1}
  - name: a stale feed is not also falling behind
    interval: 1m
    input_series:
      - series: 'shardwatch_feed_stale{cluster="a", monitor_url="http://m"}'
        values: 0x4 1x20
      - series: 'shardwatch_stream_lag_seconds{cluster="a", monitor_url="http://m"}'
        values: 0x4 400x20
    promql_expr_test:
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchFeedStale", alertstate="firing"})
        eval_time: 4m
        exp_samples: []
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchFeedStale", alertstate="firing"})
        eval_time: 7m
        exp_samples:
          - {labels: '{cluster="a", severity="critical"}', value: 1}
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchFallingBehind", alertstate="firing"})
        eval_time: 15m
        exp_samples: []
  - name: lag must last
    interval: 1m
    input_series:
      - series: 'shardwatch_stream_lag_seconds{cluster="a", monitor_url="http://m"}'
        values: 400x2 10x2 400x9
    promql_expr_test:
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchFallingBehind", alertstate="firing"})
        eval_time: 8m
        exp_samples: []
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchFallingBehind", alertstate="firing"})
        eval_time: 12m
        exp_samples:
          - {labels: '{cluster="a", severity="warning"}', value: 1}
  - name: a stale catalog
    interval: 1m
    input_series:
      - series: 'shardwatch_catalog_stale{cluster="a", monitor_url="http://m"}'
        values: 0x4 1x9
    promql_expr_test:
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchCatalogStale", alertstate="firing"})
        eval_time: 4m
        exp_samples: []
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchCatalogStale", alertstate="firing"})
        eval_time: 7m
        exp_samples:
          - {labels: '{cluster="a", severity="warning"}', value: 1}
  - name: a gap is told for an hour
    interval: 1m
    input_series:
      - series: 'shardwatch_feed_gap_end_timestamp_seconds{cluster="a", monitor_url="http://m"}'
        values: 0x70 4200x90
    promql_expr_test:
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchFeedGap", alertstate="firing"})
        eval_time: 65m
        exp_samples: []
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchFeedGap", alertstate="firing"})
        eval_time: 75m
        exp_samples:
          - {labels: '{cluster="a", severity="warning"}', value: 1}
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchFeedGap", alertstate="firing"})
        eval_time: 135m
        exp_samples: []
  - name: new rejects, but not old ones or duplicates
    interval: 1m
    input_series:
      - series: 'shardwatch_events_total{cluster="a", monitor_url="http://m", outcome="rejected"}'
        values: 7x9 8x20
      - series: 'shardwatch_events_total{cluster="a", monitor_url="http://m", outcome="duplicate"}'
        values: 0+9x30
    promql_expr_test:
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchWritesMissing", alertstate="firing"})
        eval_time: 9m
        exp_samples: []
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchWritesMissing", alertstate="firing"})
        eval_time: 12m
        exp_samples:
          - {labels: '{cluster="a", severity="warning"}', value: 1}
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchWritesMissing", alertstate="firing"})
        eval_time: 25m
        exp_samples: []
  - name: writes that keep coming late
    interval: 1m
    input_series:
      - series: 'shardwatch_event_time_timestamp_seconds{cluster="a", monitor_url="http://m"}'
        values: 1+60x20
      - series: 'shardwatch_state{cluster="a", state="writes_late"}'
        values: 1x9 stale
    promql_expr_test:
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchWritesLate", alertstate="firing"})
        eval_time: 3m
        exp_samples: []
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchWritesLate", alertstate="firing"})
        eval_time: 8m
        exp_samples:
          - {labels: '{cluster="a", severity="warning"}', value: 1}
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchWritesLate", alertstate="firing"})
        eval_time: 12m
        exp_samples: []
  - name: an alert that the webhook will not take
    interval: 1m
    input_series:
      - series: 'shardwatch_webhook_attempts_total{cluster="a", monitor_url="http://m", outcome="set_aside"}'
        values: 0 0 1x30
    promql_expr_test:
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchWebhookFailing", alertstate="firing"})
        eval_time: 9m
        exp_samples:
          - {labels: '{cluster="a", severity="warning"}', value: 1}
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchWebhookFailing", alertstate="firing"})
        eval_time: 20m
        exp_samples: []

  - name: a webhook that keeps failing
    interval: 1m
    input_series:
      - series: 'shardwatch_webhook_waiting_alerts{cluster="a", monitor_url="http://m"}'
        values: 2x9 0x9
      - series: 'shardwatch_webhook_attempts_total{cluster="a", monitor_url="http://m", outcome="failed"}'
        values: 0+1x9 9x9
    promql_expr_test:
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchWebhookFailing", alertstate="firing"})
        eval_time: 3m
        exp_samples: []
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchWebhookFailing", alertstate="firing"})
        eval_time: 8m
        exp_samples:
          - {labels: '{cluster="a", severity="warning"}', value: 1}
      - expr: count by (cluster, severity) (ALERTS{alertname="ShardwatchWebhookFailing", alertstate="firing"})
        eval_time: 12m
        exp_samples: []
  - name: the alerts about the whole cluster name their limit and their router
    interval: 1m
    input_series:
      - series: 'shardwatch_event_time_timestamp_seconds{cluster="a", monitor_url="http://m"}'
        values: 60+60x30
      - series: 'shardwatch_incident_alert_seen_timestamp_seconds{cluster="a", monitor_url="http://m", kind="cluster_capacity", severity="warning", incident="i", metric="disk"}'
        values: 60+60x3 stale
      - series: 'shardwatch_incident_alert_seen_timestamp_seconds{cluster="a", monitor_url="http://m", kind="router_overload", severity="warning", incident="j", metric="connections", router="r:1"}'
        values: 60+60x3 stale
    alert_rule_test:
      - alertname: ShardwatchClusterCapacity
        eval_time: 2m
        exp_alerts:
          - exp_labels: {cluster: a, monitor_url: "http://m", severity: warning, incident: i, metric: disk}
            exp_annotations:
              summary: The cluster is running out of room in disk, however it is balanced.
              runbook_url: http://m/runbook#cluster_capacity
              url: http://m/capacity
      - alertname: ShardwatchRouterOverload
        eval_time: 2m
        exp_alerts:
          - exp_labels: {cluster: a, monitor_url: "http://m", severity: warning, incident: j, metric: connections, router: "r:1"}
            exp_annotations:
              summary: The router r:1 has too many connections.
              runbook_url: http://m/runbook#router_overload
              url: http://m/capacity
      - {alertname: ShardwatchClusterCapacity, eval_time: 6m, exp_alerts: []}
      - {alertname: ShardwatchRouterOverload, eval_time: 6m, exp_alerts: []}
  - name: a summary is the monitor's text for that alert, whatever a name holds
    interval: 1m
    input_series:
      - series: 'shardwatch_event_time_timestamp_seconds{cluster="a", monitor_url="http://m"}'
        values: 60+60x5
      - series: 'shardwatch_incident_alert_seen_timestamp_seconds{cluster="a", monitor_url="http://m", kind="hot_key", severity="warning", incident="i", namespace="a.\"b"}'
        values: 60+60x5
      - series: 'shardwatch_alert_info{cluster="a", kind="hot_key", namespace="a.a", text="Another."}'
        values: 1x5
      - series: 'shardwatch_alert_info{cluster="a", kind="hot_key", namespace="a.\"b", text="It takes 40%."}'
        values: 1x5
    alert_rule_test:
      - alertname: ShardwatchHotKey
        eval_time: 2m
        exp_alerts:
          - exp_labels: {cluster: a, monitor_url: "http://m", severity: warning, incident: i, namespace: 'a."b'}
            exp_annotations:
              summary: It takes 40%.
              runbook_url: http://m/runbook#hot_key
              url: http://m/incident?id=i
