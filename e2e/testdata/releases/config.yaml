# Every key, and each kind of entry once more with only the keys that it needs.
# A release keeps a copy, which every later binary must load.
gate: {proof: host, expires: 10m, run_within: 1h, hold: 0s, unmatched: allow}
limits: {pending: 100000, rate: 200}
rules:
  - name: large refunds
    server: billing
    tool: refund
    topic: "gate/*"
    agent: "bot*"
    when: has(args.amount) && args.amount > 1000
    effect: ask
    proof: passkey
    approvals: 2
    reviewers: [ana, ben]
    expires: 7d
    run_within: 90s
    pin: invoice
  - {server: [billing, crm], tool: [refund, "delete_*"], topic: [gate/a, gate/b], agent: [a, b], pin: [a, b], effect: ask, proof: totp}
  - {tool: mcp__billing__wire, effect: deny}
  - {kind: tax_filing, effect: ask, proof: reviewer, reviewers: ana}
  - {kind: [email_send, "charge*"], effect: ask, proof: chat}
  - {command: git status, effect: allow}
  - {command: [git push main, "git push *:main"], effect: ask}
  - {effect: ask}
upstreams:
  files: {command: [mcp-server-filesystem, /srv/docs], folder: /srv, env: {LANG: C}, ignore_annotations: false}
  billing: {url: "https://billing.example.com/mcp", headers: {Authorization: "Bearer ${BILLING_TOKEN}"}}
  notes: {command: notes-server}
  wiki: {url: "https://wiki.example.com/mcp"}
  crm: {ignore_annotations: true}
notify:
  - {type: ntfy, url: "${NTFY_URL}", secret: "${NTFY_TOKEN}", topic: "client/*", min_priority: 50}
  - {type: ntfy, url: "https://ntfy.example.com/approvals"}
  - {type: slack, url: "${SLACK_URL}", topic: ["client/*", gate/billing], min_priority: 0}
  - {type: slack, url: "https://slack.example.com/hook"}
  - type: smtp
    url: smtp://approvals%40example.com@mail.example.com:587
    secret: "${SMTP_PASSWORD}"
    from: Countersign <approvals@example.com>
    to: [ana@example.com, ben@example.com]
    topic: "*"
    min_priority: 100
  - {type: smtp, url: "smtps://mail.example.com", from: approvals@example.com, to: ana@example.com}
  - {type: smtp, url: "smtp+plain://relay.example.com", from: approvals@example.com}
  - {type: webhook, url: "https://example.com/approvals", secret: "${HOOK_SECRET}", topic: "*", min_priority: 20}
  - {type: webhook, url: "${HOOK_URL}", secret: "${HOOK_SECRET}"}
