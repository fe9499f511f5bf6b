FROM python:3.14-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
COPY . .
RUN UV_PROJECT_ENVIRONMENT=/opt/cafed uv sync --frozen --no-dev --no-editable --extra hdf5 --extra s3 --extra video --compile-bytecode

FROM python:3.14-slim
RUN useradd --create-home --uid 1000 cafed && install -d -o cafed -g cafed -m 700 /data
COPY --from=build /opt/cafed /opt/cafed
ENV PATH=/opt/cafed/bin:$PATH CAFED_DATA_DIR=/data PYTHONUNBUFFERED=1
USER cafed
WORKDIR /home/cafed
VOLUME /data
EXPOSE 8000
