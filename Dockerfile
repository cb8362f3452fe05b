FROM node:24-bookworm AS build
WORKDIR /source
COPY . .
RUN npm ci && npm pack --pack-destination /tmp
WORKDIR /app
RUN echo '{"allowScripts": {"better-sqlite3": true}}' > package.json && npm install /tmp/countersign-*.tgz

FROM node:24-bookworm-slim
COPY --from=build /app /app
RUN install -d -o node -g node -m 700 /data
USER node
ENV PATH=/app/node_modules/.bin:$PATH COUNTERSIGN_DATA=/data COUNTERSIGN_HOST=0.0.0.0
VOLUME /data
EXPOSE 3000
HEALTHCHECK CMD ["node", "-e", "fetch('http://127.0.0.1:3000/api/v1/ready').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["countersign"]
CMD ["serve"]
