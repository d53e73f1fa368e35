FROM python:3.15-slim AS build

# KenLM is compiled from source. Debian's versions are not pinned, so that rebuilds get its fixes.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends g++ \
    && rm -rf /var/lib/apt/lists/* \
    && pip install --no-cache-dir uv==0.14.1

WORKDIR /src
COPY pyproject.toml uv.lock LICENSE ./
ENV UV_PROJECT_ENVIRONMENT=/opt/normalizer UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1
RUN uv sync --frozen --no-dev --extra hunspell --no-install-project
COPY README.md ./
COPY normalizer normalizer
COPY service service
COPY models models
RUN uv sync --frozen --no-dev --extra hunspell --no-editable


FROM python:3.15-slim

# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends hunspell-hu \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home normalizer \
    && install --directory --owner normalizer /data /var/cache/normalizer

COPY --from=build /opt/normalizer /opt/normalizer
ENV PATH=/opt/normalizer/bin:$PATH \
    NORMALIZER_DB=/data/normalizer.sqlite \
    NUMBA_CACHE_DIR=/var/cache/normalizer
USER 10001
RUN python -c "from normalizer import Normalizer; Normalizer().warm_up()"

VOLUME /data
WORKDIR /data
EXPOSE 8000
HEALTHCHECK --start-period=120s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000, timeout=5); c.request('GET', '/healthz'); assert c.getresponse().status == 200"]
CMD ["normalizer", "serve", "--host", "0.0.0.0"]
