# echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" > .env
# docker compose up --build --wait --scale benchmarks=3
# docker compose exec web wikirel login

x-wikirel: &wikirel
  build: .
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgresql://wikirel:${POSTGRES_PASSWORD:?put one in .env}@postgres/wikirel
    REDIS_URL: redis://redis
    WIKIREL_URL: ${WIKIREL_URL:-}
    WIKIREL_CONTACT: ${WIKIREL_CONTACT:-}
    WIKIREL_DUMP_MIRROR: ${WIKIREL_DUMP_MIRROR:-https://dumps.wikimedia.org}
  volumes:
    - data:/data
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

x-worker: &worker
  <<: *wikirel
  stop_signal: SIGQUIT # Another worker takes up the step that this one drops.
  healthcheck:
    test: [CMD-SHELL, "celery --app wikirel_site.celery inspect ping --timeout 5 | grep -q \"@$$HOSTNAME\""]
    interval: 60s
    timeout: 30s
    start_period: 60s

services:
  web:
    <<: *wikirel
    command: [wikirel, web, --host, 0.0.0.0]
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      timeout: 5s
      start_period: 180s

  ingestion:
    <<: *worker
    command: [wikirel, worker, ingestion]

  benchmarks:
    <<: *worker
    command: [wikirel, worker, benchmarks]

  postgres:
    image: postgres:17
    restart: unless-stopped
    command: [postgres, --wal_level=minimal, --max_wal_senders=0, --max_wal_size=2GB, --maintenance_work_mem=256MB]
    shm_size: 512m
    environment:
      POSTGRES_USER: wikirel
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put one in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, wikirel]
      interval: 5s
      retries: 20

  redis:
    image: redis:8
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  postgres:
