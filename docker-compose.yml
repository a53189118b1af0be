# docker compose up --build                          everything, with a load that heats a shard
# MONGODB_URI=... docker compose up --build grafana  only the monitor, on your own cluster
name: shardwatch

# Checks run for ever, so none may start a JVM or mongosh.
x-check: &check
  interval: 5s
  timeout: 10s
  retries: 60

x-mongod: &mongod
  image: mongo:8.0.26
  environment:
    # Without it, MongoDB 8 crashes or refuses to start on Linux 6.19 and later.
    GLIBC_TUNABLES: glibc.pthread.rseq=1
  restart: unless-stopped
  healthcheck:
    <<: *check
    test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/27017"]

services:
  config:
    <<: *mongod
    command: mongod --configsvr --replSet config --port 27017 --dbpath /data/db --wiredTigerCacheSizeGB 0.25
    volumes: [config:/data/db]
  shard0:
    <<: *mongod
    command: mongod --shardsvr --replSet shard0 --port 27017 --wiredTigerCacheSizeGB 0.25
    volumes: [shard0:/data/db]
  shard1:
    <<: *mongod
    command: mongod --shardsvr --replSet shard1 --port 27017 --wiredTigerCacheSizeGB 0.25
    volumes: [shard1:/data/db]
  shard2:
    <<: *mongod
    command: mongod --shardsvr --replSet shard2 --port 27017 --wiredTigerCacheSizeGB 0.25
    volumes: [shard2:/data/db]

  replica-sets:
    image: mongo:8.0.26
    command: mongosh --nodb --quiet --file /compose/replica-sets.js
    volumes: [./compose:/compose:ro]
    depends_on:
      config: {condition: service_healthy}
      shard0: {condition: service_healthy}
      shard1: {condition: service_healthy}
      shard2: {condition: service_healthy}

  mongos:
    <<: *mongod
    command: mongos --configdb config/config:27017 --bind_ip_all
    ports: ["127.0.0.1:27117:27017"]
    depends_on:
      replica-sets: {condition: service_completed_successfully}

  load:
    image: mongo:8.0.26
    command: mongosh mongodb://mongos:27017 --quiet --file /compose/add-shards.js --file /compose/load.js
    restart: unless-stopped
    volumes: [./compose:/compose:ro]
    depends_on:
      mongos: {condition: service_healthy}

  kafka:
    image: apache/kafka:4.2.0
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: [kafka:/var/lib/kafka/data]
    restart: unless-stopped
    healthcheck:
      <<: *check
      test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/9092"]

  connect:
    build: {context: ., target: connect}
    command: /opt/kafka/bin/connect-distributed.sh /compose/connect.properties
    environment:
      MONGODB_URI: ${MONGODB_URI:-mongodb://mongos:27017/?readPreference=secondaryPreferred&maxStalenessSeconds=90}
    extra_hosts: ["host.docker.internal:host-gateway"]
    volumes: [./compose:/compose:ro]
    restart: unless-stopped
    healthcheck:
      <<: *check
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8083/connectors"]
    depends_on:
      kafka: {condition: service_healthy}

  register:
    image: apache/kafka:4.2.0
    command: sh /compose/register.sh http://connect:8083
    volumes: [./compose:/compose:ro]
    depends_on:
      connect: {condition: service_healthy}

  restart-failed:
    image: apache/kafka:4.2.0
    command: sh /compose/restart-failed.sh http://connect:8083 15
    init: true
    volumes: [./compose:/compose:ro]
    restart: unless-stopped
    depends_on:
      register: {condition: service_completed_successfully}

  shardwatch:
    build: {context: ., target: shardwatch}
    # The pages show key values, so they get a random token. Any user name goes with it.
    entrypoint:
      - sh
      - -c
      - |
        test -s /data/token || head -c 18 /dev/urandom | base64 >/data/token
        exec /opt/shardwatch/bin/shardwatch run --config /compose/shardwatch.yaml
    ports: ["127.0.0.1:9464:9464"]
    volumes: [./compose:/compose:ro, shardwatch:/data]
    restart: unless-stopped
    stop_grace_period: 40s
    healthcheck:
      <<: *check
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/9464 && printf 'GET /health/live HTTP/1.0\\r\\n\\r\\n' >&3 && grep -q alive <&3"]
    depends_on:
      restart-failed: {condition: service_started}

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes: [./grafana/prometheus:/etc/prometheus:ro, prometheus:/prometheus]
    restart: unless-stopped
    healthcheck:
      <<: *check
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9090/-/ready"]
    depends_on:
      shardwatch: {condition: service_started}

  # Grafana notifies by default. With --profile alertmanager, Alertmanager does too.
  alertmanager:
    image: prom/alertmanager:v0.28.1
    profiles: [alertmanager]
    ports: ["127.0.0.1:9093:9093"]
    extra_hosts: ["host.docker.internal:host-gateway"]
    volumes: [./grafana/alertmanager:/etc/alertmanager:ro]
    restart: unless-stopped
    healthcheck:
      <<: *check
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9093/-/ready"]

  grafana:
    image: grafana/grafana:12.2.0
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/shardwatch/dashboards/cluster.json
      PROMETHEUS_URL: http://prometheus:9090
      NOTIFY_URL: ${NOTIFY_URL:-http://host.docker.internal:8080/alerts}
    ports: ["127.0.0.1:3000:3000"]
    extra_hosts: ["host.docker.internal:host-gateway"]
    volumes:
      - ./grafana/provisioning/datasources:/etc/grafana/provisioning/datasources:ro
      - ./grafana/provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ./grafana/provisioning/alerting/rules.yaml:/etc/grafana/provisioning/alerting/rules.yaml:ro
      - ./compose/grafana-notifications.yaml:/etc/grafana/provisioning/alerting/notifications.yaml:ro
      - ./grafana/dashboards:/etc/shardwatch/dashboards:ro
      - grafana:/var/lib/grafana
    restart: unless-stopped
    healthcheck:
      <<: *check
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/api/health"]
    depends_on:
      prometheus: {condition: service_healthy}

# Kafka holds a resume token of this very cluster, so the two must be kept or removed together.
volumes:
  config:
  shard0:
  shard1:
  shard2:
  kafka:
  shardwatch:
  prometheus:
  grafana:
