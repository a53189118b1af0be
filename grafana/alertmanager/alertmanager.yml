route:
  receiver: on-call
  # A forecast, the hot shard and the key behind it all name one collection, and so are one incident.
  group_by: [cluster, namespace]
  group_wait: 30s
  group_interval: 5m
  repeat_interval: 12h
  routes:
    - matchers: ['severity="info"']
      repeat_interval: 4d
inhibit_rules:
  - source_matchers: ['alertname="ShardwatchHotShard"']
    target_matchers: ['alertname="ShardwatchHotShardForecast"']
    equal: [cluster, shard]
  - source_matchers: ['alertname="ShardwatchHotShard"']
    target_matchers: ['alertname=~"Shardwatch(HotKey|MonotonicKey|LowCardinality|JumboForecast)"']
    equal: [cluster, namespace]
receivers:
  - name: on-call
    webhook_configs:
      - url: http://host.docker.internal:8080/alerts
