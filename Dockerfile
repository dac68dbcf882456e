# Untested: no container engine was at hand. See docs/server.md.
FROM rust:1.96-bookworm AS build
COPY --from=node:24-bookworm-slim /usr/local /usr/local
RUN rustup target add wasm32-unknown-unknown
WORKDIR /source
COPY . .
RUN ./run pack

FROM node:24-bookworm-slim
COPY --from=caddy:2 /usr/bin/caddy /usr/local/bin/caddy
COPY --from=build /source/dist/*.tgz /tmp/selvedge.tgz
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates \
  && npm install --global /tmp/selvedge.tgz \
  && rm -rf /tmp/selvedge.tgz /root/.npm /var/lib/apt/lists \
  && install -d -o node -g node -m 700 /var/lib/selvedge
USER node
WORKDIR /etc/selvedge
VOLUME /var/lib/selvedge
EXPOSE 8787 80 443 443/udp
ENTRYPOINT ["selvedge"]
CMD ["start", "--host", "0.0.0.0", "--data", "/var/lib/selvedge"]
