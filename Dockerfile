# Bookworm's pg_dump, which `kefu backup` runs, is of the version of PostgreSQL in compose.yaml.
FROM python:3.11-slim-bookworm

RUN apt-get update && apt-get install -y --no-install-recommends libgomp1 postgresql-client && rm -rf /var/lib/apt/lists/*

WORKDIR /src
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY agent agent
COPY graphs graphs
COPY tools tools
COPY deploy deploy
RUN UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1 sh deploy/install.sh /opt/kefu

# /data holds kefu.toml, in the home, and the downloaded models, in .cache.
RUN useradd --uid 10001 --create-home --home-dir /data kefu
USER kefu
WORKDIR /data
VOLUME /data
ENV PATH=/opt/kefu/bin:$PATH KEFU_HOME=/data/home

EXPOSE 8000
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["sh", "/src/deploy/entrypoint.sh"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
