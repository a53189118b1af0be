apiVersion: 1
datasources:
  - name: shardwatch Prometheus
    uid: shardwatch-prometheus
    type: prometheus
    access: proxy
    url: $PROMETHEUS_URL
    jsonData:
      timeInterval: 10s
