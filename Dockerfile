# goreleaser builds this, in a folder that holds the static binary. See CONTRIBUTING.md.
FROM alpine:3.24

# A git URL is fetched with git, over HTTPS or SSH.
RUN apk add --no-cache ca-certificates git openssh-client-default && adduser -D -u 10001 vetgate

COPY vetgate /usr/local/bin/
COPY LICENSE build/THIRD-PARTY-LICENSES /usr/share/licenses/vetgate/

USER 10001
WORKDIR /work
ENTRYPOINT ["vetgate"]
CMD ["--help"]
