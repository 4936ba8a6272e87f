# obtain serve --config examples/server.yaml
# Every key is optional; docs/configuration.md describes them.

signIn:
  oidc:
    - issuer: https://accounts.google.com
      audience: https://obtain.example.com
    - issuer: https://login.example.com
      audience: obtain
      domains: [example.com] # With several issuers, each but Google names the domains of its users.
      groupsClaim: groups
  iap:
    audience: /projects/123456789012/global/backendServices/1234567890123456789
  tokens:
    # No token has these digests. `obtain token NAME` prints your own.
    - name: portal
      sha256: "0000000000000000000000000000000000000000000000000000000000000001"
    - name: prometheus # It needs no grant to read /metrics.
      sha256: "0000000000000000000000000000000000000000000000000000000000000002"

grants:
  - role: planner
    projects: [acme-ml, acme-reservations]
    members: [token:portal, group:ml-platform]
  - role: reviewer
    projects: ["*"]
    members: [domain:example.com]
  - role: admin
    projects: ["*"]
    members: [platform@example.com]

defaultProject: acme-ml
projects:
  acme-ml:
    locations: [us-central1, europe-west4]
    namespace: ml
    clusterQueue: tpu

rateLimit:
  requestsPerMinute: 6000
  burst: 1000

google:
  callsPerMinute: 1200
  timeLimit: 30s
