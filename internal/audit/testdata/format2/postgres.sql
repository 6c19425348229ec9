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
    revoked_at bigint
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
    pending bigint NOT NULL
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
INSERT INTO public.events VALUES ('*admin', 1, '', 'user_added', 1798287412719491, 'local:owner', 'reviewer', '{"change":{"name":"ana","role":"reviewer","topics":["*"]}}', '', 'f1a5b6c6975c789dff83d109b3bcfddb7b86d080990b7092289720330362f578', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 1, 'ACT-Q6YR00', 'queued', 1798287412729153, 'agent:bot', '', '{"digest":"v1:0ed89ce8129c268cb82a2d2a84320d8574f32f6b6e712af4b1cee247a2713523","terms":{"kind":"wire","ranking":{"severity":80,"caller_weight":50},"deadline":"2020-01-02T23:59:59Z"},"bar":{"proof_required":"chat","approvals_required":2},"rule":"two people"}', '', 'cb47de46c012483a087bdb42ed7f90d9c232061ee9df3d19c91f35f2195ba11a', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 2, 'ACT-HC88RX', 'queued', 1798287412736692, 'agent:bot', '', '{"digest":"v1:ca3d2458c78d2a20ebf8703c2b23dc9268ffb453fd725713657a07824d842f5f","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-26T12:17:52.736692Z"},"bar":{"proof_required":"chat","approvals_required":1}}', '', '9e580d57857d5ece222d66b1946301491d38e1733db33c24abc130d1433a673f', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 3, 'ACT-Q6YR00', 'voted', 1798287412740145, 'user:ana', 'reviewer', '{"digest":"v1:0ed89ce8129c268cb82a2d2a84320d8574f32f6b6e712af4b1cee247a2713523"}', 'd2df39915d0b0511609914f5547ec1a21f5be0f918e0e93acab9494aa2d574b9', '03ca5dfc3adedf14f18bb8b281f46ef0a218df124262899e7e78eb87369e0e7e', 'PCJBACVWNHSFOW56PFFKJHEDJ2', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 4, 'ACT-Y75SJF', 'queued', 1798287412743363, 'agent:bot', '', '{"digest":"v1:809285c96ce6b259b220ad720e79439c90f4fbbf912024b63398c8eb015b2f84","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', 'aa1f32693ece9144ab0322cb5224538ab362f2938035f4c05f7b5ef515c66fb7', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 5, 'ACT-Y75SJF', 'rejected', 1798287412747089, 'user:ben', 'reviewer', '{"digest":"v1:809285c96ce6b259b220ad720e79439c90f4fbbf912024b63398c8eb015b2f84"}', 'f08efc7cec55ed6df50bf9678cadf8de018c43ad6495c6f823aa78617c34f37e', '1538db7fe820f56b75054defcddb9ca66fc5f8ce6be048bba957db05423f2664', 'GOTGZOKWBJCOYHVA4HZ2PMR64A', 'wrong
address', '', '');
INSERT INTO public.events VALUES ('client/42', 6, 'ACT-Q6YR00', 'edited', 1798287412750303, 'user:ben', 'reviewer', '{"digest":"v1:e2904647e79b1623663fdbe68fb206d7e08c784b670cab1b7f89d38de68809a6"}', 'fa60bb9275138c5af447b074716a9ffb2aaf561b9724f7007aa0e1fa6e1a9332', '2c8d9229c27677fd0503da940943b9f9962d5d1d99d18dd11e7ff0d95b0fdd34', 'KV2XOELXXYQKV75ZXAMGDDO7GZ', 'less', '{"amount":9.90}', '');
INSERT INTO public.events VALUES ('client/42', 7, 'ACT-Q6YR00', 'approved', 1798287412757190, 'user:ana', 'reviewer', '{"digest":"v1:e2904647e79b1623663fdbe68fb206d7e08c784b670cab1b7f89d38de68809a6"}', '8cc8e03bf468b210005c5b8bf4a442e2cf423e758c36852fc21036209c4451cf', '62c7ffb1b1fb0b3dcce72ee5a892d4bd61eafb4d6371b8838eca38ee48b49758', 'Z7GM37TKUFNQVWQQCG6R77ZWO3', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 8, 'ACT-Q6YR00', 'claimed', 1798287412758235, 'agent:bot', '', '{"digest":"v1:e2904647e79b1623663fdbe68fb206d7e08c784b670cab1b7f89d38de68809a6"}', '', '2dad2f274d7799d444c9f4e26efeca7bc665ed65f0695b99aa0cb259f625fb57', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 9, 'ACT-W0QD1R', 'queued', 1798287412762144, 'agent:bot', '', '{"digest":"v1:1e821642239eb3ea41c716ca9d949c7fce2582febf39b8dd98c48b4916735698","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', 'f41b806eab15a6cf2116a6e3a31d954ed86e569c36723b74f547043371488708', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 10, 'ACT-W0QD1R', 'approved', 1798287412762949, 'user:ana', 'reviewer', '{"digest":"v1:1e821642239eb3ea41c716ca9d949c7fce2582febf39b8dd98c48b4916735698"}', '0277567f472bc629e39971c5263bd27dc3fef9288373ab92d55d3a71e18aa1f4', '533947bac13f203d99488c3277d1d7daa84519eb34abdde3f3d9f889554f396d', '2C7HIDZKR5WPRGKWA6CLOA6ZYE', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 11, 'ACT-W0QD1R', 'cancelled', 1798287412763778, 'agent:bot', 'chat', '', '', '5a29bb19b8e41dd686f3d85a7677ca31a79c0cdea92069358546f38278216935', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 12, 'ACT-Q6YR00', 'succeeded', 1798287412765889, 'agent:bot', '', '', 'e0a96c37d31c6c0ab44e3366da760397a7187d8cb29e30a5e160154416f37ad9', 'eab975a28ecab1a7a53e9f8150fbe227af0e27068fde7abd11e886d9aab63253', 'DUTTB53PUN4QMK353XWCKXKWR5', '', '', '{"ref":1.50}');
INSERT INTO public.events VALUES ('client/42', 13, 'ACT-2KNVP5', 'queued', 1798287412768436, 'agent:bot', '', '{"digest":"v1:29b188a39d9703399fe65da853fb09b45b17b6e09f0ed1e38695c1a22bbe7da9","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-26T12:26:52.768436Z","run_within_seconds":3600,"basis_digest":"5b9d83c7e3b3e6712274f2252a98bb509137072080ac153a196fe4dc990c0b38"},"bar":{"proof_required":"host","approvals_required":1}}', '', '07800e82b694f941925f4b04808e7a65741ab3a0702f4636d00bc144fe88d244', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 14, 'ACT-2KNVP5', 'refused', 1798287412772064, 'agent:bot', 'chat', '{"refusal":"proof_required"}', '', 'a371cdd386456c6118fc3e01ff65868ad3e46bbef01810100b8a82bac6a2d737', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 15, 'ACT-2KNVP5', 'approved', 1798287412774519, 'user:ana', 'reviewer', '{"digest":"v1:29b188a39d9703399fe65da853fb09b45b17b6e09f0ed1e38695c1a22bbe7da9"}', '4ffba4a4490f5cfaddc20bbe72499988a3ea98c83ff8fe9157f10fb63626f2e2', 'e939a64da7a21a8d22e0f5929e86f27850c974ac4b8a314d963ac0672f845874', 'JQ3M4UH5C6YB5A2BRMCZPWYTZK', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 16, 'ACT-2KNVP5', 'stale', 1798287412777591, 'system', '', '', '79de77c3142766e167e4730bdbb2fae040dbd69a232504c0f8a593293cc08684', 'f43884020e3bfd7614ec09dfe5f7e9f6eff2466f2b4649c701e803f84f07a038', '3FMZ63DUDVOWGSYHCBQ2GVHKYE', '', '', '{"reason":"the tool''s definition changed after the call was held"}');
INSERT INTO public.events VALUES ('client/42', 17, 'ACT-27V9P7', 'queued', 1798287412778570, 'agent:bot', '', '{"digest":"v1:57b7e14766bc345d61444bd2360ff6ce71c201729f015d8b6184f491a549304d","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-26T12:26:52.77857Z","run_within_seconds":3600,"basis_digest":"2fcffa974ae2c3dae2198d55e55129adefe9c2413ca9aca3c7edc03f1d7fe39b"},"bar":{"proof_required":"host","approvals_required":1}}', '', '4b29084e88f50af096b297b8d5b68d3d61c9e349b259d0b57bcd3c87595c3891', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 18, 'ACT-27V9P7', 'approved', 1798287412784019, 'user:ana', 'reviewer', '{"digest":"v1:57b7e14766bc345d61444bd2360ff6ce71c201729f015d8b6184f491a549304d"}', '4c86bbde5f84ece377f86ec8d7ce99205fb5411357229ccdd8403b53682b5ffe', '54f7eaf9c3449caad4fb5fb81df355fd2d45cfbedd97916f65a0fe1065a42b47', 'ONE67PE24AZHTQ4NUVRCQQJLSN', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 19, 'ACT-PJEAT6', 'queued', 1798287412785258, 'agent:bot', '', '{"digest":"v1:c2990ad70ebdb12a8b5246e23ff716427b85683f71ed10dd23366e3d5c54eef6","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-26T12:26:52.785258Z","run_within_seconds":3600,"basis_digest":"266f5b73d5f9fb7241dad47caa662809ea74268135719a88af1fa1d94ccf326d"},"bar":{"proof_required":"host","approvals_required":1}}', '', 'bfab58215061b569397f4a40182e1a8b7a10c4bc3bc87c91b97c1b9f56e1f124', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 20, 'ACT-PJEAT6', 'approved', 1798287412786081, 'user:ana', 'reviewer', '{"digest":"v1:c2990ad70ebdb12a8b5246e23ff716427b85683f71ed10dd23366e3d5c54eef6"}', 'd2ed26fa9da44a805ce0af9ea8442548c2d21d1740f3a3f03bb739eb0c34db70', '33ae0b90b738b3b6a46a11b41d63226f873872bb0f17c6d6cf3ab54451db6967', '5AU67KH4HSJZMHK7BET634PRJQ', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 21, 'ACT-PJEAT6', 'claimed', 1798287412787006, 'agent:bot', '', '{"digest":"v1:c2990ad70ebdb12a8b5246e23ff716427b85683f71ed10dd23366e3d5c54eef6","call_id":"call-1"}', '', '7dc375ab8770cc945293e9e5d27d28b0b548a08c217d7254ae71e06c12474dc5', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 22, 'ACT-D7VZQG', 'queued', 1798287412787799, 'agent:bot', '', '{"digest":"v1:fa7c4051993bfffe138500f5c05b8ded1fd87c13643d978461605b972ee4d4a4","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"drop"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-26T12:26:52.787799Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1},"rule":"never"}', '', '4848989c42f5a7f0aa578b9bc666210af99d9bfe57cc296272062e5da1d3d004', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 23, 'ACT-D7VZQG', 'denied', 1798287412787799, 'system', '', '', 'b387404b9892b1615b64320f357413454b268e1ddece3c6e22c5a43700a7bc98', 'ae9fec9272a877597a2589fcdb0917fd602430dc2bdf7b01c6f5e46d219aa776', 'XPEGE3CVVLQEQJJEQR7ADA4NJR', 'the rule matches', '', '');
INSERT INTO public.events VALUES ('client/42', 24, 'ACT-F745QE', 'queued', 1798287412788797, 'agent:bot', '', '{"digest":"v1:1a0955fd24ebc4949d24e0a22151acdb7393a1a39952f544a0d175aece0c1a7d","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-26T12:26:52.788797Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1}}', '', '4432342f28b79ea94cdfed56bac6eca0c339fd4aaed717617e77b719cf1a59e8', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 25, 'ACT-F745QE', 'approved', 1798287412789600, 'user:ana', 'reviewer', '{"digest":"v1:1a0955fd24ebc4949d24e0a22151acdb7393a1a39952f544a0d175aece0c1a7d"}', '', '9f95e32f812c6be8ee202d01dc997f1e1fc722c974e7ba7a19f6fa8eef3163a5', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 26, 'ACT-F745QE', 'granted', 1798287412789600, 'user:ana', 'reviewer', '', 'dd66e6286ef0b279e96228de4f98a44326404b22abc06684b9334f81cf45438c', '2f387beb0dd6d4b6ad5b2f258498c92d974b0e38a38124cae5ef4b89ad30ae74', 'VBDMLIWHORA67CG3VQDNDXPXIH', '', '', '{"id":"ACT-F745QE","topic":"client/42","requester":"agent:bot","tool":"billing: refund","any":["n"],"uses":20,"used":0,"granted_by":"user:ana","granted_at":"2026-12-26T12:16:52.7896Z","expires_at":"2026-12-26T13:16:52.7896Z"}');
INSERT INTO public.events VALUES ('client/42', 27, 'ACT-PMX78P', 'queued', 1798287412790741, 'agent:bot', '', '{"digest":"v1:95067b40e2bf12ed9e46cab19c3992333ec38801140e995d3b286c90f9a5ca91","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-26T12:26:52.790741Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1}}', '', 'cac7dffeff2297de087c6500131317b62a5d9ca1dcff6a7b9b97f613e47b82e8', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 28, 'ACT-PMX78P', 'approved', 1798287412790741, 'user:ana', 'reviewer', '{"digest":"v1:95067b40e2bf12ed9e46cab19c3992333ec38801140e995d3b286c90f9a5ca91","grant":"ACT-F745QE"}', '', '0db004beb7919763ab5882734eaafca0e07cc7a70e367259f5f976f85faa43cd', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 29, 'ACT-F745QE', 'revoked', 1798287412793510, 'user:ana', 'reviewer', '', '', 'c274f00a570c7929ff76f5f7375d1fa9dcb68ca8162ba34726c74614791fd784', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 30, 'ACT-ATVRQP', 'queued', 1798287412794404, 'agent:bot', '', '{"digest":"v1:78f1d658be451189bcc35f033f5ec0f2071bd17cf7425998c7dd4ecca05cae5c","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', '8a243e2e41048d24f84cc342af050383a9c4d7104275252086ce352bc02a4258', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 31, 'ACT-ATVRQP', 'modified', 1798287412794995, 'user:ana', 'reviewer', '{"digest":"v1:64dba66383d64611cae45968fea30d381afc88d27155f7ff572f6860affbc1ca"}', 'af407c2b74e41ef7632c56688a303a0419a8f8dacd02e875e1df101cdabece9e', '9207a4ef174dc80680b7daafa81dc33555303428bc1beda78518ba8d450e8342', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 32, 'ACT-ATVRQP', 'erased', 1798287412797851, 'local:owner', 'reviewer', '', '', '507b9dead3e66cbb16ffbb076b9444e9aafdfc2aa40f8681de476ca4cafaa86d', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 33, 'ACT-PJEAT6', 'unknown', 1798294612811193, 'system', '', '', '', 'e71ef521e72ae1e5eecb233a903d70e1ef1ab56947be863e757871b46a694162', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 34, 'ACT-PJEAT6', 'failed', 1798294612811193, 'user:ana', 'reviewer', '', '68d4ea7430a608ec5420d1cfcffd69879f58ca93fddd4ea40d53d34b2f188f7d', '0a8da76b8d016a1e0e29ce41b7adb92088116c5a80930365cc6c4a181e392864', 'RGF6KHEDPMOL7XURVCQWW3Y5QE', 'not in the ledger', '', '');
INSERT INTO public.events VALUES ('client/42', 35, 'ACT-GKVBD8', 'queued', 1798294612821423, 'agent:bot', '', '{"digest":"v1:797ac18fe764e8b25dbd9fd6455f7cb17d3832a37b4ba50dd0c3e7d4a4d7fb66","terms":{"kind":"email","ranking":{"fixed":70,"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', 'ef07cf187f18c94e149784d2ef2e64c1337b4946e3be3df16d2ddfdf0e5be966', '', '', '', '');
INSERT INTO public.events VALUES ('client/7', 1, 'ACT-RTC1EJ', 'queued', 1798294612822442, 'agent:bot', '', '{"digest":"v1:b943c10bbb80ad83288d6fe8d53ad010a5a0c4fce4182266131fa71acfeeeffa","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', 'ff9b9ac749604d4d582e33e3d94285907ce1f2faee475124e0ad46432c023c12', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 36, 'ACT-HC88RX', 'expired', 1798294612823347, 'system', '', '', '', 'f26ef3f1063f4d5acb98448dfecd3077f91b26c6d12131a51ab1c64c9684fc98', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 37, 'ACT-27V9P7', 'lapsed', 1798294612823347, 'system', '', '', '', 'fc573535f68d8eaf4a67b9b8c416577d6bd21cf62ee5ca071df5b590fcead39d', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 38, 'ACT-F745QE', 'lapsed', 1798294612823347, 'system', '', '', '', '8f044e23f450398e944676fdc2fa66dbbfb98677eb2b553a859a8f6a855cc974', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 39, 'ACT-PMX78P', 'lapsed', 1798294612823347, 'system', '', '', '', '26e31ef59a445c8e3359fa020603364e61f26a03b0da656b8027bf6404527439', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 2, '', 'user_added', 1798294612826850, 'local:owner', 'reviewer', '{"change":{"name":"bot","role":"agent","topics":["client/*"]}}', '', 'b41964c132bb2a3f87532ef4f73e30a03c327c0ccb8df12202e3bf9fea562d32', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 3, '', 'totp_enrolled', 1798294612828783, 'local:owner', 'reviewer', '{"change":{"name":"ana"}}', '', '0f65db09ff06de2e798886b8d58bd9c88dfccd831c7ed3131339cbaefc1ce578', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 4, '', 'link_issued', 1798294672829714, 'local:owner', 'reviewer', '{"change":{"name":"ana"}}', '', 'f3c2635288ad0d741e57fcf2231cf5a54b9ccebce78da355ea0f85e8e5ea0f79', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 5, '', 'signed_in', 1798294672830587, 'user:ana', 'reviewer', '{"change":{"name":"ana"}}', '', 'b1aa732ce29cd59979fc8397a1dea2c0cb0ce91897d3f694be3bb050888d9f24', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 6, '', 'user_added', 1798294672831334, 'local:owner', 'reviewer', '{"change":{"name":"cho","role":"reviewer","topics":["*"]}}', '', '280ea8d0683bc225a999343f4b0be8330cd6b2667880a9c8646b2d316355407c', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 7, '', 'passkey_added', 1798294672832269, 'user:cho', 'reviewer', '{"change":{"name":"cho","value":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAELnu7k9jQxoh/SWZM87Fz6tfUCiRt4ff3SS5aD/Df1oFJoibaPuMSA5hAcHgrx7p48awbfWQyDMPDemPq+D0h7A=="}}', '', 'b99bfcf1ae0649bde0c87e366f5481509009a8227a7961253a024d45e37025fc', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 8, '', 'user_added', 1798294672833061, 'local:owner', 'reviewer', '{"change":{"name":"dan","role":"reviewer","topics":["*"]}}', '', '3ea7118ce1ee2fadefe19ea5156bc4539b9830f02bf8ba0e9706722fd96dd391', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 9, '', 'passkey_added', 1798294672833721, 'user:dan', 'reviewer', '{"change":{"name":"dan","value":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE9Mxj6Dy8ERU40xMSlfK0Ukj9PgPbcHCMmWiF5bJWodjcAZ4FX77FXrvUsbwi8lQb+QkW6d6jDo2DDYKlXyBQWQ=="}}', '', 'ce5398a458bff945ef718c09c7d6e711c4497526548e29449a0e6731ddabbb9c', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 40, 'ACT-88TRSC', 'queued', 1798294672834473, 'agent:bot', '', '{"digest":"v1:f17a45522bb201be52bacd2beb9186a1e3aadd9d613fe16abab055fca240a359","terms":{"kind":"payroll","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"passkey","approvals_required":2},"rule":"signed"}', '', '76a2ad47ffee2fbc680e77285b9a876d113533b659a09844038c8ed88be011cb', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 41, 'ACT-88TRSC', 'edited', 1798294672835614, 'user:cho', 'passkey', '{"digest":"v1:9176879a79851e1be3cd0eba21f6c26c592b214ee0baea87727c9d2b5ddf0084","assertion":{"public_key":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAELnu7k9jQxoh/SWZM87Fz6tfUCiRt4ff3SS5aD/Df1oFJoibaPuMSA5hAcHgrx7p48awbfWQyDMPDemPq+D0h7A==","authenticator_data":"MjULkoWMvtlb9duCWEkqzeTTfYhxOq5Ext4iXnV+OkQFAAAAAA==","client_data":"eyJjaGFsbGVuZ2UiOiJtODNpUWZBYndsQ1hsRlRPVmo2NkM3SzZYRlhpdkIxVEZsLUVmWllsOFJnIiwiY3Jvc3NPcmlnaW4iOmZhbHNlLCJvcmlnaW4iOiJodHRwczovL2FwcHJvdmFscy5leGFtcGxlLmNvbSIsInR5cGUiOiJ3ZWJhdXRobi5nZXQifQ==","signature":"MEQCIEmGKp0JGJs+CoMaNPFWtm+Q4ycPp8WEChI37dUhBwnWAiBCgfDCVwMc2dO9OldASe/D/oT/1wv/d6HXiM8KKD+GaA=="}}', '1660aba97d05b6391586a52c5bd5e290f79146a24505e5b110c48610811ae091', 'cdcd168a9ff168d649dde1b18e9ad4d83abafd6b30df58318d5ce043ab281625', 'QN7GOCRRNN3WHMMRR7IREEWGPI', '', '{"amount":90.00,"memo":"\u00e9"}', '');
INSERT INTO public.events VALUES ('client/42', 42, 'ACT-88TRSC', 'approved', 1798294672838251, 'user:dan', 'passkey', '{"digest":"v1:9176879a79851e1be3cd0eba21f6c26c592b214ee0baea87727c9d2b5ddf0084","assertion":{"public_key":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE9Mxj6Dy8ERU40xMSlfK0Ukj9PgPbcHCMmWiF5bJWodjcAZ4FX77FXrvUsbwi8lQb+QkW6d6jDo2DDYKlXyBQWQ==","authenticator_data":"MjULkoWMvtlb9duCWEkqzeTTfYhxOq5Ext4iXnV+OkQFAAAAAA==","client_data":"eyJjaGFsbGVuZ2UiOiJpVnpLMzhVeGFUeEZmdVNoR2U4Z0pvb0oyLUpJaVJmcFA5emhYN0R0bWlBIiwiY3Jvc3NPcmlnaW4iOmZhbHNlLCJvcmlnaW4iOiJodHRwczovL2FwcHJvdmFscy5leGFtcGxlLmNvbSIsInR5cGUiOiJ3ZWJhdXRobi5nZXQifQ==","signature":"MEQCIDUXC4mugiT41INauM8UoXR4GSuykI4Q2RLwhKB6jM8fAiACkQnN4pa44ZTOkZpIPkqOGszk5x4TQsLdObGv79UifQ=="}}', '', 'f8c737792b9ded8a21004702854f002c44ff8895ec065797ead59f8373e36a36', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 43, 'ACT-10QH0Z', 'queued', 1798294672840276, 'agent:bot', '', '{"digest":"v1:f808189f981998489bb045bad24ad2b75d7f57a57550377a3c44318f82c9b07c","terms":{"kind":"payroll","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"passkey","approvals_required":2},"rule":"signed"}', '', '3a83a21ba8e86399ec4c63500e394535db3a995b4468293e54c06ee8a28f07a6', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 44, 'ACT-10QH0Z', 'voted', 1798294672841314, 'user:dan', 'passkey', '{"digest":"v1:f808189f981998489bb045bad24ad2b75d7f57a57550377a3c44318f82c9b07c","assertion":{"public_key":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE9Mxj6Dy8ERU40xMSlfK0Ukj9PgPbcHCMmWiF5bJWodjcAZ4FX77FXrvUsbwi8lQb+QkW6d6jDo2DDYKlXyBQWQ==","authenticator_data":"MjULkoWMvtlb9duCWEkqzeTTfYhxOq5Ext4iXnV+OkQFAAAAAA==","client_data":"eyJjaGFsbGVuZ2UiOiJSdkpSbkFlQ0JGVUhUbkdiczQzd0x4SDY3WDVCOG1HeWp3TjA5RFFZOXhnIiwiY3Jvc3NPcmlnaW4iOmZhbHNlLCJvcmlnaW4iOiJodHRwczovL2FwcHJvdmFscy5leGFtcGxlLmNvbSIsInR5cGUiOiJ3ZWJhdXRobi5nZXQifQ==","signature":"MEUCIQCL/JRC/bjqSh7U0XdpV2bZ/cJ3v5kXccxf27x3ZC5NvAIgWpPMGtpKQnG9YtyoXCaw94I+6Szl+79JW9eu01Ohfic="}}', '', 'bcac67a3716dd07017fd19897a2862abdcd00159929a07707dbf6036ff172cae', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 45, 'ACT-NMK2HR', 'queued', 1798294672842227, 'agent:bot', '', '{"digest":"v1:0d4be470e2c939bf4b14cd61c92a78e450d76d97d0e8540f6bd294c68f401deb","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', 'be6aadb4945a9b2f754e30c41324b7992a5fb848d23bc876492329db0153de5a', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 46, 'ACT-4K522D', 'queued', 1798294672844179, 'agent:bot', '', '{"digest":"v1:ebafaf47ba9a0a7d8c78d3d67fed6e326cfbf3148fb61366dad094a60d7eba54","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-26T14:27:52.844179Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1}}', '', '780c1a3457c39e5ee5d4913f67ace56c9574551ce5681555fea71d5b95061a70', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 47, 'ACT-4K522D', 'approved', 1798294672845292, 'user:ana', 'reviewer', '{"digest":"v1:ebafaf47ba9a0a7d8c78d3d67fed6e326cfbf3148fb61366dad094a60d7eba54"}', '46375f6e03ed7bf0e98bd086f44d689271fd6fc9a6e85242a7a89acc24d4e609', '69e2a7ded7f2eab4bc256b814eda6a2b39bd74e6a85be57b05cc0990f8d37e96', 'F6RWGBRWW7N4ZC7VTCSMBCJPFY', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 48, 'ACT-0CD7AM', 'queued', 1798294672848452, 'agent:bot', '', '{"digest":"v1:4859ac9dd6d45d5177422919df9c11a999bb513f5bc6e03b657beb96c73ce534","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-26T14:27:52.848452Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1}}', '', 'fb6773e7f0368021fb670be70b06300cbcc2fa7852fdea0238643ca63c06302a', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 49, 'ACT-0CD7AM', 'approved', 1798294672853766, 'user:ana', 'reviewer', '{"digest":"v1:4859ac9dd6d45d5177422919df9c11a999bb513f5bc6e03b657beb96c73ce534"}', '', 'f9056ba9e7a08ddff831a8fdefa6f5aee742b73df95476f70e5e6a41ae498087', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 50, 'ACT-0CD7AM', 'granted', 1798294672853766, 'user:ana', 'reviewer', '', '0f451b3b3cd997a17a02f9c4b849a3e3be101f21a8ec28107415a3f04212227f', 'af841d8b6e9f2e5b79e64f4bf127c8981988b1e0a332bf9254b519709eee6c35', 'IRJ7PPTPTX7U4267JYYQPEL6DB', '', '', '{"id":"ACT-0CD7AM","topic":"client/42","requester":"agent:bot","tool":"billing: refund","any":["n"],"uses":20,"used":0,"granted_by":"user:ana","granted_at":"2026-12-26T14:17:52.853766Z","expires_at":"2026-12-26T15:17:52.853766Z"}');
INSERT INTO public.grants VALUES ('ACT-F745QE', 'client/42', 'agent:bot', 'billing: refund', '["n"]', '', 20, 1, 'user:ana', 1798287412789600, 1798291012789600, 1798287412793510);
INSERT INTO public.grants VALUES ('ACT-0CD7AM', 'client/42', 'agent:bot', 'billing: refund', '["n"]', '', 20, 0, 'user:ana', 1798294672853766, 1798298272853766, NULL);
INSERT INTO public.items VALUES ('ACT-Q6YR00', 'client/42', 1, 'wire', 'modified', 'succeeded', 81, 1798287412729153, 1578009599000000, NULL, 1798287412757190, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'user:ana', 'agent:bot', 'reviewer', '{"proof_required":"chat","approvals_required":2}', '[{"by":"user:ben","proof":"reviewer","at":"2026-12-26T12:16:52.750303Z"},{"by":"user:ana","proof":"reviewer","at":"2026-12-26T12:16:52.75719Z"}]', 'two people', '{"severity":80,"caller_weight":50}', '', '', '', '', 'f7353bf60b3fa3036f46de995881e9ad41bbf43ce296a688499b7da504087a8c', '3e2f0696a9d09b925c340aec6f178dc7695e8bdad3e30fd80babeb3f99c36448', 'v1:e2904647e79b1623663fdbe68fb206d7e08c784b670cab1b7f89d38de68809a6', 'JIXU45SQBBHZV3EQ2KLYX3GBOV', '請求書 ‮<b>', 'fine', '{"severity":"high"}', '', '{"payee":"한빛상사","id":9007199254740993,"amount":9.90}', '{"payee":"한빛상사","id":9007199254740993,"amount":10.10}', '{"ref":1.50}');
INSERT INTO public.items VALUES ('ACT-HC88RX', 'client/42', 2, 'email', 'expired', '', 20, 1798287412736692, NULL, 1798287472736692, 1798287472736692, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"chat","approvals_required":1}', '', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:ca3d2458c78d2a20ebf8703c2b23dc9268ffb453fd725713657a07824d842f5f', '4DSPONM4OM3E42ROYTADODXNG4', 'Charge the client', '', '{}', '', '{"to":"kim@example.com"}', '', '');
INSERT INTO public.items VALUES ('ACT-Y75SJF', 'client/42', 4, 'email', 'rejected', '', 20, 1798287412743363, NULL, NULL, 1798287412747089, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'user:ben', '', 'reviewer', '{"proof_required":"chat","approvals_required":1}', '', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:809285c96ce6b259b220ad720e79439c90f4fbbf912024b63398c8eb015b2f84', 'C5PD5UO2HGNIOGV2OLW7Z336QE', 'Charge the client', 'wrong
address', '{}', '', '{"to":"lee@example.com"}', '', '');
INSERT INTO public.items VALUES ('ACT-W0QD1R', 'client/42', 9, 'email', 'cancelled', '', 20, 1798287412762144, NULL, NULL, 1798287412763778, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'agent:bot', '', 'chat', '{"proof_required":"chat","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-26T12:16:52.762949Z"}]', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:1e821642239eb3ea41c716ca9d949c7fce2582febf39b8dd98c48b4916735698', 'ZYJVYP2SWPXYZEJ2VBRCHYXAM2', 'Charge the client', '', '{}', '', '{}', '', '');
INSERT INTO public.items VALUES ('ACT-2KNVP5', 'client/42', 13, 'tool_call', 'approved', 'stale', 20, 1798287412768436, NULL, 1798288012768436, 1798287412774519, 1798291012774519, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-26T12:16:52.774519Z"}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', '262f5e25fc94e217ed46d9de2ccc85cf5c8c5150704e16e05609487f3f5b2351', '', 'v1:29b188a39d9703399fe65da853fb09b45b17b6e09f0ed1e38695c1a22bbe7da9', 'HI3V6VXDZCTT6JB5TLJQFVFQDI', 'billing: refund', 'fine', '{}', '{"definition":"d1","pins":[{"kind":"file","name":"/srv/a","state":"s1"}]}', '{"n":1}', '', '{"reason":"the tool''s definition changed after the call was held"}');
INSERT INTO public.items VALUES ('ACT-27V9P7', 'client/42', 17, 'tool_call', 'approved', 'lapsed', 20, 1798287412778570, NULL, 1798288012778570, 1798287412784019, 1798291012784019, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-26T12:16:52.784019Z"}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', 'eb2444bac8fdb58fea1478d0300e0d8ea44ae1e838d02be996a69f9b5c27a437', '', 'v1:57b7e14766bc345d61444bd2360ff6ce71c201729f015d8b6184f491a549304d', 'HA6O3ST5SPWZOXLX7B3PWNL3YY', 'billing: refund', 'fine', '{}', '{"definition":"d1","pins":[{"kind":"file","name":"/srv/a","state":"s1"}]}', '{"n":2}', '', '');
INSERT INTO public.items VALUES ('ACT-PJEAT6', 'client/42', 19, 'tool_call', 'approved', 'failed', 20, 1798287412785258, NULL, 1798288012785258, 1798287412786081, 1798291012786081, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', 'agent:bot', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-26T12:16:52.786081Z"}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', 'call-1', '', '9c9b29f115faaf2ce860afc288a1b75d9401a0fc7d5c1b8c19752d8493ffeb77', '', 'v1:c2990ad70ebdb12a8b5246e23ff716427b85683f71ed10dd23366e3d5c54eef6', 'RX5KRL73D7E4OBMTO3E3LUATFR', 'billing: refund', 'fine', '{}', '{"definition":"d1","pins":[{"kind":"file","name":"/srv/a","state":"s1"}]}', '{"n":3}', '', '');
INSERT INTO public.items VALUES ('ACT-D7VZQG', 'client/42', 22, 'tool_call', 'rejected', '', 20, 1798287412787799, NULL, 1798288012787799, 1798287412787799, NULL, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', '', '', '', '{"proof_required":"host","approvals_required":1}', '', 'never', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"drop"}', '', '', '6d5c2b00260f67ebf8a96c15f43f546c83bcd99de0a703267ab06c309ba7eb80/denied', '', 'v1:fa7c4051993bfffe138500f5c05b8ded1fd87c13643d978461605b972ee4d4a4', '5SRZZ5HVX6X2IHAU2R3ABVJPGV', 'billing: drop', 'the rule matches', '{}', '', '{"table":"users"}', '', '');
INSERT INTO public.items VALUES ('ACT-F745QE', 'client/42', 24, 'tool_call', 'approved', 'lapsed', 20, 1798287412788797, NULL, 1798288012788797, 1798287412789600, 1798291012789600, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-26T12:16:52.7896Z"}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', 'c1444cf6fced04723256a99d1ea04b3a673c3d27ca9719e90074b490bc839ad2', '', 'v1:1a0955fd24ebc4949d24e0a22151acdb7393a1a39952f544a0d175aece0c1a7d', 'VBYWWJHAM34PZTRWCP3EM2E5RF', 'billing: refund', '', '{}', '', '{"n":4,"to":"a"}', '', '');
INSERT INTO public.items VALUES ('ACT-PMX78P', 'client/42', 27, 'tool_call', 'approved', 'lapsed', 20, 1798287412790741, NULL, 1798288012790741, 1798287412790741, 1798291012790741, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-26T12:16:52.790741Z"}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', 'ACT-F745QE', 'fb0931dda11b7b24454ff72c38eefd59f696d3988e6c8537c8cf82ebbcb91904', '', 'v1:95067b40e2bf12ed9e46cab19c3992333ec38801140e995d3b286c90f9a5ca91', '4GKVD6MPMOHUXMPPWWWXT3D7CZ', 'billing: refund', '', '{}', '', '{"n":5,"to":"a"}', '', '');
INSERT INTO public.items VALUES ('ACT-ATVRQP', 'client/42', 30, 'email', 'modified', '', 20, 1798287412794404, NULL, NULL, 1798287412794995, NULL, 1798287412797851, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"chat","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-26T12:16:52.794995Z"}]', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:64dba66383d64611cae45968fea30d381afc88d27155f7ff572f6860affbc1ca', '', '[erased]', '', '{}', '', '{}', '{}', '');
INSERT INTO public.items VALUES ('ACT-GKVBD8', 'client/42', 35, 'email', 'pending', '', 70, 1798294612821423, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"chat","approvals_required":1}', '', '', '{"fixed":70,"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:797ac18fe764e8b25dbd9fd6455f7cb17d3832a37b4ba50dd0c3e7d4a4d7fb66', 'IUTL4D3A5OMFZI42THMXHDAWJD', 'Charge the client', '', '{}', '', '{"to":"choi@example.com"}', '', '');
INSERT INTO public.items VALUES ('ACT-RTC1EJ', 'client/7', 1, 'email', 'pending', '', 20, 1798294612822442, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"chat","approvals_required":1}', '', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:b943c10bbb80ad83288d6fe8d53ad010a5a0c4fce4182266131fa71acfeeeffa', 'BF3FTFKVMDE5PKYZJ66ARQSSFR', 'Charge the client', '', '{}', '', '{}', '', '');
INSERT INTO public.items VALUES ('ACT-88TRSC', 'client/42', 40, 'payroll', 'modified', '', 20, 1798294672834473, NULL, NULL, 1798294672838251, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'user:dan', '', 'passkey', '{"proof_required":"passkey","approvals_required":2}', '[{"by":"user:cho","proof":"passkey","at":"2026-12-26T14:17:52.835614Z"},{"by":"user:dan","proof":"passkey","at":"2026-12-26T14:17:52.838251Z"}]', 'signed', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:9176879a79851e1be3cd0eba21f6c26c592b214ee0baea87727c9d2b5ddf0084', 'XPLSK2UIENJIMIB4EZ54AN6GKC', 'Charge the client', '', '{}', '', '{"amount":90.00,"memo":"\u00e9"}', '{"amount":100.00}', '');
INSERT INTO public.items VALUES ('ACT-10QH0Z', 'client/42', 43, 'payroll', 'pending', '', 20, 1798294672840276, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"passkey","approvals_required":2}', '[{"by":"user:dan","proof":"passkey","at":"2026-12-26T14:17:52.841314Z"}]', 'signed', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:f808189f981998489bb045bad24ad2b75d7f57a57550377a3c44318f82c9b07c', 'P7COGR3EJDHX7TDBMDOMB7B54X', 'Charge the client', '', '{}', '', '{"amount":7}', '', '');
INSERT INTO public.items VALUES ('ACT-NMK2HR', 'client/42', 45, 'email', 'pending', '', 20, 1798294672842227, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"chat","approvals_required":1}', '', '', '{"severity":20,"caller_weight":50}', '', '', '', '', 'a681edf419842c6c4e9d7bf0f34baa32527fcac80230dcc29a0723edebbdea19', 'f0385fd32c2f82c51504be746097595c561d572b46732259a7ffd9bd44b4dd58', 'v1:0d4be470e2c939bf4b14cd61c92a78e450d76d97d0e8540f6bd294c68f401deb', 'JUNCVXWX2DX3LEFJMX3M45PO7B', 'Charge the client', '', '{}', '', '{"to":"han@example.com"}', '', '');
INSERT INTO public.items VALUES ('ACT-4K522D', 'client/42', 46, 'tool_call', 'approved', '', 20, 1798294672844179, NULL, 1798295272844179, 1798294672845292, 1798298272845292, NULL, NULL, NULL, NULL, 1798298272845292, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-26T14:17:52.845292Z"}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', '012abe4dbbf1466375ecb7840e0c06783d728b49b69f0a02318f55267a79315d', '', 'v1:ebafaf47ba9a0a7d8c78d3d67fed6e326cfbf3148fb61366dad094a60d7eba54', 'TBJJCYFR6BYA5NC3Y4LOF2ZRT2', 'billing: refund', 'fine', '{}', '', '{"n":6}', '', '');
INSERT INTO public.items VALUES ('ACT-0CD7AM', 'client/42', 48, 'tool_call', 'approved', '', 20, 1798294672848452, NULL, 1798295272848452, 1798294672853766, 1798298272853766, NULL, NULL, NULL, NULL, 1798298272853766, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-26T14:17:52.853766Z"}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', '099cc8099c5965647e0642cea06c38ee53be188340b1c324088ba196872730d3', '', 'v1:4859ac9dd6d45d5177422919df9c11a999bb513f5bc6e03b657beb96c73ce534', 'JX7K46NTLUT77N42MT4I6YBFAO', 'billing: refund', '', '{}', '', '{"n":7,"to":"b"}', '', '');
INSERT INTO public.marks VALUES ('client/42', 'content', '66e1af2ab93e64c4f15a12920023005c9b12442b5cd659905c2db1f36b819a4c', '', 'ACT-Y75SJF', 1798287412747089, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '05d39c3a573217cb46f090b2a08aa2924c69bdd84eda8173d8e6fa8b88f2bf31', '', 'ACT-Q6YR00', 1798287412757190, 1);
INSERT INTO public.marks VALUES ('client/42', 'party', '한빛상사', '', 'ACT-Q6YR00', 1798287412757190, 1);
INSERT INTO public.marks VALUES ('client/42', 'amount', '4d5e7d287abd5743e98d08023a5ce13e84c236a8b842a62de6f4cfa5aa3f253a', '0000000000000000009.9000', 'ACT-Q6YR00', 1798287412757190, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', 'bc51633e185e0f1e32a1f0959422b3065c5c457cb15785029441601f961ce198', '', 'ACT-W0QD1R', 1798287412762949, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', 'b3a8ae2d1dbc2d5f1aee7a63b59617ea5607de2181e7bed0c4ce921516e06fb2', '', 'ACT-2KNVP5', 1798287412774519, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '4e1802c18d8d8619462b0a9a977b0f3149a925186785d32b21111e8ce3c311e4', '', 'ACT-27V9P7', 1798287412784019, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '7cdab931c697aa75a5049460f55c7eec50a84b9b9318ddae9f5d749386fbae12', '', 'ACT-PJEAT6', 1798287412786081, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '1ac4f9e723d8a6b68984507a03b8e452767653b03d7bcfa444bb251c95d8338b', '', 'ACT-F745QE', 1798287412789600, 1);
INSERT INTO public.marks VALUES ('client/42', 'party', 'a', '', 'ACT-F745QE', 1798287412789600, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '21598bfcc8390125b8142e3bc956cbdc2f426f178b0738e22759aaca9dc716ae', '', 'ACT-88TRSC', 1798294672838251, 1);
INSERT INTO public.marks VALUES ('client/42', 'amount', 'd1fa9dd8fede8de3af38db8157ab497bc68f5ae9f99fc2572458224f6ae5ac48', '0000000000000000090.0000', 'ACT-88TRSC', 1798294672838251, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '9b96e01898941959014abad0cfd351852331ee1b4b2faa92b27d2a8fa88392a2', '', 'ACT-4K522D', 1798294672845292, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '95a3e366255abc968b671d83db8ad4bb194a8aa1e20c72ee759a2889d6fb1bfd', '', 'ACT-0CD7AM', 1798294672853766, 1);
INSERT INTO public.marks VALUES ('client/42', 'party', 'b', '', 'ACT-0CD7AM', 1798294672853766, 1);
INSERT INTO public.notify_cursors VALUES ('target', 'client/42', 50);
INSERT INTO public.notify_outbox VALUES ('target', 'client/42', 1, 'queued', 'ACT-Q6YR00', 1798287412729153, 1798294672870442, 1798298272870442, 0, '');
INSERT INTO public.notify_targets VALUES ('', 1798287412711198, '', NULL, 0, '', NULL, 0, 0, NULL);
INSERT INTO public.notify_targets VALUES ('target', 1798287412711198, '', NULL, 1, 'it answered 503', 1798294672870442, 0, 0, NULL);
INSERT INTO public.passkeys VALUES ('VTZRTlFQNEczRzJIT0hJQ1ZVSkVRU01DNTQ=', 'cho', 'g6YPkAjZE/z7w2K0NiWe8h8lrU4vnoEzDz3VscOhMvo=', 'MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAELnu7k9jQxoh/SWZM87Fz6tfUCiRt4ff3SS5aD/Df1oFJoibaPuMSA5hAcHgrx7p48awbfWQyDMPDemPq+D0h7A==', 'approvals.example.com', 'test', 1798294672832269, 1798294672835614, 0, NULL);
INSERT INTO public.passkeys VALUES ('NEVVSkFIMlJXMlVKSFpKVFZIRDVaQzNWTjU=', 'dan', 'j1j40Gu4ELsBxJwIHo4dnb2UtbAStCteq+VCm32WQAI=', 'MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE9Mxj6Dy8ERU40xMSlfK0Ukj9PgPbcHCMmWiF5bJWodjcAZ4FX77FXrvUsbwi8lQb+QkW6d6jDo2DDYKlXyBQWQ==', 'approvals.example.com', 'test', 1798294672833721, 1798294672841314, 0, NULL);
INSERT INTO public.servers VALUES ('server', 1798294672896897);
INSERT INTO public.settings VALUES ('key_fingerprint', '8f3ecfc064baadf4');
INSERT INTO public.settings VALUES ('inbox_url', 'https://approvals.example.com');
INSERT INTO public.sign_ins VALUES ('841abf9f6f6fd0e5b24849f788f9fba7e832f2d0f3930b1ba2470d4572b5cc98', 'cookie', 'ana', 'a phone', 1798294672830587, 1800886672830587);
INSERT INTO public.submissions VALUES ('form', 1798298272904950, '');
INSERT INTO public.topics VALUES ('*admin', 9, 'ce5398a458bff945ef718c09c7d6e711c4497526548e29449a0e6731ddabbb9c', 1798294672833721, 0);
INSERT INTO public.topics VALUES ('client/42', 50, 'af841d8b6e9f2e5b79e64f4bf127c8981988b1e0a332bf9254b519709eee6c35', 1798294672853766, 3);
INSERT INTO public.topics VALUES ('client/7', 1, 'ff9b9ac749604d4d582e33e3d94285907ce1f2faee475124e0ad46432c023c12', 1798294612822442, 1);
INSERT INTO public.users VALUES ('admin', 'admin', '["*"]', '', NULL, '', NULL, '', 0, 0, NULL);
INSERT INTO public.users VALUES ('ana', 'reviewer', '["*"]', 'ana@example.com', 1798287412719491, '40ed49b90c94c2606840dd4f81f2a7678020863d7c0687fe82a2e4ba6420b4d3', NULL, '8c3466f769e1d78d1870a8bb2c7833e8af082974a41822cf7222f0b98b21682a0653319115cc526878eb5f7e2b4fcb1dc28f9f7a574f7662e259854e', 59943153, 0, NULL);
INSERT INTO public.users VALUES ('bot', 'agent', '["client/*"]', '', 1798294612826850, 'f79ddcfa068c4a7c404276e1f1626ec2eae75220b10c471fa776f3f3737f40d9', NULL, '', 0, 0, NULL);
INSERT INTO public.users VALUES ('cho', 'reviewer', '["*"]', '', 1798294672831334, '96e6958f7ae2254d7d65151d5be9bf17c9f4ba10c4385883fc4d4f9df8edb2a6', NULL, '', 0, 0, NULL);
INSERT INTO public.users VALUES ('dan', 'reviewer', '["*"]', '', 1798294672833061, '44126ab26e195cedb3e501d986d9643e8e58b19cfb0cdcf8c44a8ea7c9ef806c', NULL, '', 0, 0, NULL);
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
