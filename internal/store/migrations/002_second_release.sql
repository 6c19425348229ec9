-- The forms that browsers have sent to the inbox, so that one sent twice acts
-- once. The result is '' until it is known, and is encrypted with a key that
-- only the browser can supply.
CREATE TABLE submissions (
  id         TEXT PRIMARY KEY,
  expires_at BIGINT NOT NULL,
  result     TEXT NOT NULL
);
CREATE INDEX submissions_expiry ON submissions (expires_at);

-- When a webhook asked for no more requests, and which of a mail target's
-- recipients have yet to get a notice: '' for all, or else a JSON list of their places.
ALTER TABLE notify_targets ADD COLUMN disabled_at BIGINT;
ALTER TABLE notify_outbox ADD COLUMN recipients TEXT NOT NULL DEFAULT '';
