# watch has its own broker and connectors. run needs yours, in settings.kafka.
mode: watch
# More than one only for run.
replicas: 1

# Build it with "docker build --target shardwatch", and push it to your registry.
image: shardwatch:0.4.0
imagePullSecrets: []

# A Secret that you have made. Each key is the name of a setting, and reaches the monitor as a file.
secret:
  name: shardwatch
  # Add webhook, webhook-header or kafka-option as you need them. run needs no mongodb-uri.
  keys: [mongodb-uri, token]

# Any other settings, as in docs/configuration.md. Give external-url, which links in alerts start with.
settings: {}

javaOpts: ""
storage:
  size: 20Gi
  className: ""
resources:
  requests: {cpu: "1", memory: 4Gi}
  limits: {memory: 4Gi}

# Needs the Prometheus Operator.
serviceMonitor:
  enabled: false
  labels: {}
