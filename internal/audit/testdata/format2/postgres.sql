CREATE TABLE public.countersign_format (
    version bigint NOT NULL
);
CREATE TABLE public.events (
    topic text NOT NULL,
    seq bigint NOT NULL,
    item_id text NOT NULL,
    type text NOT NULL,
    at bigint NOT NULL,
    actor text NOT NULL,
    proof text NOT NULL,
    facts text NOT NULL,
    text_digest text NOT NULL,
    hash text NOT NULL,
    salt text NOT NULL,
    note text NOT NULL,
    patch text NOT NULL,
    result text NOT NULL
);
CREATE TABLE public.grants (
    id text NOT NULL,
    topic text NOT NULL,
    requester text NOT NULL,
    label text NOT NULL,
    any_args text NOT NULL,
    prefix text NOT NULL,
    uses bigint NOT NULL,
    used bigint NOT NULL,
    granted_by text NOT NULL,
    granted_at bigint NOT NULL,
    expires_at bigint NOT NULL,
    revoked_at bigint,
    as_offered text DEFAULT ''::text NOT NULL
);
CREATE TABLE public.items (
    id text NOT NULL,
    topic text NOT NULL,
    seq bigint NOT NULL,
    kind text NOT NULL,
    status text NOT NULL,
    outcome text NOT NULL,
    priority bigint NOT NULL,
    created_at bigint NOT NULL,
    deadline bigint,
    expires_at bigint,
    decided_at bigint,
    run_by bigint,
    erased_at bigint,
    lease_until bigint,
    delivered_at bigint,
    announced_at bigint,
    due_at bigint,
    run_within bigint NOT NULL,
    requested_by text NOT NULL,
    decided_by text NOT NULL,
    claimed_by text NOT NULL,
    proof text NOT NULL,
    bar text NOT NULL,
    votes text NOT NULL,
    rule text NOT NULL,
    ranking text NOT NULL,
    origin text NOT NULL,
    tool_call text NOT NULL,
    call_id text NOT NULL,
    grant_id text NOT NULL,
    repeat_key text NOT NULL,
    fingerprint text NOT NULL,
    digest text NOT NULL,
    salt text NOT NULL,
    title text NOT NULL,
    reviewer_note text NOT NULL,
    metadata text NOT NULL,
    basis text NOT NULL,
    content text NOT NULL,
    original_content text NOT NULL,
    result text NOT NULL
);
CREATE TABLE public.marks (
    topic text NOT NULL,
    class text NOT NULL,
    name text NOT NULL,
    value text NOT NULL,
    item_id text NOT NULL,
    at bigint NOT NULL,
    times bigint NOT NULL
);
CREATE TABLE public.notify_cursors (
    target text NOT NULL,
    topic text NOT NULL,
    seq bigint NOT NULL
);
CREATE TABLE public.notify_outbox (
    target text NOT NULL,
    topic text NOT NULL,
    seq bigint NOT NULL,
    type text NOT NULL,
    item_id text NOT NULL,
    at bigint NOT NULL,
    due_at bigint NOT NULL,
    give_up_at bigint NOT NULL,
    attempts bigint NOT NULL,
    recipients text DEFAULT ''::text NOT NULL
);
CREATE TABLE public.notify_targets (
    target text NOT NULL,
    listed_at bigint NOT NULL,
    holder text NOT NULL,
    free_at bigint,
    failures bigint NOT NULL,
    problem text NOT NULL,
    problem_since bigint,
    sent bigint NOT NULL,
    dropped bigint NOT NULL,
    disabled_at bigint
);
CREATE TABLE public.passkeys (
    id text NOT NULL,
    user_name text NOT NULL,
    user_handle text NOT NULL,
    public_key text NOT NULL,
    relying_party text NOT NULL,
    device text NOT NULL,
    created_at bigint NOT NULL,
    used_at bigint,
    counter bigint NOT NULL,
    challenged_at bigint
);
CREATE TABLE public.search (
    created_at bigint NOT NULL,
    seq bigint NOT NULL,
    id text NOT NULL,
    words text NOT NULL,
    topic text NOT NULL,
    status text NOT NULL,
    state text NOT NULL,
    kind text NOT NULL
);
CREATE TABLE public.servers (
    id text NOT NULL,
    seen_at bigint NOT NULL
);
CREATE TABLE public.settings (
    name text NOT NULL,
    value text NOT NULL
);
CREATE TABLE public.sign_ins (
    hash text NOT NULL,
    kind text NOT NULL,
    user_name text NOT NULL,
    device text NOT NULL,
    created_at bigint NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE public.store_identity (
    id text NOT NULL
);
CREATE TABLE public.submissions (
    id text NOT NULL,
    expires_at bigint NOT NULL,
    result text NOT NULL
);
CREATE TABLE public.topics (
    topic text NOT NULL,
    seq bigint NOT NULL,
    hash text NOT NULL,
    last_at bigint,
    pending bigint NOT NULL,
    indexed_seq bigint DEFAULT 0 NOT NULL
);
CREATE TABLE public.upstream_sign_ins (
    name text NOT NULL,
    target text NOT NULL,
    sealed text NOT NULL
);
CREATE TABLE public.users (
    name text NOT NULL,
    role text NOT NULL,
    topics text NOT NULL,
    email text NOT NULL,
    created_at bigint,
    token_hash text NOT NULL,
    token_expires_at bigint,
    totp_secret text NOT NULL,
    totp_step bigint NOT NULL,
    totp_failures bigint NOT NULL,
    totp_locked_until bigint,
    member_of text DEFAULT ''::text NOT NULL,
    owner text DEFAULT ''::text NOT NULL,
    issuer text DEFAULT ''::text NOT NULL,
    subject text DEFAULT ''::text NOT NULL,
    confirmed_at bigint,
    confirmed_until bigint,
    refresh_token text DEFAULT ''::text NOT NULL,
    recheck_at bigint
);
INSERT INTO public.countersign_format VALUES (2);
INSERT INTO public.events VALUES ('*admin', 1, '', 'user_added', 1798521765458015, 'local:owner', 'reviewer', '{"change":{"name":"ana","role":"reviewer","topics":["*"]}}', '', '681c607883b988a9b12c1d09f85222a115dec9ee755c4b6368c167ec9962c7b9', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 1, 'ACT-NQFXDY', 'queued', 1798521765473141, 'agent:bot', '', '{"digest":"v1:a61ed3e4e00d5e7c434ac820d628c4458207bdd1b2017a455c9d1b1cc4b1345d","terms":{"kind":"wire","ranking":{"severity":80,"caller_weight":50},"deadline":"2020-01-02T23:59:59Z"},"bar":{"proof_required":"chat","approvals_required":2},"rule":"two people"}', '', '856d40f573392b8d258849026c84fb3912e1ef06127080c3888a030172907b75', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 2, 'ACT-JPXFVA', 'queued', 1798521765490432, 'agent:bot', '', '{"digest":"v1:1ac987a0f6c26d747d52bd502265690640394e46a65f9e8cdf4ef6b5573cbca4","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-29T05:23:45.490432Z"},"bar":{"proof_required":"chat","approvals_required":1}}', '', '993ee4894a642735bcdff470df7f54d87a7cbaeff842cb8dfd238dc2084b0be0', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 3, 'ACT-NQFXDY', 'voted', 1798521765503112, 'user:ana', 'reviewer', '{"digest":"v1:a61ed3e4e00d5e7c434ac820d628c4458207bdd1b2017a455c9d1b1cc4b1345d","admin_seq":1}', '0ef55f55fe52f3950964d830f85586afd3fe3eab1c03029fcad807b28eae3a30', 'b5d9b8420948883fcd19b498946352d3107be5b6afa00a68b5dc88fa49c3c247', 'UKHVAAWVDVM4CPQKM4P4KZVRIG', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 4, 'ACT-QFW6K6', 'queued', 1798521765519970, 'agent:bot', '', '{"digest":"v1:11906b71820ff35ec962e6de59d1b02df506d7441e3aafc3109e676d440151f3","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', '292f0fd8afb98e2a2ac47bd12e66e334408e0d7d3b482c69f70f0344fae7b647', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 5, 'ACT-QFW6K6', 'rejected', 1798521765531273, 'user:ben', 'reviewer', '{"digest":"v1:11906b71820ff35ec962e6de59d1b02df506d7441e3aafc3109e676d440151f3"}', '98b42a1f3a153bf469859356a10dbda03bde369f89c14f1ebe01698977cf0b1c', '6919879214ad5faab0f92b3c61d67a2a993815fb1e50e254db5e35e357ebc260', 'JGWBGY63TLGJAA6PN4YQM2RWNF', 'wrong
address', '', '');
INSERT INTO public.events VALUES ('client/42', 6, 'ACT-NQFXDY', 'edited', 1798521765540610, 'user:ben', 'reviewer', '{"digest":"v1:6c68e2084b2c18b584f6cf1da00ae251ac9a3713c5392a9c99687a73368290b5","admin_seq":1}', 'b5bf08579768b6729d5f35cab893a267e669dfadb0e97b1e8db14477c24aa2ed', 'a9d78f8ff552a17f937d8f1dccf0470db6019ebff2126978b95678271703eb03', 'EG6LCVHWHLTK6YV3TGZOOOMZG7', 'less', '{"amount":9.90}', '');
INSERT INTO public.events VALUES ('client/42', 7, 'ACT-NQFXDY', 'approved', 1798521765548537, 'user:ana', 'reviewer', '{"digest":"v1:6c68e2084b2c18b584f6cf1da00ae251ac9a3713c5392a9c99687a73368290b5","admin_seq":1}', '85c4de0a55907ee686126fd4f7c6e375612e4ca29d8876344a69e701ba299271', '21ac40616293d5ab1e261e1a1b2293e6152ccaf761ba999c8636d2c550649917', 'F7G7UH7QNHTD4C3ACCTI5LW47K', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 8, 'ACT-NQFXDY', 'claimed', 1798521765570533, 'agent:bot', '', '{"digest":"v1:6c68e2084b2c18b584f6cf1da00ae251ac9a3713c5392a9c99687a73368290b5"}', '', '40a65d652acb21703a88a961d333be0f2188434b04c817b5b6e33b2839367965', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 9, 'ACT-0RHHQY', 'queued', 1798521765576570, 'agent:bot', '', '{"digest":"v1:a318011d9cca65025e4ab146a729d976f8228549b629acf2de8c217cb4841bff","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', '7c56ef05dcd4c7225cee7e5cd244bdd6e09264d567aa0050745593415babac90', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 10, 'ACT-0RHHQY', 'approved', 1798521765594844, 'user:ana', 'reviewer', '{"digest":"v1:a318011d9cca65025e4ab146a729d976f8228549b629acf2de8c217cb4841bff","admin_seq":1}', '686fd9aa70c9571c94044d6110c6543baf5185cdd3696debfe43e57c4eca2bfb', 'b7087e7c11934458d0b565faddc52bcfc1930c76642979d32c1cddf098c81ea2', 'B2HPFA6WAPVH6RNF6ZVRKKYNSS', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 11, 'ACT-0RHHQY', 'cancelled', 1798521765609572, 'agent:bot', 'chat', '', '', 'b04044fa3e35d1539bf09a516a032482e6b926530396869b13838d3c7259f9d8', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 12, 'ACT-NQFXDY', 'succeeded', 1798521765629349, 'agent:bot', '', '', 'b3ee028034643656ee012af76fde08fc6fb6007c72850a1a7fd68ef050fa871e', '3a38cd570329be085129988eeba37e205f896e4353ca9f880bbf45236f0560f2', '4XU3HJS7JRRPNMP6WZHQUB7HRK', '', '', '{"ref":1.50}');
INSERT INTO public.events VALUES ('client/42', 13, 'ACT-57DCYT', 'queued', 1798521765637177, 'agent:bot', '', '{"digest":"v1:f2a7aa3bbff70bc184aae0807e0d704ea2a25fac5ce88133058e234118768b7e","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-29T05:32:45.637177Z","run_within_seconds":3600,"basis_digest":"5d0597a5e33be4820b619f2d33bd059952e15813d68bf63f0ed145f0c05edf2e"},"bar":{"proof_required":"host","approvals_required":1}}', '', 'dc86ceec2a7abe6df4a41e7e18098e31d79d37fc30cb1c82ca023337a4d44c4b', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 14, 'ACT-57DCYT', 'refused', 1798521765662241, 'agent:bot', 'chat', '{"refusal":"proof_required"}', '', '940d7233be564902a0567235a138e6f89ce2cc7ad94f88c4bf7db682730dfba9', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 15, 'ACT-57DCYT', 'approved', 1798521765676099, 'user:ana', 'reviewer', '{"digest":"v1:f2a7aa3bbff70bc184aae0807e0d704ea2a25fac5ce88133058e234118768b7e","admin_seq":1}', '2ce8f76334ebb4f55e6c1c62f1b3201ef001436fb303adf7f61ff8f1618a092e', '31c49a86d163f80777149ff1272ba1a8b357bdaf80bb2c97664508d030187d55', 'LS5IWZ5UTBD3O3VDRXBQMT2SBT', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 16, 'ACT-57DCYT', 'stale', 1798521765697071, 'system', '', '', 'fa130cad6d6226556411c0254e384d6721fdce0c3a1315727e241b78bf2159db', '46477bcfe9090d3e4f82968f7e4f5ac44f9f0720b6f7e5659afa0dbf2c8bc794', '5FJ7MAL6IZII7ZMNOSYALIVMI2', '', '', '{"reason":"the tool''s definition changed after the call was held"}');
INSERT INTO public.events VALUES ('client/42', 17, 'ACT-Z1GK1C', 'queued', 1798521765728699, 'agent:bot', '', '{"digest":"v1:41253ecc6fb0587e3da91813fe8843acadfd7ecad05e86dfe0fd45b28a24a977","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-29T05:32:45.728699Z","run_within_seconds":3600,"basis_digest":"77b8dab800784998e1fe3b3466525edd2abd410e279a6fe68aad321f6a473737"},"bar":{"proof_required":"host","approvals_required":1}}', '', 'a41f47e5609eebc090867dca13b3af6e7b3639671046a2439c061527c12360e5', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 18, 'ACT-Z1GK1C', 'approved', 1798521765749665, 'user:ana', 'reviewer', '{"digest":"v1:41253ecc6fb0587e3da91813fe8843acadfd7ecad05e86dfe0fd45b28a24a977","admin_seq":1}', '655c48a1f07fce5e5df516d951bef9c8df0f4e38c386324febfe1587a988dcba', 'c9ccb3a1bd594c8d655e0f58076d0d44be2e5e303fe34f94bcaa3a5d05d226d1', 'PMEXDNNLHZ4H4AMF3NUT767TEW', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 19, 'ACT-PT3HC5', 'queued', 1798521765761646, 'agent:bot', '', '{"digest":"v1:47a0db5eefd000179de118e058b473793bc2d3b321418bfaf6a90b1cf226ddd3","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-29T05:32:45.761646Z","run_within_seconds":3600,"basis_digest":"cb92c7003317ca0666ef5543ea61cea3e20d1344914692846bf444ec06831e1e"},"bar":{"proof_required":"host","approvals_required":1}}', '', 'be9a7545d1d113247358fbc65f81670fb5623df4ca7f3192a2f8d2a0a87f49fb', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 20, 'ACT-PT3HC5', 'approved', 1798521765810780, 'user:ana', 'reviewer', '{"digest":"v1:47a0db5eefd000179de118e058b473793bc2d3b321418bfaf6a90b1cf226ddd3","admin_seq":1}', '70266b7e35ca8ab6d97e3294c3b84f0945e560b0840999a0dba5dd63e8c76ed9', '413f4e339363b894114b748a19a33129185ee902935e28936798cbf1d9deae0f', 'ZVWBL3YF5XZVR7XQ2IWY2BGBHG', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 21, 'ACT-PT3HC5', 'claimed', 1798521765813141, 'agent:bot', '', '{"digest":"v1:47a0db5eefd000179de118e058b473793bc2d3b321418bfaf6a90b1cf226ddd3","call_id":"call-1"}', '', '3692620ce760ba4b4c8923ab46da0053a02a71798143d8c0c0313d3a387963af', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 22, 'ACT-QWY87P', 'queued', 1798521765818295, 'agent:bot', '', '{"digest":"v1:48dec3ff1a9f34fc80edf1806171cb4464931a9c980155fc11440cd0e8d54a34","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"drop"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-29T05:32:45.818295Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1},"rule":"never"}', '', '40630d6302baf987fa2478d4111636450d5bdc1ee1508dff6616d4dbff1450c1', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 23, 'ACT-QWY87P', 'denied', 1798521765818295, 'system', '', '', '2da765e27904687a8d584e3c5adf3d01f065c09cc3c8439dde767f0d561d6aac', 'f498377f3805be75fcbb2d901adb06fd356f8c0f58405e5845cd3ab3ec5c6704', 'JXCHVNYRXBTRJW7KTHIMUH6H3P', 'the rule matches', '', '');
INSERT INTO public.events VALUES ('client/42', 24, 'ACT-YPSEWZ', 'queued', 1798521765831118, 'agent:bot', '', '{"digest":"v1:7c58964c0d01eb65271d8c4c604d403d1154f901fb15cd0a394acfcb23c9fe22","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-29T05:32:45.831118Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1}}', '', '9fafba654484a8f793592d7e83f7bb6b48e8d7b732e3100c4a7c71f05c0205c5', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 25, 'ACT-YPSEWZ', 'approved', 1798521765842506, 'user:ana', 'reviewer', '{"digest":"v1:7c58964c0d01eb65271d8c4c604d403d1154f901fb15cd0a394acfcb23c9fe22","admin_seq":1}', '', '7636070e978b3260290733b591ed3919d9eb8a4c20303cedceb59075b30aa3f8', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 26, 'ACT-YPSEWZ', 'granted', 1798521765842506, 'user:ana', 'reviewer', '', '43cdd274bec57b578f0e4622fca2a7deb618fa5000044edff7bfce74468ff7e0', '8b7b521e9e912238ecc97ca621654ffc6bdf8d2dd04bb7980c404541adc6548c', 'IOQJOBZTQ6FUS5574ZX4DCXTCU', '', '', '{"id":"ACT-YPSEWZ","topic":"client/42","requester":"agent:bot","tool":"billing: refund","any":["n"],"uses":20,"used":0,"granted_by":"user:ana","granted_at":"2026-12-29T05:22:45.842506Z","expires_at":"2026-12-29T06:22:45.842506Z"}');
INSERT INTO public.events VALUES ('client/42', 27, 'ACT-6J1Z72', 'queued', 1798521765891913, 'agent:bot', '', '{"digest":"v1:a39a34179e7ded4f7e4b67565ef9fcc9eeb882fe0f4d73641e9d623c48e1cc32","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-29T05:32:45.891913Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1}}', '', '8a08cc2e7382f6500ca26dd4e17f75f92e62f63bd492427e276b01eaa833e66b', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 28, 'ACT-6J1Z72', 'approved', 1798521765891913, 'user:ana', 'reviewer', '{"digest":"v1:a39a34179e7ded4f7e4b67565ef9fcc9eeb882fe0f4d73641e9d623c48e1cc32","grant":"ACT-YPSEWZ"}', '', 'e4f1efe41bad20c07217eea02f7f123171e1f590b2980bef8d079b071c0f0bd5', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 29, 'ACT-YPSEWZ', 'revoked', 1798521765903132, 'user:ana', 'reviewer', '', '', '075449f3d250a63069e6fb85dc2cbcb82aaf7b054b870d6a32f92a15a416d498', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 30, 'ACT-6J1Z72', 'stale', 1798521765903132, 'system', '', '', 'fde16fd8906c8f6645b3a4b964ea712b755bbdebd534d698ea2d92e0fc61aeb2', '649169e037a8d37e34884f186576a089823311b0e6f33af022e504014860fb15', 'VQ6LVVKH6FNDZRWJ35BCFFZAEF', '', '', '{"reason":"the grant that approved it has been withdrawn"}');
INSERT INTO public.events VALUES ('client/42', 31, 'ACT-8S4E3S', 'queued', 1798521765911145, 'agent:bot', '', '{"digest":"v1:1fa77b095cc092713c2aad120face6d8971ca01fc11b9ee88da883c4d345fa70","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', '95bd9eac7bd56b4530f7e340c79b397841225e8298937a959f7d655a37292302', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 32, 'ACT-8S4E3S', 'modified', 1798521765915436, 'user:ana', 'reviewer', '{"digest":"v1:c7d68f5190ef950401e30b1417dee27f9890ab52481825d510079a1122c28259","admin_seq":1}', 'd1d44f1beb8911516674e3e5edf43f24d22665193a4fb43803b5fc04cb50923f', '18fbfdeea4e787253667febdf86d861ce88e54d543873602a5c34b28ed4d9de8', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 33, 'ACT-8S4E3S', 'erased', 1798521765930637, 'local:owner', 'reviewer', '', '', 'cf831df8c98b4d51af8018eadf70b716f2109ab3d81a22e5bf5f3aaad35af8f3', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 34, 'ACT-PT3HC5', 'unknown', 1798528965984411, 'system', '', '', '', '103be8c30afcfead266697d1914e7850f88bedf9dd44ba16a0f9496279cf9010', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 35, 'ACT-PT3HC5', 'failed', 1798528965984411, 'user:ana', 'reviewer', '', '13cff4fae28c4019460be25fd9b46d46a2d2e07a907c9cc7e962dda14393d20b', 'b596ab9651b45a8ae413cc6ec3f38bc88b30e15e16138f46eed771603eda9e39', '2F6KWQHDFAUMW5LRTRWOBC3XFF', 'not in the ledger', '', '');
INSERT INTO public.events VALUES ('client/42', 36, 'ACT-NYR765', 'queued', 1798528965987927, 'agent:bot', '', '{"digest":"v1:3bfa2ff2075208f8ef2f8bdd52eb449f61e98407821b70f2ffb5f268b7b0ac8b","terms":{"kind":"email","ranking":{"fixed":70,"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', 'c4f84d96e1a6e3d3bcdb770bd93706cf0ff4c0e857b88a57b091b2270df3a5e8', '', '', '', '');
INSERT INTO public.events VALUES ('client/7', 1, 'ACT-3DH59G', 'queued', 1798528965992994, 'agent:bot', '', '{"digest":"v1:cd3bd52aa2487262b7e88dc011c9b0f8fda081ad2225f11240f3e002c32c07ee","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', 'bb4dad2e3c9fb18e9e93e4d0cfdcbe7c23a1a4cd1481f7e08a23319869b3dd65', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 37, 'ACT-JPXFVA', 'expired', 1798528966001499, 'system', '', '', '', 'f16eba8d03b246ff0132010d20557e0c941e8d3a4bc9e55dd279a89556e38efe', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 38, 'ACT-Z1GK1C', 'lapsed', 1798528966001499, 'system', '', '', '', '66b9461bf175eb1160e43ddf4818a4914435cfb04592a42a23567a3e10708070', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 39, 'ACT-YPSEWZ', 'lapsed', 1798528966001499, 'system', '', '', '', 'd5d4f35c207edf1760bdcb937b463ff35c586ffd55079f14865379ad18fc6f5e', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 2, '', 'user_added', 1798528966012587, 'local:owner', 'reviewer', '{"change":{"name":"bot","role":"agent","topics":["client/*"]}}', '', 'a75f0614d389d93dc75e62d53f8f2f83bff9745901190ab8909eb2e3846e8477', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 3, '', 'totp_enrolled', 1798528966020789, 'local:owner', 'reviewer', '{"change":{"name":"ana"}}', '', 'ae08712c4d11731133fb1fa70128867510253d5ae8d3e6bcc531258e68469abb', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 4, '', 'setting_changed', 1798529026021871, 'local:owner', 'reviewer', '{"change":{"name":"upstream:billing","value":"signed in"}}', '', 'c33340af6f1a52d10e7323c70f01675cceadc9c482fa6294d3e7c6e6655eb445', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 5, '', 'link_issued', 1798529026025486, 'local:owner', 'reviewer', '{"change":{"name":"ana"}}', '', 'e6f083b608c9847e60f71c0b3b21dbfcaee563390c18ac857aa1a974bbe6ab0f', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 6, '', 'signed_in', 1798529026033528, 'user:ana', 'reviewer', '{"change":{"name":"ana"}}', '', '36df29484ce5c7cf50c9b86e03f55c0209670a3fbcc26675b36a9d269ebddfc5', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 7, '', 'user_added', 1798529026034763, 'local:owner', 'reviewer', '{"change":{"name":"cho","role":"reviewer","topics":["*"]}}', '', 'c544e380fab2a31ff44e95677381d6722b4fea98730f5d31479953182b2bcd16', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 8, '', 'passkey_added', 1798529026036081, 'user:cho', 'reviewer', '{"change":{"name":"cho","value":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAELzX245cqETGn2V66+a2hBk+CCoNitSuZ/YfH4xepUxVDPnWy8BeE0ZUNP4IEgBbGL/8YUQv7Xwx+DH/sxLd+Ww=="}}', '', '9552299579a338a28079d99400916da8393915ec884908c1c09542a328cd2020', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 9, '', 'user_added', 1798529026038598, 'local:owner', 'reviewer', '{"change":{"name":"dan","role":"reviewer","topics":["*"]}}', '', '622a4dd3d8a40b9abd0c7ff0dc2012fbae1ef686b9671dd2ac414dae2b2d86a8', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 10, '', 'passkey_added', 1798529026044179, 'user:dan', 'reviewer', '{"change":{"name":"dan","value":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE3olo+BVov/DRJzniUmB5P4Ik3VJbPe7t7QB1tufRvJbueNkiHGdRJoT1LW4xBKgiGbcUIvn1akMYc0vIkI/00A=="}}', '', 'e2a0975fe69ce490fe8d9ca337c5ecf82a498fdf5ea4c3cabbbcd5af6925813a', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 40, 'ACT-RDJV3N', 'queued', 1798529026048918, 'agent:bot', '', '{"digest":"v1:b4b98da7d1db9a31e600a22746f0d10ce63f8d89a933c9e7cecc20ddf23dd10c","terms":{"kind":"payroll","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"passkey","approvals_required":2},"rule":"signed"}', '', '2613419e09b65721be2c451a3f2b6ca1cc02476ce7545f193b0a329dcb37b6d8', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 41, 'ACT-RDJV3N', 'edited', 1798529026051050, 'user:cho', 'passkey', '{"digest":"v1:bac818bcaa693f12c13c72571aba50110aa1caf29ee215a163c59999ef209515","assertion":{"public_key":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAELzX245cqETGn2V66+a2hBk+CCoNitSuZ/YfH4xepUxVDPnWy8BeE0ZUNP4IEgBbGL/8YUQv7Xwx+DH/sxLd+Ww==","authenticator_data":"MjULkoWMvtlb9duCWEkqzeTTfYhxOq5Ext4iXnV+OkQFAAAAAA==","client_data":"eyJjaGFsbGVuZ2UiOiJSYWJjUnNIeDdmQ2xIck5uUUFPWW9IUk1RT3lDcWRjM0t0Ykd5alNDSDBVIiwiY3Jvc3NPcmlnaW4iOmZhbHNlLCJvcmlnaW4iOiJodHRwczovL2FwcHJvdmFscy5leGFtcGxlLmNvbSIsInR5cGUiOiJ3ZWJhdXRobi5nZXQifQ==","signature":"MEUCIQC9cUQYaliWC8L3sJZgIa0Lff12zQ7lCl50KbiWmLpV+gIgfYFD8pm8ISE2mCsqqjMR1R3Dd5w72+e8vS901jGv1r4="},"admin_seq":10}', '042bbd62f34ca04cda46e668c8a34efd9a54c4d2055e206958eafdf242007908', '92f8d1f82c9aa9d3c1d2068f47ae772a2b7dc7f512650ee369df579ef3d85d2f', 'RIYQCTTF7I74QTKYFOEYWZPE63', '', '{"amount":90.00,"memo":"\u00e9"}', '');
INSERT INTO public.events VALUES ('client/42', 42, 'ACT-RDJV3N', 'approved', 1798529026063525, 'user:dan', 'passkey', '{"digest":"v1:bac818bcaa693f12c13c72571aba50110aa1caf29ee215a163c59999ef209515","assertion":{"public_key":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE3olo+BVov/DRJzniUmB5P4Ik3VJbPe7t7QB1tufRvJbueNkiHGdRJoT1LW4xBKgiGbcUIvn1akMYc0vIkI/00A==","authenticator_data":"MjULkoWMvtlb9duCWEkqzeTTfYhxOq5Ext4iXnV+OkQFAAAAAA==","client_data":"eyJjaGFsbGVuZ2UiOiJzX0ZLRXBjZmdsRmVBaHlhQ2pPdUJCSHpvYjQ5SlJ3TkVkNzB3WGNMRTJjIiwiY3Jvc3NPcmlnaW4iOmZhbHNlLCJvcmlnaW4iOiJodHRwczovL2FwcHJvdmFscy5leGFtcGxlLmNvbSIsInR5cGUiOiJ3ZWJhdXRobi5nZXQifQ==","signature":"MEQCIAXn9tSpKGzGjGXL3fMUBSxW8n6VAXzAdxEHc5LxvKYdAiASjLW26E1GPDizN2UxImaHITw79yjHxWNMf/K3x2rGHQ=="},"admin_seq":10}', '', '83de6cd2c4bc129538f7e1b45f2da3f945b2f68a1e08b028b9276a4701bde8bf', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 43, 'ACT-NMSQ0C', 'queued', 1798529026077387, 'agent:bot', '', '{"digest":"v1:35a97bd86bb582e29a5d8a316f9d302379f1cc51ea6b5fe0d6f1a158e6d6347a","terms":{"kind":"payroll","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"passkey","approvals_required":2},"rule":"signed"}', '', '47174611065124bd541c8412407b1b16eeea05d8d9d92db43c1f2cc50f98e707', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 44, 'ACT-NMSQ0C', 'voted', 1798529026081162, 'user:dan', 'passkey', '{"digest":"v1:35a97bd86bb582e29a5d8a316f9d302379f1cc51ea6b5fe0d6f1a158e6d6347a","assertion":{"public_key":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE3olo+BVov/DRJzniUmB5P4Ik3VJbPe7t7QB1tufRvJbueNkiHGdRJoT1LW4xBKgiGbcUIvn1akMYc0vIkI/00A==","authenticator_data":"MjULkoWMvtlb9duCWEkqzeTTfYhxOq5Ext4iXnV+OkQFAAAAAA==","client_data":"eyJjaGFsbGVuZ2UiOiJDZXZqYUk2ejNlTXRKYmVDTkRtM2ZNR1FlOEl3WVBIUVRTSGVYNkp2dzJBIiwiY3Jvc3NPcmlnaW4iOmZhbHNlLCJvcmlnaW4iOiJodHRwczovL2FwcHJvdmFscy5leGFtcGxlLmNvbSIsInR5cGUiOiJ3ZWJhdXRobi5nZXQifQ==","signature":"MEUCIQDKJ8iGjwjPttPhjMsrCmCKDoJmKVEubtWkUTp8G2YgbwIgQYfu1/9Xxa5OLwdK/L6r6iDXfjNWx3OZzyEeKKtg5is="},"admin_seq":10}', '', '55e4452b7509224a9f909316411a6821e2a7c17ce03cc087bb2abf21a1c9f0f7', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 45, 'ACT-3DX999', 'queued', 1798529026083542, 'agent:bot', '', '{"digest":"v1:2cbf96a1f7c70efd367f1a8990351defe188e00f5a27b0be6055ea0481c06430","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', '3d1c1ae05998c7ed13db6021a0d618c57e69d7c57741f6815bc460417422332e', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 46, 'ACT-SN6S1B', 'queued', 1798529026084988, 'agent:bot', '', '{"digest":"v1:5b017ad9314bece5b02119317f0c0a0ad720eed6a5b4f5ab9dbd6a33eec449e6","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-29T07:33:46.084988Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1}}', '', 'c1e0925e4f13d7d40f1fbc472e66d7d440754b0bac331b98ce4f69dfbcb2cd68', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 47, 'ACT-SN6S1B', 'approved', 1798529026094672, 'user:ana', 'reviewer', '{"digest":"v1:5b017ad9314bece5b02119317f0c0a0ad720eed6a5b4f5ab9dbd6a33eec449e6","admin_seq":10}', 'da2a4794915a5e6e86538734aba8c62a50909423d1b480ac085aa2e2c57fce8b', '71e45ce39fef35730f6a5c5a8a1692d07830b1000b01e6002caa2d4e9d558b33', 'VMPLSYLPP42P4QUC7MVFDXVGFC', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 48, 'ACT-28DM47', 'queued', 1798529026096259, 'agent:bot', '', '{"digest":"v1:d9b54342458de0aa59df4dfc0dc8e40e4edb59941b2a2a33324c84ff553cb0b9","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-29T07:33:46.096259Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1}}', '', 'be2d44f5ab72440dd66894dfbcb3d32f01377f673b9385d8b1ca1b555c1db209', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 49, 'ACT-28DM47', 'approved', 1798529026097437, 'user:ana', 'reviewer', '{"digest":"v1:d9b54342458de0aa59df4dfc0dc8e40e4edb59941b2a2a33324c84ff553cb0b9","admin_seq":10}', '', 'deac59bcf531574c7a89a91e414fed227b5f71a24d44fee73618f3b912034883', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 50, 'ACT-28DM47', 'granted', 1798529026097437, 'user:ana', 'reviewer', '', '747f0f8f6663123a23a93f8811e134c98c58f4f2f42d1c3410e6c6f05451ef13', '11b490c302db09bc98a28371897ec1b73d9bb7e7bfb65504d4689375dd035d1f', 'ZRZ45ARLARNSW5QELWDAPPRHB3', '', '', '{"id":"ACT-28DM47","topic":"client/42","requester":"agent:bot","tool":"billing: refund","any":["n"],"uses":20,"used":0,"granted_by":"user:ana","granted_at":"2026-12-29T07:23:46.097437Z","expires_at":"2026-12-29T08:23:46.097437Z"}');
INSERT INTO public.grants VALUES ('ACT-YPSEWZ', 'client/42', 'agent:bot', 'billing: refund', '["n"]', '', 20, 1, 'user:ana', 1798521765842506, 1798525365842506, 1798521765903132, '');
INSERT INTO public.grants VALUES ('ACT-28DM47', 'client/42', 'agent:bot', 'billing: refund', '["n"]', '', 20, 0, 'user:ana', 1798529026097437, 1798532626097437, NULL, '');
INSERT INTO public.items VALUES ('ACT-NQFXDY', 'client/42', 1, 'wire', 'modified', 'succeeded', 81, 1798521765473141, 1578009599000000, NULL, 1798521765548537, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'user:ana', 'agent:bot', 'reviewer', '{"proof_required":"chat","approvals_required":2}', '[{"by":"user:ben","proof":"reviewer","at":"2026-12-29T05:22:45.54061Z","admin_seq":1},{"by":"user:ana","proof":"reviewer","at":"2026-12-29T05:22:45.548537Z","admin_seq":1}]', 'two people', '{"severity":80,"caller_weight":50}', '', '', '', '', 'f7353bf60b3fa3036f46de995881e9ad41bbf43ce296a688499b7da504087a8c', '3e2f0696a9d09b925c340aec6f178dc7695e8bdad3e30fd80babeb3f99c36448', 'v1:6c68e2084b2c18b584f6cf1da00ae251ac9a3713c5392a9c99687a73368290b5', 'IGPSS5P4GVGDDFZZOV62CR7OZR', '請求書 ‮<b>', 'fine', '{"severity":"high"}', '', '{"payee":"한빛상사","id":9007199254740993,"amount":9.90}', '{"payee":"한빛상사","id":9007199254740993,"amount":10.10}', '{"ref":1.50}');
INSERT INTO public.items VALUES ('ACT-JPXFVA', 'client/42', 2, 'email', 'expired', '', 20, 1798521765490432, NULL, 1798521825490432, 1798521825490432, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"chat","approvals_required":1}', '', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:1ac987a0f6c26d747d52bd502265690640394e46a65f9e8cdf4ef6b5573cbca4', 'J2G6MSG5S2TNCEC4AGE6DRZTO2', 'Charge the client', '', '{}', '', '{"to":"kim@example.com"}', '', '');
INSERT INTO public.items VALUES ('ACT-QFW6K6', 'client/42', 4, 'email', 'rejected', '', 20, 1798521765519970, NULL, NULL, 1798521765531273, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'user:ben', '', 'reviewer', '{"proof_required":"chat","approvals_required":1}', '', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:11906b71820ff35ec962e6de59d1b02df506d7441e3aafc3109e676d440151f3', 'YGN5QNR5QBNN7DAZQZVHXFMMXX', 'Charge the client', 'wrong
address', '{}', '', '{"to":"lee@example.com"}', '', '');
INSERT INTO public.items VALUES ('ACT-0RHHQY', 'client/42', 9, 'email', 'cancelled', '', 20, 1798521765576570, NULL, NULL, 1798521765609572, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'agent:bot', '', 'chat', '{"proof_required":"chat","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-29T05:22:45.594844Z","admin_seq":1}]', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:a318011d9cca65025e4ab146a729d976f8228549b629acf2de8c217cb4841bff', 'PT7LNFS7AQOQUASSPRBULKVJ5S', 'Charge the client', '', '{}', '', '{}', '', '');
INSERT INTO public.items VALUES ('ACT-57DCYT', 'client/42', 13, 'tool_call', 'approved', 'stale', 20, 1798521765637177, NULL, 1798522365637177, 1798521765676099, 1798525365676099, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-29T05:22:45.676099Z","admin_seq":1}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', '262f5e25fc94e217ed46d9de2ccc85cf5c8c5150704e16e05609487f3f5b2351', '', 'v1:f2a7aa3bbff70bc184aae0807e0d704ea2a25fac5ce88133058e234118768b7e', 'QQYS3DZSCT7C5T5GFJEVTHKMA7', 'billing: refund', 'fine', '{}', '{"definition":"d1","pins":[{"kind":"file","name":"/srv/a","state":"s1"}]}', '{"n":1}', '', '{"reason":"the tool''s definition changed after the call was held"}');
INSERT INTO public.items VALUES ('ACT-Z1GK1C', 'client/42', 17, 'tool_call', 'approved', 'lapsed', 20, 1798521765728699, NULL, 1798522365728699, 1798521765749665, 1798525365749665, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-29T05:22:45.749665Z","admin_seq":1}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', 'eb2444bac8fdb58fea1478d0300e0d8ea44ae1e838d02be996a69f9b5c27a437', '', 'v1:41253ecc6fb0587e3da91813fe8843acadfd7ecad05e86dfe0fd45b28a24a977', 'MA6K2RZNY7AV2BELOXHFLBEZOB', 'billing: refund', 'fine', '{}', '{"definition":"d1","pins":[{"kind":"file","name":"/srv/a","state":"s1"}]}', '{"n":2}', '', '');
INSERT INTO public.items VALUES ('ACT-PT3HC5', 'client/42', 19, 'tool_call', 'approved', 'failed', 20, 1798521765761646, NULL, 1798522365761646, 1798521765810780, 1798525365810780, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', 'agent:bot', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-29T05:22:45.81078Z","admin_seq":1}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', 'call-1', '', '9c9b29f115faaf2ce860afc288a1b75d9401a0fc7d5c1b8c19752d8493ffeb77', '', 'v1:47a0db5eefd000179de118e058b473793bc2d3b321418bfaf6a90b1cf226ddd3', '6YUTBFLCY4RUXACD2LW6NXVIPX', 'billing: refund', 'fine', '{}', '{"definition":"d1","pins":[{"kind":"file","name":"/srv/a","state":"s1"}]}', '{"n":3}', '', '');
INSERT INTO public.items VALUES ('ACT-QWY87P', 'client/42', 22, 'tool_call', 'rejected', '', 20, 1798521765818295, NULL, 1798522365818295, 1798521765818295, NULL, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', '', '', '', '{"proof_required":"host","approvals_required":1}', '', 'never', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"drop"}', '', '', '6d5c2b00260f67ebf8a96c15f43f546c83bcd99de0a703267ab06c309ba7eb80/denied', '', 'v1:48dec3ff1a9f34fc80edf1806171cb4464931a9c980155fc11440cd0e8d54a34', 'I43HGVBSYG7PI3SCLWWMZV76XX', 'billing: drop', 'the rule matches', '{}', '', '{"table":"users"}', '', '');
INSERT INTO public.items VALUES ('ACT-YPSEWZ', 'client/42', 24, 'tool_call', 'approved', 'lapsed', 20, 1798521765831118, NULL, 1798522365831118, 1798521765842506, 1798525365842506, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-29T05:22:45.842506Z","admin_seq":1}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', 'c1444cf6fced04723256a99d1ea04b3a673c3d27ca9719e90074b490bc839ad2', '', 'v1:7c58964c0d01eb65271d8c4c604d403d1154f901fb15cd0a394acfcb23c9fe22', 'FAALDWWOL36ZN5R7KNC2Z46ZHF', 'billing: refund', '', '{}', '', '{"n":4,"to":"a"}', '', '');
INSERT INTO public.items VALUES ('ACT-6J1Z72', 'client/42', 27, 'tool_call', 'approved', 'stale', 20, 1798521765891913, NULL, 1798522365891913, 1798521765891913, 1798525365891913, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-29T05:22:45.891913Z"}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', 'ACT-YPSEWZ', 'fb0931dda11b7b24454ff72c38eefd59f696d3988e6c8537c8cf82ebbcb91904', '', 'v1:a39a34179e7ded4f7e4b67565ef9fcc9eeb882fe0f4d73641e9d623c48e1cc32', '3D3R4O3NK7WA5K3URNA4OEZZRO', 'billing: refund', '', '{}', '', '{"n":5,"to":"a"}', '', '{"reason":"the grant that approved it has been withdrawn"}');
INSERT INTO public.items VALUES ('ACT-8S4E3S', 'client/42', 31, 'email', 'modified', '', 20, 1798521765911145, NULL, NULL, 1798521765915436, NULL, 1798521765930637, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"chat","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-29T05:22:45.915436Z","admin_seq":1}]', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:c7d68f5190ef950401e30b1417dee27f9890ab52481825d510079a1122c28259', '', '[erased]', '', '{}', '', '{}', '{}', '');
INSERT INTO public.items VALUES ('ACT-NYR765', 'client/42', 36, 'email', 'pending', '', 70, 1798528965987927, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"chat","approvals_required":1}', '', '', '{"fixed":70,"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:3bfa2ff2075208f8ef2f8bdd52eb449f61e98407821b70f2ffb5f268b7b0ac8b', 'CIVOXE7ABI37YQB7RC4DFH4JCY', 'Charge the client', '', '{}', '', '{"to":"choi@example.com"}', '', '');
INSERT INTO public.items VALUES ('ACT-3DH59G', 'client/7', 1, 'email', 'pending', '', 20, 1798528965992994, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"chat","approvals_required":1}', '', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:cd3bd52aa2487262b7e88dc011c9b0f8fda081ad2225f11240f3e002c32c07ee', 'VZQLWBQUVJLTWQN65R6GNTV2SY', 'Charge the client', '', '{}', '', '{}', '', '');
INSERT INTO public.items VALUES ('ACT-RDJV3N', 'client/42', 40, 'payroll', 'modified', '', 20, 1798529026048918, NULL, NULL, 1798529026063525, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'user:dan', '', 'passkey', '{"proof_required":"passkey","approvals_required":2}', '[{"by":"user:cho","proof":"passkey","at":"2026-12-29T07:23:46.05105Z","admin_seq":10},{"by":"user:dan","proof":"passkey","at":"2026-12-29T07:23:46.063525Z","admin_seq":10}]', 'signed', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:bac818bcaa693f12c13c72571aba50110aa1caf29ee215a163c59999ef209515', 'BFXAM5R6CF4ICBMY3263MXSMZZ', 'Charge the client', '', '{}', '', '{"amount":90.00,"memo":"\u00e9"}', '{"amount":100.00}', '');
INSERT INTO public.items VALUES ('ACT-NMSQ0C', 'client/42', 43, 'payroll', 'pending', '', 20, 1798529026077387, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"passkey","approvals_required":2}', '[{"by":"user:dan","proof":"passkey","at":"2026-12-29T07:23:46.081162Z","admin_seq":10}]', 'signed', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:35a97bd86bb582e29a5d8a316f9d302379f1cc51ea6b5fe0d6f1a158e6d6347a', 'GND5RRB7P3NUAM3BJL2TIFXYDQ', 'Charge the client', '', '{}', '', '{"amount":7}', '', '');
INSERT INTO public.items VALUES ('ACT-3DX999', 'client/42', 45, 'email', 'pending', '', 20, 1798529026083542, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"chat","approvals_required":1}', '', '', '{"severity":20,"caller_weight":50}', '', '', '', '', 'a681edf419842c6c4e9d7bf0f34baa32527fcac80230dcc29a0723edebbdea19', 'f0385fd32c2f82c51504be746097595c561d572b46732259a7ffd9bd44b4dd58', 'v1:2cbf96a1f7c70efd367f1a8990351defe188e00f5a27b0be6055ea0481c06430', 'CTI3PKKHZOFVBMUGLRUT5F5WPZ', 'Charge the client', '', '{}', '', '{"to":"han@example.com"}', '', '');
INSERT INTO public.items VALUES ('ACT-SN6S1B', 'client/42', 46, 'tool_call', 'approved', '', 20, 1798529026084988, NULL, 1798529626084988, 1798529026094672, 1798532626094672, NULL, NULL, NULL, NULL, 1798532626094672, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-29T07:23:46.094672Z","admin_seq":10}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', '012abe4dbbf1466375ecb7840e0c06783d728b49b69f0a02318f55267a79315d', '', 'v1:5b017ad9314bece5b02119317f0c0a0ad720eed6a5b4f5ab9dbd6a33eec449e6', 'XLZPKIYXOCXHBRRLXZLFNCYLX3', 'billing: refund', 'fine', '{}', '', '{"n":6}', '', '');
INSERT INTO public.items VALUES ('ACT-28DM47', 'client/42', 48, 'tool_call', 'approved', '', 20, 1798529026096259, NULL, 1798529626096259, 1798529026097437, 1798532626097437, NULL, NULL, NULL, NULL, 1798532626097437, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-29T07:23:46.097437Z","admin_seq":10}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', '099cc8099c5965647e0642cea06c38ee53be188340b1c324088ba196872730d3', '', 'v1:d9b54342458de0aa59df4dfc0dc8e40e4edb59941b2a2a33324c84ff553cb0b9', 'SZ7DJ5X7DZ6SLZU2L7XKDZNC23', 'billing: refund', '', '{}', '', '{"n":7,"to":"b"}', '', '');
INSERT INTO public.marks VALUES ('client/42', 'content', '66e1af2ab93e64c4f15a12920023005c9b12442b5cd659905c2db1f36b819a4c', '', 'ACT-QFW6K6', 1798521765531273, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '05d39c3a573217cb46f090b2a08aa2924c69bdd84eda8173d8e6fa8b88f2bf31', '', 'ACT-NQFXDY', 1798521765548537, 1);
INSERT INTO public.marks VALUES ('client/42', 'party', '한빛상사', '', 'ACT-NQFXDY', 1798521765548537, 1);
INSERT INTO public.marks VALUES ('client/42', 'amount', '4d5e7d287abd5743e98d08023a5ce13e84c236a8b842a62de6f4cfa5aa3f253a', '0000000000000000009.9000', 'ACT-NQFXDY', 1798521765548537, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', 'bc51633e185e0f1e32a1f0959422b3065c5c457cb15785029441601f961ce198', '', 'ACT-0RHHQY', 1798521765594844, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', 'b3a8ae2d1dbc2d5f1aee7a63b59617ea5607de2181e7bed0c4ce921516e06fb2', '', 'ACT-57DCYT', 1798521765676099, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '4e1802c18d8d8619462b0a9a977b0f3149a925186785d32b21111e8ce3c311e4', '', 'ACT-Z1GK1C', 1798521765749665, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '7cdab931c697aa75a5049460f55c7eec50a84b9b9318ddae9f5d749386fbae12', '', 'ACT-PT3HC5', 1798521765810780, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '1ac4f9e723d8a6b68984507a03b8e452767653b03d7bcfa444bb251c95d8338b', '', 'ACT-YPSEWZ', 1798521765842506, 1);
INSERT INTO public.marks VALUES ('client/42', 'party', 'a', '', 'ACT-YPSEWZ', 1798521765842506, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '21598bfcc8390125b8142e3bc956cbdc2f426f178b0738e22759aaca9dc716ae', '', 'ACT-RDJV3N', 1798529026063525, 1);
INSERT INTO public.marks VALUES ('client/42', 'amount', 'd1fa9dd8fede8de3af38db8157ab497bc68f5ae9f99fc2572458224f6ae5ac48', '0000000000000000090.0000', 'ACT-RDJV3N', 1798529026063525, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '9b96e01898941959014abad0cfd351852331ee1b4b2faa92b27d2a8fa88392a2', '', 'ACT-SN6S1B', 1798529026094672, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '95a3e366255abc968b671d83db8ad4bb194a8aa1e20c72ee759a2889d6fb1bfd', '', 'ACT-28DM47', 1798529026097437, 1);
INSERT INTO public.marks VALUES ('client/42', 'party', 'b', '', 'ACT-28DM47', 1798529026097437, 1);
INSERT INTO public.notify_cursors VALUES ('target', 'client/42', 50);
INSERT INTO public.notify_outbox VALUES ('target', 'client/42', 1, 'queued', 'ACT-NQFXDY', 1798521765473141, 1798529026106488, 1798532626106488, 0, '');
INSERT INTO public.notify_targets VALUES ('', 1798521765449089, '', NULL, 0, '', NULL, 0, 0, NULL);
INSERT INTO public.notify_targets VALUES ('target', 1798521765449089, '', NULL, 1, 'it answered 503', 1798529026106488, 0, 0, NULL);
INSERT INTO public.passkeys VALUES ('VDdISzdFTlJYSU5EWk8zNERJNkZWMlRTWkM=', 'cho', 'ZWsSpZjMIlay+YoLNwLmI/ca/G+AQHwamhbBY7rHs8E=', 'MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAELzX245cqETGn2V66+a2hBk+CCoNitSuZ/YfH4xepUxVDPnWy8BeE0ZUNP4IEgBbGL/8YUQv7Xwx+DH/sxLd+Ww==', 'approvals.example.com', 'test', 1798529026036081, 1798529026051050, 0, NULL);
INSERT INTO public.passkeys VALUES ('T0tDTjdKUFI3SEk1TjZYUVQ1NlZaUldHNVM=', 'dan', 'ZAo7wjrKbWtvT92ObxyjMPPzFCxutuhQerHyz3BxkNY=', 'MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE3olo+BVov/DRJzniUmB5P4Ik3VJbPe7t7QB1tufRvJbueNkiHGdRJoT1LW4xBKgiGbcUIvn1akMYc0vIkI/00A==', 'approvals.example.com', 'test', 1798529026044179, 1798529026081162, 0, NULL);
INSERT INTO public.search VALUES (1798521765473141, 1, 'ACT-NQFXDY', 'act-nqfxdy
wire
請求書 <b>
payee: 한빛상사, amount: 9.90, id: 9007199254740993
fine', 'client/42', 'modified', 'succeeded', 'wire');
INSERT INTO public.search VALUES (1798521765490432, 2, 'ACT-JPXFVA', 'act-jpxfva
email
charge the client
to: kim@example.com
', 'client/42', 'expired', 'expired', 'email');
INSERT INTO public.search VALUES (1798521765519970, 4, 'ACT-QFW6K6', 'act-qfw6k6
email
charge the client
to: lee@example.com
wrong address', 'client/42', 'rejected', 'rejected', 'email');
INSERT INTO public.search VALUES (1798521765576570, 9, 'ACT-0RHHQY', 'act-0rhhqy
email
charge the client
', 'client/42', 'cancelled', 'cancelled', 'email');
INSERT INTO public.search VALUES (1798521765637177, 13, 'ACT-57DCYT', 'act-57dcyt
tool_call
billing: refund
n: 1
fine', 'client/42', 'approved', 'stale', 'tool_call');
INSERT INTO public.search VALUES (1798521765728699, 17, 'ACT-Z1GK1C', 'act-z1gk1c
tool_call
billing: refund
n: 2
fine', 'client/42', 'approved', 'lapsed', 'tool_call');
INSERT INTO public.search VALUES (1798521765761646, 19, 'ACT-PT3HC5', 'act-pt3hc5
tool_call
billing: refund
n: 3
fine', 'client/42', 'approved', 'failed', 'tool_call');
INSERT INTO public.search VALUES (1798521765818295, 22, 'ACT-QWY87P', 'act-qwy87p
tool_call
billing: drop
table: users
the rule matches', 'client/42', 'rejected', 'denied', 'tool_call');
INSERT INTO public.search VALUES (1798521765831118, 24, 'ACT-YPSEWZ', 'act-ypsewz
tool_call
billing: refund
to: a, n: 4
', 'client/42', 'approved', 'lapsed', 'tool_call');
INSERT INTO public.search VALUES (1798521765891913, 27, 'ACT-6J1Z72', 'act-6j1z72
tool_call
billing: refund
to: a, n: 5
', 'client/42', 'approved', 'stale', 'tool_call');
INSERT INTO public.search VALUES (1798521765911145, 31, 'ACT-8S4E3S', 'act-8s4e3s', 'client/42', 'modified', 'modified', 'email');
INSERT INTO public.search VALUES (1798528965987927, 36, 'ACT-NYR765', 'act-nyr765
email
charge the client
to: choi@example.com
', 'client/42', 'pending', 'pending', 'email');
INSERT INTO public.search VALUES (1798528965992994, 1, 'ACT-3DH59G', 'act-3dh59g
email
charge the client
', 'client/7', 'pending', 'pending', 'email');
INSERT INTO public.search VALUES (1798529026048918, 40, 'ACT-RDJV3N', 'act-rdjv3n
payroll
charge the client
amount: 90.00, memo: é
', 'client/42', 'modified', 'unclaimed', 'payroll');
INSERT INTO public.search VALUES (1798529026077387, 43, 'ACT-NMSQ0C', 'act-nmsq0c
payroll
charge the client
amount: 7
', 'client/42', 'pending', 'pending', 'payroll');
INSERT INTO public.search VALUES (1798529026083542, 45, 'ACT-3DX999', 'act-3dx999
email
charge the client
to: han@example.com
', 'client/42', 'pending', 'pending', 'email');
INSERT INTO public.search VALUES (1798529026084988, 46, 'ACT-SN6S1B', 'act-sn6s1b
tool_call
billing: refund
n: 6
fine', 'client/42', 'approved', 'unclaimed', 'tool_call');
INSERT INTO public.search VALUES (1798529026096259, 48, 'ACT-28DM47', 'act-28dm47
tool_call
billing: refund
to: b, n: 7
', 'client/42', 'approved', 'unclaimed', 'tool_call');
INSERT INTO public.servers VALUES ('server', 1798529026112376);
INSERT INTO public.settings VALUES ('key_fingerprint', '9b4ffc1df45a73cd');
INSERT INTO public.settings VALUES ('withdrawals_due', '');
INSERT INTO public.settings VALUES ('inbox_url', 'https://approvals.example.com');
INSERT INTO public.sign_ins VALUES ('6f4909642f6d1eb15c93c7b6bc1ff6198257ed8231d7e9805ecaa9b68a84201f', 'cookie', 'ana', 'a phone', 1798529026033528, 1801121026033528);
INSERT INTO public.store_identity VALUES ('D36XYGHLO2UZO7HRVXH23R7TZV');
INSERT INTO public.submissions VALUES ('form', 1798532626114444, '');
INSERT INTO public.topics VALUES ('*admin', 10, 'e2a0975fe69ce490fe8d9ca337c5ecf82a498fdf5ea4c3cabbbcd5af6925813a', 1798529026044179, 0, 10);
INSERT INTO public.topics VALUES ('client/42', 50, '11b490c302db09bc98a28371897ec1b73d9bb7e7bfb65504d4689375dd035d1f', 1798529026097437, 3, 50);
INSERT INTO public.topics VALUES ('client/7', 1, 'bb4dad2e3c9fb18e9e93e4d0cfdcbe7c23a1a4cd1481f7e08a23319869b3dd65', 1798528965992994, 1, 1);
INSERT INTO public.upstream_sign_ins VALUES ('billing', 'target', '281e5ee38fb05f20483bcac8a859addaab9b635f35d2904764ea28a979d45cd5331f');
INSERT INTO public.users VALUES ('admin', 'admin', '["*"]', '', NULL, '', NULL, '', 0, 0, NULL, '', '', '', '', NULL, NULL, '', NULL);
INSERT INTO public.users VALUES ('ana', 'reviewer', '["*"]', 'ana@example.com', 1798521765458015, 'e00d296203ca44920bb1a48aef59a9ed1aa21db7e30b2b9cfa4e7d1f3bd2d71f', NULL, 'f51249b154284d30d561f45dc1d860a3dd0ff19f175dd1eed67ceb9105695bcefeb02051ea71b9f73898862930e51d561db31bedbcdfb533ac17a587', 59950965, 0, NULL, '', '', '', '', NULL, NULL, '', NULL);
INSERT INTO public.users VALUES ('bot', 'agent', '["client/*"]', '', 1798528966012587, '59ccf3fd2c142f0c2568671ca3e96dc5a3aebe201da1168cacd4231262af2947', NULL, '', 0, 0, NULL, '', '', '', '', NULL, NULL, '', NULL);
INSERT INTO public.users VALUES ('cho', 'reviewer', '["*"]', '', 1798529026034763, 'f28922a4ae5c9f57a42ec685fc04b7ab40448b006625d80b23400391c04ef019', NULL, '', 0, 0, NULL, '', '', '', '', NULL, NULL, '', NULL);
INSERT INTO public.users VALUES ('dan', 'reviewer', '["*"]', '', 1798529026038598, '5eeb33ce2d94f34ea61558a96e16cd98639e3f4386f3e029e41aa6d4c9a5781f', NULL, '', 0, 0, NULL, '', '', '', '', NULL, NULL, '', NULL);
ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (topic, seq);
ALTER TABLE ONLY public.grants
    ADD CONSTRAINT grants_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.items
    ADD CONSTRAINT items_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.marks
    ADD CONSTRAINT marks_pkey PRIMARY KEY (topic, class, name, value);
ALTER TABLE ONLY public.notify_cursors
    ADD CONSTRAINT notify_cursors_pkey PRIMARY KEY (target, topic);
ALTER TABLE ONLY public.notify_outbox
    ADD CONSTRAINT notify_outbox_pkey PRIMARY KEY (target, topic, seq, type);
ALTER TABLE ONLY public.notify_targets
    ADD CONSTRAINT notify_targets_pkey PRIMARY KEY (target);
ALTER TABLE ONLY public.passkeys
    ADD CONSTRAINT passkeys_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.search
    ADD CONSTRAINT search_pkey PRIMARY KEY (created_at, seq, id);
ALTER TABLE ONLY public.servers
    ADD CONSTRAINT servers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.settings
    ADD CONSTRAINT settings_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.sign_ins
    ADD CONSTRAINT sign_ins_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY public.submissions
    ADD CONSTRAINT submissions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.topics
    ADD CONSTRAINT topics_pkey PRIMARY KEY (topic);
ALTER TABLE ONLY public.upstream_sign_ins
    ADD CONSTRAINT upstream_sign_ins_pkey PRIMARY KEY (name, target);
ALTER TABLE ONLY public.users
    ADD CONSTRAINT users_pkey PRIMARY KEY (name);
CREATE INDEX events_item ON public.events USING btree (item_id, seq) WHERE (type <> 'queued'::text);
CREATE INDEX grants_live ON public.grants USING btree (topic, expires_at);
CREATE INDEX items_due ON public.items USING btree (due_at, topic) WHERE (due_at IS NOT NULL);
CREATE INDEX items_history ON public.items USING btree (topic, created_at, seq, status);
CREATE INDEX items_open ON public.items USING btree (topic, created_at, seq) WHERE ((status = ANY (ARRAY['approved'::text, 'modified'::text])) AND (outcome = ANY (ARRAY[''::text, 'running'::text])));
CREATE INDEX items_pending ON public.items USING btree (topic, priority DESC, COALESCE(deadline, '9000000000000000000'::bigint), created_at, seq) WHERE (status = 'pending'::text);
CREATE UNIQUE INDEX items_repeat ON public.items USING btree (topic, repeat_key) WHERE (repeat_key <> ''::text);
CREATE INDEX marks_item ON public.marks USING btree (item_id);
CREATE INDEX marks_recent ON public.marks USING btree (topic, class, at);
CREATE INDEX notify_outbox_due ON public.notify_outbox USING btree (target, due_at, seq);
CREATE INDEX passkeys_user ON public.passkeys USING btree (user_name);
CREATE INDEX sign_ins_user ON public.sign_ins USING btree (user_name);
CREATE INDEX submissions_expiry ON public.submissions USING btree (expires_at);
CREATE UNIQUE INDEX users_subject ON public.users USING btree (issuer, subject, owner) WHERE (issuer <> ''::text);
CREATE UNIQUE INDEX users_token ON public.users USING btree (token_hash) WHERE (token_hash <> ''::text);
