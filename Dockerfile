FROM python:3.14-slim-trixie AS build
COPY . /source
RUN python -m venv /opt/evalsite && /opt/evalsite/bin/pip install --no-cache-dir -c /source/constraints.txt '/source[sso]'

FROM python:3.14-slim-trixie
# For figures that name topics and assessors in other scripts.
RUN apt-get update \
    && apt-get install -y --no-install-recommends fonts-noto-core fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 1000 --create-home evalsite && install -d -m 700 -o evalsite /data
COPY --from=build /opt/evalsite /opt/evalsite
ENV PATH=/opt/evalsite/bin:$PATH EVALSITE_DATA_DIR=/data PYTHONUNBUFFERED=1
USER evalsite
WORKDIR /data
VOLUME /data
EXPOSE 8000
CMD ["evalsite", "serve", "--host", "0.0.0.0"]
