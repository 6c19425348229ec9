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

-- One random id, by which a process notices that a SQLite file has been
-- overwritten with another. PostgreSQL has ids of its own, and ignores this one.
-- Running processes read it after any later migration, which must keep it.
CREATE TABLE store_identity (
  id TEXT NOT NULL
);

-- What a search and the filters by kind and state look through, derived from
-- items. The kind and the words are folded to one case, width and normal form.
-- PostgreSQL runs this without the last two words.
CREATE TABLE search (
  created_at BIGINT NOT NULL,
  seq        BIGINT NOT NULL,
  id         TEXT NOT NULL,
  words      TEXT NOT NULL,
  topic      TEXT NOT NULL,
  status     TEXT NOT NULL,
  state      TEXT NOT NULL,
  kind       TEXT NOT NULL,
  PRIMARY KEY (created_at, seq, id)
) WITHOUT ROWID;
-- The last event up to which search has the topic's items. It is behind seq
-- after a migration, and after a write by the first release.
ALTER TABLE topics ADD COLUMN indexed_seq BIGINT NOT NULL DEFAULT 0;
-- How many items were queued up to that event.
ALTER TABLE topics ADD COLUMN indexed_items BIGINT NOT NULL DEFAULT 0;

-- 'true' for a grant that covers what its call's offer says.
ALTER TABLE grants ADD COLUMN as_offered TEXT NOT NULL DEFAULT '';

-- A person's groups as a JSON list, and the person who owns an agent.
ALTER TABLE users ADD COLUMN member_of TEXT NOT NULL DEFAULT '';
ALTER TABLE users ADD COLUMN owner TEXT NOT NULL DEFAULT '';
-- A user whom single sign-on manages: a person or, with an owner, the agent
-- that their access tokens act as. The refresh token is encrypted.
ALTER TABLE users ADD COLUMN issuer TEXT NOT NULL DEFAULT '';
ALTER TABLE users ADD COLUMN subject TEXT NOT NULL DEFAULT '';
ALTER TABLE users ADD COLUMN confirmed_at BIGINT;
ALTER TABLE users ADD COLUMN confirmed_until BIGINT;
ALTER TABLE users ADD COLUMN refresh_token TEXT NOT NULL DEFAULT '';
ALTER TABLE users ADD COLUMN recheck_at BIGINT;
CREATE UNIQUE INDEX users_subject ON users (issuer, subject, owner) WHERE issuer <> '';

-- The gate's OAuth sign-ins to upstreams, encrypted. The target is a digest of
-- the upstream's URL, so that no token goes to another server of the same name.
CREATE TABLE upstream_sign_ins (
  name   TEXT NOT NULL,
  target TEXT NOT NULL,
  sealed TEXT NOT NULL,
  PRIMARY KEY (name, target)
);

-- Whom to tell, and when, if the item is still pending then: '' or JSON.
ALTER TABLE items ADD COLUMN escalation TEXT NOT NULL DEFAULT '';

-- Chat bots. None of these tables holds an item's text or a secret. A linked
-- account is a row of sign_ins. The holder is the server that runs the bot.
CREATE TABLE chat_leases (
  bot        TEXT PRIMARY KEY,
  holder     TEXT NOT NULL,
  expires_at BIGINT NOT NULL
);

-- Where a bot shows an item, or is about to while message is ''.
CREATE TABLE chat_copies (
  bot        TEXT NOT NULL,
  chat       TEXT NOT NULL,
  item_id    TEXT NOT NULL,
  occasion   BIGINT NOT NULL,
  form       TEXT NOT NULL,
  message    TEXT NOT NULL,
  state      TEXT NOT NULL,
  digest     TEXT NOT NULL,
  actions    TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  PRIMARY KEY (bot, chat, item_id, occasion)
);
CREATE INDEX chat_copies_message ON chat_copies (bot, chat, message);

-- The tap for which a bot has asked a note or a code, in a private chat.
CREATE TABLE chat_questions (
  bot        TEXT NOT NULL,
  chat       TEXT NOT NULL,
  prompt     TEXT NOT NULL,
  message    TEXT NOT NULL,
  button     TEXT NOT NULL,
  expires_at BIGINT NOT NULL,
  PRIMARY KEY (bot, chat)
);
