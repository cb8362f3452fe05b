# Two nodes on PostgreSQL behind nginx, at http://localhost:8080. In this folder:
#   printf 'COUNTERSIGN_SECRET=%s\nPOSTGRES_PASSWORD=%s\n' $(openssl rand -hex 32) $(openssl rand -hex 16) > .env
#   docker compose up --build
services:
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: countersign
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=countersign"]
      interval: 2s
      retries: 30

  node1: &node
    build: ../..
    restart: unless-stopped
    stop_grace_period: 45s
    environment:
      COUNTERSIGN_DATABASE_URL: postgres://countersign:${POSTGRES_PASSWORD:?}@database/countersign
      COUNTERSIGN_SECRET: ${COUNTERSIGN_SECRET:?}
      COUNTERSIGN_URL: ${COUNTERSIGN_URL:-http://localhost:8080}
    depends_on:
      database: { condition: service_healthy }

  node2: *node

  proxy:
    image: nginx:stable
    restart: unless-stopped
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["./nginx.conf:/etc/nginx/conf.d/default.conf:ro"]
    depends_on: [node1, node2]

volumes:
  database:
