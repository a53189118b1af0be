route:
  receiver: on-call
  # Alerts with one cause share an incident. The monitor's own have none, and form one group a cluster.
  group_by: [cluster, incident]
  group_wait: 30s
  group_interval: 5m
  repeat_interval: 12h
  routes:
    - matchers: ['severity="info"']
      repeat_interval: 4d
# A hot shard at info pages nobody, so it must not quiet what would.
inhibit_rules:
  - source_matchers: ['alertname="ShardwatchHotShard"', 'severity!="info"']
    target_matchers: ['alertname="ShardwatchHotShardForecast"']
    equal: [cluster, shard]
  - source_matchers: ['alertname="ShardwatchHotShard"', 'severity!="info"']
    target_matchers: ['alertname=~"Shardwatch(HotKey|MonotonicKey|LowCardinality|JumboForecast)"']
    equal: [cluster, namespace]
receivers:
  - name: on-call
    webhook_configs:
      - url: http://host.docker.internal:8080/alerts
