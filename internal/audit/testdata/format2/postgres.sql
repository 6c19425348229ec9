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
INSERT INTO public.events VALUES ('*admin', 1, '', 'user_added', 1798288070233816, 'local:owner', 'reviewer', '{"change":{"name":"ana","role":"reviewer","topics":["*"]}}', '', '7b72a0b05a79468f1f94185a8f1170d251c97616e5a2196bdaacf2b0511e58e0', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 1, 'ACT-7N2VY2', 'queued', 1798288070257261, 'agent:bot', '', '{"digest":"v1:af9cf6563748375573b8a780876b7918e2c97f788d8fb9996a3bec7d2ae8cfb4","terms":{"kind":"wire","ranking":{"severity":80,"caller_weight":50},"deadline":"2020-01-02T23:59:59Z"},"bar":{"proof_required":"chat","approvals_required":2},"rule":"two people"}', '', 'f36c27d602bde09c4ee397bea216bc5e4556d632597959cb67edf422266d0904', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 2, 'ACT-2DYZJF', 'queued', 1798288070272562, 'agent:bot', '', '{"digest":"v1:243bd062f5952e56cea623a90f95c346fc98a855753b74c67082d284803683c4","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-26T12:28:50.272562Z"},"bar":{"proof_required":"chat","approvals_required":1}}', '', '923de8621861da515f0766917e8acb5fbdb7c011af9ad7533981b9940206e6bc', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 3, 'ACT-7N2VY2', 'voted', 1798288070285021, 'user:ana', 'reviewer', '{"digest":"v1:af9cf6563748375573b8a780876b7918e2c97f788d8fb9996a3bec7d2ae8cfb4"}', 'caf2dcb7934f9bc21cc887ad547ab9274c55fb9643ca5202e215065df1440c5a', '4d3e38b4357c94d3eb809fc0d730ac716ec1b908c3012cc881c3a50fa9984710', '4UZS5BFQDVBCOIL24533WQPWEU', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 4, 'ACT-6YYJ6N', 'queued', 1798288070293093, 'agent:bot', '', '{"digest":"v1:3ce828c5f3e5dd9706ce61ccad1849fe526f54ae00fd986684c9d9968dcd5be8","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', 'ae941678ed6c69883ead8c5a205413aad25bcd04f20ae3d0bb64ffae28f89001', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 5, 'ACT-6YYJ6N', 'rejected', 1798288070301818, 'user:ben', 'reviewer', '{"digest":"v1:3ce828c5f3e5dd9706ce61ccad1849fe526f54ae00fd986684c9d9968dcd5be8"}', '620375e0c1df4657db2c1a0cb208fe016e73bcb989e9505ff24197896bd3e173', '7972e246a7115a3cb92d92d51ae0b3d8240f1fe2dc43945f67145169022b99dd', 'SI4RUOGZHAGKPPYCOOI4DRJDWE', 'wrong
address', '', '');
INSERT INTO public.events VALUES ('client/42', 6, 'ACT-7N2VY2', 'edited', 1798288070309164, 'user:ben', 'reviewer', '{"digest":"v1:3386ab4f7b046858b6fb7c6ad858f93669922e2354566f4832208ccc6d93b3ef"}', '7c91df99993084eb9c25297c86db64458f31721faefd03e2b47eacb917c56772', 'ddb7f495417f063119766472b86a2c8d576652536e544dea50f177a88da05a3b', 'Q2L7CXVVFUOMVA3AXDGCROC6O3', 'less', '{"amount":9.90}', '');
INSERT INTO public.events VALUES ('client/42', 7, 'ACT-7N2VY2', 'approved', 1798288070319395, 'user:ana', 'reviewer', '{"digest":"v1:3386ab4f7b046858b6fb7c6ad858f93669922e2354566f4832208ccc6d93b3ef"}', 'd67cfe301c9738c5b9212b51abdf9faddcfc11f55994df398e1b60e5b1e580ae', '5d3980f6cac71faa840458ae17cbff3817d92eae3472c2bbf83f709107ed3657', 'YSNJC64QWEI6EWTQQDUB3VH4XY', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 8, 'ACT-7N2VY2', 'claimed', 1798288070332796, 'agent:bot', '', '{"digest":"v1:3386ab4f7b046858b6fb7c6ad858f93669922e2354566f4832208ccc6d93b3ef"}', '', '65565cd53608868db1617ef061de15bc6debf64c5feb57a1c6fb6f8638148160', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 9, 'ACT-8RJ0ED', 'queued', 1798288070348873, 'agent:bot', '', '{"digest":"v1:1f2091cceea15a81ac309c9b807d7862ba7b812de839d1f0b238acdca7f42088","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', 'e55292360ddde89b3daae1918b88908ec67b760d9fcbb54b613f2a7f5029c896', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 10, 'ACT-8RJ0ED', 'approved', 1798288070360723, 'user:ana', 'reviewer', '{"digest":"v1:1f2091cceea15a81ac309c9b807d7862ba7b812de839d1f0b238acdca7f42088"}', 'ea41a63d84801abfb869e9a2e9784387cec16deead39fae70d5d12d86a427e70', '84e89fb0e8ebf586fdfa415795b5bd3b299370d6f236263c033bf12904c517bb', 'FYIWZI2NR6CNGPYFYZGGYIBWYX', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 11, 'ACT-8RJ0ED', 'cancelled', 1798288070369064, 'agent:bot', 'chat', '', '', '55182efb810e62b5045147f7d9dd8a66dad899c0ff85e7a5617e256904556a5c', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 12, 'ACT-7N2VY2', 'succeeded', 1798288070373379, 'agent:bot', '', '', '7cf1d3b51b9638183dc64bf5e0c4a3a97b6d24a2a567e17ddb4ec91d7f89a7a6', '713bc6cf745230c6dab4de315c271af658dd1f1da0fa132ecf7df028a71da19c', 'BKL3J2EQDYOKY4WGWQJRIJN6CW', '', '', '{"ref":1.50}');
INSERT INTO public.events VALUES ('client/42', 13, 'ACT-444M04', 'queued', 1798288070383684, 'agent:bot', '', '{"digest":"v1:47676096dcc9695f9a8c68b7dbf8f47a29a95f73be6347a3663de036b7947614","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-26T12:37:50.383684Z","run_within_seconds":3600,"basis_digest":"f100fc0bff54e4c9d74f600a9c487189a8184e23a2af5e88eced2c99552878fe"},"bar":{"proof_required":"host","approvals_required":1}}', '', '6e4fff18db13f4c035b8f899a32621522f4037adb2d2270b1703454eb5d4327c', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 14, 'ACT-444M04', 'refused', 1798288070392144, 'agent:bot', 'chat', '{"refusal":"proof_required"}', '', '9a9b73113884b09424756e23fd9afca1e90d0eb91edeaa969cd2d9d83d1a1da8', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 15, 'ACT-444M04', 'approved', 1798288070402030, 'user:ana', 'reviewer', '{"digest":"v1:47676096dcc9695f9a8c68b7dbf8f47a29a95f73be6347a3663de036b7947614"}', 'f508e3deefd02847b6263092ef9c94446bf1b1f31fe6739ea8e79871b8c6c265', '9bc4087dd0f242fb4c6d9c7b84d59b9743c75c321f639029d55a25b79eafbbc1', 'T4Q7NBYQB7B6OPHPJUOAJXEZI7', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 16, 'ACT-444M04', 'stale', 1798288070406688, 'system', '', '', '5df957e279a6decfe3a950ce9fb452ead0f5eb97adf75e32ac6ed2b523a63545', '6443b617f111337ce4ad13ac5f7ab421091c0deb42e07bc82845d0f93efa11f0', 'LZZISRFCRM4ABQ2RBZG5DUTTZD', '', '', '{"reason":"the tool''s definition changed after the call was held"}');
INSERT INTO public.events VALUES ('client/42', 17, 'ACT-C0V4N7', 'queued', 1798288070422691, 'agent:bot', '', '{"digest":"v1:3292c1e5e7e04d902f512206d57a01a51e8d096e26e0bfddf3d8f09fccb3068e","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-26T12:37:50.422691Z","run_within_seconds":3600,"basis_digest":"de984b238e84bd5d8293efc75490e4195aa5a8f33fcb54a0e2898ec448e7e387"},"bar":{"proof_required":"host","approvals_required":1}}', '', '6221ba34d6af11bf303322c6a2955102cdf09844d637fc009e796e7e984296a9', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 18, 'ACT-C0V4N7', 'approved', 1798288070430411, 'user:ana', 'reviewer', '{"digest":"v1:3292c1e5e7e04d902f512206d57a01a51e8d096e26e0bfddf3d8f09fccb3068e"}', '3efb9d244bd5917ecfac058dcbd872ac6664c74006c1edf5d4811a3853c92404', '84f0e51432b74fef58f5a0633f80e21dbacab0fd9927a29f7f3bdbe6514cc3ac', '5LIZ7WGE6PN7CPIPC7OJUDEULA', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 19, 'ACT-1HNZ3H', 'queued', 1798288070441025, 'agent:bot', '', '{"digest":"v1:0318d5558c29b1b6abcb6043a82ca3d316fa7eb05c09a96fd6e3b26bedeb80ce","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-26T12:37:50.441025Z","run_within_seconds":3600,"basis_digest":"af2a408339a10209fca56b0547825a77370630e1b45744c83f63f8df5a4383f0"},"bar":{"proof_required":"host","approvals_required":1}}', '', 'e0fbefee11602870010fd952b3f7ddec94ffc37bb94c1d3b70620be4481fd71c', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 20, 'ACT-1HNZ3H', 'approved', 1798288070445230, 'user:ana', 'reviewer', '{"digest":"v1:0318d5558c29b1b6abcb6043a82ca3d316fa7eb05c09a96fd6e3b26bedeb80ce"}', '4255bfe2f304124f36a685af96fed2ddbfa2134675b169408d89e9f1c5214fcc', 'aa9ff7840f67ee0213dd2935158c22b4c58c920a721189b6e93d9690f8aff874', '6U2KRMZV24BU2YBBJF35M3XQVG', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 21, 'ACT-1HNZ3H', 'claimed', 1798288070461862, 'agent:bot', '', '{"digest":"v1:0318d5558c29b1b6abcb6043a82ca3d316fa7eb05c09a96fd6e3b26bedeb80ce","call_id":"call-1"}', '', 'b5e3bc541823c4e4589abb2f6ab6de330fd23f7f9359244116b0af917870b2b9', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 22, 'ACT-8EA0W8', 'queued', 1798288070471978, 'agent:bot', '', '{"digest":"v1:c84601c53f379cf19d9669bc73dea46c40d0c3984621d28e7b5bf6fbbdebcef8","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"drop"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-26T12:37:50.471978Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1},"rule":"never"}', '', '9e4ddc34013dbaacc0800cbc666c1cf706b420516b306f5bd19daf73c34d04c7', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 23, 'ACT-8EA0W8', 'denied', 1798288070471978, 'system', '', '', 'f83614feab02f49a9e1d5d64a718ce397f533c1f427df0f63dc58883d07660fd', '7227a8bd943c17496422659afd03bbb8c0e46e30a4637c09a38546ccde5834fa', 'OIFNJKM6NYXXIJEIWAQ2QOE72V', 'the rule matches', '', '');
INSERT INTO public.events VALUES ('client/42', 24, 'ACT-S20S1X', 'queued', 1798288070479271, 'agent:bot', '', '{"digest":"v1:eb181ea531bae5c3ddfcbba3bcda746c61c36ec2cc63d5b541ce289e53b4ecec","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-26T12:37:50.479271Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1}}', '', '9fbc527b187fb3fdc9799378017f17a50f9dd5e8eff6476a47e669077a800e66', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 25, 'ACT-S20S1X', 'approved', 1798288070492949, 'user:ana', 'reviewer', '{"digest":"v1:eb181ea531bae5c3ddfcbba3bcda746c61c36ec2cc63d5b541ce289e53b4ecec"}', '', 'effeaa87fa5517ef89157c4f87ce31195c36eed5b175647a2364dcdcb3d5fe64', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 26, 'ACT-S20S1X', 'granted', 1798288070492949, 'user:ana', 'reviewer', '', '83a22be0fcc2e56f4d3baeac38f4758028fb98810a644335c2602c6df358a36d', 'f647c07c8ebdd0697f916efd8c1f8b5b79bfff7c1d3f9e97f1e347a1f3c86006', 'H6Z7VEP6HCLA5P6EMPUQHLRPPU', '', '', '{"id":"ACT-S20S1X","topic":"client/42","requester":"agent:bot","tool":"billing: refund","any":["n"],"uses":20,"used":0,"granted_by":"user:ana","granted_at":"2026-12-26T12:27:50.492949Z","expires_at":"2026-12-26T13:27:50.492949Z"}');
INSERT INTO public.events VALUES ('client/42', 27, 'ACT-QR3NDZ', 'queued', 1798288070504959, 'agent:bot', '', '{"digest":"v1:87db31730b00dc762cee9a099fd90a782c19660485a167e2506c1a669c568ec2","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-26T12:37:50.504959Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1}}', '', '5ff3193cb34be25bafd6d567f0987339c63bd5a41bf917460a2198c3bd964965', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 28, 'ACT-QR3NDZ', 'approved', 1798288070504959, 'user:ana', 'reviewer', '{"digest":"v1:87db31730b00dc762cee9a099fd90a782c19660485a167e2506c1a669c568ec2","grant":"ACT-S20S1X"}', '', 'e5600b503b014a855591c56cf128cf56d33ff8c6db8bcf194cf253fe2e4d839b', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 29, 'ACT-S20S1X', 'revoked', 1798288070512997, 'user:ana', 'reviewer', '', '', 'b714b1c6a4d989b21d4a259570dfcb89e9e8f88ea404b672817faceb9d18aaf8', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 30, 'ACT-49AGYN', 'queued', 1798288070525994, 'agent:bot', '', '{"digest":"v1:1f1fc671fd818e0e5c8f8095ac0567a6d9124797417811e16d52d5feed11d431","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', '3c332491715faa3ed994be5bd80532012482bd0eb65c1b7333af8aa6139884e4', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 31, 'ACT-49AGYN', 'modified', 1798288070537277, 'user:ana', 'reviewer', '{"digest":"v1:a63f3ea78f8db6eb60282453c78f0f0fac8e981b5e5205e1d013c369b5e13f22"}', '7def7d5a48b2091a8b09324549cf233d6f0b3324e0e97b904f8a2d1a30322ce1', '8097b751e3a0ce409f59d358b23b34843c3c4b441cc6ae49045c142d0915e99d', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 32, 'ACT-49AGYN', 'erased', 1798288070548605, 'local:owner', 'reviewer', '', '', 'daf3cc24a6e1af058e6ecea16fe20f9f3883af7da043285075f3b2615f386650', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 33, 'ACT-1HNZ3H', 'unknown', 1798295270623786, 'system', '', '', '', '2bdafcadac03103b2cc4631968fb1b9ed34aad754e8cbd7e5c8cd31e9b95fe8d', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 34, 'ACT-1HNZ3H', 'failed', 1798295270623786, 'user:ana', 'reviewer', '', '507fb9766572afa3801004fa567fddf09b8a0ddad928d2ac0f0ac258ce832e92', '89bfcc5b76fbaac8e9df1492e50d43e797ccc13ea92a9a61a3b5ba515422c2cc', 'TH45PGJOYIW2MWV6ED5DN62HN6', 'not in the ledger', '', '');
INSERT INTO public.events VALUES ('client/42', 35, 'ACT-1WCRJY', 'queued', 1798295270639042, 'agent:bot', '', '{"digest":"v1:109386283fc5f949a92749d9440eaacb92d0bdd8500b8a2f8283677f0616852a","terms":{"kind":"email","ranking":{"fixed":70,"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', '17758266166f46316de3244331c0f795db93077be6574345e6dbe6622b73d22f', '', '', '', '');
INSERT INTO public.events VALUES ('client/7', 1, 'ACT-C0AVEZ', 'queued', 1798295270648417, 'agent:bot', '', '{"digest":"v1:658993e9705d09b4b18620afea9c3b1666968e8f64ce9291e16a5d3cadf32305","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', '67c7f867fc0dfb57c3bb6183f9955e2a593fb1c9ced4c11b6a13da330cf5f195', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 36, 'ACT-2DYZJF', 'expired', 1798295270664933, 'system', '', '', '', 'ff399571db7a40b01aa4d05446625d5b213d62e179da84701ec88d7d4e1052e8', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 37, 'ACT-C0V4N7', 'lapsed', 1798295270664933, 'system', '', '', '', 'f81ad70f18ad96b3e6e80cbdaae33247c2ee6512c6eb69e6fe563d58c098800a', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 38, 'ACT-S20S1X', 'lapsed', 1798295270664933, 'system', '', '', '', 'f8d95bfffdb51895b6b910b086b66c5eab8e81b9ad11bb60d2516703e0b6c9ba', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 39, 'ACT-QR3NDZ', 'lapsed', 1798295270664933, 'system', '', '', '', '9e440fcd9cb67165563133c331f5d6afe34a5db755fb20d63a5bc618102c0b8e', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 2, '', 'user_added', 1798295270683500, 'local:owner', 'reviewer', '{"change":{"name":"bot","role":"agent","topics":["client/*"]}}', '', 'c8a92754976c33ade5e7db09f1aa3f97cdf8f9ec46bb0f0cdb9c8564f2fb2d9a', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 3, '', 'totp_enrolled', 1798295270708653, 'local:owner', 'reviewer', '{"change":{"name":"ana"}}', '', '9dc71d9e4beed0c95dc729584b8950415d396e8c8917f1229545920f1955d5c6', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 4, '', 'link_issued', 1798295330724494, 'local:owner', 'reviewer', '{"change":{"name":"ana"}}', '', '117eed4befb71725c462050ab5478d3c55d65c9ea95584a11ae2dd2de29212ac', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 5, '', 'signed_in', 1798295330726253, 'user:ana', 'reviewer', '{"change":{"name":"ana"}}', '', 'c15905c0b4cef5a3ab88fff235db3cf7329ab0dfa0b0aa13242dc18849db9166', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 6, '', 'user_added', 1798295330731187, 'local:owner', 'reviewer', '{"change":{"name":"cho","role":"reviewer","topics":["*"]}}', '', '9f4f46d0b0743f78a3308b612ba140050a4bb477e8e46e102397aad0525d3756', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 7, '', 'passkey_added', 1798295330740875, 'user:cho', 'reviewer', '{"change":{"name":"cho","value":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEYzpVr+ZGkcwNUjIw/S+MsGF49La5AmOP4BUeb1bN4RGZFsIbsW7mPc8Y8v2GdVZReyQyIDe0vn3iWf9LOeqOng=="}}', '', '6ead0a7097c358fb870fb09dbc32fdc70b1cbe786b27d6acc113178b3993e42a', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 8, '', 'user_added', 1798295330748979, 'local:owner', 'reviewer', '{"change":{"name":"dan","role":"reviewer","topics":["*"]}}', '', 'fb1b916d1478d88f8d8385b9a355f70529b82181ced77a804bdb3af73964f01d', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 9, '', 'passkey_added', 1798295330752850, 'user:dan', 'reviewer', '{"change":{"name":"dan","value":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE3KvdoXbwIbJ6HbLM6ndZuC9REE54oTEQGd/UlW9V7pw9NDreOvU2VRtKagJ7irCnxmemjkw5UHWlKHOz5XN4NQ=="}}', '', 'a47301c7407e255fd2455a43bd8c1b5d1d481f108e04b7f50e74eec1f61a61b3', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 40, 'ACT-S61Y35', 'queued', 1798295330781360, 'agent:bot', '', '{"digest":"v1:99ce2ed30ec505513848d9c6528f3f2681fb2b425e57a970f51ab21ecae6c367","terms":{"kind":"payroll","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"passkey","approvals_required":2},"rule":"signed"}', '', '63b8371d6cf7fb0428f75d27ff4bd3f24b8d69875da2143b508a230e62049508', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 41, 'ACT-S61Y35', 'edited', 1798295330806117, 'user:cho', 'passkey', '{"digest":"v1:0409ca04c4620c31fe7e6ce43c646e7541e95b22a9d94107596c5020f3d21d26","assertion":{"public_key":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEYzpVr+ZGkcwNUjIw/S+MsGF49La5AmOP4BUeb1bN4RGZFsIbsW7mPc8Y8v2GdVZReyQyIDe0vn3iWf9LOeqOng==","authenticator_data":"MjULkoWMvtlb9duCWEkqzeTTfYhxOq5Ext4iXnV+OkQFAAAAAA==","client_data":"eyJjaGFsbGVuZ2UiOiI3a1Z2dGsxcmp3UWhHeTkwZWN1M21KclVFN0lwX01ZRlNON1BrVzNuNGpvIiwiY3Jvc3NPcmlnaW4iOmZhbHNlLCJvcmlnaW4iOiJodHRwczovL2FwcHJvdmFscy5leGFtcGxlLmNvbSIsInR5cGUiOiJ3ZWJhdXRobi5nZXQifQ==","signature":"MEUCIGVivn9pyayLkDr5vxt3bUcvFaciqmlgaG5XSvP+cZweAiEA05YYF8z4t1lE06tbPl25myNtPq1j38pO3IoRs3skoKE="}}', 'bcabf64561b8c979821177d8a53c1f1ebd08768242e64d3b219cf35dbb8a85b7', '2ded3fab34b365f3a75162abff014ac02ecec104d0e51e26a89f2165a62a5918', 'KIIBSCDDGG3VE4V7BA2FVPOQ6E', '', '{"amount":90.00,"memo":"\u00e9"}', '');
INSERT INTO public.events VALUES ('client/42', 42, 'ACT-S61Y35', 'approved', 1798295330813853, 'user:dan', 'passkey', '{"digest":"v1:0409ca04c4620c31fe7e6ce43c646e7541e95b22a9d94107596c5020f3d21d26","assertion":{"public_key":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE3KvdoXbwIbJ6HbLM6ndZuC9REE54oTEQGd/UlW9V7pw9NDreOvU2VRtKagJ7irCnxmemjkw5UHWlKHOz5XN4NQ==","authenticator_data":"MjULkoWMvtlb9duCWEkqzeTTfYhxOq5Ext4iXnV+OkQFAAAAAA==","client_data":"eyJjaGFsbGVuZ2UiOiJzbU9LdlpETFVEYzZYMllGMXBwYXEyTU50OHlQN0NsN2JDQ1hXTGx3SGVJIiwiY3Jvc3NPcmlnaW4iOmZhbHNlLCJvcmlnaW4iOiJodHRwczovL2FwcHJvdmFscy5leGFtcGxlLmNvbSIsInR5cGUiOiJ3ZWJhdXRobi5nZXQifQ==","signature":"MEUCIAde+RMKJr3E0/Ha9v43pUW6R5qgiyWNMEVpTMfVDiRRAiEAqRLMKdFQyEuie/ydjK4MmEoVmfXAMhHI/yWYU3Wer8c="}}', '', '1cf3b36126cbf6352ac4d69fbc3531772f68a372f8b455ee7fb09d7aadbe21ee', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 43, 'ACT-XB2ZK1', 'queued', 1798295330829734, 'agent:bot', '', '{"digest":"v1:a7b3c47099b0e7f68a6e0b68eac909209b88870e378f5b09c9c3fbc22e6e1d38","terms":{"kind":"payroll","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"passkey","approvals_required":2},"rule":"signed"}', '', '9b11179ae007f0572c8b2d768f92ce78f9c7ef28425da18d19f2bfd2d2579ffe', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 44, 'ACT-XB2ZK1', 'voted', 1798295330847727, 'user:dan', 'passkey', '{"digest":"v1:a7b3c47099b0e7f68a6e0b68eac909209b88870e378f5b09c9c3fbc22e6e1d38","assertion":{"public_key":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE3KvdoXbwIbJ6HbLM6ndZuC9REE54oTEQGd/UlW9V7pw9NDreOvU2VRtKagJ7irCnxmemjkw5UHWlKHOz5XN4NQ==","authenticator_data":"MjULkoWMvtlb9duCWEkqzeTTfYhxOq5Ext4iXnV+OkQFAAAAAA==","client_data":"eyJjaGFsbGVuZ2UiOiJPaTczYVpfRWkxOGsya3B3cGRWQzVOTkxOVEVWU29FR0hmR2g2S18wcjFRIiwiY3Jvc3NPcmlnaW4iOmZhbHNlLCJvcmlnaW4iOiJodHRwczovL2FwcHJvdmFscy5leGFtcGxlLmNvbSIsInR5cGUiOiJ3ZWJhdXRobi5nZXQifQ==","signature":"MEYCIQC25ALekDf4AtPOoBjMG7j85HyFfpnEc64ObScwQ/2tmQIhALpj5Bw5etAkdio4QJNQOr0+Za3spcT4JuPDV00DMw0Y"}}', '', 'ec0efba9df59e53585a372cb0ef90569bb4242478a946d4ac41bc72bfb2e2777', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 45, 'ACT-24JCS3', 'queued', 1798295330857047, 'agent:bot', '', '{"digest":"v1:9b7fe7343dcdbf6e39769e16358c6ac5613d2460c8357a6ff9a8292b88db6acc","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', '5b47134b0787e9991f968b6bf1ba703a418a921cfb34288d4639e12ffe1a9110', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 46, 'ACT-HYR94Z', 'queued', 1798295330864301, 'agent:bot', '', '{"digest":"v1:6b1e8ee2a90c362d18b039dee96aadd291c17f343918615be7aea72cda5d70be","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-26T14:38:50.864301Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1}}', '', '23ec9074de6dbf394c74ebbdbcca85f2399acd88c9d14b0fb9ffe37923e29985', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 47, 'ACT-HYR94Z', 'approved', 1798295330875217, 'user:ana', 'reviewer', '{"digest":"v1:6b1e8ee2a90c362d18b039dee96aadd291c17f343918615be7aea72cda5d70be"}', '598324bcaffedc140a3b47a27896f2baab45b22f774c84325e3c53f9876cdc1d', '80fe618e8fbcb7611aa95ef106bebccff9da42eabdd2c824d8cead37daab66f9', '4ZVNPMOUBI7EZRZVM2JQS2TMLZ', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 48, 'ACT-N3SSDF', 'queued', 1798295330885757, 'agent:bot', '', '{"digest":"v1:9da6fd93024ee961a1473b504dc2f54c3aa2ee85c78d0765c791de3d88eca72c","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-26T14:38:50.885757Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1}}', '', '691e8dc0cc6b770c399992588b606027bb616ba24e6e006538d185bfc6c2b077', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 49, 'ACT-N3SSDF', 'approved', 1798295330890674, 'user:ana', 'reviewer', '{"digest":"v1:9da6fd93024ee961a1473b504dc2f54c3aa2ee85c78d0765c791de3d88eca72c"}', '', 'ae135dc8af350093731c4fe3f005c9aeccfb15f21af8958fd69ce21a751b0fce', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 50, 'ACT-N3SSDF', 'granted', 1798295330890674, 'user:ana', 'reviewer', '', '6c5a0a2ebc3c7c810467c8c3922dfa0a32df171362f5c8b2845f83c55c24fdfb', '5c808618b6a143026045fe3f4633cd07f20c942e934a5527c76b42e8b21fd18d', 'Z2PSWV2CQ3YMYI55E2UXHTVMQ3', '', '', '{"id":"ACT-N3SSDF","topic":"client/42","requester":"agent:bot","tool":"billing: refund","any":["n"],"uses":20,"used":0,"granted_by":"user:ana","granted_at":"2026-12-26T14:28:50.890674Z","expires_at":"2026-12-26T15:28:50.890674Z"}');
INSERT INTO public.grants VALUES ('ACT-S20S1X', 'client/42', 'agent:bot', 'billing: refund', '["n"]', '', 20, 1, 'user:ana', 1798288070492949, 1798291670492949, 1798288070512997);
INSERT INTO public.grants VALUES ('ACT-N3SSDF', 'client/42', 'agent:bot', 'billing: refund', '["n"]', '', 20, 0, 'user:ana', 1798295330890674, 1798298930890674, NULL);
INSERT INTO public.items VALUES ('ACT-7N2VY2', 'client/42', 1, 'wire', 'modified', 'succeeded', 81, 1798288070257261, 1578009599000000, NULL, 1798288070319395, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'user:ana', 'agent:bot', 'reviewer', '{"proof_required":"chat","approvals_required":2}', '[{"by":"user:ben","proof":"reviewer","at":"2026-12-26T12:27:50.309164Z"},{"by":"user:ana","proof":"reviewer","at":"2026-12-26T12:27:50.319395Z"}]', 'two people', '{"severity":80,"caller_weight":50}', '', '', '', '', 'f7353bf60b3fa3036f46de995881e9ad41bbf43ce296a688499b7da504087a8c', '3e2f0696a9d09b925c340aec6f178dc7695e8bdad3e30fd80babeb3f99c36448', 'v1:3386ab4f7b046858b6fb7c6ad858f93669922e2354566f4832208ccc6d93b3ef', 'Q4YQ26ROE2ZWG57AW225MEGKYQ', '請求書 ‮<b>', 'fine', '{"severity":"high"}', '', '{"payee":"한빛상사","id":9007199254740993,"amount":9.90}', '{"payee":"한빛상사","id":9007199254740993,"amount":10.10}', '{"ref":1.50}');
INSERT INTO public.items VALUES ('ACT-2DYZJF', 'client/42', 2, 'email', 'expired', '', 20, 1798288070272562, NULL, 1798288130272562, 1798288130272562, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"chat","approvals_required":1}', '', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:243bd062f5952e56cea623a90f95c346fc98a855753b74c67082d284803683c4', 'F4DJXZKSL2Q4TIZGA7MWLICXQO', 'Charge the client', '', '{}', '', '{"to":"kim@example.com"}', '', '');
INSERT INTO public.items VALUES ('ACT-6YYJ6N', 'client/42', 4, 'email', 'rejected', '', 20, 1798288070293093, NULL, NULL, 1798288070301818, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'user:ben', '', 'reviewer', '{"proof_required":"chat","approvals_required":1}', '', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:3ce828c5f3e5dd9706ce61ccad1849fe526f54ae00fd986684c9d9968dcd5be8', 'IHYJEBSRPBKJTPSBMMNSZLT4AC', 'Charge the client', 'wrong
address', '{}', '', '{"to":"lee@example.com"}', '', '');
INSERT INTO public.items VALUES ('ACT-8RJ0ED', 'client/42', 9, 'email', 'cancelled', '', 20, 1798288070348873, NULL, NULL, 1798288070369064, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'agent:bot', '', 'chat', '{"proof_required":"chat","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-26T12:27:50.360723Z"}]', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:1f2091cceea15a81ac309c9b807d7862ba7b812de839d1f0b238acdca7f42088', '4DNRGBNCY66P2PTQNKGY7D6BWA', 'Charge the client', '', '{}', '', '{}', '', '');
INSERT INTO public.items VALUES ('ACT-444M04', 'client/42', 13, 'tool_call', 'approved', 'stale', 20, 1798288070383684, NULL, 1798288670383684, 1798288070402030, 1798291670402030, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-26T12:27:50.40203Z"}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', '262f5e25fc94e217ed46d9de2ccc85cf5c8c5150704e16e05609487f3f5b2351', '', 'v1:47676096dcc9695f9a8c68b7dbf8f47a29a95f73be6347a3663de036b7947614', 'W6VTACCKU3M3Q57FCMUSYTCPPB', 'billing: refund', 'fine', '{}', '{"definition":"d1","pins":[{"kind":"file","name":"/srv/a","state":"s1"}]}', '{"n":1}', '', '{"reason":"the tool''s definition changed after the call was held"}');
INSERT INTO public.items VALUES ('ACT-C0V4N7', 'client/42', 17, 'tool_call', 'approved', 'lapsed', 20, 1798288070422691, NULL, 1798288670422691, 1798288070430411, 1798291670430411, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-26T12:27:50.430411Z"}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', 'eb2444bac8fdb58fea1478d0300e0d8ea44ae1e838d02be996a69f9b5c27a437', '', 'v1:3292c1e5e7e04d902f512206d57a01a51e8d096e26e0bfddf3d8f09fccb3068e', 'AHWDLNJW2Y2XWB5SKQEYIY6GPL', 'billing: refund', 'fine', '{}', '{"definition":"d1","pins":[{"kind":"file","name":"/srv/a","state":"s1"}]}', '{"n":2}', '', '');
INSERT INTO public.items VALUES ('ACT-1HNZ3H', 'client/42', 19, 'tool_call', 'approved', 'failed', 20, 1798288070441025, NULL, 1798288670441025, 1798288070445230, 1798291670445230, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', 'agent:bot', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-26T12:27:50.44523Z"}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', 'call-1', '', '9c9b29f115faaf2ce860afc288a1b75d9401a0fc7d5c1b8c19752d8493ffeb77', '', 'v1:0318d5558c29b1b6abcb6043a82ca3d316fa7eb05c09a96fd6e3b26bedeb80ce', 'BLQL5XNNW53E6BY37PATKOGCYH', 'billing: refund', 'fine', '{}', '{"definition":"d1","pins":[{"kind":"file","name":"/srv/a","state":"s1"}]}', '{"n":3}', '', '');
INSERT INTO public.items VALUES ('ACT-8EA0W8', 'client/42', 22, 'tool_call', 'rejected', '', 20, 1798288070471978, NULL, 1798288670471978, 1798288070471978, NULL, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', '', '', '', '{"proof_required":"host","approvals_required":1}', '', 'never', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"drop"}', '', '', '6d5c2b00260f67ebf8a96c15f43f546c83bcd99de0a703267ab06c309ba7eb80/denied', '', 'v1:c84601c53f379cf19d9669bc73dea46c40d0c3984621d28e7b5bf6fbbdebcef8', '3T5RGPRLDZSEMGWJRVHE2L377M', 'billing: drop', 'the rule matches', '{}', '', '{"table":"users"}', '', '');
INSERT INTO public.items VALUES ('ACT-S20S1X', 'client/42', 24, 'tool_call', 'approved', 'lapsed', 20, 1798288070479271, NULL, 1798288670479271, 1798288070492949, 1798291670492949, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-26T12:27:50.492949Z"}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', 'c1444cf6fced04723256a99d1ea04b3a673c3d27ca9719e90074b490bc839ad2', '', 'v1:eb181ea531bae5c3ddfcbba3bcda746c61c36ec2cc63d5b541ce289e53b4ecec', 'CAL3BV73POTA7JEX6ITPGE4XQT', 'billing: refund', '', '{}', '', '{"n":4,"to":"a"}', '', '');
INSERT INTO public.items VALUES ('ACT-QR3NDZ', 'client/42', 27, 'tool_call', 'approved', 'lapsed', 20, 1798288070504959, NULL, 1798288670504959, 1798288070504959, 1798291670504959, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-26T12:27:50.504959Z"}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', 'ACT-S20S1X', 'fb0931dda11b7b24454ff72c38eefd59f696d3988e6c8537c8cf82ebbcb91904', '', 'v1:87db31730b00dc762cee9a099fd90a782c19660485a167e2506c1a669c568ec2', 'PD25ESRS2BCF22SZXIM46VJL6R', 'billing: refund', '', '{}', '', '{"n":5,"to":"a"}', '', '');
INSERT INTO public.items VALUES ('ACT-49AGYN', 'client/42', 30, 'email', 'modified', '', 20, 1798288070525994, NULL, NULL, 1798288070537277, NULL, 1798288070548605, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"chat","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-26T12:27:50.537277Z"}]', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:a63f3ea78f8db6eb60282453c78f0f0fac8e981b5e5205e1d013c369b5e13f22', '', '[erased]', '', '{}', '', '{}', '{}', '');
INSERT INTO public.items VALUES ('ACT-1WCRJY', 'client/42', 35, 'email', 'pending', '', 70, 1798295270639042, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"chat","approvals_required":1}', '', '', '{"fixed":70,"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:109386283fc5f949a92749d9440eaacb92d0bdd8500b8a2f8283677f0616852a', 'SRV7FUFWUNAVFDLNLD7JT2D2WL', 'Charge the client', '', '{}', '', '{"to":"choi@example.com"}', '', '');
INSERT INTO public.items VALUES ('ACT-C0AVEZ', 'client/7', 1, 'email', 'pending', '', 20, 1798295270648417, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"chat","approvals_required":1}', '', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:658993e9705d09b4b18620afea9c3b1666968e8f64ce9291e16a5d3cadf32305', 'QI23JZJ5LIUZU2GCI4I3O4PLZY', 'Charge the client', '', '{}', '', '{}', '', '');
INSERT INTO public.items VALUES ('ACT-S61Y35', 'client/42', 40, 'payroll', 'modified', '', 20, 1798295330781360, NULL, NULL, 1798295330813853, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'user:dan', '', 'passkey', '{"proof_required":"passkey","approvals_required":2}', '[{"by":"user:cho","proof":"passkey","at":"2026-12-26T14:28:50.806117Z"},{"by":"user:dan","proof":"passkey","at":"2026-12-26T14:28:50.813853Z"}]', 'signed', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:0409ca04c4620c31fe7e6ce43c646e7541e95b22a9d94107596c5020f3d21d26', 'V7DNAT2X54RYXMG6WN5ZPKUSZU', 'Charge the client', '', '{}', '', '{"amount":90.00,"memo":"\u00e9"}', '{"amount":100.00}', '');
INSERT INTO public.items VALUES ('ACT-XB2ZK1', 'client/42', 43, 'payroll', 'pending', '', 20, 1798295330829734, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"passkey","approvals_required":2}', '[{"by":"user:dan","proof":"passkey","at":"2026-12-26T14:28:50.847727Z"}]', 'signed', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:a7b3c47099b0e7f68a6e0b68eac909209b88870e378f5b09c9c3fbc22e6e1d38', 'GD6BYCOTKXULJUD5QHRV2RVTPS', 'Charge the client', '', '{}', '', '{"amount":7}', '', '');
INSERT INTO public.items VALUES ('ACT-24JCS3', 'client/42', 45, 'email', 'pending', '', 20, 1798295330857047, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"chat","approvals_required":1}', '', '', '{"severity":20,"caller_weight":50}', '', '', '', '', 'a681edf419842c6c4e9d7bf0f34baa32527fcac80230dcc29a0723edebbdea19', 'f0385fd32c2f82c51504be746097595c561d572b46732259a7ffd9bd44b4dd58', 'v1:9b7fe7343dcdbf6e39769e16358c6ac5613d2460c8357a6ff9a8292b88db6acc', 'KK6AEJZ377NOBZBRWX2KCGHYG7', 'Charge the client', '', '{}', '', '{"to":"han@example.com"}', '', '');
INSERT INTO public.items VALUES ('ACT-HYR94Z', 'client/42', 46, 'tool_call', 'approved', '', 20, 1798295330864301, NULL, 1798295930864301, 1798295330875217, 1798298930875217, NULL, NULL, NULL, NULL, 1798298930875217, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-26T14:28:50.875217Z"}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', '012abe4dbbf1466375ecb7840e0c06783d728b49b69f0a02318f55267a79315d', '', 'v1:6b1e8ee2a90c362d18b039dee96aadd291c17f343918615be7aea72cda5d70be', 'B5RZWPKNLAWNGNDAFM3KF2ZZOM', 'billing: refund', 'fine', '{}', '', '{"n":6}', '', '');
INSERT INTO public.items VALUES ('ACT-N3SSDF', 'client/42', 48, 'tool_call', 'approved', '', 20, 1798295330885757, NULL, 1798295930885757, 1798295330890674, 1798298930890674, NULL, NULL, NULL, NULL, 1798298930890674, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-26T14:28:50.890674Z"}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', '099cc8099c5965647e0642cea06c38ee53be188340b1c324088ba196872730d3', '', 'v1:9da6fd93024ee961a1473b504dc2f54c3aa2ee85c78d0765c791de3d88eca72c', 'QNSL6ILZDVCX5E5ZACNKTIWQHG', 'billing: refund', '', '{}', '', '{"n":7,"to":"b"}', '', '');
INSERT INTO public.marks VALUES ('client/42', 'content', '66e1af2ab93e64c4f15a12920023005c9b12442b5cd659905c2db1f36b819a4c', '', 'ACT-6YYJ6N', 1798288070301818, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '05d39c3a573217cb46f090b2a08aa2924c69bdd84eda8173d8e6fa8b88f2bf31', '', 'ACT-7N2VY2', 1798288070319395, 1);
INSERT INTO public.marks VALUES ('client/42', 'party', '한빛상사', '', 'ACT-7N2VY2', 1798288070319395, 1);
INSERT INTO public.marks VALUES ('client/42', 'amount', '4d5e7d287abd5743e98d08023a5ce13e84c236a8b842a62de6f4cfa5aa3f253a', '0000000000000000009.9000', 'ACT-7N2VY2', 1798288070319395, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', 'bc51633e185e0f1e32a1f0959422b3065c5c457cb15785029441601f961ce198', '', 'ACT-8RJ0ED', 1798288070360723, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', 'b3a8ae2d1dbc2d5f1aee7a63b59617ea5607de2181e7bed0c4ce921516e06fb2', '', 'ACT-444M04', 1798288070402030, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '4e1802c18d8d8619462b0a9a977b0f3149a925186785d32b21111e8ce3c311e4', '', 'ACT-C0V4N7', 1798288070430411, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '7cdab931c697aa75a5049460f55c7eec50a84b9b9318ddae9f5d749386fbae12', '', 'ACT-1HNZ3H', 1798288070445230, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '1ac4f9e723d8a6b68984507a03b8e452767653b03d7bcfa444bb251c95d8338b', '', 'ACT-S20S1X', 1798288070492949, 1);
INSERT INTO public.marks VALUES ('client/42', 'party', 'a', '', 'ACT-S20S1X', 1798288070492949, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '21598bfcc8390125b8142e3bc956cbdc2f426f178b0738e22759aaca9dc716ae', '', 'ACT-S61Y35', 1798295330813853, 1);
INSERT INTO public.marks VALUES ('client/42', 'amount', 'd1fa9dd8fede8de3af38db8157ab497bc68f5ae9f99fc2572458224f6ae5ac48', '0000000000000000090.0000', 'ACT-S61Y35', 1798295330813853, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '9b96e01898941959014abad0cfd351852331ee1b4b2faa92b27d2a8fa88392a2', '', 'ACT-HYR94Z', 1798295330875217, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '95a3e366255abc968b671d83db8ad4bb194a8aa1e20c72ee759a2889d6fb1bfd', '', 'ACT-N3SSDF', 1798295330890674, 1);
INSERT INTO public.marks VALUES ('client/42', 'party', 'b', '', 'ACT-N3SSDF', 1798295330890674, 1);
INSERT INTO public.notify_cursors VALUES ('target', 'client/42', 50);
INSERT INTO public.notify_outbox VALUES ('target', 'client/42', 1, 'queued', 'ACT-7N2VY2', 1798288070257261, 1798295330897997, 1798298930897997, 0, '');
INSERT INTO public.notify_targets VALUES ('', 1798288070195705, '', NULL, 0, '', NULL, 0, 0, NULL);
INSERT INTO public.notify_targets VALUES ('target', 1798288070195705, '', NULL, 1, 'it answered 503', 1798295330897997, 0, 0, NULL);
INSERT INTO public.passkeys VALUES ('RVUyVE1WUlBNTFNKVzI2RkpHVFlQQ0FIQ1c=', 'cho', 'h47Nl8qOhE2mp/HEmXvBuWJKlvCqteLqZMkbhJRfk+E=', 'MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEYzpVr+ZGkcwNUjIw/S+MsGF49La5AmOP4BUeb1bN4RGZFsIbsW7mPc8Y8v2GdVZReyQyIDe0vn3iWf9LOeqOng==', 'approvals.example.com', 'test', 1798295330740875, 1798295330806117, 0, NULL);
INSERT INTO public.passkeys VALUES ('SjJZVFdMSFlKMlY2SjZKNllLN01RTjJQQ1g=', 'dan', 'BYAP6ddRceBT1HeTFqMonulT14KORUfeBRJ2nm8ScsE=', 'MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE3KvdoXbwIbJ6HbLM6ndZuC9REE54oTEQGd/UlW9V7pw9NDreOvU2VRtKagJ7irCnxmemjkw5UHWlKHOz5XN4NQ==', 'approvals.example.com', 'test', 1798295330752850, 1798295330847727, 0, NULL);
INSERT INTO public.search VALUES (1798288070257261, 1, 'ACT-7N2VY2', 'act-7n2vy2
wire
請求書 <b>
payee: 한빛상사, amount: 9.90, id: 9007199254740993
fine', 'client/42', 'modified', 'succeeded', 'wire');
INSERT INTO public.search VALUES (1798288070272562, 2, 'ACT-2DYZJF', 'act-2dyzjf
email
charge the client
to: kim@example.com
', 'client/42', 'expired', 'expired', 'email');
INSERT INTO public.search VALUES (1798288070293093, 4, 'ACT-6YYJ6N', 'act-6yyj6n
email
charge the client
to: lee@example.com
wrong address', 'client/42', 'rejected', 'rejected', 'email');
INSERT INTO public.search VALUES (1798288070348873, 9, 'ACT-8RJ0ED', 'act-8rj0ed
email
charge the client
', 'client/42', 'cancelled', 'cancelled', 'email');
INSERT INTO public.search VALUES (1798288070383684, 13, 'ACT-444M04', 'act-444m04
tool_call
billing: refund
n: 1
fine', 'client/42', 'approved', 'stale', 'tool_call');
INSERT INTO public.search VALUES (1798288070422691, 17, 'ACT-C0V4N7', 'act-c0v4n7
tool_call
billing: refund
n: 2
fine', 'client/42', 'approved', 'lapsed', 'tool_call');
INSERT INTO public.search VALUES (1798288070441025, 19, 'ACT-1HNZ3H', 'act-1hnz3h
tool_call
billing: refund
n: 3
fine', 'client/42', 'approved', 'failed', 'tool_call');
INSERT INTO public.search VALUES (1798288070471978, 22, 'ACT-8EA0W8', 'act-8ea0w8
tool_call
billing: drop
table: users
the rule matches', 'client/42', 'rejected', 'denied', 'tool_call');
INSERT INTO public.search VALUES (1798288070479271, 24, 'ACT-S20S1X', 'act-s20s1x
tool_call
billing: refund
to: a, n: 4
', 'client/42', 'approved', 'lapsed', 'tool_call');
INSERT INTO public.search VALUES (1798288070504959, 27, 'ACT-QR3NDZ', 'act-qr3ndz
tool_call
billing: refund
to: a, n: 5
', 'client/42', 'approved', 'lapsed', 'tool_call');
INSERT INTO public.search VALUES (1798288070525994, 30, 'ACT-49AGYN', 'act-49agyn', 'client/42', 'modified', 'modified', 'email');
INSERT INTO public.search VALUES (1798295270639042, 35, 'ACT-1WCRJY', 'act-1wcrjy
email
charge the client
to: choi@example.com
', 'client/42', 'pending', 'pending', 'email');
INSERT INTO public.search VALUES (1798295270648417, 1, 'ACT-C0AVEZ', 'act-c0avez
email
charge the client
', 'client/7', 'pending', 'pending', 'email');
INSERT INTO public.search VALUES (1798295330781360, 40, 'ACT-S61Y35', 'act-s61y35
payroll
charge the client
amount: 90.00, memo: é
', 'client/42', 'modified', 'unclaimed', 'payroll');
INSERT INTO public.search VALUES (1798295330829734, 43, 'ACT-XB2ZK1', 'act-xb2zk1
payroll
charge the client
amount: 7
', 'client/42', 'pending', 'pending', 'payroll');
INSERT INTO public.search VALUES (1798295330857047, 45, 'ACT-24JCS3', 'act-24jcs3
email
charge the client
to: han@example.com
', 'client/42', 'pending', 'pending', 'email');
INSERT INTO public.search VALUES (1798295330864301, 46, 'ACT-HYR94Z', 'act-hyr94z
tool_call
billing: refund
n: 6
fine', 'client/42', 'approved', 'unclaimed', 'tool_call');
INSERT INTO public.search VALUES (1798295330885757, 48, 'ACT-N3SSDF', 'act-n3ssdf
tool_call
billing: refund
to: b, n: 7
', 'client/42', 'approved', 'unclaimed', 'tool_call');
INSERT INTO public.servers VALUES ('server', 1798295330913087);
INSERT INTO public.settings VALUES ('key_fingerprint', '9045ff8164a864ab');
INSERT INTO public.settings VALUES ('inbox_url', 'https://approvals.example.com');
INSERT INTO public.sign_ins VALUES ('c25491c899167a8b0e903fccfe86c1f0b232d99e72012592cada147837c4afa7', 'cookie', 'ana', 'a phone', 1798295330726253, 1800887330726253);
INSERT INTO public.store_identity VALUES ('2YXLZOCGMQYUVC2WM2LOLCB6MA');
INSERT INTO public.submissions VALUES ('form', 1798298930920566, '');
INSERT INTO public.topics VALUES ('*admin', 9, 'a47301c7407e255fd2455a43bd8c1b5d1d481f108e04b7f50e74eec1f61a61b3', 1798295330752850, 0, 9);
INSERT INTO public.topics VALUES ('client/42', 50, '5c808618b6a143026045fe3f4633cd07f20c942e934a5527c76b42e8b21fd18d', 1798295330890674, 3, 50);
INSERT INTO public.topics VALUES ('client/7', 1, '67c7f867fc0dfb57c3bb6183f9955e2a593fb1c9ced4c11b6a13da330cf5f195', 1798295270648417, 1, 1);
INSERT INTO public.users VALUES ('admin', 'admin', '["*"]', '', NULL, '', NULL, '', 0, 0, NULL);
INSERT INTO public.users VALUES ('ana', 'reviewer', '["*"]', 'ana@example.com', 1798288070233816, '2374bdd1ff72d9a9f69fdc8ba98731277fd31241ff864227e19bc6f6be815cfa', NULL, 'fb16e54ec2ad35d7954305f3436f59572e9a258def0d2b96cc4088a2ba136c5c9a4f184f6b14c54d2cf0eefaffa48c367c0ae92af310a2241d1da1ff', 59943175, 0, NULL);
INSERT INTO public.users VALUES ('bot', 'agent', '["client/*"]', '', 1798295270683500, '4cd6e312ff261556f5abe8502fa0f057d9c28a23e096d528a153a46c8aa3cefd', NULL, '', 0, 0, NULL);
INSERT INTO public.users VALUES ('cho', 'reviewer', '["*"]', '', 1798295330731187, '37aad31c174e620ea96538cb07f02ded2ea764b36d6156ed6a975c30c92fb8bf', NULL, '', 0, 0, NULL);
INSERT INTO public.users VALUES ('dan', 'reviewer', '["*"]', '', 1798295330748979, 'd5bbb365c187841569021469bcc71a1af4d15be67e40dc35478fdb0fe34dd217', NULL, '', 0, 0, NULL);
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
