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
    totp_locked_until bigint
);
INSERT INTO public.countersign_format VALUES (2);
INSERT INTO public.events VALUES ('*admin', 1, '', 'user_added', 1798520837242284, 'local:owner', 'reviewer', '{"change":{"name":"ana","role":"reviewer","topics":["*"]}}', '', '23cde5d6625f8ec867c1dff553d78ec418cb39c1ef04a113222b67c40c9741a3', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 1, 'ACT-FQA01H', 'queued', 1798520837248978, 'agent:bot', '', '{"digest":"v1:bf18fd2b0fdf5896affbc406951c384814effc1a2ab0b67325abff2292bf99ab","terms":{"kind":"wire","ranking":{"severity":80,"caller_weight":50},"deadline":"2020-01-02T23:59:59Z"},"bar":{"proof_required":"chat","approvals_required":2},"rule":"two people"}', '', '48681718ec12da25e8bca2093bc13cc71ad9dfd86f72d20d848e82aa35d79d32', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 2, 'ACT-P8W2JY', 'queued', 1798520837251127, 'agent:bot', '', '{"digest":"v1:d455be76ee7cbb6d817bb86b822bb9eceb7e5d7b0df6038ef1c06dec36c91235","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-29T05:08:17.251127Z"},"bar":{"proof_required":"chat","approvals_required":1}}', '', '3e2fc6e25872c0991abcd702e51cefb941d85fe4e8fee8278e1c69e7c73a0116', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 3, 'ACT-FQA01H', 'voted', 1798520837254969, 'user:ana', 'reviewer', '{"digest":"v1:bf18fd2b0fdf5896affbc406951c384814effc1a2ab0b67325abff2292bf99ab","admin_seq":1}', 'fb1983b8cc875e1035f720abb5e239d564c9553dd24827ac1b6ba486454d6468', '8072554ef40d34adf04f046eedf74904af9e6329ad5584c97dac9256f436239a', 'WQHVGXMSQGLM5G3XEQ7OW6VDXZ', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 4, 'ACT-WFXVWA', 'queued', 1798520837257338, 'agent:bot', '', '{"digest":"v1:de5d444d48b3d52ca38cae260fe6401ffde1e4ad3b28bd4898145a6da4760905","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', '6b999f188daf9ff5374a55763eedcfe2fced0f6c33584af2fa71e7566215c553', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 5, 'ACT-WFXVWA', 'rejected', 1798520837265822, 'user:ben', 'reviewer', '{"digest":"v1:de5d444d48b3d52ca38cae260fe6401ffde1e4ad3b28bd4898145a6da4760905"}', 'd2abb8b028dc5f3cb11c448d5542921e55440349a4b7572d6bf17746e9540220', '9f08d2f2f50dac3d633590770711afe5a2184cf5fb07cb1f0edfa6e457356aff', 'KJXCBSIIBZ6GZLKASKZ4KHATXF', 'wrong
address', '', '');
INSERT INTO public.events VALUES ('client/42', 6, 'ACT-FQA01H', 'edited', 1798520837270056, 'user:ben', 'reviewer', '{"digest":"v1:e7956d855d16a3dabb7b0aba2f2fadae1086bce9aa2d336b4e01291fa873be9b","admin_seq":1}', 'feb5c3d7bf54504fdfce13f1b477694823b9e917f710198421007f42171cc2f3', '5c98d79b9bd123f769174f1ebc5747cd3e19f6cd5bb5d4d86ad3cc9aadb0275c', '63Y6IPROSQ6LWNKJI7ZCHZGJU3', 'less', '{"amount":9.90}', '');
INSERT INTO public.events VALUES ('client/42', 7, 'ACT-FQA01H', 'approved', 1798520837277250, 'user:ana', 'reviewer', '{"digest":"v1:e7956d855d16a3dabb7b0aba2f2fadae1086bce9aa2d336b4e01291fa873be9b","admin_seq":1}', '79f9611d971a9092136d9286192193352543a170936552bdcb7b1e74e58ca8be', '23bd4c03b38e3eba5d77b4b18a8b54fe929c8f7f55ec0b2af3de8e0e9494ed53', '2KYYPCUFQKB57PPJEMWW23QSB4', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 8, 'ACT-FQA01H', 'claimed', 1798520837289213, 'agent:bot', '', '{"digest":"v1:e7956d855d16a3dabb7b0aba2f2fadae1086bce9aa2d336b4e01291fa873be9b"}', '', '24473f18603d3f3e0f98c4c8c1e146e732aed7abf0dacaa67325bc69e4b23a2a', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 9, 'ACT-1FQ92H', 'queued', 1798520837299337, 'agent:bot', '', '{"digest":"v1:b64ba564294d4c8361a83bc07a84d99a09c086e9111be94493d3e359d806e582","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', 'da62011aaf348ee81cd0c31e58dbdf0d3c780d93b15d3d85e076d50433071282', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 10, 'ACT-1FQ92H', 'approved', 1798520837314533, 'user:ana', 'reviewer', '{"digest":"v1:b64ba564294d4c8361a83bc07a84d99a09c086e9111be94493d3e359d806e582","admin_seq":1}', 'df3e9dbd63af527efd43be70673f7ebe03038fc7e56984028e5dd7a1a78dd4ae', '3e673133982832164460e0028e0fbf002afd70df52d2df5547c17512984510f6', 'AMIVJ6GUVGJMK5XA2ABJSGVKBP', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 11, 'ACT-1FQ92H', 'cancelled', 1798520837318678, 'agent:bot', 'chat', '', '', '803772d8034d21024ddb10f50b3837f061b9ebaf511999f548006d800c2e851c', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 12, 'ACT-FQA01H', 'succeeded', 1798520837324901, 'agent:bot', '', '', '691340cb7fa4812d2c93859fb4f7218db0e9664ba82234d32ef50c530fa47bb6', 'ff82d3876d4e8725d8348fb5fe81f3b1a138a21acae1aaa7962637753cfe61e4', 'NJX7IE22U27OU5E54FLVAPNPYY', '', '', '{"ref":1.50}');
INSERT INTO public.events VALUES ('client/42', 13, 'ACT-36952Y', 'queued', 1798520837338876, 'agent:bot', '', '{"digest":"v1:82461470c3d142742ab9917d048cba6407371cce853efc73285847aa83d84d0b","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-29T05:17:17.338876Z","run_within_seconds":3600,"basis_digest":"d07b0fc018db5c4c479274a227334cba3df4fd7a06d958e89c954f6e3653e13a"},"bar":{"proof_required":"host","approvals_required":1}}', '', '29dada8fa2917851c607b73ec03d6412370ec4af5e848872454d9ea9392fee3c', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 14, 'ACT-36952Y', 'refused', 1798520837350700, 'agent:bot', 'chat', '{"refusal":"proof_required"}', '', 'e81f97b8b84705d9ab29789bc60df6d561c6a820106c19b133de3c0025763151', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 15, 'ACT-36952Y', 'approved', 1798520837358872, 'user:ana', 'reviewer', '{"digest":"v1:82461470c3d142742ab9917d048cba6407371cce853efc73285847aa83d84d0b","admin_seq":1}', '9e17be6ebd5453f483277362dba350779ac54533f62a873b7249100a7aaf82e9', 'c8ec5f1af24e904d266c06c260e70f9daa274d61f103f3a337edd594b7a4a681', 'JOC4VGZ4PJFGWACMYEET6KTTUZ', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 16, 'ACT-36952Y', 'stale', 1798520837377231, 'system', '', '', 'd620e26d316fa29edc3f91de5cf20b8a1d0301335bc67d7673025a5bf011513f', '685f02a616cfeb97d2aa08813ec4935016618d5e567ce405eafca1138d3af9a7', 'M67Z2WGOPC5QDWAXXOVSKDQ2YK', '', '', '{"reason":"the tool''s definition changed after the call was held"}');
INSERT INTO public.events VALUES ('client/42', 17, 'ACT-PW01R8', 'queued', 1798520837388878, 'agent:bot', '', '{"digest":"v1:4c61b4c329338b45ad292e294d27566881ac11ec3c946e24b4485f58a7f7ec28","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-29T05:17:17.388878Z","run_within_seconds":3600,"basis_digest":"eb69508944dcde89fbfb0deae4f25c63c98ed02449cc80a5609686cc35b8a7c0"},"bar":{"proof_required":"host","approvals_required":1}}', '', '6fc0373130b09c805c894813096753aa08557483452d77b597c3d2c867b47d10', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 18, 'ACT-PW01R8', 'approved', 1798520837407483, 'user:ana', 'reviewer', '{"digest":"v1:4c61b4c329338b45ad292e294d27566881ac11ec3c946e24b4485f58a7f7ec28","admin_seq":1}', '0ef09b9cc9b4934ed9a457a71ea8f046414202b7126494e1badfc7da2bc356cf', 'b916a7aa69809413d62ba932c6fd1d603a58e9be6f5675480f0ccfe4f3d0b109', 'G4V47RFPDIRCH4GNLQX2KU5LIP', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 19, 'ACT-X80BJ3', 'queued', 1798520837421232, 'agent:bot', '', '{"digest":"v1:3c6334c29fb6f26ab52e1e8bd2b0d243c99896219234c34c33c38264dbc53651","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-29T05:17:17.421232Z","run_within_seconds":3600,"basis_digest":"430adebfe9ed2f029c37052a8f742ddc30066b236e6158ab72f4178d17034ba8"},"bar":{"proof_required":"host","approvals_required":1}}', '', 'b1430570465ddd67c44431aee17ab0d828c3da7ec6f77f97124d9317278adbc6', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 20, 'ACT-X80BJ3', 'approved', 1798520837436410, 'user:ana', 'reviewer', '{"digest":"v1:3c6334c29fb6f26ab52e1e8bd2b0d243c99896219234c34c33c38264dbc53651","admin_seq":1}', '46b87aa147c3756b07b2b8a9cb7a8e770eae8b246775415441226762339ade99', 'e0c136145ea1a8958474ac980c5d391beeb941da70b9ab1af2822b27851424f4', 'KEDZIIAO6OUMFNW2CFW6SI5QBL', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 21, 'ACT-X80BJ3', 'claimed', 1798520837451932, 'agent:bot', '', '{"digest":"v1:3c6334c29fb6f26ab52e1e8bd2b0d243c99896219234c34c33c38264dbc53651","call_id":"call-1"}', '', '2cee2891a5dffe480a5aa949baa400bd70ae0c85ab33a28affb3a333538e9d16', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 22, 'ACT-PV0K4M', 'queued', 1798520837490351, 'agent:bot', '', '{"digest":"v1:7885ee0d24a5b50d7b19dd719b83712b4ceb7f985b15e5b76f5837f80a0d25b8","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"drop"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-29T05:17:17.490351Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1},"rule":"never"}', '', 'dd816ba792e22a7a304c7593e4636d03491064b43faf124e173255717ef9e622', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 23, 'ACT-PV0K4M', 'denied', 1798520837490351, 'system', '', '', 'a38abe7166072068b43c3838c71262fa3dddc0d0557721785dc420e6d561add5', 'c9f2bab88f6ddd6863feb88baf1d64a088e9985d63b9255fc1b09abe0f54dd6f', 'VHRQ3Q3KGRCGRJAIXYB7YXTZLF', 'the rule matches', '', '');
INSERT INTO public.events VALUES ('client/42', 24, 'ACT-JYSJ2Z', 'queued', 1798520837506967, 'agent:bot', '', '{"digest":"v1:aee5eee5a631826ab1b757972fb5f7daed075fc061643fb9485c5e31a093d344","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-29T05:17:17.506967Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1}}', '', '0ed2bdf15634f692fb6543ff2da081707c5a8855455c797e13eb46be2ba7da5c', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 25, 'ACT-JYSJ2Z', 'approved', 1798520837514101, 'user:ana', 'reviewer', '{"digest":"v1:aee5eee5a631826ab1b757972fb5f7daed075fc061643fb9485c5e31a093d344","admin_seq":1}', '', 'ff5392f705fc067e64f51f131e0d27fe62b8c4dadc3eb6eab3fa9196a19688a7', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 26, 'ACT-JYSJ2Z', 'granted', 1798520837514101, 'user:ana', 'reviewer', '', '1548d39306f32ae7ec9444cab2de6ea8cbe5a6ec949b38cd9bae0f54b57f4e27', '9a1271db315a6ecd9bd3149f87182842c6bd37bcf68a90b71a630fc983864e48', '33PDUR2WLKTKDTK4M5Z4B3ZF7I', '', '', '{"id":"ACT-JYSJ2Z","topic":"client/42","requester":"agent:bot","tool":"billing: refund","any":["n"],"uses":20,"used":0,"granted_by":"user:ana","granted_at":"2026-12-29T05:07:17.514101Z","expires_at":"2026-12-29T06:07:17.514101Z"}');
INSERT INTO public.events VALUES ('client/42', 27, 'ACT-BG1NRD', 'queued', 1798520837549069, 'agent:bot', '', '{"digest":"v1:a9d4924dae92aa8f54bd6831553f5dc01e42a627bcfde7274c4b9503327c51a1","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-29T05:17:17.549069Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1}}', '', 'e8fe30c615a168f681d61a897586c7eb90c7013f7c7507a181a178e2455e1adb', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 28, 'ACT-BG1NRD', 'approved', 1798520837549069, 'user:ana', 'reviewer', '{"digest":"v1:a9d4924dae92aa8f54bd6831553f5dc01e42a627bcfde7274c4b9503327c51a1","grant":"ACT-JYSJ2Z"}', '', 'bf2d5c3a5bae778902bd8a6beb1745607d16971f5fc09f388c68696d14eb28d5', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 29, 'ACT-JYSJ2Z', 'revoked', 1798520837556111, 'user:ana', 'reviewer', '', '', '01702d84b9b936608dfe33b42fc6dca0846f655095eb6c293f9348a801d79c04', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 30, 'ACT-BG1NRD', 'stale', 1798520837556111, 'system', '', '', 'fc2da85b07405747ebb11230e00fa1feb1e5c684c9c9f56a9d5bfdbd97c16f1e', '20586351c7079199e4f4f8501a2c3489df29be06a6f54902b21e1279ce90f4e4', 'ZMS6IDCYTA5BVP3HIVKGQLMIR5', '', '', '{"reason":"the grant that approved it has been withdrawn"}');
INSERT INTO public.events VALUES ('client/42', 31, 'ACT-W5F5A3', 'queued', 1798520837563727, 'agent:bot', '', '{"digest":"v1:d0e98682735370f97ead47667b2ff0b09a5dd6e86cc43a9c2bbbc870e98e726c","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', '5688a76425e8ba97f4a598c79557fac60ece1eed269b35bba164f58a941067a2', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 32, 'ACT-W5F5A3', 'modified', 1798520837568978, 'user:ana', 'reviewer', '{"digest":"v1:d96ebfe6ed7b6aa08892771c58a3fffc96e7874841928a4987004c89f9d68e64","admin_seq":1}', '5e22985db39aae29f43956a32bd0690f744f0c8d5197b3c553627c9782c09df8', '8291b65c6a5ae230989c3c428672f9c0ff0e6e331a36e9cc2dd8c79b14502c21', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 33, 'ACT-W5F5A3', 'erased', 1798520837572801, 'local:owner', 'reviewer', '', '', '391a9adee1c5ff8ed2e2cc4ffe7eda401533bd43d22546faf6563297c2675153', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 34, 'ACT-X80BJ3', 'unknown', 1798528037596932, 'system', '', '', '', 'b84996c0c6995660c9fc4350fd318a76e628037ff1485563db1060388b20b19e', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 35, 'ACT-X80BJ3', 'failed', 1798528037596932, 'user:ana', 'reviewer', '', '04553720d74e1515c81ba2c9cc2217e87305b67161c5480196151901ccd72a80', '75253a9d4725a39d413051629225f1b71bbabbc8744fce543aa11f450a1a7272', 'TJGFMQA3PVVQG6Q74QEEBAHTE3', 'not in the ledger', '', '');
INSERT INTO public.events VALUES ('client/42', 36, 'ACT-66QYBN', 'queued', 1798528037607419, 'agent:bot', '', '{"digest":"v1:fa8c8cdd3059fc620533954045d5dd82f643ad92de0c26df295daa332f554165","terms":{"kind":"email","ranking":{"fixed":70,"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', '1e928bf02ba5a9ea42476b879b6fd5c70ed87de3ae44ddb3ed283b251cc22b2e', '', '', '', '');
INSERT INTO public.events VALUES ('client/7', 1, 'ACT-46E4W6', 'queued', 1798528037611075, 'agent:bot', '', '{"digest":"v1:774ff557bbb7ea028e5200181408f4d277115531e736f6ef606f6b5058beb4a5","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', 'dcdb9cbb5ce9359e4fc9b76689c15564aac8a3ca56b7a60a4c49a812d4769b16', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 37, 'ACT-P8W2JY', 'expired', 1798528037614097, 'system', '', '', '', '00ff8045638c52b597da7b79bc409c735d796c32fac280285cf2a522b8e25de6', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 38, 'ACT-PW01R8', 'lapsed', 1798528037614097, 'system', '', '', '', '5422fd6c193103a7c595d77bd0006fdb4cd299f06f9b28aa3d2d92eb3b03db29', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 39, 'ACT-JYSJ2Z', 'lapsed', 1798528037614097, 'system', '', '', '', '474dd0d85babca944032d4ed9263b98ff46e6e8bd71f092938a9bdc09e3ed716', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 2, '', 'user_added', 1798528037623091, 'local:owner', 'reviewer', '{"change":{"name":"bot","role":"agent","topics":["client/*"]}}', '', '56a23e6fb18fa14f2a457049ae6671ea13309296b2a95a1d34821d4bb33324be', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 3, '', 'totp_enrolled', 1798528037641269, 'local:owner', 'reviewer', '{"change":{"name":"ana"}}', '', '47ad663f80b5afbd093768c7232937e1410234bcd6ad875bdd724c7f1a881931', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 4, '', 'link_issued', 1798528097652781, 'local:owner', 'reviewer', '{"change":{"name":"ana"}}', '', '328484df21b0c64a908a2605ae893ca7024ac0c4e987f62c8a6432e1acedf6e6', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 5, '', 'signed_in', 1798528097658972, 'user:ana', 'reviewer', '{"change":{"name":"ana"}}', '', 'dce492745d2ba57b5fe7c45882c3aedcd5dd864568a24d9d104acd22d9c39d99', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 6, '', 'user_added', 1798528097667018, 'local:owner', 'reviewer', '{"change":{"name":"cho","role":"reviewer","topics":["*"]}}', '', '4b80f75d6fe794d90ed36d0d384ff2dacebd08692e97c43ff925a1778ad6590e', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 7, '', 'passkey_added', 1798528097687396, 'user:cho', 'reviewer', '{"change":{"name":"cho","value":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE2w4LlZRbhBtt79L5+KXYPjlAOwQ/UKaI8Wb1WRlogeI7VCATnTRAIyRKCTXs7kY3zegj9BjR2FMGjy6lDt5O7w=="}}', '', '4c518d76f2374a565d6c3debaca0c13284e3f3e103cd8aa97b89ba8aea1d4e1f', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 8, '', 'user_added', 1798528097707068, 'local:owner', 'reviewer', '{"change":{"name":"dan","role":"reviewer","topics":["*"]}}', '', '0dcc17e453cc2f8f84b44d8a325395e24fa5b31d705c6c65e32ef101f02783db', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 9, '', 'passkey_added', 1798528097717043, 'user:dan', 'reviewer', '{"change":{"name":"dan","value":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEnbksshib0Lh1QeeaiPW8KqAxmOhBiZYL+x5ZZgGlU5uKpiTD/bcJC6EskWPZf1qhQmM7jel3oQq2R10REmGGkQ=="}}', '', 'ce388dc1d6c57c34346e938101d3b2ec1a87dac3e0b14c22dda195609ff9a5cf', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 40, 'ACT-0DN1QV', 'queued', 1798528097731266, 'agent:bot', '', '{"digest":"v1:fd4790d888a9d725b60e9feebc270b3549291557e7581e41754ff44756be2639","terms":{"kind":"payroll","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"passkey","approvals_required":2},"rule":"signed"}', '', '2c727861d9a0ef5f078f53c11920997ae09ab3a8defa9ea954ae340287bf4af2', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 41, 'ACT-0DN1QV', 'edited', 1798528097741452, 'user:cho', 'passkey', '{"digest":"v1:ab0703a427a46afe4f19a6a7f4d546e5b529829673d95c0a128a7dc0794a6d5f","assertion":{"public_key":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE2w4LlZRbhBtt79L5+KXYPjlAOwQ/UKaI8Wb1WRlogeI7VCATnTRAIyRKCTXs7kY3zegj9BjR2FMGjy6lDt5O7w==","authenticator_data":"MjULkoWMvtlb9duCWEkqzeTTfYhxOq5Ext4iXnV+OkQFAAAAAA==","client_data":"eyJjaGFsbGVuZ2UiOiJibTg3R3oySE1TRkQyVVRKV095SjZVNktyVzdDbThNMEQtMTdEUXBsdFhFIiwiY3Jvc3NPcmlnaW4iOmZhbHNlLCJvcmlnaW4iOiJodHRwczovL2FwcHJvdmFscy5leGFtcGxlLmNvbSIsInR5cGUiOiJ3ZWJhdXRobi5nZXQifQ==","signature":"MEUCIQDtWlSQDQRze/rQz7jd+r9j0IOLz92kkACk0O5Fn9heTwIgDhGpL+sirr2WPTlQrrExixAecSwHuAviO/JONsA/Qt0="},"admin_seq":9}', '31fabb5d616e5639288d02d74898a4368adbe492c27e051bfa549b6f7b796cd7', '408b4e14605c83a529ca3f0db5fdefed3778e62fddd37a14e5232d71dfe44a81', 'HAOEHZ7YJRMDAYTEIYBF34NGTM', '', '{"amount":90.00,"memo":"\u00e9"}', '');
INSERT INTO public.events VALUES ('client/42', 42, 'ACT-0DN1QV', 'approved', 1798528097755450, 'user:dan', 'passkey', '{"digest":"v1:ab0703a427a46afe4f19a6a7f4d546e5b529829673d95c0a128a7dc0794a6d5f","assertion":{"public_key":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEnbksshib0Lh1QeeaiPW8KqAxmOhBiZYL+x5ZZgGlU5uKpiTD/bcJC6EskWPZf1qhQmM7jel3oQq2R10REmGGkQ==","authenticator_data":"MjULkoWMvtlb9duCWEkqzeTTfYhxOq5Ext4iXnV+OkQFAAAAAA==","client_data":"eyJjaGFsbGVuZ2UiOiJtVUlvaGNzd0F4MTAxREJzdkRsMURZdzltOTNiWEo0VXdIUUhfNTlLWVprIiwiY3Jvc3NPcmlnaW4iOmZhbHNlLCJvcmlnaW4iOiJodHRwczovL2FwcHJvdmFscy5leGFtcGxlLmNvbSIsInR5cGUiOiJ3ZWJhdXRobi5nZXQifQ==","signature":"MEUCIHHngRGu38riX9ZLBNSHFMhR+1dWaR9WMU89gKu7pzmmAiEA2ukUAx+FIFs5AcwKQIQk2XPfnXsm8FwzLUuJIXb/7j8="},"admin_seq":9}', '', '432cc593d75f56b00936ab2e7180a23a19bca20baebef59b05249ce86ec46acb', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 43, 'ACT-RVKQBG', 'queued', 1798528097761179, 'agent:bot', '', '{"digest":"v1:a3c90470ce85185741487f1e70ff24c559527906c667997f11cf7baa09a3ac0c","terms":{"kind":"payroll","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"passkey","approvals_required":2},"rule":"signed"}', '', '97d397d22b2aee8330e8b315d6f3323c275ef4411fcbbb7a8e82b6c31292d50e', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 44, 'ACT-RVKQBG', 'voted', 1798528097774862, 'user:dan', 'passkey', '{"digest":"v1:a3c90470ce85185741487f1e70ff24c559527906c667997f11cf7baa09a3ac0c","assertion":{"public_key":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEnbksshib0Lh1QeeaiPW8KqAxmOhBiZYL+x5ZZgGlU5uKpiTD/bcJC6EskWPZf1qhQmM7jel3oQq2R10REmGGkQ==","authenticator_data":"MjULkoWMvtlb9duCWEkqzeTTfYhxOq5Ext4iXnV+OkQFAAAAAA==","client_data":"eyJjaGFsbGVuZ2UiOiJGLVU5VjRKXzQzUXAxY1VCeDRkUjNCNjg0MzVEbjQyME1aU3pUZTNObm0wIiwiY3Jvc3NPcmlnaW4iOmZhbHNlLCJvcmlnaW4iOiJodHRwczovL2FwcHJvdmFscy5leGFtcGxlLmNvbSIsInR5cGUiOiJ3ZWJhdXRobi5nZXQifQ==","signature":"MEUCIQDgLrInLZ/h9a/l1liTcL/oa3ifzXhPTetXB+Wg0spV/AIgcS435DuMNWGLnn1/ulnx22cqc5fHsOZH+dgWKiWyp6k="},"admin_seq":9}', '', 'c9104f5c790a90c09ace95f46488ca76db686a42b835bccfe98f0a9ec5262911', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 45, 'ACT-4MV8NE', 'queued', 1798528097795245, 'agent:bot', '', '{"digest":"v1:1662fa989716d49a78b4f81cb1eb418b34da60af5bdc1414cbd54a774c6675d4","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', 'eda962a2c7351419213688c7587e40ab5c815d4b4e9cbca87bd8e5c6eace7ce4', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 46, 'ACT-1FKC62', 'queued', 1798528097807351, 'agent:bot', '', '{"digest":"v1:b207d41bcca80d607e75e5a2276ef4d77f9c97e94362415e63b7442b1ac29d81","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-29T07:18:17.807351Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1}}', '', '33df398c9f3597eb12f29b6b3878a728f6643a9afa4166e838d1ef612ab86e8a', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 47, 'ACT-1FKC62', 'approved', 1798528097829910, 'user:ana', 'reviewer', '{"digest":"v1:b207d41bcca80d607e75e5a2276ef4d77f9c97e94362415e63b7442b1ac29d81","admin_seq":9}', '545d5d4cdf0cc06ddc75dc6e63d42a26994d7121678687a9ed2e991c6940f492', 'd128129cd53214d8ffa391197f8a2ce2cfd62c2d4fed5b18fa05d28928964d02', 'JJCB3DCPJRQ4X4UDN4W5JHYM6D', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 48, 'ACT-Z3FPVQ', 'queued', 1798528097836590, 'agent:bot', '', '{"digest":"v1:e0bc926bfa534798d341c75de47716728a316074b1558162db4f468cfae262ba","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-29T07:18:17.83659Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1}}', '', '1a2a2cf4bae59947e9be5f215e7e354823017e395eb0cce0cfa5fb1005eb6269', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 49, 'ACT-Z3FPVQ', 'approved', 1798528097850975, 'user:ana', 'reviewer', '{"digest":"v1:e0bc926bfa534798d341c75de47716728a316074b1558162db4f468cfae262ba","admin_seq":9}', '', '2582c5df62557c04ff9c883acffa9b3ab92f6defe90bd66bf55d538cb76ec655', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 50, 'ACT-Z3FPVQ', 'granted', 1798528097850975, 'user:ana', 'reviewer', '', '95f5b82ad12d32172e1de205e8ac6c084bf4cd4df2bae80037c83b6d1e7f473d', 'c518c84f5363507373ae99f6662b01e1b6865d184920dca1891ded13886d154b', 'RGZQSG6FMGRCJ6AD5SQGVWUI5H', '', '', '{"id":"ACT-Z3FPVQ","topic":"client/42","requester":"agent:bot","tool":"billing: refund","any":["n"],"uses":20,"used":0,"granted_by":"user:ana","granted_at":"2026-12-29T07:08:17.850975Z","expires_at":"2026-12-29T08:08:17.850975Z"}');
INSERT INTO public.grants VALUES ('ACT-JYSJ2Z', 'client/42', 'agent:bot', 'billing: refund', '["n"]', '', 20, 1, 'user:ana', 1798520837514101, 1798524437514101, 1798520837556111, '');
INSERT INTO public.grants VALUES ('ACT-Z3FPVQ', 'client/42', 'agent:bot', 'billing: refund', '["n"]', '', 20, 0, 'user:ana', 1798528097850975, 1798531697850975, NULL, '');
INSERT INTO public.items VALUES ('ACT-FQA01H', 'client/42', 1, 'wire', 'modified', 'succeeded', 81, 1798520837248978, 1578009599000000, NULL, 1798520837277250, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'user:ana', 'agent:bot', 'reviewer', '{"proof_required":"chat","approvals_required":2}', '[{"by":"user:ben","proof":"reviewer","at":"2026-12-29T05:07:17.270056Z","admin_seq":1},{"by":"user:ana","proof":"reviewer","at":"2026-12-29T05:07:17.27725Z","admin_seq":1}]', 'two people', '{"severity":80,"caller_weight":50}', '', '', '', '', 'f7353bf60b3fa3036f46de995881e9ad41bbf43ce296a688499b7da504087a8c', '3e2f0696a9d09b925c340aec6f178dc7695e8bdad3e30fd80babeb3f99c36448', 'v1:e7956d855d16a3dabb7b0aba2f2fadae1086bce9aa2d336b4e01291fa873be9b', 'UHWWJDFVN6J2V3NEO7LCT6XM4V', '請求書 ‮<b>', 'fine', '{"severity":"high"}', '', '{"payee":"한빛상사","id":9007199254740993,"amount":9.90}', '{"payee":"한빛상사","id":9007199254740993,"amount":10.10}', '{"ref":1.50}');
INSERT INTO public.items VALUES ('ACT-P8W2JY', 'client/42', 2, 'email', 'expired', '', 20, 1798520837251127, NULL, 1798520897251127, 1798520897251127, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"chat","approvals_required":1}', '', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:d455be76ee7cbb6d817bb86b822bb9eceb7e5d7b0df6038ef1c06dec36c91235', 'G4AMJD5XKMWK5YYHNENACUZT55', 'Charge the client', '', '{}', '', '{"to":"kim@example.com"}', '', '');
INSERT INTO public.items VALUES ('ACT-WFXVWA', 'client/42', 4, 'email', 'rejected', '', 20, 1798520837257338, NULL, NULL, 1798520837265822, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'user:ben', '', 'reviewer', '{"proof_required":"chat","approvals_required":1}', '', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:de5d444d48b3d52ca38cae260fe6401ffde1e4ad3b28bd4898145a6da4760905', 'XMV2TN6P7XZMZ4ON7ANJW4RTWB', 'Charge the client', 'wrong
address', '{}', '', '{"to":"lee@example.com"}', '', '');
INSERT INTO public.items VALUES ('ACT-1FQ92H', 'client/42', 9, 'email', 'cancelled', '', 20, 1798520837299337, NULL, NULL, 1798520837318678, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'agent:bot', '', 'chat', '{"proof_required":"chat","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-29T05:07:17.314533Z","admin_seq":1}]', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:b64ba564294d4c8361a83bc07a84d99a09c086e9111be94493d3e359d806e582', '757QK5TGJH3YXQQONIZJAOUVJD', 'Charge the client', '', '{}', '', '{}', '', '');
INSERT INTO public.items VALUES ('ACT-36952Y', 'client/42', 13, 'tool_call', 'approved', 'stale', 20, 1798520837338876, NULL, 1798521437338876, 1798520837358872, 1798524437358872, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-29T05:07:17.358872Z","admin_seq":1}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', '262f5e25fc94e217ed46d9de2ccc85cf5c8c5150704e16e05609487f3f5b2351', '', 'v1:82461470c3d142742ab9917d048cba6407371cce853efc73285847aa83d84d0b', 'GIXKMI6W3AQNKHBBOWZQJSOAXU', 'billing: refund', 'fine', '{}', '{"definition":"d1","pins":[{"kind":"file","name":"/srv/a","state":"s1"}]}', '{"n":1}', '', '{"reason":"the tool''s definition changed after the call was held"}');
INSERT INTO public.items VALUES ('ACT-PW01R8', 'client/42', 17, 'tool_call', 'approved', 'lapsed', 20, 1798520837388878, NULL, 1798521437388878, 1798520837407483, 1798524437407483, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-29T05:07:17.407483Z","admin_seq":1}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', 'eb2444bac8fdb58fea1478d0300e0d8ea44ae1e838d02be996a69f9b5c27a437', '', 'v1:4c61b4c329338b45ad292e294d27566881ac11ec3c946e24b4485f58a7f7ec28', 'XG744CQNJD5TDW7QFW3DGFHBL2', 'billing: refund', 'fine', '{}', '{"definition":"d1","pins":[{"kind":"file","name":"/srv/a","state":"s1"}]}', '{"n":2}', '', '');
INSERT INTO public.items VALUES ('ACT-X80BJ3', 'client/42', 19, 'tool_call', 'approved', 'failed', 20, 1798520837421232, NULL, 1798521437421232, 1798520837436410, 1798524437436410, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', 'agent:bot', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-29T05:07:17.43641Z","admin_seq":1}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', 'call-1', '', '9c9b29f115faaf2ce860afc288a1b75d9401a0fc7d5c1b8c19752d8493ffeb77', '', 'v1:3c6334c29fb6f26ab52e1e8bd2b0d243c99896219234c34c33c38264dbc53651', 'OK2AXBXKOJBNN7FU2V5ZZLYQUV', 'billing: refund', 'fine', '{}', '{"definition":"d1","pins":[{"kind":"file","name":"/srv/a","state":"s1"}]}', '{"n":3}', '', '');
INSERT INTO public.items VALUES ('ACT-PV0K4M', 'client/42', 22, 'tool_call', 'rejected', '', 20, 1798520837490351, NULL, 1798521437490351, 1798520837490351, NULL, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', '', '', '', '{"proof_required":"host","approvals_required":1}', '', 'never', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"drop"}', '', '', '6d5c2b00260f67ebf8a96c15f43f546c83bcd99de0a703267ab06c309ba7eb80/denied', '', 'v1:7885ee0d24a5b50d7b19dd719b83712b4ceb7f985b15e5b76f5837f80a0d25b8', 'MLESOG2RYAXJRL7YPHDGWQVMB4', 'billing: drop', 'the rule matches', '{}', '', '{"table":"users"}', '', '');
INSERT INTO public.items VALUES ('ACT-JYSJ2Z', 'client/42', 24, 'tool_call', 'approved', 'lapsed', 20, 1798520837506967, NULL, 1798521437506967, 1798520837514101, 1798524437514101, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-29T05:07:17.514101Z","admin_seq":1}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', 'c1444cf6fced04723256a99d1ea04b3a673c3d27ca9719e90074b490bc839ad2', '', 'v1:aee5eee5a631826ab1b757972fb5f7daed075fc061643fb9485c5e31a093d344', 'G2PD25YHLFM3S3RHEFCRUCDU5G', 'billing: refund', '', '{}', '', '{"n":4,"to":"a"}', '', '');
INSERT INTO public.items VALUES ('ACT-BG1NRD', 'client/42', 27, 'tool_call', 'approved', 'stale', 20, 1798520837549069, NULL, 1798521437549069, 1798520837549069, 1798524437549069, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-29T05:07:17.549069Z"}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', 'ACT-JYSJ2Z', 'fb0931dda11b7b24454ff72c38eefd59f696d3988e6c8537c8cf82ebbcb91904', '', 'v1:a9d4924dae92aa8f54bd6831553f5dc01e42a627bcfde7274c4b9503327c51a1', 'LR7L42VN5LDTH2AU2DBKEV76HD', 'billing: refund', '', '{}', '', '{"n":5,"to":"a"}', '', '{"reason":"the grant that approved it has been withdrawn"}');
INSERT INTO public.items VALUES ('ACT-W5F5A3', 'client/42', 31, 'email', 'modified', '', 20, 1798520837563727, NULL, NULL, 1798520837568978, NULL, 1798520837572801, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"chat","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-29T05:07:17.568978Z","admin_seq":1}]', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:d96ebfe6ed7b6aa08892771c58a3fffc96e7874841928a4987004c89f9d68e64', '', '[erased]', '', '{}', '', '{}', '{}', '');
INSERT INTO public.items VALUES ('ACT-66QYBN', 'client/42', 36, 'email', 'pending', '', 70, 1798528037607419, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"chat","approvals_required":1}', '', '', '{"fixed":70,"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:fa8c8cdd3059fc620533954045d5dd82f643ad92de0c26df295daa332f554165', 'ZG4G6RWTNMIHAECHJ7FOHXG6SK', 'Charge the client', '', '{}', '', '{"to":"choi@example.com"}', '', '');
INSERT INTO public.items VALUES ('ACT-46E4W6', 'client/7', 1, 'email', 'pending', '', 20, 1798528037611075, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"chat","approvals_required":1}', '', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:774ff557bbb7ea028e5200181408f4d277115531e736f6ef606f6b5058beb4a5', '5IPMX2QKNVBUN2MHPBNT2QKGID', 'Charge the client', '', '{}', '', '{}', '', '');
INSERT INTO public.items VALUES ('ACT-0DN1QV', 'client/42', 40, 'payroll', 'modified', '', 20, 1798528097731266, NULL, NULL, 1798528097755450, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'user:dan', '', 'passkey', '{"proof_required":"passkey","approvals_required":2}', '[{"by":"user:cho","proof":"passkey","at":"2026-12-29T07:08:17.741452Z","admin_seq":9},{"by":"user:dan","proof":"passkey","at":"2026-12-29T07:08:17.75545Z","admin_seq":9}]', 'signed', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:ab0703a427a46afe4f19a6a7f4d546e5b529829673d95c0a128a7dc0794a6d5f', 'DP22DCDJMAG2K5AMLFCEEIZ5FK', 'Charge the client', '', '{}', '', '{"amount":90.00,"memo":"\u00e9"}', '{"amount":100.00}', '');
INSERT INTO public.items VALUES ('ACT-RVKQBG', 'client/42', 43, 'payroll', 'pending', '', 20, 1798528097761179, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"passkey","approvals_required":2}', '[{"by":"user:dan","proof":"passkey","at":"2026-12-29T07:08:17.774862Z","admin_seq":9}]', 'signed', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:a3c90470ce85185741487f1e70ff24c559527906c667997f11cf7baa09a3ac0c', 'IJ5DBXYXUU4AUNPDRWGNDXLHBZ', 'Charge the client', '', '{}', '', '{"amount":7}', '', '');
INSERT INTO public.items VALUES ('ACT-4MV8NE', 'client/42', 45, 'email', 'pending', '', 20, 1798528097795245, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"chat","approvals_required":1}', '', '', '{"severity":20,"caller_weight":50}', '', '', '', '', 'a681edf419842c6c4e9d7bf0f34baa32527fcac80230dcc29a0723edebbdea19', 'f0385fd32c2f82c51504be746097595c561d572b46732259a7ffd9bd44b4dd58', 'v1:1662fa989716d49a78b4f81cb1eb418b34da60af5bdc1414cbd54a774c6675d4', 'ULUG47SU2NZ45SU56BMKZ5BYDW', 'Charge the client', '', '{}', '', '{"to":"han@example.com"}', '', '');
INSERT INTO public.items VALUES ('ACT-1FKC62', 'client/42', 46, 'tool_call', 'approved', '', 20, 1798528097807351, NULL, 1798528697807351, 1798528097829910, 1798531697829910, NULL, NULL, NULL, NULL, 1798531697829910, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-29T07:08:17.82991Z","admin_seq":9}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', '012abe4dbbf1466375ecb7840e0c06783d728b49b69f0a02318f55267a79315d', '', 'v1:b207d41bcca80d607e75e5a2276ef4d77f9c97e94362415e63b7442b1ac29d81', '5KTYESVNMPTN5LVX5KYEB77IFG', 'billing: refund', 'fine', '{}', '', '{"n":6}', '', '');
INSERT INTO public.items VALUES ('ACT-Z3FPVQ', 'client/42', 48, 'tool_call', 'approved', '', 20, 1798528097836590, NULL, 1798528697836590, 1798528097850975, 1798531697850975, NULL, NULL, NULL, NULL, 1798531697850975, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-29T07:08:17.850975Z","admin_seq":9}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', '099cc8099c5965647e0642cea06c38ee53be188340b1c324088ba196872730d3', '', 'v1:e0bc926bfa534798d341c75de47716728a316074b1558162db4f468cfae262ba', 'BWDG7NDCT2KXQ5U6GCPOTWAQYA', 'billing: refund', '', '{}', '', '{"n":7,"to":"b"}', '', '');
INSERT INTO public.marks VALUES ('client/42', 'content', '66e1af2ab93e64c4f15a12920023005c9b12442b5cd659905c2db1f36b819a4c', '', 'ACT-WFXVWA', 1798520837265822, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '05d39c3a573217cb46f090b2a08aa2924c69bdd84eda8173d8e6fa8b88f2bf31', '', 'ACT-FQA01H', 1798520837277250, 1);
INSERT INTO public.marks VALUES ('client/42', 'party', '한빛상사', '', 'ACT-FQA01H', 1798520837277250, 1);
INSERT INTO public.marks VALUES ('client/42', 'amount', '4d5e7d287abd5743e98d08023a5ce13e84c236a8b842a62de6f4cfa5aa3f253a', '0000000000000000009.9000', 'ACT-FQA01H', 1798520837277250, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', 'bc51633e185e0f1e32a1f0959422b3065c5c457cb15785029441601f961ce198', '', 'ACT-1FQ92H', 1798520837314533, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', 'b3a8ae2d1dbc2d5f1aee7a63b59617ea5607de2181e7bed0c4ce921516e06fb2', '', 'ACT-36952Y', 1798520837358872, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '4e1802c18d8d8619462b0a9a977b0f3149a925186785d32b21111e8ce3c311e4', '', 'ACT-PW01R8', 1798520837407483, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '7cdab931c697aa75a5049460f55c7eec50a84b9b9318ddae9f5d749386fbae12', '', 'ACT-X80BJ3', 1798520837436410, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '1ac4f9e723d8a6b68984507a03b8e452767653b03d7bcfa444bb251c95d8338b', '', 'ACT-JYSJ2Z', 1798520837514101, 1);
INSERT INTO public.marks VALUES ('client/42', 'party', 'a', '', 'ACT-JYSJ2Z', 1798520837514101, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '21598bfcc8390125b8142e3bc956cbdc2f426f178b0738e22759aaca9dc716ae', '', 'ACT-0DN1QV', 1798528097755450, 1);
INSERT INTO public.marks VALUES ('client/42', 'amount', 'd1fa9dd8fede8de3af38db8157ab497bc68f5ae9f99fc2572458224f6ae5ac48', '0000000000000000090.0000', 'ACT-0DN1QV', 1798528097755450, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '9b96e01898941959014abad0cfd351852331ee1b4b2faa92b27d2a8fa88392a2', '', 'ACT-1FKC62', 1798528097829910, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '95a3e366255abc968b671d83db8ad4bb194a8aa1e20c72ee759a2889d6fb1bfd', '', 'ACT-Z3FPVQ', 1798528097850975, 1);
INSERT INTO public.marks VALUES ('client/42', 'party', 'b', '', 'ACT-Z3FPVQ', 1798528097850975, 1);
INSERT INTO public.notify_cursors VALUES ('target', 'client/42', 50);
INSERT INTO public.notify_outbox VALUES ('target', 'client/42', 1, 'queued', 'ACT-FQA01H', 1798520837248978, 1798528097866791, 1798531697866791, 0, '');
INSERT INTO public.notify_targets VALUES ('', 1798520837238379, '', NULL, 0, '', NULL, 0, 0, NULL);
INSERT INTO public.notify_targets VALUES ('target', 1798520837238379, '', NULL, 1, 'it answered 503', 1798528097866791, 0, 0, NULL);
INSERT INTO public.passkeys VALUES ('S0tKMlJETlQ3V1VYVURXNFk2NzM0SjRBRzU=', 'cho', 'g6CKH4nRBxVU6ss+r5Bi1Tl8HZewQ0NiavR9VKAd8ok=', 'MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE2w4LlZRbhBtt79L5+KXYPjlAOwQ/UKaI8Wb1WRlogeI7VCATnTRAIyRKCTXs7kY3zegj9BjR2FMGjy6lDt5O7w==', 'approvals.example.com', 'test', 1798528097687396, 1798528097741452, 0, NULL);
INSERT INTO public.passkeys VALUES ('Uk1CUVhWVTZTRlQzUVVFWTZaQklETzJUVko=', 'dan', 'ch7pNMsUehyEiQfPZJm+uHskFt/XjK2qIBxX+eV+ZOk=', 'MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEnbksshib0Lh1QeeaiPW8KqAxmOhBiZYL+x5ZZgGlU5uKpiTD/bcJC6EskWPZf1qhQmM7jel3oQq2R10REmGGkQ==', 'approvals.example.com', 'test', 1798528097717043, 1798528097774862, 0, NULL);
INSERT INTO public.search VALUES (1798520837248978, 1, 'ACT-FQA01H', 'act-fqa01h
wire
請求書 <b>
payee: 한빛상사, amount: 9.90, id: 9007199254740993
fine', 'client/42', 'modified', 'succeeded', 'wire');
INSERT INTO public.search VALUES (1798520837251127, 2, 'ACT-P8W2JY', 'act-p8w2jy
email
charge the client
to: kim@example.com
', 'client/42', 'expired', 'expired', 'email');
INSERT INTO public.search VALUES (1798520837257338, 4, 'ACT-WFXVWA', 'act-wfxvwa
email
charge the client
to: lee@example.com
wrong address', 'client/42', 'rejected', 'rejected', 'email');
INSERT INTO public.search VALUES (1798520837299337, 9, 'ACT-1FQ92H', 'act-1fq92h
email
charge the client
', 'client/42', 'cancelled', 'cancelled', 'email');
INSERT INTO public.search VALUES (1798520837338876, 13, 'ACT-36952Y', 'act-36952y
tool_call
billing: refund
n: 1
fine', 'client/42', 'approved', 'stale', 'tool_call');
INSERT INTO public.search VALUES (1798520837388878, 17, 'ACT-PW01R8', 'act-pw01r8
tool_call
billing: refund
n: 2
fine', 'client/42', 'approved', 'lapsed', 'tool_call');
INSERT INTO public.search VALUES (1798520837421232, 19, 'ACT-X80BJ3', 'act-x80bj3
tool_call
billing: refund
n: 3
fine', 'client/42', 'approved', 'failed', 'tool_call');
INSERT INTO public.search VALUES (1798520837490351, 22, 'ACT-PV0K4M', 'act-pv0k4m
tool_call
billing: drop
table: users
the rule matches', 'client/42', 'rejected', 'denied', 'tool_call');
INSERT INTO public.search VALUES (1798520837506967, 24, 'ACT-JYSJ2Z', 'act-jysj2z
tool_call
billing: refund
to: a, n: 4
', 'client/42', 'approved', 'lapsed', 'tool_call');
INSERT INTO public.search VALUES (1798520837549069, 27, 'ACT-BG1NRD', 'act-bg1nrd
tool_call
billing: refund
to: a, n: 5
', 'client/42', 'approved', 'stale', 'tool_call');
INSERT INTO public.search VALUES (1798520837563727, 31, 'ACT-W5F5A3', 'act-w5f5a3', 'client/42', 'modified', 'modified', 'email');
INSERT INTO public.search VALUES (1798528037607419, 36, 'ACT-66QYBN', 'act-66qybn
email
charge the client
to: choi@example.com
', 'client/42', 'pending', 'pending', 'email');
INSERT INTO public.search VALUES (1798528037611075, 1, 'ACT-46E4W6', 'act-46e4w6
email
charge the client
', 'client/7', 'pending', 'pending', 'email');
INSERT INTO public.search VALUES (1798528097731266, 40, 'ACT-0DN1QV', 'act-0dn1qv
payroll
charge the client
amount: 90.00, memo: é
', 'client/42', 'modified', 'unclaimed', 'payroll');
INSERT INTO public.search VALUES (1798528097761179, 43, 'ACT-RVKQBG', 'act-rvkqbg
payroll
charge the client
amount: 7
', 'client/42', 'pending', 'pending', 'payroll');
INSERT INTO public.search VALUES (1798528097795245, 45, 'ACT-4MV8NE', 'act-4mv8ne
email
charge the client
to: han@example.com
', 'client/42', 'pending', 'pending', 'email');
INSERT INTO public.search VALUES (1798528097807351, 46, 'ACT-1FKC62', 'act-1fkc62
tool_call
billing: refund
n: 6
fine', 'client/42', 'approved', 'unclaimed', 'tool_call');
INSERT INTO public.search VALUES (1798528097836590, 48, 'ACT-Z3FPVQ', 'act-z3fpvq
tool_call
billing: refund
to: b, n: 7
', 'client/42', 'approved', 'unclaimed', 'tool_call');
INSERT INTO public.servers VALUES ('server', 1798528097876660);
INSERT INTO public.settings VALUES ('key_fingerprint', 'ef343e99fc814e0e');
INSERT INTO public.settings VALUES ('withdrawals_due', '');
INSERT INTO public.settings VALUES ('inbox_url', 'https://approvals.example.com');
INSERT INTO public.sign_ins VALUES ('5814ab6568f683b52b83a781b43a527eb1caa91384f3dbba4dc603d4f04a0693', 'cookie', 'ana', 'a phone', 1798528097658972, 1801120097658972);
INSERT INTO public.store_identity VALUES ('A7LXJTSMHLK22GHNXPSNX7SAZD');
INSERT INTO public.submissions VALUES ('form', 1798531697878084, '');
INSERT INTO public.topics VALUES ('*admin', 9, 'ce388dc1d6c57c34346e938101d3b2ec1a87dac3e0b14c22dda195609ff9a5cf', 1798528097717043, 0, 9);
INSERT INTO public.topics VALUES ('client/42', 50, 'c518c84f5363507373ae99f6662b01e1b6865d184920dca1891ded13886d154b', 1798528097850975, 3, 50);
INSERT INTO public.topics VALUES ('client/7', 1, 'dcdb9cbb5ce9359e4fc9b76689c15564aac8a3ca56b7a60a4c49a812d4769b16', 1798528037611075, 1, 1);
INSERT INTO public.users VALUES ('admin', 'admin', '["*"]', '', NULL, '', NULL, '', 0, 0, NULL);
INSERT INTO public.users VALUES ('ana', 'reviewer', '["*"]', 'ana@example.com', 1798520837242284, 'c964999301ccfa00c28e8c7894857a2b2ae09c58e8587c7a12cbc1cdfe254845', NULL, '1c9f0bb049e506511a9f7f4e2c4f49ba938e28e59849a050d5444f483927385adad65ef1fe1ed0ac426fc3a50d748f333a25f2ce6e4d2f7d58ffbfd0', 59950934, 0, NULL);
INSERT INTO public.users VALUES ('bot', 'agent', '["client/*"]', '', 1798528037623091, '27ac6d572d096c83ed2642620ce688f40fb5d834b2d012f1d898e8428d047f4b', NULL, '', 0, 0, NULL);
INSERT INTO public.users VALUES ('cho', 'reviewer', '["*"]', '', 1798528097667018, '3409729cfc3e9754b1c0235bcbff0e5af1da0cc36e75f6603e4a3b5853d26bdc', NULL, '', 0, 0, NULL);
INSERT INTO public.users VALUES ('dan', 'reviewer', '["*"]', '', 1798528097707068, 'e614801adeabc6a9fc9730efb594507bc110efacd6171165e62613bae15b975b', NULL, '', 0, 0, NULL);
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
CREATE UNIQUE INDEX users_token ON public.users USING btree (token_hash) WHERE (token_hash <> ''::text);
