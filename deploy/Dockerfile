# From the repository's root: docker build -f deploy/Dockerfile --build-arg REVISION=$(git rev-parse HEAD) -t obtain .
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH REVISION
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -ldflags="-s -w -X example.com/obtain/planner.revision=$REVISION" -o /out/obtain ./cmd/obtain \
 && mkdir /out/data

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/obtain /usr/local/bin/obtain
COPY --from=build --chown=65532:65532 /out/data /data
# A number, so that Kubernetes can check runAsNonRoot.
USER 65532:65532
WORKDIR /data
ENV OBTAIN_DATA_DIR=/data
EXPOSE 8080
ENTRYPOINT ["/usr/local/bin/obtain"]
CMD ["serve", "--listen=:8080", "--config=/etc/obtain/server.yaml"]
