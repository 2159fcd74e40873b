FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=dev
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X main.version=${VERSION}" -o /hookferry ./services/cmd/hookferry

# Alpine brings the root certificates, and a wget for health checks.
FROM alpine:3.22
RUN adduser -D -u 10001 hookferry
COPY --from=build /hookferry /usr/local/bin/hookferry
COPY LICENSE /usr/share/licenses/hookferry/
# A number, so that Kubernetes can verify runAsNonRoot.
USER 10001:10001
WORKDIR /home/hookferry
EXPOSE 8080 9090
ENTRYPOINT ["hookferry"]
CMD ["serve"]
