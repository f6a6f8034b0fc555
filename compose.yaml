x-consent: &consent
  build: .
  environment:
    CONSENT_MONGO_URL: mongodb://mongo/consent
    CONSENT_REDIS_URL: redis://redis
    # The port is published on loopback only, so a proxy on the host arrives by Docker's gateway.
    CONSENT_TRUSTED_PROXIES: 172.16.0.0/12, 192.168.0.0/16
  restart: unless-stopped
  depends_on:
    release:
      condition: service_completed_successfully
    redis:
      condition: service_started

services:
  mongo:
    image: mongo:8.0
    environment:
      # With the image's own setting, MongoDB 8.0 does not start on Linux 6.19 or later.
      GLIBC_TUNABLES: glibc.pthread.rseq=1
    # The slow-query log would quote subjects.
    command: ["--quiet", "--slowOpSampleRate", "0"]
    restart: unless-stopped
    volumes: ["mongo:/data/db"]
    healthcheck:
      test: ["CMD", "mongosh", "--quiet", "--eval", "db.runCommand({ping: 1})"]
      interval: 5s
  redis:
    image: redis:8
    command: ["redis-server", "--save", ""]
    restart: unless-stopped
  release:
    <<: *consent
    command: consent migrate
    restart: "no"
    depends_on:
      mongo:
        condition: service_healthy
  web:
    <<: *consent
    ports: ["127.0.0.1:8000:8000"]
  worker:
    <<: *consent
    command: consent worker --queue short
  long-worker:
    <<: *consent
    command: consent worker --queue long --concurrency 1
  beat:
    <<: *consent
    command: consent beat

volumes:
  mongo:
