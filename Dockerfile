FROM python:3.11-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
COPY . .
RUN uv venv /opt/crossbook \
    && uv pip install --python /opt/crossbook --no-cache --compile-bytecode --constraint constraints.txt .

FROM python:3.11-slim
RUN useradd --create-home --uid 10001 crossbook && install -d -o crossbook /home/crossbook/.cache
COPY --from=build /opt/crossbook /opt/crossbook
ENV PATH=/opt/crossbook/bin:$PATH
USER 10001
WORKDIR /home/crossbook
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/readyz', timeout=4)"]
ENTRYPOINT ["crossbook"]
CMD ["api", "--host", "0.0.0.0"]
