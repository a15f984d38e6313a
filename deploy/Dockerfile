# From the repository's root: docker build -f deploy/Dockerfile -t termstream .
FROM node:24-slim AS build
WORKDIR /build
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY build.mjs bundle.mjs tsconfig.json ./
COPY src src
RUN node build.mjs && npm prune --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:24-slim
ENV NODE_ENV=production
WORKDIR /opt/termstream
COPY --from=build /build/node_modules node_modules
COPY --from=build /build/dist dist
COPY package.json deploy/make-tokens.mjs ./
RUN ln -s /opt/termstream/dist/cli/main.js /usr/local/bin/termstream && install -d -o 1000 -g 1000 /data
# The image's "node" user, by number so that Kubernetes can tell that it is not root.
USER 1000:1000
WORKDIR /data
EXPOSE 8080 9464
ENTRYPOINT ["termstream"]
CMD ["--help"]
