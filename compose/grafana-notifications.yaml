# "policies" replaces an organisation's whole tree, so this file is for the compose stack alone.
apiVersion: 1
contactPoints:
  - orgId: 1
    name: shardwatch
    receivers:
      - uid: shardwatch-webhook
        type: webhook
        settings:
          url: $NOTIFY_URL
policies:
  - orgId: 1
    receiver: shardwatch
    # Alerts with one cause share an incident. The monitor's own have none, and form one group a cluster.
    group_by: [cluster, incident]
    group_wait: 30s
    group_interval: 5m
    repeat_interval: 12h
    routes:
      - receiver: shardwatch
        object_matchers: [[severity, "=", info]]
        repeat_interval: 4d
