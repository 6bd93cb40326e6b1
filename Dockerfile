FROM python:3.11-slim

RUN useradd --create-home --uid 1000 wikirel && install -d -o wikirel -g wikirel /data /venv
USER wikirel
ENV PATH=/venv/bin:$PATH WIKIREL_HOME=/data PIP_NO_CACHE_DIR=1 PYTHONUNBUFFERED=1
WORKDIR /home/wikirel

COPY requirements.txt .
RUN python -m venv /venv && pip install -r requirements.txt
COPY --chown=wikirel . source
RUN pip install --no-deps ./source && rm -r source \
    && python -c "from relatedness.warmup import warm_up; warm_up()"
# pg_dump and pg_restore, for backups, of the same version as the server in docker-compose.yml.
RUN python -c "from wikirel_site.services.programs import program; program('pg_dump')"

VOLUME /data
EXPOSE 8000
CMD ["wikirel", "web", "--host", "0.0.0.0"]
