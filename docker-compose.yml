# The service on Postgres and Redis. docs/docker.md says how to start it.

# Layer settings are part of each request's digest, so every part must have the same ones.
x-settings: &settings
  DATABASE_URL: postgres://clauz3:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/clauz3
  REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379/0
  CLAUZ3_SECRET_KEY: ${CLAUZ3_SECRET_KEY:?set it in .env}
  CLAUZ3_URL: ${CLAUZ3_URL:-http://127.0.0.1:8765}
  CLAUZ3_DATA: /data
  CLAUZ3_SIGNING_KEY: /keys/signing-key.pem
  CLAUZ3_LAYERS: ${CLAUZ3_LAYERS:-}
  CLAUZ3_SHIPPED_LAYERS: ${CLAUZ3_SHIPPED_LAYERS:-}
  CLAUZ3_OUTBOX: ${CLAUZ3_OUTBOX:-}
  CLAUZ3_LEDGER: ${CLAUZ3_LEDGER:-}
  CLAUZ3_SMTP_HOST: ${CLAUZ3_SMTP_HOST:-}
  CLAUZ3_SMTP_PORT: ${CLAUZ3_SMTP_PORT:-}
  CLAUZ3_SMTP_TLS: ${CLAUZ3_SMTP_TLS:-}
  CLAUZ3_SMTP_FROM: ${CLAUZ3_SMTP_FROM:-}
  CLAUZ3_FILES_ROOT: ${CLAUZ3_FILES_ROOT:-}
  CLAUZ3_HTTP_HOSTS: ${CLAUZ3_HTTP_HOSTS:-}
  CLAUZ3_HTTP_METHODS: ${CLAUZ3_HTTP_METHODS:-}
  CLAUZ3_DB_URL: ${CLAUZ3_DB_URL:-}
  CLAUZ3_DB_TABLES: ${CLAUZ3_DB_TABLES:-}
  CLAUZ3_DEMO: ${CLAUZ3_DEMO:-}
  CLAUZ3_CALL_SECONDS: ${CLAUZ3_CALL_SECONDS:-}
  CLAUZ3_RUN_MEGABYTES: ${CLAUZ3_RUN_MEGABYTES:-}
  CLAUZ3_PROOF_SECONDS: ${CLAUZ3_PROOF_SECONDS:-}
  CLAUZ3_LEASE_SECONDS: ${CLAUZ3_LEASE_SECONDS:-}
  CLAUZ3_SWEEP_SECONDS: ${CLAUZ3_SWEEP_SECONDS:-}
  CLAUZ3_REVIEW_SECONDS: ${CLAUZ3_REVIEW_SECONDS:-}
  CLAUZ3_RECEIPT_SECONDS: ${CLAUZ3_RECEIPT_SECONDS:-}
  CLAUZ3_LINK_SECONDS: ${CLAUZ3_LINK_SECONDS:-}
  CLAUZ3_SUBMISSIONS_PER_MINUTE: ${CLAUZ3_SUBMISSIONS_PER_MINUTE:-}
  CLAUZ3_PREVIEWS_PER_MINUTE: ${CLAUZ3_PREVIEWS_PER_MINUTE:-}
  CLAUZ3_OPEN_REQUESTS: ${CLAUZ3_OPEN_REQUESTS:-}
  CLAUZ3_CHECKPOINTS: ${CLAUZ3_CHECKPOINTS:-}
  CLAUZ3_ALLOW_WEAK_SANDBOX: ${CLAUZ3_ALLOW_WEAK_SANDBOX:-}
  CLAUZ3_RETENTION_DAYS: ${CLAUZ3_RETENTION_DAYS:-}
  CLAUZ3_LOG_LEVEL: ${CLAUZ3_LOG_LEVEL:-}
  CLAUZ3_LOG_FORMAT: ${CLAUZ3_LOG_FORMAT:-}
  CLAUZ3_TIME_ZONE: ${CLAUZ3_TIME_ZONE:-}
  CLAUZ3_HOSTS: ${CLAUZ3_HOSTS:-}
  CLAUZ3_DEBUG: ${CLAUZ3_DEBUG:-}
  # Whichever part moves a request writes down who is to be told.
  CLAUZ3_MAIL_URL: ${CLAUZ3_MAIL_URL:-}
  CLAUZ3_MAIL_FROM: ${CLAUZ3_MAIL_FROM:-}
  CLAUZ3_CHAT_URLS: ${CLAUZ3_CHAT_URLS:-}
  CLAUZ3_WEBHOOK_URLS: ${CLAUZ3_WEBHOOK_URLS:-}
  CLAUZ3_WEBHOOK_SECRET: ${CLAUZ3_WEBHOOK_SECRET:-}

x-part: &part
  build: .
  environment: *settings
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    setup: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

services:
  setup:
    <<: *part
    command: [clauz3, setup]
    restart: "no"
    volumes: ["keys:/keys", "data:/data"]
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *part
    command: [clauz3, serve, web, --host, 0.0.0.0, --port, "8765"]
    ports: ["127.0.0.1:8765:8765"]
    environment:
      <<: *settings
      CLAUZ3_METRICS_TOKEN: ${CLAUZ3_METRICS_TOKEN:-}
      CLAUZ3_PROXIES: ${CLAUZ3_PROXIES:-}
      CLAUZ3_OAUTH: ${CLAUZ3_OAUTH:-}
      CLAUZ3_OAUTH_CLIENT_HOSTS: ${CLAUZ3_OAUTH_CLIENT_HOSTS:-}
      CLAUZ3_OIDC_ISSUER: ${CLAUZ3_OIDC_ISSUER:-}
      CLAUZ3_OIDC_CLIENT_ID: ${CLAUZ3_OIDC_CLIENT_ID:-}
      CLAUZ3_OIDC_CLIENT_SECRET: ${CLAUZ3_OIDC_CLIENT_SECRET:-}
      CLAUZ3_OIDC_NAME: ${CLAUZ3_OIDC_NAME:-}
    volumes: ["keys:/keys:ro"]

  proof-worker:
    <<: *part
    command: [clauz3, serve, proof-worker, --concurrency, "2"]
    volumes: ["keys:/keys:ro"]

  # The only part with the tools' credentials.
  run-worker:
    <<: *part
    command: [clauz3, serve, run-worker, --concurrency, "4"]
    environment:
      <<: *settings
      CLAUZ3_SMTP_USER: ${CLAUZ3_SMTP_USER:-}
      CLAUZ3_SMTP_PASSWORD: ${CLAUZ3_SMTP_PASSWORD:-}
      CLAUZ3_HTTP_HEADERS: ${CLAUZ3_HTTP_HEADERS:-}
      CLAUZ3_DB_PASSWORD: ${CLAUZ3_DB_PASSWORD:-}
    volumes: ["keys:/keys:ro", "data:/data"]
    stop_grace_period: 6m  # longer than a tool call may take

  scheduler:
    <<: *part
    command: [clauz3, serve, scheduler]
    volumes: ["keys:/keys:ro", "data:/data"]

  notifier:
    <<: *part
    command: [clauz3, serve, notifier]
    stop_grace_period: 2m  # longer than a mail server may take to confirm a mail

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: clauz3
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, because the image's first, temporary server listens on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, clauz3]
      interval: 2s
      retries: 30

  # Redis only wakes the workers, so it keeps nothing on disk.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      retries: 30

volumes:
  postgres:
  keys:
  data:
