# docs/deployment.md says how to make the .env file that this needs.
name: evalsite

x-evalsite: &evalsite
  build: .
  init: true
  restart: unless-stopped
  environment:
    EVALSITE_URL: ${EVALSITE_URL:?set it to the address that people will open}
    DATABASE_URL: postgresql://evalsite:${POSTGRES_PASSWORD:?set it to random letters and digits}@postgres:5432/evalsite
    REDIS_URL: redis://redis:6379/0
    EVALSITE_OIDC_ISSUER: ${EVALSITE_OIDC_ISSUER:-}
    EVALSITE_OIDC_CLIENT_ID: ${EVALSITE_OIDC_CLIENT_ID:-}
    EVALSITE_OIDC_CLIENT_SECRET: ${EVALSITE_OIDC_CLIENT_SECRET:-}
    EVALSITE_OIDC_NAME: ${EVALSITE_OIDC_NAME:-}
    EVALSITE_OIDC_DOMAINS: ${EVALSITE_OIDC_DOMAINS:-}
  volumes:
    - data:/data
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

x-checked: &checked
  interval: 15s
  timeout: 10s
  retries: 3
  start_period: 60s

services:
  web:
    <<: *evalsite
    command: [evalsite, web, --host, 0.0.0.0, --port, "8000"]
    ports:
      # Docker's published ports bypass the host's firewall, so the default is for a proxy on this machine.
      - ${EVALSITE_LISTEN:-127.0.0.1:8000}:8000
    healthcheck:
      <<: *checked
      test: [CMD, python, -c, "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)"]

  worker:
    <<: *evalsite
    command: [evalsite, worker]
    healthcheck:
      <<: *checked
      test: [CMD, evalsite, worker, --check]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: evalsite
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to random letters and digits}
    command: [postgres, -c, max_connections=200]
    shm_size: 256m
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      <<: *checked
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, evalsite]

  # Redis only wakes workers, and has nothing to keep.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --port, "6379", --save, ""]
    healthcheck:
      <<: *checked
      test: [CMD, redis-cli, -p, "6379", ping]

volumes:
  data:
  postgres:
