# The full setup. docs/deployment.md explains it; tests/cafed/test_full_setup.py runs these same commands.
name: cafed

x-app: &app
  build: .
  restart: unless-stopped
  init: true
  environment:
    DATABASE_URL: postgres://cafed:${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in .env; see docs/deployment.md}@postgres/cafed
    REDIS_URL: redis://redis:6379/0
    CAFED_URL: ${CAFED_URL:-}
    CAFED_MAX_UPLOAD_MB: ${CAFED_MAX_UPLOAD_MB:-8192}
    CAFED_PROXIES: ${CAFED_PROXIES:-}
    CAFED_HSTS_DAYS: ${CAFED_HSTS_DAYS:-30}
    CAFED_JOINS_PER_HOUR: ${CAFED_JOINS_PER_HOUR:-2000}
    CAFED_FETCH_ALLOW: ${CAFED_FETCH_ALLOW:-}
    CAFED_S3_BUCKET: ${CAFED_S3_BUCKET:-}
    AWS_ACCESS_KEY_ID: ${AWS_ACCESS_KEY_ID:-}
    AWS_SECRET_ACCESS_KEY: ${AWS_SECRET_ACCESS_KEY:-}
    AWS_DEFAULT_REGION: ${AWS_DEFAULT_REGION:-us-east-1}
    AWS_ENDPOINT_URL: ${AWS_ENDPOINT_URL:-}
    EMAIL_URL: ${EMAIL_URL:-}
    CAFED_MAIL_FROM: ${CAFED_MAIL_FROM:-}
    CAFED_OIDC_ISSUER: ${CAFED_OIDC_ISSUER:-}
    CAFED_OIDC_CLIENT_ID: ${CAFED_OIDC_CLIENT_ID:-}
    CAFED_OIDC_CLIENT_SECRET: ${CAFED_OIDC_CLIENT_SECRET:-}
    CAFED_OIDC_NAME: ${CAFED_OIDC_NAME:-}
  volumes:
    - data:/data
  depends_on:
    setup: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

x-patience: &patience
  interval: 30s
  timeout: 20s
  start_period: 30s

services:
  postgres:
    image: postgres:18
    command: [postgres, -c, shared_buffers=1GB, -c, work_mem=32MB, -c, random_page_cost=1.1, -c, wal_compression=lz4]
    restart: unless-stopped
    environment:
      POSTGRES_USER: cafed
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, cafed]
      interval: 3s
      retries: 20

  # Redis only wakes the workers. Tasks live in PostgreSQL, so it needs no volume.
  redis:
    image: redis:8
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 3s
      retries: 20

  setup:
    <<: *app
    restart: "no"
    command: [cafed, setup]
    depends_on:
      postgres: { condition: service_healthy }

  web:
    <<: *app
    command: [gunicorn, cafed.wsgi, --bind, "0.0.0.0:8000", --workers, "4", --threads, "3", --preload]
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      <<: *patience
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]

  # The policy has a worker to itself, so that imports and experiments cannot hold it up.
  worker-quick:
    <<: *app
    command: [celery, --app, cafed.celery, worker, --queues, quick, --concurrency, "1", --hostname, quick@cafed]
    healthcheck:
      <<: *patience
      test: [CMD, celery, --app, cafed.celery, inspect, ping, --destination, quick@cafed, --timeout, "10"]

  worker-slow:
    <<: *app
    command: [celery, --app, cafed.celery, worker, --queues, slow, --concurrency, "2", --hostname, slow@cafed]
    cpu_shares: 16
    healthcheck:
      <<: *patience
      test: [CMD, celery, --app, cafed.celery, inspect, ping, --destination, slow@cafed, --timeout, "10"]

  beat:
    <<: *app
    command: [celery, --app, cafed.celery, beat]
    healthcheck:
      <<: *patience
      # Beat saves its schedule every three minutes while it runs.
      test: [CMD, sh, -c, 'find "$$CAFED_DATA_DIR" -maxdepth 1 -name "beat-schedule*" -mmin -10 | grep -q .']

volumes:
  data:
  postgres:
