# Set POSTGRES_PASSWORD and CROSSBOOK_ADMIN_KEY first; docs/production.md shows how.
x-crossbook: &crossbook
  build: .
  init: true
  environment:
    CROSSBOOK_DATABASE_URL: postgresql://crossbook@postgres/crossbook
    # Apart from the URL, so that the password may hold any character.
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
    CROSSBOOK_ADMIN_KEY: ${CROSSBOOK_ADMIN_KEY:?Set CROSSBOOK_ADMIN_KEY}
    CROSSBOOK_ORIGINS: ${CROSSBOOK_ORIGINS:-}
    CROSSBOOK_MODEL: ${CROSSBOOK_MODEL:-}
    FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-127.0.0.1}
    CROSSBOOK_WORKER_ALIVE_FILE: /tmp/alive
  volumes:
    - models:/home/crossbook/.cache
  depends_on:
    migrate:
      condition: service_completed_successfully
  restart: unless-stopped

services:
  postgres:
    image: postgres:18
    command: [postgres, -c, shared_buffers=256MB, -c, max_wal_size=2GB, -c, jit=off]
    environment:
      POSTGRES_USER: crossbook
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql
    healthcheck:
      # Over TCP: the server that sets up a new volume listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, crossbook]
      interval: 5s
      retries: 20
    restart: unless-stopped

  migrate:
    <<: *crossbook
    command: [migrate]
    depends_on:
      postgres:
        condition: service_healthy
    healthcheck:
      disable: true
    restart: "no"

  api:
    <<: *crossbook
    command: [api, --host, 0.0.0.0]
    ports:
      - ${CROSSBOOK_LISTEN:-127.0.0.1:8000}:8000

  worker:
    <<: *crossbook
    command: [worker]
    healthcheck:
      test: [CMD-SHELL, "find /tmp/alive -mmin -1 | grep -q ."]
      interval: 15s
      start_period: 10m

volumes:
  database:
  models:
