# The host side of a pipeline. Build it once, from the root of a clone, and push it to your registry:
#   docker build -f docs/examples/Dockerfile -t edgectx .
FROM python:3.11-bookworm AS build
COPY pyproject.toml README.md /src/
COPY boards /src/boards
COPY prompts /src/prompts
COPY edgectx /src/edgectx
# The host only tokenizes, so the build need not fit the CPU, and then runs on any runner.
ENV CMAKE_ARGS="-DGGML_NATIVE=OFF -DGGML_OPENMP=OFF -DLLAVA_BUILD=OFF"
RUN python -m venv /opt/edgectx && /opt/edgectx/bin/pip install --no-cache-dir /src

FROM python:3.11-slim-bookworm
COPY --from=build /opt/edgectx /opt/edgectx
# Jenkins runs a container as a user who has no home in it.
ENV PATH=/opt/edgectx/bin:$PATH EDGECTX_HOME=/tmp/edgectx HF_HOME=/tmp/huggingface MPLCONFIGDIR=/tmp/matplotlib
CMD ["edgectx", "--help"]
