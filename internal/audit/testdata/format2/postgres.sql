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
INSERT INTO public.events VALUES ('*admin', 1, '', 'user_added', 1798521013821002, 'local:owner', 'reviewer', '{"change":{"name":"ana","role":"reviewer","topics":["*"]}}', '', '2997446f89a4fb898f34931b74c8ec424e1aac31230f89cc3cd64f25f02656f3', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 1, 'ACT-D41WPV', 'queued', 1798521013824244, 'agent:bot', '', '{"digest":"v1:abd20ba197a772301ae1c6e10e938b7044aa780ef5eaeca63d857957c1052e3a","terms":{"kind":"wire","ranking":{"severity":80,"caller_weight":50},"deadline":"2020-01-02T23:59:59Z"},"bar":{"proof_required":"chat","approvals_required":2},"rule":"two people"}', '', 'b49dd094f4c52ab0b24ea2062dfb4de36d7b1f1b87da68555091c5b24f2bf896', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 2, 'ACT-Y6Y3VC', 'queued', 1798521013832926, 'agent:bot', '', '{"digest":"v1:4a2ff43ea4d0982b20dd3ca1711fb3a8bccc8492d68d14ecca52add4af7329c1","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-29T05:11:13.832926Z"},"bar":{"proof_required":"chat","approvals_required":1}}', '', '9226493306051dfc681fe33d8c84b61e798942c2495e77bba4d1ee15df841e97', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 3, 'ACT-D41WPV', 'voted', 1798521013838603, 'user:ana', 'reviewer', '{"digest":"v1:abd20ba197a772301ae1c6e10e938b7044aa780ef5eaeca63d857957c1052e3a","admin_seq":1}', '1ead038c41a665596aa119b2c3c7eeec1eac86fd7c0178816178540917db6840', 'b30c84091ca1cae25b1cec34cdb701a913a4ddad9a4617aae1740411097e8470', 'FL2LUW5WLP4UIFVLXXYCRFZFSG', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 4, 'ACT-W44S5J', 'queued', 1798521013844236, 'agent:bot', '', '{"digest":"v1:f02edbd4140a59a4268a23db85c9ad76a6b70ea73fd690b4762cb7a355bade78","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', 'f7a89216b97a427fa6f39e8d133ef16ba7c5003d24b9aab7a005b9d38746a654', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 5, 'ACT-W44S5J', 'rejected', 1798521013848819, 'user:ben', 'reviewer', '{"digest":"v1:f02edbd4140a59a4268a23db85c9ad76a6b70ea73fd690b4762cb7a355bade78"}', '27ef9848a6f86f74bf7f354fb027f3da857417ba9bc79156d2c674b42283da47', '07ff75f298ec4773d4d25299d47e194a3f6bba6b012868da8e2fac41a125eead', 'OZSPIOG3X3RSVIA3AA7Y73TNT2', 'wrong
address', '', '');
INSERT INTO public.events VALUES ('client/42', 6, 'ACT-D41WPV', 'edited', 1798521013851509, 'user:ben', 'reviewer', '{"digest":"v1:7235a8ee1220ca4e430fa879b8fda42d96bce537e2f200cdbdc1790aab5ab66f","admin_seq":1}', '26fbf37dbefb3d77111821671cebe55e5500b90d71b1546b49a1741ea9cec0d7', 'c3c5d21489bf6f9d06676cdbbd344cfd1e113a837d0b52a7001c9513bceb2185', 'YASB65SV4Q5XJVR4QIHYVAZU46', 'less', '{"amount":9.90}', '');
INSERT INTO public.events VALUES ('client/42', 7, 'ACT-D41WPV', 'approved', 1798521013855518, 'user:ana', 'reviewer', '{"digest":"v1:7235a8ee1220ca4e430fa879b8fda42d96bce537e2f200cdbdc1790aab5ab66f","admin_seq":1}', 'abaab4bea586f41e0f2b48f40466db7a1952072385a9c75ea2205197ab9efbb1', '9002487cda49bcd740a4d23dbec3b947c928cf5c6921c9ee38602a8ae8120ba5', 'W6UP7UVRA3ZMWHY4AJNC6F3IY4', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 8, 'ACT-D41WPV', 'claimed', 1798521013859758, 'agent:bot', '', '{"digest":"v1:7235a8ee1220ca4e430fa879b8fda42d96bce537e2f200cdbdc1790aab5ab66f"}', '', '7b5d9885e10822b1447bbc44e60ef2ad37d4f29bdaf1a74ec5dd2a4264cfd59a', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 9, 'ACT-B0SB7X', 'queued', 1798521013867648, 'agent:bot', '', '{"digest":"v1:395de9f26a4aa740a10e9dea9c55a5617a6b44e37aa591fdb8f6cce4b2dd32cb","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', '1b275313e32c746c25b370a45f041ad9cb41dd33b946fa23d8e8a388e646cdd3', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 10, 'ACT-B0SB7X', 'approved', 1798521013869731, 'user:ana', 'reviewer', '{"digest":"v1:395de9f26a4aa740a10e9dea9c55a5617a6b44e37aa591fdb8f6cce4b2dd32cb","admin_seq":1}', '84e79f1fead2d600484ad00b957bfc18e0c017c34c76741567599ff9590ab45b', 'c29b207aa5f2b587e2b75193eb256e450d83de4b08bb87e61e9849d25120e37f', 'EOW66F2WU5KCPENAFIZ4ZTUTED', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 11, 'ACT-B0SB7X', 'cancelled', 1798521013871811, 'agent:bot', 'chat', '', '', '7307861d68efc84e27d2a97a643e335ed5831b19980cd70a999fb05ff4d02b29', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 12, 'ACT-D41WPV', 'succeeded', 1798521013873830, 'agent:bot', '', '', 'b18d3f874cd97a4070acba69350631665fb67fef27f4046f1f43688c8ba9f223', '369a1dafacf4c17645434570b200447e17674808a9fc481660dc18d41217357c', 'GQAF2QOYIY4E3IYAR7BAMGPQIU', '', '', '{"ref":1.50}');
INSERT INTO public.events VALUES ('client/42', 13, 'ACT-JSGY4D', 'queued', 1798521013875978, 'agent:bot', '', '{"digest":"v1:51a86a76b3e69a71728bcc6393e8b7759b1bc4396047323fa8fbc203c534cecc","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-29T05:20:13.875978Z","run_within_seconds":3600,"basis_digest":"11d32f08379ef813a7123d904628086dc7180026ce3700690179f90e06b3c93f"},"bar":{"proof_required":"host","approvals_required":1}}', '', 'e120905c4752a8f3c5a5b11a446a7e159dba4998a70a3028a8d1daa97ef47bd8', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 14, 'ACT-JSGY4D', 'refused', 1798521013880973, 'agent:bot', 'chat', '{"refusal":"proof_required"}', '', 'e1d20a43901d1b0de0132f530c877190447a7917561e6740859a88843bc9bdbb', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 15, 'ACT-JSGY4D', 'approved', 1798521013888426, 'user:ana', 'reviewer', '{"digest":"v1:51a86a76b3e69a71728bcc6393e8b7759b1bc4396047323fa8fbc203c534cecc","admin_seq":1}', '5966020fe4cd249487796b0e2f0a243c14b9da3e11c8c115193b590f35bed45d', '3c2a8f278ac1fb4262d09a830ade62fc2a044fa8dcd0b628eaee599a948a9390', 'FZKDASFC5CFKFLXOJIO3FRPPET', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 16, 'ACT-JSGY4D', 'stale', 1798521013901198, 'system', '', '', 'ced9cd4933a426e350f591b3c028ffe4d0ed1f10646adb9821f106801a000b76', '7633357e9e9e0ba8c7c6d1a66a394847e88c40a47c30fb54c31ed1fd68b5f432', '7LRYUPE7CJNWTWVRGXBGTQOFKS', '', '', '{"reason":"the tool''s definition changed after the call was held"}');
INSERT INTO public.events VALUES ('client/42', 17, 'ACT-RKH0P5', 'queued', 1798521013911651, 'agent:bot', '', '{"digest":"v1:9ec66facbcafb1b65e03ceec683749832d825d6694cc95f612627f7e5a296827","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-29T05:20:13.911651Z","run_within_seconds":3600,"basis_digest":"f8472989120103656b1893b66b7a5edbbe9aacfa4b896a6ee62ee54073beda39"},"bar":{"proof_required":"host","approvals_required":1}}', '', 'ad17699a255deff880e63cf26547f2b292f88765007a2215c9077c1f403953dc', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 18, 'ACT-RKH0P5', 'approved', 1798521013916726, 'user:ana', 'reviewer', '{"digest":"v1:9ec66facbcafb1b65e03ceec683749832d825d6694cc95f612627f7e5a296827","admin_seq":1}', '02b4c8efd5e3881b7aea78894be823b649c55f35f8fcf3bfd87e0ef6f0cc0043', '58751adff94b23b0cd5c94b8d9b243f2184a030fbf81ec4446e496a2639fab27', '5NXADG5EPZLJP2NLYBKIS7J6XG', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 19, 'ACT-B3GVVJ', 'queued', 1798521013929560, 'agent:bot', '', '{"digest":"v1:daa88ed6146aa4366e8a8203808c60e4a24a8b78fdf6b090f6812c93f8abd1fb","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-29T05:20:13.92956Z","run_within_seconds":3600,"basis_digest":"ef0412bf3a9e82e2daad82defeb97d939e744294df2f32b59f83249eb843fc84"},"bar":{"proof_required":"host","approvals_required":1}}', '', '0ef5a3a12d9fc49b417053148a89badff330e82af4db98592a38bdefdfdba38a', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 20, 'ACT-B3GVVJ', 'approved', 1798521013935942, 'user:ana', 'reviewer', '{"digest":"v1:daa88ed6146aa4366e8a8203808c60e4a24a8b78fdf6b090f6812c93f8abd1fb","admin_seq":1}', '89200f9a78162c483c8908d6b05393d53321953fc3c044db56d7e24a0b0e087d', '260dfc2c57c8ee437a848277fa1b17c64c13a6d800b1882889c15fd5b53b6baa', 'EB2RACE4MWOJKI4IP552FXKWYM', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 21, 'ACT-B3GVVJ', 'claimed', 1798521013943530, 'agent:bot', '', '{"digest":"v1:daa88ed6146aa4366e8a8203808c60e4a24a8b78fdf6b090f6812c93f8abd1fb","call_id":"call-1"}', '', 'a2cb962df60e7242d14f6dd10423599f6ee78173353f7505a0b234fcfe129d18', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 22, 'ACT-FD3FFS', 'queued', 1798521013947896, 'agent:bot', '', '{"digest":"v1:b904a200a8c73111552688caed8d1065906930f8f6d87cd988f043ad232cbfd7","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"drop"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-29T05:20:13.947896Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1},"rule":"never"}', '', '29b2062141d559bf660206696dc61cd8efc2e64cb6cf1765e75de1945ae1b44c', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 23, 'ACT-FD3FFS', 'denied', 1798521013947896, 'system', '', '', '06d9cf6e4261d05fe9dce43d1276b672a3c8c4e98415fd6c1624bbd269fc09c5', '21b60852886db93c904c4347534b8a79aa99853bbf353eee23ef5fa6bdaa58b1', 'UOHWBN77TK6VYDWXZQHY4COEMJ', 'the rule matches', '', '');
INSERT INTO public.events VALUES ('client/42', 24, 'ACT-1BCRQG', 'queued', 1798521013952801, 'agent:bot', '', '{"digest":"v1:547be0e8cee9bce013b9433966b9d326dfea419fa417a3a6b9ea3ed405d22ada","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-29T05:20:13.952801Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1}}', '', '42a6fc33fe3a132ca6e14eef849fead645bbe2854b378a71301cfbcee5da1d21', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 25, 'ACT-1BCRQG', 'approved', 1798521013964327, 'user:ana', 'reviewer', '{"digest":"v1:547be0e8cee9bce013b9433966b9d326dfea419fa417a3a6b9ea3ed405d22ada","admin_seq":1}', '', '287839b8b5f6001a6d30c3694e4fc3bdc3f8c2360c2c63279c9c2d4e416a78c2', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 26, 'ACT-1BCRQG', 'granted', 1798521013964327, 'user:ana', 'reviewer', '', 'a03e37d7d0058e6eaaa3cd0f81ddc1ba2f67034c92171008ec1799f246d9ab59', 'a3e3f2ba418564827bf58f56f25ded7ad73efd6ef739d3f53bdc96fe21c3e1af', 'XTTUJIEYITZEVXT75GLEALQOZ7', '', '', '{"id":"ACT-1BCRQG","topic":"client/42","requester":"agent:bot","tool":"billing: refund","any":["n"],"uses":20,"used":0,"granted_by":"user:ana","granted_at":"2026-12-29T05:10:13.964327Z","expires_at":"2026-12-29T06:10:13.964327Z"}');
INSERT INTO public.events VALUES ('client/42', 27, 'ACT-RJZM65', 'queued', 1798521013973099, 'agent:bot', '', '{"digest":"v1:b5a58911e8781b9dba73b65a1c0ebc45bc0c28612d0ea2419d7f84e85d2739a8","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-29T05:20:13.973099Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1}}', '', '9d4889285f3943b3fffbbf4e5aeccc2c0e7c280717035672a6479a16c654b284', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 28, 'ACT-RJZM65', 'approved', 1798521013973099, 'user:ana', 'reviewer', '{"digest":"v1:b5a58911e8781b9dba73b65a1c0ebc45bc0c28612d0ea2419d7f84e85d2739a8","grant":"ACT-1BCRQG"}', '', '3a090f4707d0db58e3e604d7973e42882b6745d439a611375f8c501c77cb04c7', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 29, 'ACT-1BCRQG', 'revoked', 1798521013988563, 'user:ana', 'reviewer', '', '', 'fe10c11d1763fe606b0f5b6875895f95036a32bb58b036bbf2cc447841df55bd', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 30, 'ACT-RJZM65', 'stale', 1798521013988563, 'system', '', '', 'f37e579ab612ed4c5ca1f4d6a4337ec8d61f1f3329748b98aadcda62e4509319', 'ae18467dc09c4054d7ce26f4ead4cd8e270463ec18216d330b3aaed50b505fc2', 'SBFGLB32CWFSDDZEE4NKZ33MOB', '', '', '{"reason":"the grant that approved it has been withdrawn"}');
INSERT INTO public.events VALUES ('client/42', 31, 'ACT-ZNSZD6', 'queued', 1798521013995043, 'agent:bot', '', '{"digest":"v1:269527a4b89f3e81f37d0dd671e193429032c68a5153b78dc09f6cf3bea5e1eb","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', 'fd8ef7ac8137cbac79b18552f57659b01e899a8e95031171f466d8a02da4d9b4', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 32, 'ACT-ZNSZD6', 'modified', 1798521014004551, 'user:ana', 'reviewer', '{"digest":"v1:629a837ed3f5dd6df031186f1c69bf2b6b3a5e1c64e5053599303bca6349481c","admin_seq":1}', 'c068042ace4bcbd995ad6e133a463340dd80509b07082fbcac0289c87fbaf7bb', '5dbfb43992c03490619fdae0df11ee428bb06211980ea59f3b3744a211d0e1e4', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 33, 'ACT-ZNSZD6', 'erased', 1798521014009386, 'local:owner', 'reviewer', '', '', '37afd6792b857a202abcde514e1ee3ca057097e68924399a52d042333ff6a0be', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 34, 'ACT-B3GVVJ', 'unknown', 1798528214069546, 'system', '', '', '', 'a5d56f1f3227db938af27263e20f66bbcb095e52c23ec7cb2de45163aaee35e5', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 35, 'ACT-B3GVVJ', 'failed', 1798528214069546, 'user:ana', 'reviewer', '', '3b92b6f4560c835885cc7055a81bf48035f20ee6c92d3c4bcd9d0afda66b21b3', '24642d258965c22412b4d00f1f835470d8e8f58ea98a777f848fe76e5cbfee22', 'GMOJ24M3AI3P3O7KHCEYQKF7QZ', 'not in the ledger', '', '');
INSERT INTO public.events VALUES ('client/42', 36, 'ACT-Y4ZMV1', 'queued', 1798528214084998, 'agent:bot', '', '{"digest":"v1:1c92ac56fdbac06006ef67989b0b1a775b0892015784a0875bbf61b7ff6bab89","terms":{"kind":"email","ranking":{"fixed":70,"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', 'c1dd7c1539d1303161542d8ea0e360ad1b0277ef0ee2ae653e07e0c2351cef98', '', '', '', '');
INSERT INTO public.events VALUES ('client/7', 1, 'ACT-BWS5K9', 'queued', 1798528214088994, 'agent:bot', '', '{"digest":"v1:2162b3834ab4459c23c2aff1e6f9c9e464652259ca22a99c4a1a9ac9db01db66","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', '1a7e27b4b48fa2f5e8f7bf18d58a8d3eee29d04a62ce46e23b0f953b2030592a', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 37, 'ACT-Y6Y3VC', 'expired', 1798528214097633, 'system', '', '', '', 'c49a3471ed48ff2ba86770db966c5a23f6426fdda2c61d8eb6983d436274b28a', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 38, 'ACT-RKH0P5', 'lapsed', 1798528214097633, 'system', '', '', '', '8a263a2a267d4e9d9faa678f14f4b64f97849c078ed7a4a8cac80f26363189e2', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 39, 'ACT-1BCRQG', 'lapsed', 1798528214097633, 'system', '', '', '', 'b067777414c1ff8400cb3a084ffb5f4aa9aeecfbc4eac4cff57006297614b887', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 2, '', 'user_added', 1798528214109824, 'local:owner', 'reviewer', '{"change":{"name":"bot","role":"agent","topics":["client/*"]}}', '', '3ddcd5dcce508a67bb33d60f029ec4e4ea962dadca82ab17c63c837f577f4355', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 3, '', 'totp_enrolled', 1798528214164545, 'local:owner', 'reviewer', '{"change":{"name":"ana"}}', '', '3731d29b5889f7d4a6f00969893ef3841a651d17aa4678128d66254464d9ba00', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 4, '', 'link_issued', 1798528274176280, 'local:owner', 'reviewer', '{"change":{"name":"ana"}}', '', '16390be14b56c925f0659d19531ea103d491fb7527b7bfa74788d3c9b475b536', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 5, '', 'signed_in', 1798528274180902, 'user:ana', 'reviewer', '{"change":{"name":"ana"}}', '', 'c3398450c258dfdf1d2124a9a5082b7bd8bf220a11c6723789a63d795e664bcb', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 6, '', 'user_added', 1798528274201097, 'local:owner', 'reviewer', '{"change":{"name":"cho","role":"reviewer","topics":["*"]}}', '', '511001df9aaffbed1195f3037e4385af9f7ab7907841d76f88bcca84ee686a4e', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 7, '', 'passkey_added', 1798528274206026, 'user:cho', 'reviewer', '{"change":{"name":"cho","value":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEfZ3NpRVa9xRQIKo1VtkmYVjCFBzmDYXX6v61vocWr8g7uNIE/+qzOdQ9NBlWpfmWME9nh4KvJ2unG0nyM8e/dw=="}}', '', 'a26251bb85a8e2387f7d1df4dc9713ca25c20053ba62b902ed227c7c02896570', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 8, '', 'user_added', 1798528274218183, 'local:owner', 'reviewer', '{"change":{"name":"dan","role":"reviewer","topics":["*"]}}', '', '560ccf0e38ef1caa207b36279eb74ea9cb164be9c6149edc8013d28015d3d3f1', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 9, '', 'passkey_added', 1798528274225086, 'user:dan', 'reviewer', '{"change":{"name":"dan","value":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEFotz1L6bM1xumfug2UwTW7d3kWEDudWnckamvZ3eNAa1CoTvLvXS0wzgF0W3uHNRsvjD8gQE5DNhZu3L5730kg=="}}', '', 'c1db464ed10067f54fb2d6e9004c5c76c7fbf4354fe949651e6cf642b8ecfbe9', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 40, 'ACT-H9JRJQ', 'queued', 1798528274228099, 'agent:bot', '', '{"digest":"v1:f88526d4d8f25c51947c8d96dd41b6e03986786972233e9f7ad1672d28903c0f","terms":{"kind":"payroll","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"passkey","approvals_required":2},"rule":"signed"}', '', 'ac624cf069050f4679937ebfb4817abedbbc3fa6684a306d62b04b8c2df2f212', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 41, 'ACT-H9JRJQ', 'edited', 1798528274233613, 'user:cho', 'passkey', '{"digest":"v1:9008f7cb60fb797d63f0db8c6a64bff9e983922cf9f241a19292d3996e348cc7","assertion":{"public_key":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEfZ3NpRVa9xRQIKo1VtkmYVjCFBzmDYXX6v61vocWr8g7uNIE/+qzOdQ9NBlWpfmWME9nh4KvJ2unG0nyM8e/dw==","authenticator_data":"MjULkoWMvtlb9duCWEkqzeTTfYhxOq5Ext4iXnV+OkQFAAAAAA==","client_data":"eyJjaGFsbGVuZ2UiOiIxZ0FLNW91UXlTZ1N1cXJlX1htVDNTLWN6ckw0VkVfUjhYSzVsaHlqZ0k4IiwiY3Jvc3NPcmlnaW4iOmZhbHNlLCJvcmlnaW4iOiJodHRwczovL2FwcHJvdmFscy5leGFtcGxlLmNvbSIsInR5cGUiOiJ3ZWJhdXRobi5nZXQifQ==","signature":"MEUCIGUhTFh+nv6E8XBKKNb8DUAl37QfiVXYCsCPN0Fh6+VeAiEAlVHFGVJitJ8JsgfIqUlYtiQof0Ha5L7d1UXwk/IlQ9A="},"admin_seq":9}', 'd806c0e848b2a62cb79f562c9029ddeae3dba905894a2f79493f00f1fdad0e72', '03bc5a984bc98443132f6332f0979c2c774b00c364c7f95c7614d4f0c6ecd432', 'I2FFFRHIBLIR32AOWDG227UPY6', '', '{"amount":90.00,"memo":"\u00e9"}', '');
INSERT INTO public.events VALUES ('client/42', 42, 'ACT-H9JRJQ', 'approved', 1798528274239695, 'user:dan', 'passkey', '{"digest":"v1:9008f7cb60fb797d63f0db8c6a64bff9e983922cf9f241a19292d3996e348cc7","assertion":{"public_key":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEFotz1L6bM1xumfug2UwTW7d3kWEDudWnckamvZ3eNAa1CoTvLvXS0wzgF0W3uHNRsvjD8gQE5DNhZu3L5730kg==","authenticator_data":"MjULkoWMvtlb9duCWEkqzeTTfYhxOq5Ext4iXnV+OkQFAAAAAA==","client_data":"eyJjaGFsbGVuZ2UiOiJoVGs5MVkwQl93NVJLOG9VZnN3bDhSNFExNGdGb292VDBzeDlWYnJmWFZVIiwiY3Jvc3NPcmlnaW4iOmZhbHNlLCJvcmlnaW4iOiJodHRwczovL2FwcHJvdmFscy5leGFtcGxlLmNvbSIsInR5cGUiOiJ3ZWJhdXRobi5nZXQifQ==","signature":"MEQCIApW/69642TKva0FmkVjj8KR1OiQQUyGsFqfvxbO0/UHAiB6xbX8kAgV/5UJ6CUyrp+jVNXO/1Ian9xWUO6VriYa3Q=="},"admin_seq":9}', '', '6592d72bfbbe85f22cf612e1c9ed7f5ecc93eda38572ff2238d49d3bb3d5ceb2', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 43, 'ACT-J33V0Y', 'queued', 1798528274248647, 'agent:bot', '', '{"digest":"v1:56fb0b03105bdd4180d214859c7068822ef6651884b5dd14990f16de317c8aca","terms":{"kind":"payroll","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"passkey","approvals_required":2},"rule":"signed"}', '', '3af51503c33d990ac1dd9eba770c8fd85eb9fa45a9b1769eacaa49e435f6ee80', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 44, 'ACT-J33V0Y', 'voted', 1798528274257628, 'user:dan', 'passkey', '{"digest":"v1:56fb0b03105bdd4180d214859c7068822ef6651884b5dd14990f16de317c8aca","assertion":{"public_key":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEFotz1L6bM1xumfug2UwTW7d3kWEDudWnckamvZ3eNAa1CoTvLvXS0wzgF0W3uHNRsvjD8gQE5DNhZu3L5730kg==","authenticator_data":"MjULkoWMvtlb9duCWEkqzeTTfYhxOq5Ext4iXnV+OkQFAAAAAA==","client_data":"eyJjaGFsbGVuZ2UiOiJrTW1telE3M0l3QldMdHljclUzb0pNTk1VSnFJbG5VdjBteXpJc1ZHNU9nIiwiY3Jvc3NPcmlnaW4iOmZhbHNlLCJvcmlnaW4iOiJodHRwczovL2FwcHJvdmFscy5leGFtcGxlLmNvbSIsInR5cGUiOiJ3ZWJhdXRobi5nZXQifQ==","signature":"MEQCIAkZInYHIW3iBPaQxs1+2FBfa3vou//Pri64zyuM9TjJAiBEABVAbzcTF6seCLUT5FyNaNtKhQfjlBOi5DnmmdRXvQ=="},"admin_seq":9}', '', '4b79af212448c906d66e5db0103a86ebe03116e4731563286ee65e8e27032b79', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 45, 'ACT-22X9YB', 'queued', 1798528274264435, 'agent:bot', '', '{"digest":"v1:6dd808cfdbd7cddf01716c79664e1a599c3e430e888039585830bef2592804fb","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', '40b7c89d3b8b1b99f1c9f8e278c6fcfacccd601ac3f7bdef07fb1b5e5b8aadd4', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 46, 'ACT-Z0P6EH', 'queued', 1798528274269618, 'agent:bot', '', '{"digest":"v1:7952b9e9100339d181015622e300848d4d9b5858bf65be87c2822bd331b6de6c","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-29T07:21:14.269618Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1}}', '', 'bd14bdea59f4f7ed7cf5904bae0893d3126596c766c25955181281791a380e99', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 47, 'ACT-Z0P6EH', 'approved', 1798528274276224, 'user:ana', 'reviewer', '{"digest":"v1:7952b9e9100339d181015622e300848d4d9b5858bf65be87c2822bd331b6de6c","admin_seq":9}', 'b8cb6a0f8327d6d4d0f9d3eb401cc9aa437b098d98c68c6927c247bbf78b272e', '999498483241896ca55c343d5a23bd902650556c05bcde850eb8dd8b5dd62861', 'S6CIZ6FKKOZ3NGMZFHUID7ASQG', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 48, 'ACT-FTDAGD', 'queued', 1798528274285601, 'agent:bot', '', '{"digest":"v1:b650956c774a13d4e3d95617a3cd0ec8b43e48df916704cfe26bff1c077da71d","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-29T07:21:14.285601Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1}}', '', 'd25f940e34602e916a8a94efd05e5dfe8850b5f6f9a6cb98ca172bc91e8093f4', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 49, 'ACT-FTDAGD', 'approved', 1798528274292970, 'user:ana', 'reviewer', '{"digest":"v1:b650956c774a13d4e3d95617a3cd0ec8b43e48df916704cfe26bff1c077da71d","admin_seq":9}', '', '00f86e4213a7d5e871a61a91136847eb207d94d8c9703b0d16b91567b01df970', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 50, 'ACT-FTDAGD', 'granted', 1798528274292970, 'user:ana', 'reviewer', '', 'f47d15a2d5b3151e4a8762a3109c0a58358979e1d9510097fd8b85532f9abe3b', 'c50a3d1b78b3731a70482fc9ed7cd2ef0424266bd00e071288189836b01cc3bb', '6PZWKLIKRGOOSZDBMFTJPQYTTN', '', '', '{"id":"ACT-FTDAGD","topic":"client/42","requester":"agent:bot","tool":"billing: refund","any":["n"],"uses":20,"used":0,"granted_by":"user:ana","granted_at":"2026-12-29T07:11:14.29297Z","expires_at":"2026-12-29T08:11:14.29297Z"}');
INSERT INTO public.grants VALUES ('ACT-1BCRQG', 'client/42', 'agent:bot', 'billing: refund', '["n"]', '', 20, 1, 'user:ana', 1798521013964327, 1798524613964327, 1798521013988563, '');
INSERT INTO public.grants VALUES ('ACT-FTDAGD', 'client/42', 'agent:bot', 'billing: refund', '["n"]', '', 20, 0, 'user:ana', 1798528274292970, 1798531874292970, NULL, '');
INSERT INTO public.items VALUES ('ACT-D41WPV', 'client/42', 1, 'wire', 'modified', 'succeeded', 81, 1798521013824244, 1578009599000000, NULL, 1798521013855518, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'user:ana', 'agent:bot', 'reviewer', '{"proof_required":"chat","approvals_required":2}', '[{"by":"user:ben","proof":"reviewer","at":"2026-12-29T05:10:13.851509Z","admin_seq":1},{"by":"user:ana","proof":"reviewer","at":"2026-12-29T05:10:13.855518Z","admin_seq":1}]', 'two people', '{"severity":80,"caller_weight":50}', '', '', '', '', 'f7353bf60b3fa3036f46de995881e9ad41bbf43ce296a688499b7da504087a8c', '3e2f0696a9d09b925c340aec6f178dc7695e8bdad3e30fd80babeb3f99c36448', 'v1:7235a8ee1220ca4e430fa879b8fda42d96bce537e2f200cdbdc1790aab5ab66f', 'XHUBR5JFSM27Y34ELY6JGSX4F6', '請求書 ‮<b>', 'fine', '{"severity":"high"}', '', '{"payee":"한빛상사","id":9007199254740993,"amount":9.90}', '{"payee":"한빛상사","id":9007199254740993,"amount":10.10}', '{"ref":1.50}');
INSERT INTO public.items VALUES ('ACT-Y6Y3VC', 'client/42', 2, 'email', 'expired', '', 20, 1798521013832926, NULL, 1798521073832926, 1798521073832926, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"chat","approvals_required":1}', '', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:4a2ff43ea4d0982b20dd3ca1711fb3a8bccc8492d68d14ecca52add4af7329c1', 'M7SOMPCF5LNCYDZOH27JRNRKWL', 'Charge the client', '', '{}', '', '{"to":"kim@example.com"}', '', '');
INSERT INTO public.items VALUES ('ACT-W44S5J', 'client/42', 4, 'email', 'rejected', '', 20, 1798521013844236, NULL, NULL, 1798521013848819, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'user:ben', '', 'reviewer', '{"proof_required":"chat","approvals_required":1}', '', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:f02edbd4140a59a4268a23db85c9ad76a6b70ea73fd690b4762cb7a355bade78', '2UKPK5VDB3IDWMYAL2G4A636X3', 'Charge the client', 'wrong
address', '{}', '', '{"to":"lee@example.com"}', '', '');
INSERT INTO public.items VALUES ('ACT-B0SB7X', 'client/42', 9, 'email', 'cancelled', '', 20, 1798521013867648, NULL, NULL, 1798521013871811, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'agent:bot', '', 'chat', '{"proof_required":"chat","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-29T05:10:13.869731Z","admin_seq":1}]', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:395de9f26a4aa740a10e9dea9c55a5617a6b44e37aa591fdb8f6cce4b2dd32cb', 'CEO2NXJFM6YYCB6FXPFMKCIHML', 'Charge the client', '', '{}', '', '{}', '', '');
INSERT INTO public.items VALUES ('ACT-JSGY4D', 'client/42', 13, 'tool_call', 'approved', 'stale', 20, 1798521013875978, NULL, 1798521613875978, 1798521013888426, 1798524613888426, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-29T05:10:13.888426Z","admin_seq":1}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', '262f5e25fc94e217ed46d9de2ccc85cf5c8c5150704e16e05609487f3f5b2351', '', 'v1:51a86a76b3e69a71728bcc6393e8b7759b1bc4396047323fa8fbc203c534cecc', 'VJ72VERGSEQQEDMGK3VD4PFHR4', 'billing: refund', 'fine', '{}', '{"definition":"d1","pins":[{"kind":"file","name":"/srv/a","state":"s1"}]}', '{"n":1}', '', '{"reason":"the tool''s definition changed after the call was held"}');
INSERT INTO public.items VALUES ('ACT-RKH0P5', 'client/42', 17, 'tool_call', 'approved', 'lapsed', 20, 1798521013911651, NULL, 1798521613911651, 1798521013916726, 1798524613916726, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-29T05:10:13.916726Z","admin_seq":1}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', 'eb2444bac8fdb58fea1478d0300e0d8ea44ae1e838d02be996a69f9b5c27a437', '', 'v1:9ec66facbcafb1b65e03ceec683749832d825d6694cc95f612627f7e5a296827', '7OG7D73QIXTBQK4V2PQKRQ3BWB', 'billing: refund', 'fine', '{}', '{"definition":"d1","pins":[{"kind":"file","name":"/srv/a","state":"s1"}]}', '{"n":2}', '', '');
INSERT INTO public.items VALUES ('ACT-B3GVVJ', 'client/42', 19, 'tool_call', 'approved', 'failed', 20, 1798521013929560, NULL, 1798521613929560, 1798521013935942, 1798524613935942, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', 'agent:bot', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-29T05:10:13.935942Z","admin_seq":1}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', 'call-1', '', '9c9b29f115faaf2ce860afc288a1b75d9401a0fc7d5c1b8c19752d8493ffeb77', '', 'v1:daa88ed6146aa4366e8a8203808c60e4a24a8b78fdf6b090f6812c93f8abd1fb', '6ODHURCZIMBJR4EFTXYYCWVG6Q', 'billing: refund', 'fine', '{}', '{"definition":"d1","pins":[{"kind":"file","name":"/srv/a","state":"s1"}]}', '{"n":3}', '', '');
INSERT INTO public.items VALUES ('ACT-FD3FFS', 'client/42', 22, 'tool_call', 'rejected', '', 20, 1798521013947896, NULL, 1798521613947896, 1798521013947896, NULL, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', '', '', '', '{"proof_required":"host","approvals_required":1}', '', 'never', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"drop"}', '', '', '6d5c2b00260f67ebf8a96c15f43f546c83bcd99de0a703267ab06c309ba7eb80/denied', '', 'v1:b904a200a8c73111552688caed8d1065906930f8f6d87cd988f043ad232cbfd7', 'XA4URPPVMISKD736ATPYYDHKT5', 'billing: drop', 'the rule matches', '{}', '', '{"table":"users"}', '', '');
INSERT INTO public.items VALUES ('ACT-1BCRQG', 'client/42', 24, 'tool_call', 'approved', 'lapsed', 20, 1798521013952801, NULL, 1798521613952801, 1798521013964327, 1798524613964327, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-29T05:10:13.964327Z","admin_seq":1}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', 'c1444cf6fced04723256a99d1ea04b3a673c3d27ca9719e90074b490bc839ad2', '', 'v1:547be0e8cee9bce013b9433966b9d326dfea419fa417a3a6b9ea3ed405d22ada', '4JPJJOD5OOBHJ3ACX27IP4BIXL', 'billing: refund', '', '{}', '', '{"n":4,"to":"a"}', '', '');
INSERT INTO public.items VALUES ('ACT-RJZM65', 'client/42', 27, 'tool_call', 'approved', 'stale', 20, 1798521013973099, NULL, 1798521613973099, 1798521013973099, 1798524613973099, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-29T05:10:13.973099Z"}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', 'ACT-1BCRQG', 'fb0931dda11b7b24454ff72c38eefd59f696d3988e6c8537c8cf82ebbcb91904', '', 'v1:b5a58911e8781b9dba73b65a1c0ebc45bc0c28612d0ea2419d7f84e85d2739a8', 'NWBGQLDL3X7B4QFLU64TCT3VE2', 'billing: refund', '', '{}', '', '{"n":5,"to":"a"}', '', '{"reason":"the grant that approved it has been withdrawn"}');
INSERT INTO public.items VALUES ('ACT-ZNSZD6', 'client/42', 31, 'email', 'modified', '', 20, 1798521013995043, NULL, NULL, 1798521014004551, NULL, 1798521014009386, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"chat","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-29T05:10:14.004551Z","admin_seq":1}]', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:629a837ed3f5dd6df031186f1c69bf2b6b3a5e1c64e5053599303bca6349481c', '', '[erased]', '', '{}', '', '{}', '{}', '');
INSERT INTO public.items VALUES ('ACT-Y4ZMV1', 'client/42', 36, 'email', 'pending', '', 70, 1798528214084998, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"chat","approvals_required":1}', '', '', '{"fixed":70,"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:1c92ac56fdbac06006ef67989b0b1a775b0892015784a0875bbf61b7ff6bab89', 'SDJOVLEFSBSFTBAGJ6JUWW5YXI', 'Charge the client', '', '{}', '', '{"to":"choi@example.com"}', '', '');
INSERT INTO public.items VALUES ('ACT-BWS5K9', 'client/7', 1, 'email', 'pending', '', 20, 1798528214088994, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"chat","approvals_required":1}', '', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:2162b3834ab4459c23c2aff1e6f9c9e464652259ca22a99c4a1a9ac9db01db66', 'BHSJJX2BK4UEDUHDSWTGOTCSSP', 'Charge the client', '', '{}', '', '{}', '', '');
INSERT INTO public.items VALUES ('ACT-H9JRJQ', 'client/42', 40, 'payroll', 'modified', '', 20, 1798528274228099, NULL, NULL, 1798528274239695, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'user:dan', '', 'passkey', '{"proof_required":"passkey","approvals_required":2}', '[{"by":"user:cho","proof":"passkey","at":"2026-12-29T07:11:14.233613Z","admin_seq":9},{"by":"user:dan","proof":"passkey","at":"2026-12-29T07:11:14.239695Z","admin_seq":9}]', 'signed', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:9008f7cb60fb797d63f0db8c6a64bff9e983922cf9f241a19292d3996e348cc7', 'H7FZUDU63RMSW6D5QHQJ7LXBS3', 'Charge the client', '', '{}', '', '{"amount":90.00,"memo":"\u00e9"}', '{"amount":100.00}', '');
INSERT INTO public.items VALUES ('ACT-J33V0Y', 'client/42', 43, 'payroll', 'pending', '', 20, 1798528274248647, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"passkey","approvals_required":2}', '[{"by":"user:dan","proof":"passkey","at":"2026-12-29T07:11:14.257628Z","admin_seq":9}]', 'signed', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:56fb0b03105bdd4180d214859c7068822ef6651884b5dd14990f16de317c8aca', '5QJIE2GSOQXUL54JRHSGZCL3O4', 'Charge the client', '', '{}', '', '{"amount":7}', '', '');
INSERT INTO public.items VALUES ('ACT-22X9YB', 'client/42', 45, 'email', 'pending', '', 20, 1798528274264435, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"chat","approvals_required":1}', '', '', '{"severity":20,"caller_weight":50}', '', '', '', '', 'a681edf419842c6c4e9d7bf0f34baa32527fcac80230dcc29a0723edebbdea19', 'f0385fd32c2f82c51504be746097595c561d572b46732259a7ffd9bd44b4dd58', 'v1:6dd808cfdbd7cddf01716c79664e1a599c3e430e888039585830bef2592804fb', 'B6QGMVI33KWXEPNADVMFXH5XFG', 'Charge the client', '', '{}', '', '{"to":"han@example.com"}', '', '');
INSERT INTO public.items VALUES ('ACT-Z0P6EH', 'client/42', 46, 'tool_call', 'approved', '', 20, 1798528274269618, NULL, 1798528874269618, 1798528274276224, 1798531874276224, NULL, NULL, NULL, NULL, 1798531874276224, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-29T07:11:14.276224Z","admin_seq":9}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', '012abe4dbbf1466375ecb7840e0c06783d728b49b69f0a02318f55267a79315d', '', 'v1:7952b9e9100339d181015622e300848d4d9b5858bf65be87c2822bd331b6de6c', 'DLQOEU5M2KSDT7GKN2HHNP4YMX', 'billing: refund', 'fine', '{}', '', '{"n":6}', '', '');
INSERT INTO public.items VALUES ('ACT-FTDAGD', 'client/42', 48, 'tool_call', 'approved', '', 20, 1798528274285601, NULL, 1798528874285601, 1798528274292970, 1798531874292970, NULL, NULL, NULL, NULL, 1798531874292970, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-29T07:11:14.29297Z","admin_seq":9}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', '099cc8099c5965647e0642cea06c38ee53be188340b1c324088ba196872730d3', '', 'v1:b650956c774a13d4e3d95617a3cd0ec8b43e48df916704cfe26bff1c077da71d', 'YUTQ2QUUBCEC3SUCYIAZGEZRWA', 'billing: refund', '', '{}', '', '{"n":7,"to":"b"}', '', '');
INSERT INTO public.marks VALUES ('client/42', 'content', '66e1af2ab93e64c4f15a12920023005c9b12442b5cd659905c2db1f36b819a4c', '', 'ACT-W44S5J', 1798521013848819, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '05d39c3a573217cb46f090b2a08aa2924c69bdd84eda8173d8e6fa8b88f2bf31', '', 'ACT-D41WPV', 1798521013855518, 1);
INSERT INTO public.marks VALUES ('client/42', 'party', '한빛상사', '', 'ACT-D41WPV', 1798521013855518, 1);
INSERT INTO public.marks VALUES ('client/42', 'amount', '4d5e7d287abd5743e98d08023a5ce13e84c236a8b842a62de6f4cfa5aa3f253a', '0000000000000000009.9000', 'ACT-D41WPV', 1798521013855518, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', 'bc51633e185e0f1e32a1f0959422b3065c5c457cb15785029441601f961ce198', '', 'ACT-B0SB7X', 1798521013869731, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', 'b3a8ae2d1dbc2d5f1aee7a63b59617ea5607de2181e7bed0c4ce921516e06fb2', '', 'ACT-JSGY4D', 1798521013888426, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '4e1802c18d8d8619462b0a9a977b0f3149a925186785d32b21111e8ce3c311e4', '', 'ACT-RKH0P5', 1798521013916726, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '7cdab931c697aa75a5049460f55c7eec50a84b9b9318ddae9f5d749386fbae12', '', 'ACT-B3GVVJ', 1798521013935942, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '1ac4f9e723d8a6b68984507a03b8e452767653b03d7bcfa444bb251c95d8338b', '', 'ACT-1BCRQG', 1798521013964327, 1);
INSERT INTO public.marks VALUES ('client/42', 'party', 'a', '', 'ACT-1BCRQG', 1798521013964327, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '21598bfcc8390125b8142e3bc956cbdc2f426f178b0738e22759aaca9dc716ae', '', 'ACT-H9JRJQ', 1798528274239695, 1);
INSERT INTO public.marks VALUES ('client/42', 'amount', 'd1fa9dd8fede8de3af38db8157ab497bc68f5ae9f99fc2572458224f6ae5ac48', '0000000000000000090.0000', 'ACT-H9JRJQ', 1798528274239695, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '9b96e01898941959014abad0cfd351852331ee1b4b2faa92b27d2a8fa88392a2', '', 'ACT-Z0P6EH', 1798528274276224, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '95a3e366255abc968b671d83db8ad4bb194a8aa1e20c72ee759a2889d6fb1bfd', '', 'ACT-FTDAGD', 1798528274292970, 1);
INSERT INTO public.marks VALUES ('client/42', 'party', 'b', '', 'ACT-FTDAGD', 1798528274292970, 1);
INSERT INTO public.notify_cursors VALUES ('target', 'client/42', 50);
INSERT INTO public.notify_outbox VALUES ('target', 'client/42', 1, 'queued', 'ACT-D41WPV', 1798521013824244, 1798528274304047, 1798531874304047, 0, '');
INSERT INTO public.notify_targets VALUES ('', 1798521013789628, '', NULL, 0, '', NULL, 0, 0, NULL);
INSERT INTO public.notify_targets VALUES ('target', 1798521013789628, '', NULL, 1, 'it answered 503', 1798528274304047, 0, 0, NULL);
INSERT INTO public.passkeys VALUES ('SDY1WVFWUFhKVENGUU5HWlhPRUZMRkpLWDc=', 'cho', '9Sc9VS+bOwXeaIrZFXu8bgkKBr8k/iZz4+Tt54DPZcw=', 'MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEfZ3NpRVa9xRQIKo1VtkmYVjCFBzmDYXX6v61vocWr8g7uNIE/+qzOdQ9NBlWpfmWME9nh4KvJ2unG0nyM8e/dw==', 'approvals.example.com', 'test', 1798528274206026, 1798528274233613, 0, NULL);
INSERT INTO public.passkeys VALUES ('REFWQVpSTVpCRFM3REpYQ1lIS1JZTkZCVUQ=', 'dan', 'IDuyLLZR0arkh+GKRIqxkNz3HI0/Zlh5+Pt+xGCcq0s=', 'MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEFotz1L6bM1xumfug2UwTW7d3kWEDudWnckamvZ3eNAa1CoTvLvXS0wzgF0W3uHNRsvjD8gQE5DNhZu3L5730kg==', 'approvals.example.com', 'test', 1798528274225086, 1798528274257628, 0, NULL);
INSERT INTO public.search VALUES (1798521013824244, 1, 'ACT-D41WPV', 'act-d41wpv
wire
請求書 <b>
payee: 한빛상사, amount: 9.90, id: 9007199254740993
fine', 'client/42', 'modified', 'succeeded', 'wire');
INSERT INTO public.search VALUES (1798521013832926, 2, 'ACT-Y6Y3VC', 'act-y6y3vc
email
charge the client
to: kim@example.com
', 'client/42', 'expired', 'expired', 'email');
INSERT INTO public.search VALUES (1798521013844236, 4, 'ACT-W44S5J', 'act-w44s5j
email
charge the client
to: lee@example.com
wrong address', 'client/42', 'rejected', 'rejected', 'email');
INSERT INTO public.search VALUES (1798521013867648, 9, 'ACT-B0SB7X', 'act-b0sb7x
email
charge the client
', 'client/42', 'cancelled', 'cancelled', 'email');
INSERT INTO public.search VALUES (1798521013875978, 13, 'ACT-JSGY4D', 'act-jsgy4d
tool_call
billing: refund
n: 1
fine', 'client/42', 'approved', 'stale', 'tool_call');
INSERT INTO public.search VALUES (1798521013911651, 17, 'ACT-RKH0P5', 'act-rkh0p5
tool_call
billing: refund
n: 2
fine', 'client/42', 'approved', 'lapsed', 'tool_call');
INSERT INTO public.search VALUES (1798521013929560, 19, 'ACT-B3GVVJ', 'act-b3gvvj
tool_call
billing: refund
n: 3
fine', 'client/42', 'approved', 'failed', 'tool_call');
INSERT INTO public.search VALUES (1798521013947896, 22, 'ACT-FD3FFS', 'act-fd3ffs
tool_call
billing: drop
table: users
the rule matches', 'client/42', 'rejected', 'denied', 'tool_call');
INSERT INTO public.search VALUES (1798521013952801, 24, 'ACT-1BCRQG', 'act-1bcrqg
tool_call
billing: refund
to: a, n: 4
', 'client/42', 'approved', 'lapsed', 'tool_call');
INSERT INTO public.search VALUES (1798521013973099, 27, 'ACT-RJZM65', 'act-rjzm65
tool_call
billing: refund
to: a, n: 5
', 'client/42', 'approved', 'stale', 'tool_call');
INSERT INTO public.search VALUES (1798521013995043, 31, 'ACT-ZNSZD6', 'act-znszd6', 'client/42', 'modified', 'modified', 'email');
INSERT INTO public.search VALUES (1798528214084998, 36, 'ACT-Y4ZMV1', 'act-y4zmv1
email
charge the client
to: choi@example.com
', 'client/42', 'pending', 'pending', 'email');
INSERT INTO public.search VALUES (1798528214088994, 1, 'ACT-BWS5K9', 'act-bws5k9
email
charge the client
', 'client/7', 'pending', 'pending', 'email');
INSERT INTO public.search VALUES (1798528274228099, 40, 'ACT-H9JRJQ', 'act-h9jrjq
payroll
charge the client
amount: 90.00, memo: é
', 'client/42', 'modified', 'unclaimed', 'payroll');
INSERT INTO public.search VALUES (1798528274248647, 43, 'ACT-J33V0Y', 'act-j33v0y
payroll
charge the client
amount: 7
', 'client/42', 'pending', 'pending', 'payroll');
INSERT INTO public.search VALUES (1798528274264435, 45, 'ACT-22X9YB', 'act-22x9yb
email
charge the client
to: han@example.com
', 'client/42', 'pending', 'pending', 'email');
INSERT INTO public.search VALUES (1798528274269618, 46, 'ACT-Z0P6EH', 'act-z0p6eh
tool_call
billing: refund
n: 6
fine', 'client/42', 'approved', 'unclaimed', 'tool_call');
INSERT INTO public.search VALUES (1798528274285601, 48, 'ACT-FTDAGD', 'act-ftdagd
tool_call
billing: refund
to: b, n: 7
', 'client/42', 'approved', 'unclaimed', 'tool_call');
INSERT INTO public.servers VALUES ('server', 1798528274308363);
INSERT INTO public.settings VALUES ('key_fingerprint', '6886af582ca6e9a1');
INSERT INTO public.settings VALUES ('withdrawals_due', '');
INSERT INTO public.settings VALUES ('inbox_url', 'https://approvals.example.com');
INSERT INTO public.sign_ins VALUES ('636383cd6f0e00422a21c441c6bebce4ee5532af7b44075326653859ee8bff4a', 'cookie', 'ana', 'a phone', 1798528274180902, 1801120274180902);
INSERT INTO public.store_identity VALUES ('WKNLGESRIZILQ6K43SO52TU7DV');
INSERT INTO public.submissions VALUES ('form', 1798531874312480, '');
INSERT INTO public.topics VALUES ('*admin', 9, 'c1db464ed10067f54fb2d6e9004c5c76c7fbf4354fe949651e6cf642b8ecfbe9', 1798528274225086, 0, 9);
INSERT INTO public.topics VALUES ('client/42', 50, 'c50a3d1b78b3731a70482fc9ed7cd2ef0424266bd00e071288189836b01cc3bb', 1798528274292970, 3, 50);
INSERT INTO public.topics VALUES ('client/7', 1, '1a7e27b4b48fa2f5e8f7bf18d58a8d3eee29d04a62ce46e23b0f953b2030592a', 1798528214088994, 1, 1);
INSERT INTO public.users VALUES ('admin', 'admin', '["*"]', '', NULL, '', NULL, '', 0, 0, NULL, '', '', '', '', NULL, NULL, '', NULL);
INSERT INTO public.users VALUES ('ana', 'reviewer', '["*"]', 'ana@example.com', 1798521013821002, '5ca53a7c389dadd7eaf4843e6cc7a3cb51a472d7f85547c2d0d570b6683c5127', NULL, 'f6f52c20d610a2f266cade35e92c62c0762698b871aa1bd78e2f183272de90e59bfbfbb354f2906effefe997bdf5e0a313ff37d3e42c38ddd8b4644d', 59950940, 0, NULL, '', '', '', '', NULL, NULL, '', NULL);
INSERT INTO public.users VALUES ('bot', 'agent', '["client/*"]', '', 1798528214109824, '99cad9f51f661a2a919df86724de86c5611bd1df88c4aa9e9f6ffd5a609eaac1', NULL, '', 0, 0, NULL, '', '', '', '', NULL, NULL, '', NULL);
INSERT INTO public.users VALUES ('cho', 'reviewer', '["*"]', '', 1798528274201097, '64fdfc54c59255c5ff1f48049a1b777ad2b600f1c94bc0c35ae0040d3fd4f336', NULL, '', 0, 0, NULL, '', '', '', '', NULL, NULL, '', NULL);
INSERT INTO public.users VALUES ('dan', 'reviewer', '["*"]', '', 1798528274218183, '05607e53a8541d13e298edba438632b74e19d9f20800b2ef4301bf4ce6667e00', NULL, '', 0, 0, NULL, '', '', '', '', NULL, NULL, '', NULL);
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
CREATE UNIQUE INDEX users_subject ON public.users USING btree (issuer, subject, owner) WHERE (issuer <> ''::text);
CREATE UNIQUE INDEX users_token ON public.users USING btree (token_hash) WHERE (token_hash <> ''::text);
