# kefu and PostgreSQL on one machine. Settings go in .env, beside this file: see docs/deployment.md.
services:
  kefu:
    build: .
    restart: unless-stopped
    env_file: .env
    environment:
      KEFU_HOME: /data/home
      KEFU_DATABASE_URL: postgresql://kefu@db/kefu
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
      # Only the proxy on this machine can reach the port, so its word on a visitor's address is taken.
      FORWARDED_ALLOW_IPS: "*"
    ports:
      - "127.0.0.1:8000:8000"
    volumes:
      - data:/data
    # Longer than limits.turn_seconds, so that running turns can finish.
    stop_grace_period: 310s
    depends_on:
      db:
        condition: service_healthy

  db:
    image: postgres:15-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_USER: kefu
      POSTGRES_DB: kefu
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which the server does not answer while it first sets itself up.
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=kefu"]
      interval: 5s
      retries: 12

volumes:
  data:
  database:
