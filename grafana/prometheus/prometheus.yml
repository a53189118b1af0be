global:
  scrape_interval: 10s
  evaluation_interval: 10s
rule_files: [rules.yml]
alerting:
  alertmanagers:
    - static_configs:
        - targets: ["alertmanager:9093"]
scrape_configs:
  - job_name: shardwatch
    # Keeps shardwatch's own cluster and namespace labels where a target has labels of those names.
    honor_labels: true
    static_configs:
      - targets: ["shardwatch:9464"]
