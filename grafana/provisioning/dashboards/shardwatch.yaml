apiVersion: 1
providers:
  - name: shardwatch
    folder: shardwatch
    type: file
    options:
      path: /etc/shardwatch/dashboards
