# The image of the jobs in jobs.yaml. From the repository's root:
#   docker build --file config/prow/Dockerfile --tag IMAGE .
ARG BASE=golang:1.26-trixie

FROM ${BASE} AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /out/ ./kubetest2-tester-ackdrift

# Go stays in the image: the tester builds the controller under test.
FROM ${BASE}
# Legacy iptables are what Docker is known to work with on the nodes of ACK's Prow.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends awscli docker-cli docker.io iptables kmod procps python3-venv \
    && rm -rf /var/lib/apt/lists/* \
    && update-alternatives --set iptables /usr/sbin/iptables-legacy \
    && update-alternatives --set ip6tables /usr/sbin/ip6tables-legacy

# moto stands in for every service that has no emulator.
RUN python3 -m venv /opt/moto && /opt/moto/bin/pip install --no-cache-dir 'moto[server]==5.1.22'
ENV MOTO_SERVER=/opt/moto/bin/moto_server

# Prow sets GOPATH to an empty volume, so the caches live elsewhere. A pull request may ask for a newer Go.
ENV GOMODCACHE=/var/cache/go/mod GOCACHE=/var/cache/go/build GOTOOLCHAIN=auto
COPY --from=build /out/kubetest2-tester-ackdrift /usr/local/bin/
# A job then compiles only what differs from the released controller.
RUN kubetest2-tester-ackdrift --prepare --cluster=kind

COPY config/prow/kind.yaml /etc/ackdrift/kind.yaml
COPY config/prow/entrypoint /usr/local/bin/ackdrift-entrypoint
VOLUME /var/lib/docker
ENTRYPOINT ["ackdrift-entrypoint"]
