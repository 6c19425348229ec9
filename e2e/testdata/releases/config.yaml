# Every key, and each kind of entry once more with only the keys that it needs.
# A release keeps a copy, which every later binary must load.
gate: {mode: enforce, proof: host, expires: 10m, run_within: 1h, hold: 0s, unmatched: allow}
limits: {pending: 100000, rate: 200}
undo: {enabled: true, pass: false, keep: 7d, max_size: 2GiB, exclude: [data]}
retention: 365d
second_admin: true
oidc:
  issuer: https://id.example.com
  client_id: countersign
  client_secret: "${OIDC_SECRET}"
  groups: {finance: {role: reviewer, topic: ["client/*"]}}
  groups_claim: roles
  scopes: [profile, email]
  recheck: 1h
  mcp: {audience: approvals, scopes: [approvals]}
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
  - {path: [".env*", "~/.ssh/**"], access: read, effect: ask}
  - {path: secrets, effect: deny}
  - {command: git push, branch: [main, "release/*"], effect: ask}
  - {command: rm -rf uploads, exact: true, effect: allow}
  - {kind: payment, effect: ask, reviewers: ["group:finance"], not_owner: true, escalate: {after: 30m, to: [cho]}}
  - {effect: ask}
upstreams:
  files: {command: [mcp-server-filesystem, /srv/docs], folder: /srv, env: {LANG: C}, ignore_annotations: false}
  billing: {url: "https://billing.example.com/mcp", headers: {Authorization: "Bearer ${BILLING_TOKEN}"}}
  notes: {command: notes-server}
  wiki: {url: "https://wiki.example.com/mcp"}
  crm: {ignore_annotations: true}
  tickets: {url: "https://tickets.example.com/mcp", oauth: true, private: true}
  ledger:
    url: https://ledger.example.com/mcp
    oauth: {grant: client_credentials, client_id: gate, client_secret: "${LEDGER_SECRET}", scopes: [ledger.write], issuer: "https://id.example.com"}
  shop: {oauth: {client_id: gate, redirect_url: "http://127.0.0.1:8765/callback"}}
notify:
  - {type: ntfy, url: "${NTFY_URL}", secret: "${NTFY_TOKEN}", topic: "client/*", min_priority: 50, language: ko}
  - {type: ntfy, url: "https://ntfy.example.com/approvals"}
  - {type: slack, url: "${SLACK_URL}", topic: ["client/*", gate/billing], min_priority: 0, language: ja}
  - {type: slack, url: "https://slack.example.com/hook"}
  - type: smtp
    url: smtp://approvals%40example.com@mail.example.com:587
    secret: "${SMTP_PASSWORD}"
    from: Countersign <approvals@example.com>
    to: [ana@example.com, ben@example.com]
    topic: "*"
    min_priority: 100
    language: en
  - {type: smtp, url: "smtps://mail.example.com", from: approvals@example.com, to: ana@example.com}
  - {type: smtp, url: "smtp+plain://relay.example.com", from: approvals@example.com}
  - {type: webhook, url: "https://example.com/approvals", secret: "${HOOK_SECRET}", topic: "*", min_priority: 20}
  - {type: webhook, url: "${HOOK_URL}", secret: "${HOOK_SECRET}"}
  - {type: telegram, url: "https://bots.example.com", secret: "${BOT_TOKEN}", content: true, topic: "*", min_priority: 20, language: ko}
  - {type: telegram, secret: "${OTHER_BOT_TOKEN}"}
  - type: slack_app
    url: https://slack.example.com/api
    secret: "${SLACK_BOT_TOKEN}"
    app_token: "${SLACK_APP_TOKEN}"
    channel: C0123
    content: true
    topic: "*"
    min_priority: 20
    language: en
  - {type: slack_app, secret: "${OTHER_SLACK_BOT_TOKEN}", app_token: "${OTHER_SLACK_APP_TOKEN}"}
  - {type: desktop, topic: "project/*", min_priority: 20, language: en}
  - {type: desktop}
