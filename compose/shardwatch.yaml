kafka: kafka:9092
bind: 0.0.0.0
port: 9464
external-url: http://localhost:9464
data-dir: /data
token-file: /data/token
