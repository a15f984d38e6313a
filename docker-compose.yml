# docker compose up --detach --wait       Kafka, Redis, the workers and the gateway
# docker compose exec gateway cat tokens.json       the tokens for http://127.0.0.1:8080
# Settings go in .env, such as TERMSTREAM_TEXT_FIELD=body. See docs/deploying.md.
name: termstream

x-image: &image
  build:
    context: .
    dockerfile: deploy/Dockerfile
  init: true
  read_only: true
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]

x-logging: &logging
  driver: local

x-servers: &servers
  TERMSTREAM_BROKERS: kafka:19092
  TERMSTREAM_REDIS: redis://redis:6379

x-healthy-servers: &healthy-servers
  kafka: { condition: service_healthy }
  redis: { condition: service_healthy }

x-health-timing: &health-timing
  interval: 10s
  timeout: 10s
  retries: 3
  start_period: 2m

x-role: &role
  <<: *image
  env_file:
    - { path: .env, required: false }
  logging: *logging
  restart: unless-stopped
  stop_grace_period: 30s

x-worker: &worker
  <<: *role
  environment:
    <<: *servers
    TERMSTREAM_PROBE_HOST: 0.0.0.0
    TERMSTREAM_PROBE_PORT: "9464"
  depends_on: *healthy-servers
  healthcheck:
    <<: *health-timing
    test: [CMD, node, -e, "fetch('http://127.0.0.1:9464/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]

services:
  kafka:
    image: apache/kafka:4.4.0
    environment:
      CLUSTER_ID: dGVybXN0cmVhbS1sb2NhbA
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:19093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: CONTAINERS
      KAFKA_LISTENERS: CONTAINERS://:19092,HOST://:9092,CONTROLLER://:19093
      KAFKA_ADVERTISED_LISTENERS: CONTAINERS://kafka:19092,HOST://127.0.0.1:${KAFKA_HOST_PORT:-9092}
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: CONTAINERS:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      # termstream creates its own topics, with the retention and message size that they need.
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: "4"
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: "1"
      KAFKA_TRANSACTION_STATE_LOG_NUM_PARTITIONS: "4"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: "0"
    ports: ["127.0.0.1:${KAFKA_HOST_PORT:-9092}:9092"]
    volumes: [kafka:/var/lib/kafka/data]
    healthcheck:
      <<: *health-timing
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "kafka:19092"]
      # Each check starts a JVM.
      interval: 30s
      timeout: 30s
    logging: *logging
    restart: unless-stopped
    stop_grace_period: 1m

  redis:
    image: redis:7.4-alpine
    command: [redis-server, --appendonly, "yes", --maxmemory-policy, noeviction]
    volumes: [redis:/data]
    healthcheck:
      <<: *health-timing
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
    logging: *logging
    restart: unless-stopped

  vectorize:
    <<: *worker
    command: [worker, vectorize]

  similarity:
    <<: *worker
    command: [worker, similarity]

  storylines:
    <<: *worker
    command: [worker, storylines]

  trends:
    <<: *worker
    command: [worker, trends]

  alerts:
    <<: *worker
    command: [worker, alerts]

  # Inside its container the gateway listens on every address, so it needs tokens. They are made on the first start.
  tokens:
    <<: *image
    entrypoint: [node, /opt/termstream/make-tokens.mjs]
    command: [/data/tokens.json]
    network_mode: none
    volumes: [tokens:/data]

  gateway:
    <<: *role
    command: [gateway, --host, 0.0.0.0, --port, "8080", --config, /data/tokens.json]
    environment: *servers
    ports: ["127.0.0.1:${GATEWAY_HOST_PORT:-8080}:8080"]
    volumes: [tokens:/data:ro]
    depends_on:
      <<: *healthy-servers
      tokens: { condition: service_completed_successfully }
    healthcheck:
      <<: *health-timing
      test: [CMD, node, -e, "fetch('http://127.0.0.1:8080/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]

  prometheus:
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:${PROMETHEUS_HOST_PORT:-9090}:9090"]
    volumes:
      - ./deploy/prometheus:/etc/prometheus:ro
      - prometheus:/prometheus
    healthcheck:
      <<: *health-timing
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9090/-/ready"]
    logging: *logging
    restart: unless-stopped

  grafana:
    profiles: [monitoring]
    image: grafana/grafana:12.1.0
    environment:
      # Anyone on this machine may look, and there is no admin whose password could be left at its default.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/termstream.json
    ports: ["127.0.0.1:${GRAFANA_HOST_PORT:-3000}:3000"]
    volumes:
      - ./deploy/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./deploy/grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    depends_on: [prometheus]
    healthcheck:
      <<: *health-timing
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/api/health"]
    logging: *logging
    restart: unless-stopped

volumes:
  kafka:
  redis:
  tokens:
  prometheus:
  grafana:
