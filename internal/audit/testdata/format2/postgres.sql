CREATE TABLE public.chat_copies (
    bot text NOT NULL,
    chat text NOT NULL,
    item_id text NOT NULL,
    occasion bigint NOT NULL,
    form text NOT NULL,
    message text NOT NULL,
    state text NOT NULL,
    digest text NOT NULL,
    actions text NOT NULL,
    created_at bigint NOT NULL
);
CREATE TABLE public.chat_leases (
    bot text NOT NULL,
    holder text NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE public.chat_questions (
    bot text NOT NULL,
    chat text NOT NULL,
    prompt text NOT NULL,
    message text NOT NULL,
    button text NOT NULL,
    expires_at bigint NOT NULL
);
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
    result text NOT NULL,
    escalation text DEFAULT ''::text NOT NULL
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
    indexed_seq bigint DEFAULT 0 NOT NULL,
    indexed_items bigint DEFAULT 0 NOT NULL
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
INSERT INTO public.chat_copies VALUES ('telegram:1', '7', 'ACT-MVTDP3', 2, 'whole', '1', '', '', '', 1798703266104665);
INSERT INTO public.chat_leases VALUES ('telegram:1', 'server', 1798703326104665);
INSERT INTO public.chat_questions VALUES ('telegram:1', '7', '2', '1', 'note', 1798703326104665);
INSERT INTO public.countersign_format VALUES (2);
INSERT INTO public.events VALUES ('*admin', 1, '', 'user_added', 1798696005891239, 'local:owner', 'reviewer', '{"change":{"name":"ana","role":"reviewer","topics":["*"]}}', '', '67dea4ef54f7f83ab92bd667b20d0d13a0cddbafb404697a5f1a959203404617', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 1, 'ACT-5AF9GE', 'queued', 1798696005894845, 'agent:bot', '', '{"digest":"v1:c71e918cae94a05f852c7694505ac56a9baa5fa54092d4e66855aa4c793a08b8","terms":{"kind":"wire","ranking":{"severity":80,"caller_weight":50},"deadline":"2020-01-02T23:59:59Z"},"bar":{"proof_required":"chat","approvals_required":2},"rule":"two people"}', '', '16b69cefe60ed7b106b41cb118ac2c80ac709ce31c3c7888ef06e23cdaad48a7', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 2, 'ACT-JQKQXH', 'queued', 1798696005897570, 'agent:bot', '', '{"digest":"v1:9d7f2a4c165eabc0220f90d2dbbd562973d4928930a5b10e40b7c5b27394866c","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-31T05:47:45.89757Z"},"bar":{"proof_required":"chat","approvals_required":1}}', '', '8f1d899692f31a623464ae7a32a02a52011217939d25ed38cc7dc4190d0e255f', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 3, 'ACT-5AF9GE', 'voted', 1798696005899429, 'user:ana', 'reviewer', '{"digest":"v1:c71e918cae94a05f852c7694505ac56a9baa5fa54092d4e66855aa4c793a08b8","admin_seq":1}', '3def7177ecd03708bf53f1e3073ad5e96e8e41b2137c466e90716376489049b1', '20a38c2a8133a9be1f52076e0becc4f1e545c57cdd77e5f5313145eb24b4bb47', 'R7ZE7ODTQ25JF6PH5V246GVVMV', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 4, 'ACT-V4HS17', 'queued', 1798696005902161, 'agent:bot', '', '{"digest":"v1:b70448ecc7664df2067300047104377b0dc7e5e49c636193c9db1e55956db573","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', 'b98e20139e778a1008d44af24dfbc068d2e04389d45e327d2c3d3389e1d59fbf', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 5, 'ACT-V4HS17', 'rejected', 1798696005903702, 'user:ben', 'reviewer', '{"digest":"v1:b70448ecc7664df2067300047104377b0dc7e5e49c636193c9db1e55956db573"}', '0e1a6687f5c63f48794710fa409c9e3722ed9ca0191fed2e98fb5e3350976c15', '49bceb6f0dd5e83a07918bc55006146bfd6e164c3b211b315dea83461fea7b6e', '3KNNPDPT63IVBI7QZKPDQSVDPJ', 'wrong
address', '', '');
INSERT INTO public.events VALUES ('client/42', 6, 'ACT-5AF9GE', 'edited', 1798696005906246, 'user:ben', 'reviewer', '{"digest":"v1:d6bb1a8a0ead5eba63d2c8e34b9c054ca5f699e62e5273c4833ff84580742de9","admin_seq":1}', '8a04b2ebb8128b249f693513393951bfd916be6ae4033a46d26dec0b1be53314', '9488f649599404c1d14622defc49a459c1600ddb52cc53a332a862589260e405', '74ZJLUHYCHPSPFRHOHLWPXFOHB', 'less', '{"amount":9.90}', '');
INSERT INTO public.events VALUES ('client/42', 7, 'ACT-5AF9GE', 'approved', 1798696005909599, 'user:ana', 'reviewer', '{"digest":"v1:d6bb1a8a0ead5eba63d2c8e34b9c054ca5f699e62e5273c4833ff84580742de9","admin_seq":1}', '88a810ee5bd128fb462c3ca5ff4b3376aa596feb8af21d22f14fbe7964a0bf8a', 'ea9a6dbe77ca8554f9bd1d83db5f404c1ad01849808ddf9e27f4196890505789', 'KVPMB73DFCEYQ3MCG2AHQZ25BG', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 8, 'ACT-5AF9GE', 'claimed', 1798696005912690, 'agent:bot', '', '{"digest":"v1:d6bb1a8a0ead5eba63d2c8e34b9c054ca5f699e62e5273c4833ff84580742de9"}', '', '8df38183f6fe42c08980b9fd1416084a103d2d3e5e35245487621cc899ea5709', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 9, 'ACT-SNHWVV', 'queued', 1798696005916210, 'agent:bot', '', '{"digest":"v1:27c816913e57324579fce96b9cc702d280e8d6ecb89a71bcd5c739ac1fc4e792","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', '7b84ffb449500995f4b0537f06a3792d142a9b395e0d3733b9cd2fc0274ddf7d', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 10, 'ACT-SNHWVV', 'approved', 1798696005919103, 'user:ana', 'reviewer', '{"digest":"v1:27c816913e57324579fce96b9cc702d280e8d6ecb89a71bcd5c739ac1fc4e792","admin_seq":1}', '41066ae2869d7be4632b3f762adc94c9714abad3eebcfdc46a6ffec290332be3', '427e89b2ca643ffcb7e3fa24acd3f3a6ce10add66d2c57f6f194ccb8b204381c', '2WLSERUQTNWV2JZCKDYYSLNQQB', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 11, 'ACT-SNHWVV', 'cancelled', 1798696005921913, 'agent:bot', 'chat', '', '', 'd785cb525d016a9794bea7e23aa48272e8854e49c1afde4b1aa4e09ab7d7cc71', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 12, 'ACT-5AF9GE', 'succeeded', 1798696005924538, 'agent:bot', '', '', '576be0a2b5a1c761a9e3c932dca97c9c3435797865511e62dc68901dfefa3ede', '99011a84179b517a5e921b82cc742e86c34bf9a3888ec2e94e840816ffbd49f4', 'YH627H4H2LCE5XUH7DJIWXAWWD', '', '', '{"ref":1.50}');
INSERT INTO public.events VALUES ('client/42', 13, 'ACT-WZQ21D', 'queued', 1798696005927383, 'agent:bot', '', '{"digest":"v1:afbebf747b0f247a2e4d4a7416188bd842a8e32e5caea5fc2fa1a8dd2c538c85","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-31T05:56:45.927383Z","run_within_seconds":3600,"basis_digest":"282e783dc42136075d078f962837608291b66110f5214678ab1cef969fe3ae37"},"bar":{"proof_required":"host","approvals_required":1}}', '', '216c24941b2903b14332cfa85a4ab4e14e76ca0c8cf6253a31cdd42d38bb2704', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 14, 'ACT-WZQ21D', 'refused', 1798696005932235, 'agent:bot', 'chat', '{"refusal":"proof_required"}', '', 'd9065c86d80cb65cd0f1b45ea4a476515a418b3c37b56f80f9f65136f68ba75d', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 15, 'ACT-WZQ21D', 'approved', 1798696005935527, 'user:ana', 'reviewer', '{"digest":"v1:afbebf747b0f247a2e4d4a7416188bd842a8e32e5caea5fc2fa1a8dd2c538c85","admin_seq":1}', '0f504cd3af156cec16eb8e11608cf2008cc15a200e29c8d0410bb1c8c59ceca3', '9edff7c289dbec0744dcff5141e9eac0af524bb4d5e787663cfce03ff9a36d05', 'EKF36ERXTPW4HH7IWNCUSUI45R', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 16, 'ACT-WZQ21D', 'stale', 1798696005939481, 'system', '', '', 'efcabd03ee7076b9774ccb3c73382e9be194b9165a570350445460fe97d1ad7c', 'd3c5f31454fa3702397299c7315e726e3cd98df9408d18daf4bf17120bd8297d', 'Y6DLLCILZTLTX5UNX7G2VBPA33', '', '', '{"reason":"the tool''s definition changed after the call was held"}');
INSERT INTO public.events VALUES ('client/42', 17, 'ACT-3QKS66', 'queued', 1798696005942862, 'agent:bot', '', '{"digest":"v1:a0f9be1e7f4743732b13d07b4f8dc81e295b5da560074307486f329c4d5fe274","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-31T05:56:45.942862Z","run_within_seconds":3600,"basis_digest":"2a6a23ef9a2a5fdd278891e2daed7b6eca08dd3914b9dd82d89566f173f3e181"},"bar":{"proof_required":"host","approvals_required":1}}', '', '87ba4755e8670572624145b3e416627b1d87fef206326ac4c9881e42697dda24', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 18, 'ACT-3QKS66', 'approved', 1798696005946267, 'user:ana', 'reviewer', '{"digest":"v1:a0f9be1e7f4743732b13d07b4f8dc81e295b5da560074307486f329c4d5fe274","admin_seq":1}', '0c03318032c94f1536a80b21592db7497010e66bb019b1a6eecf4d145b042a91', 'f557b9791812bc19ec7578974b8c0bfde44e19bb406c8270bba340cfdbbc2cc2', 'ZI2KD6WBZGDAOVHIMCQQV46GY3', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 19, 'ACT-KNCS77', 'queued', 1798696005949247, 'agent:bot', '', '{"digest":"v1:e37f397c6914aaa22a91fbfd219dfd8be74cf1a3d8bb8cb04ccf9af93cf7a8aa","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-31T05:56:45.949247Z","run_within_seconds":3600,"basis_digest":"f33bbf7f7c4b9e1ce9e4999407f6ee81e8d909c34ff042ae48bd881a8127e9a3"},"bar":{"proof_required":"host","approvals_required":1}}', '', '2d12762776a51e63223949a127cbbdfcc7ecfed2e5adf120cd923116b81e8045', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 20, 'ACT-KNCS77', 'approved', 1798696005951131, 'user:ana', 'reviewer', '{"digest":"v1:e37f397c6914aaa22a91fbfd219dfd8be74cf1a3d8bb8cb04ccf9af93cf7a8aa","admin_seq":1}', '5044bf6d8394895251013944577f8a96195e3c5d55d7386afd1834d4e25d46ff', '815ff79cc459137630aec8345228469d07b99221facb96eaa5706a8305ed33a2', 'ZKOVPEGBHXZ3NNM5LOWWKPVA4P', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 21, 'ACT-KNCS77', 'claimed', 1798696005957352, 'agent:bot', '', '{"digest":"v1:e37f397c6914aaa22a91fbfd219dfd8be74cf1a3d8bb8cb04ccf9af93cf7a8aa","call_id":"call-1"}', '', 'de733d345484294d7be92fc1ccd211034316f3ddf05716789a173dcc6d56399b', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 22, 'ACT-XEZ0NM', 'queued', 1798696005962784, 'agent:bot', '', '{"digest":"v1:ecccc87417cee39aa8207d34aa2db376293d3d7671ca16f79dcb5fa9542f44d4","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"drop"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-31T05:56:45.962784Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1},"rule":"never"}', '', 'dde16d3f116d5255c071833d8bbfc7fa78e0123aafe5dc3c99e18139d0e9943e', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 23, 'ACT-XEZ0NM', 'denied', 1798696005962784, 'system', '', '', '18726dac63c694d3631217f161df7173b7815434a67a61728b5b9b12e8c893ee', '7531f857dd1971ed72730f5e79d243d3b2f8c8fce933017ac48c215961a7ae4e', '3SIKN4PLXLXSFKM2TQFBJICL5W', 'the rule matches', '', '');
INSERT INTO public.events VALUES ('client/42', 24, 'ACT-B7CHHD', 'queued', 1798696005966662, 'agent:bot', '', '{"digest":"v1:1f3585e3b264ee81c59e59dcf08fe5243d280a3fdd01d09b9d84d10cedc3d74b","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-31T05:56:45.966662Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1}}', '', 'f70539f136326e3c01b8c67bdc6210660440d5f2298787b3ee898db386640b53', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 25, 'ACT-B7CHHD', 'approved', 1798696005971307, 'user:ana', 'reviewer', '{"digest":"v1:1f3585e3b264ee81c59e59dcf08fe5243d280a3fdd01d09b9d84d10cedc3d74b","admin_seq":1}', '', '655ddd52c83d9a8d70da3f3652756a207aab286ee529e5674e8e0fdfc4c1842e', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 26, 'ACT-B7CHHD', 'granted', 1798696005971307, 'user:ana', 'reviewer', '', '889ca561d029c6754a9c6220a648aeab8740a135283e10f616b5ea1e48872f6b', '62a5c8733f0b53e06613bca7f4e1870aa5feccd1f37187d82703e2720610babd', 'ZZHUJPHWITBSXPL35I322AUBFF', '', '', '{"id":"ACT-B7CHHD","topic":"client/42","requester":"agent:bot","tool":"billing: refund","any":["n"],"uses":20,"used":0,"granted_by":"user:ana","granted_at":"2026-12-31T05:46:45.971307Z","expires_at":"2026-12-31T06:46:45.971307Z"}');
INSERT INTO public.events VALUES ('client/42', 27, 'ACT-V8WG8Q', 'queued', 1798696005976106, 'agent:bot', '', '{"digest":"v1:4e5b37a71937383d9f090e089af6bc32ad20b55d9455c30c632d06ce245b1ecd","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-31T05:56:45.976106Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1}}', '', 'f759304832cfba6f640d99f8ffe6bc2926e04929ef9f28abd553d96372f61065', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 28, 'ACT-V8WG8Q', 'approved', 1798696005976106, 'user:ana', 'reviewer', '{"digest":"v1:4e5b37a71937383d9f090e089af6bc32ad20b55d9455c30c632d06ce245b1ecd","grant":"ACT-B7CHHD"}', '', 'd87271765b81217a80ae610fc3921d769cd9c1af44107cc33fd7e4e1fcbc2172', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 29, 'ACT-B7CHHD', 'revoked', 1798696005980459, 'user:ana', 'reviewer', '', '', '0369f88008ce627e2acd83203f10f072abcfd02a6828368436179ac913c8ce05', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 30, 'ACT-V8WG8Q', 'stale', 1798696005980459, 'system', '', '', '18e15e3bb5c351f88503952dd20953d9819fec1bd1aa16d975118db442565adc', '208f7b428405674545dd63fe91abd7e5d84350b7684e7d5a4bd5386dc9817864', 'GTFSXN2CXQQXRQ4OWINE356I56', '', '', '{"reason":"the grant that approved it has been withdrawn"}');
INSERT INTO public.events VALUES ('client/42', 31, 'ACT-2PERE4', 'queued', 1798696005985155, 'agent:bot', '', '{"digest":"v1:736e5eaa548e1c82c8a74e122fe05266062ac9f007895daecfff7bb324f8d815","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', '3dbc3686fd142b8d533a0f1654744552dcd0a58dd42a4637bcea3c907285b4f3', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 32, 'ACT-2PERE4', 'modified', 1798696005988747, 'user:ana', 'reviewer', '{"digest":"v1:f1c6a388854ae29d79586c92ea04444c4a41c220e42d8c36b1757b6212098a4f","admin_seq":1}', '46ffe6c343528c26f1dc3e26982bc46f3ef7fc585351517fab79feed742ecd71', 'a13513fb0572d248bbd10472b376ea81049bbd044b6919d763ea24f7fa324576', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 33, 'ACT-2PERE4', 'erased', 1798696005992487, 'local:owner', 'reviewer', '', '', '439d3ade8aa11d399de8f1e8d76d12bf82fcd6476ab875480f47e25a513d7082', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 34, 'ACT-KNCS77', 'unknown', 1798703206017427, 'system', '', '', '', 'df9b4ebfded64f2680b1d9b182ca4209e9b95da32f47ec81b7f51cd26503e155', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 35, 'ACT-KNCS77', 'failed', 1798703206017427, 'user:ana', 'reviewer', '', '7f29de73691782b48b6262249e0d78ff66118592c5d4fad069bc492866a61e0a', 'a34ea40cce87b96e560689ae89f130ffaa0a03de3737cda4a447745e0f2b1ac1', 'SI3Y5JEHCMFAMVQWOKOMFV7K5U', 'not in the ledger', '', '');
INSERT INTO public.events VALUES ('client/42', 36, 'ACT-R8NJE5', 'queued', 1798703206022076, 'agent:bot', '', '{"digest":"v1:b42b7da0c40b65acc7bdca75b78441e9389e7c4e15d5155bbdbd87818f582903","terms":{"kind":"email","ranking":{"fixed":70,"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', '9a1d28105ee17d8c00bba6f9038175ce74aae6f9649c80c685aace837d67015f', '', '', '', '');
INSERT INTO public.events VALUES ('client/7', 1, 'ACT-MSGN9C', 'queued', 1798703206025281, 'agent:bot', '', '{"digest":"v1:0f6174b6323d308637322197a8182c3a0881cf9a0e2824331bd859e2ef309cdb","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', '9ea6e091272c7bf004a073dd06af405d96201826b97cdbed720d46a2c0fab8c0', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 37, 'ACT-JQKQXH', 'expired', 1798703206029300, 'system', '', '', '', '0ad96999114152c6c61c8c9786b2151551fad59230150ab871d52873b67c6e3e', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 38, 'ACT-3QKS66', 'lapsed', 1798703206029300, 'system', '', '', '', '253aae800b7ce90bbb8b635399066047066fa8ca7c4e2787bc829b602909890b', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 39, 'ACT-B7CHHD', 'lapsed', 1798703206029300, 'system', '', '', '', '9bb72eaff53be516b6a0dd4eaa857834437be3b9b904b6d4d85afc57c8ddac6d', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 2, '', 'user_added', 1798703206032393, 'local:owner', 'reviewer', '{"change":{"name":"bot","role":"agent","topics":["client/*"]}}', '', '394a328e722f326e1b3e1a7871967bd12da309d9fbb4adafffe545fa3627f974', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 3, '', 'totp_enrolled', 1798703206038641, 'local:owner', 'reviewer', '{"change":{"name":"ana"}}', '', 'e9076272370e2b858e5edd20559087694996684517a134d1ed70f0acbc7c99e6', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 4, '', 'setting_changed', 1798703266040150, 'local:owner', 'reviewer', '{"change":{"name":"upstream:billing","value":"signed in"}}', '', 'bbf92bc039deafe3017c62f81ea2a97b4dc7b3cbfa5e0dd4142128dc39286c28', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 5, '', 'link_issued', 1798703266047675, 'local:owner', 'reviewer', '{"change":{"name":"ana"}}', '', '7db52bbd3a71a2fb613b6dd2b8be933c784635060b0e7204f26c869a561ea0b3', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 6, '', 'signed_in', 1798703266052712, 'user:ana', 'reviewer', '{"change":{"name":"ana"}}', '', '3bdddf81c3f8fb928db2e467f284d85d9eb100d3e91e1f8f66cd4486a4926cbc', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 7, '', 'user_added', 1798703266057250, 'local:owner', 'reviewer', '{"change":{"name":"cho","role":"reviewer","topics":["*"]}}', '', '3d617150ee3eb8c272996a01ef126704754e59095687c78a8f40920df9915df5', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 8, '', 'passkey_added', 1798703266060076, 'user:cho', 'reviewer', '{"change":{"name":"cho","value":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAERPLkmITQ5WdTt/bQeprFSrxSCO0r0KW/yqURPepzmqwah6piJl55SfurSZX/eKDYeRo4OPRUg6MNzhwhQU1OyA=="}}', '', '922512e77f54086b8d36bcedaf18c2d3e7eaa74a2a0488b29c18b3bbc0885ce9', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 9, '', 'user_added', 1798703266062410, 'local:owner', 'reviewer', '{"change":{"name":"dan","role":"reviewer","topics":["*"]}}', '', 'f2fecd193386a5a1d0458b9f191b58aded166e44a0e097bae485b1270ce4be21', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 10, '', 'passkey_added', 1798703266064482, 'user:dan', 'reviewer', '{"change":{"name":"dan","value":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEmup5xG5qLm5PyebrmYStcbyiqwNrNH5ZcWDofHOLZjD5XctQPJFjXLLyPmvHVtZWehn+GTryVu56q+wED7mddg=="}}', '', '5dfcf73739a1968bf2beae22b35549db3c557ae80f025132a4b7cf4734941c64', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 40, 'ACT-40T9JX', 'queued', 1798703266066383, 'agent:bot', '', '{"digest":"v1:cf259411151a3c7ccd91b48ede817dcfd118db9cf2901ea0a3b7a18fab8c932b","terms":{"kind":"payroll","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"passkey","approvals_required":2},"rule":"signed"}', '', '9789b3a252098c0308a1d061eecbb79f66d2d17575a4bd0bba911ca4007e6697', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 41, 'ACT-40T9JX', 'edited', 1798703266069009, 'user:cho', 'passkey', '{"digest":"v1:5eec6b44245685b4cc64db7e45e433e2285134aac776aa4cec1e29586259a8c0","assertion":{"public_key":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAERPLkmITQ5WdTt/bQeprFSrxSCO0r0KW/yqURPepzmqwah6piJl55SfurSZX/eKDYeRo4OPRUg6MNzhwhQU1OyA==","authenticator_data":"MjULkoWMvtlb9duCWEkqzeTTfYhxOq5Ext4iXnV+OkQFAAAAAA==","client_data":"eyJjaGFsbGVuZ2UiOiJWeUVfd1ZFNlJOMC1OTE9fSXp6US1ubzlMNzZaRWFjVTFQU3dWV1hxWXprIiwiY3Jvc3NPcmlnaW4iOmZhbHNlLCJvcmlnaW4iOiJodHRwczovL2FwcHJvdmFscy5leGFtcGxlLmNvbSIsInR5cGUiOiJ3ZWJhdXRobi5nZXQifQ==","signature":"MEUCIQD7b62lW7FRCxEnsGBRb7IPJVLm7E29StYKyrf2PF/f0wIgD7Rkk64+wMcxz8MyUi8OB7emGyNfHT0FJeEl6zi97n4="},"admin_seq":10}', '731dbc00efb81b07fe11bfeb6154fae852af677ba7d226e42f39183bf0271770', 'dd78ef1c242ccc7a106ca8da5bcc980cec3dee6dc25abe055663f586caa59b84', 'UPMXDUMRJO7SVYNGI3YDQCCOZE', '', '{"amount":90.00,"memo":"\u00e9"}', '');
INSERT INTO public.events VALUES ('client/42', 42, 'ACT-40T9JX', 'approved', 1798703266072574, 'user:dan', 'passkey', '{"digest":"v1:5eec6b44245685b4cc64db7e45e433e2285134aac776aa4cec1e29586259a8c0","assertion":{"public_key":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEmup5xG5qLm5PyebrmYStcbyiqwNrNH5ZcWDofHOLZjD5XctQPJFjXLLyPmvHVtZWehn+GTryVu56q+wED7mddg==","authenticator_data":"MjULkoWMvtlb9duCWEkqzeTTfYhxOq5Ext4iXnV+OkQFAAAAAA==","client_data":"eyJjaGFsbGVuZ2UiOiJWZ2JVUEg1N3kxc2E2X2VtUHpoYjF4bmJIMmZ6RGtUb0thS3pyN1h4NFVzIiwiY3Jvc3NPcmlnaW4iOmZhbHNlLCJvcmlnaW4iOiJodHRwczovL2FwcHJvdmFscy5leGFtcGxlLmNvbSIsInR5cGUiOiJ3ZWJhdXRobi5nZXQifQ==","signature":"MEUCID1vWD43QCD9GhugGBxFrW50S9LZZ0asgMLB/YAbzGtGAiEAw4utQyChxliKGj8C8ob0ZxeLoQ8GJRM44xP3ZZUjT/I="},"admin_seq":10}', '', 'ced44c3fe423bc23089110e4010c80d3879171dd7dd0e156041556ce47f4ef02', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 43, 'ACT-MVTDP3', 'queued', 1798703266075662, 'agent:bot', '', '{"digest":"v1:13b2ca3c2f0147147750be9347dbd3da11138839118ba720743049de70521c27","terms":{"kind":"payroll","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"passkey","approvals_required":2},"rule":"signed"}', '', '290d7eaa4aa41e04fea47dba88972fd6d16782a3f7fcc2e8977c9318ecb10520', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 44, 'ACT-MVTDP3', 'voted', 1798703266077844, 'user:dan', 'passkey', '{"digest":"v1:13b2ca3c2f0147147750be9347dbd3da11138839118ba720743049de70521c27","assertion":{"public_key":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEmup5xG5qLm5PyebrmYStcbyiqwNrNH5ZcWDofHOLZjD5XctQPJFjXLLyPmvHVtZWehn+GTryVu56q+wED7mddg==","authenticator_data":"MjULkoWMvtlb9duCWEkqzeTTfYhxOq5Ext4iXnV+OkQFAAAAAA==","client_data":"eyJjaGFsbGVuZ2UiOiJYTVRYS0VJRjlZT2U3dDlMZ0xjNmFOaW9CRll6OGVXRG1IODZYUE9hTjdrIiwiY3Jvc3NPcmlnaW4iOmZhbHNlLCJvcmlnaW4iOiJodHRwczovL2FwcHJvdmFscy5leGFtcGxlLmNvbSIsInR5cGUiOiJ3ZWJhdXRobi5nZXQifQ==","signature":"MEUCIQCOST5iZrvt1uURWgYoriGezvqhkPZ1vSEBfnucuDWbswIgYrpkOS+ini870ondW/mQdPjylbzVSzJtCQ4i1FxHkrk="},"admin_seq":10}', '', '4e18b4b31c2042e5ca725471d76e871383eed1c5d02bd659a4f3cd6bf1f7b5e3', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 45, 'ACT-KGBXT4', 'queued', 1798703266080331, 'agent:bot', '', '{"digest":"v1:8819cd2cbe0452f1a2c54ba4440527bc8f6e59e731858588b861b03e7f82cd81","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', '0e3973d460297e41adcf6a9494efbe668292277870c1e2f9f7b5bde29922238a', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 46, 'ACT-QMXB33', 'queued', 1798703266082482, 'agent:bot', '', '{"digest":"v1:e02c323bdfc64751d2389a954b94b4ba8b6b4051bccf1e64c0592204b3394432","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-31T07:57:46.082482Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1}}', '', '1dc68afdc6bfb49631f8060922b5a2a0cf58b128b50166d997e8b8f52e278d0d', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 47, 'ACT-QMXB33', 'approved', 1798703266091175, 'user:ana', 'reviewer', '{"digest":"v1:e02c323bdfc64751d2389a954b94b4ba8b6b4051bccf1e64c0592204b3394432","admin_seq":10}', '64d581c283473e6738957dbe0a4ec698116bee34d849985792acb023ada46f4f', '4fd049da05f7f510dbb41c2c32421c557f6d2f7192c906e1e0d8211c82e3256e', 'Z45D3YWS6BZ2P2QEQIDMIVT2DA', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 48, 'ACT-SPBQXK', 'queued', 1798703266095212, 'agent:bot', '', '{"digest":"v1:82a1d9cbb00b63596207cb32ce5bee21da5b1998ebcd1396dc949176fe8f881d","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-31T07:57:46.095212Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1}}', '', '7037742b870af13a0f79aedb5b1810dd947a7f043bbff574f26a692b25860292', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 49, 'ACT-SPBQXK', 'approved', 1798703266097770, 'user:ana', 'reviewer', '{"digest":"v1:82a1d9cbb00b63596207cb32ce5bee21da5b1998ebcd1396dc949176fe8f881d","admin_seq":10}', '', 'f9d1612dff76cac3d74859c56135caed19d949645286c9ed88c6c50a8be5c5e7', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 50, 'ACT-SPBQXK', 'granted', 1798703266097770, 'user:ana', 'reviewer', '', 'db6e19fcfe35901ef156f801a8261d55ed70308154cbedadb2dd182f716e36c2', '03b8117dcffd43a627b974a8a5a5b0f79eaa325f3368c13a54f8dcac2e86aec9', 'GV5PAHAXCZ44TEVCJOOKHWSH46', '', '', '{"id":"ACT-SPBQXK","topic":"client/42","requester":"agent:bot","tool":"billing: refund","any":["n"],"uses":20,"used":0,"granted_by":"user:ana","granted_at":"2026-12-31T07:47:46.09777Z","expires_at":"2026-12-31T08:47:46.09777Z"}');
INSERT INTO public.grants VALUES ('ACT-B7CHHD', 'client/42', 'agent:bot', 'billing: refund', '["n"]', '', 20, 1, 'user:ana', 1798696005971307, 1798699605971307, 1798696005980459, '');
INSERT INTO public.grants VALUES ('ACT-SPBQXK', 'client/42', 'agent:bot', 'billing: refund', '["n"]', '', 20, 0, 'user:ana', 1798703266097770, 1798706866097770, NULL, '');
INSERT INTO public.items VALUES ('ACT-5AF9GE', 'client/42', 1, 'wire', 'modified', 'succeeded', 81, 1798696005894845, 1578009599000000, NULL, 1798696005909599, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'user:ana', 'agent:bot', 'reviewer', '{"proof_required":"chat","approvals_required":2}', '[{"by":"user:ben","proof":"reviewer","at":"2026-12-31T05:46:45.906246Z","admin_seq":1},{"by":"user:ana","proof":"reviewer","at":"2026-12-31T05:46:45.909599Z","admin_seq":1}]', 'two people', '{"severity":80,"caller_weight":50}', '', '', '', '', 'f7353bf60b3fa3036f46de995881e9ad41bbf43ce296a688499b7da504087a8c', '3e2f0696a9d09b925c340aec6f178dc7695e8bdad3e30fd80babeb3f99c36448', 'v1:d6bb1a8a0ead5eba63d2c8e34b9c054ca5f699e62e5273c4833ff84580742de9', 'C2JVANWCY7D6SWRVXGBJX763EL', '請求書 ‮<b>', 'fine', '{"severity":"high"}', '', '{"payee":"한빛상사","id":9007199254740993,"amount":9.90}', '{"payee":"한빛상사","id":9007199254740993,"amount":10.10}', '{"ref":1.50}', '');
INSERT INTO public.items VALUES ('ACT-JQKQXH', 'client/42', 2, 'email', 'expired', '', 20, 1798696005897570, NULL, 1798696065897570, 1798696065897570, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"chat","approvals_required":1}', '', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:9d7f2a4c165eabc0220f90d2dbbd562973d4928930a5b10e40b7c5b27394866c', '62GEHFGZ5OMKARNAKQL4J2WJQA', 'Charge the client', '', '{}', '', '{"to":"kim@example.com"}', '', '', '');
INSERT INTO public.items VALUES ('ACT-V4HS17', 'client/42', 4, 'email', 'rejected', '', 20, 1798696005902161, NULL, NULL, 1798696005903702, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'user:ben', '', 'reviewer', '{"proof_required":"chat","approvals_required":1}', '', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:b70448ecc7664df2067300047104377b0dc7e5e49c636193c9db1e55956db573', 'JJVZCEIRIYSZQFCLH45FUWE5ME', 'Charge the client', 'wrong
address', '{}', '', '{"to":"lee@example.com"}', '', '', '');
INSERT INTO public.items VALUES ('ACT-SNHWVV', 'client/42', 9, 'email', 'cancelled', '', 20, 1798696005916210, NULL, NULL, 1798696005921913, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'agent:bot', '', 'chat', '{"proof_required":"chat","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-31T05:46:45.919103Z","admin_seq":1}]', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:27c816913e57324579fce96b9cc702d280e8d6ecb89a71bcd5c739ac1fc4e792', '2MPXAVXQHYW2COWNLWB2PM572G', 'Charge the client', '', '{}', '', '{}', '', '', '');
INSERT INTO public.items VALUES ('ACT-WZQ21D', 'client/42', 13, 'tool_call', 'approved', 'stale', 20, 1798696005927383, NULL, 1798696605927383, 1798696005935527, 1798699605935527, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-31T05:46:45.935527Z","admin_seq":1}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', '262f5e25fc94e217ed46d9de2ccc85cf5c8c5150704e16e05609487f3f5b2351', '', 'v1:afbebf747b0f247a2e4d4a7416188bd842a8e32e5caea5fc2fa1a8dd2c538c85', '2UIMIQPVE3BTWU7YDH7Q5UZ26D', 'billing: refund', 'fine', '{}', '{"definition":"d1","pins":[{"kind":"file","name":"/srv/a","state":"s1"}]}', '{"n":1}', '', '{"reason":"the tool''s definition changed after the call was held"}', '');
INSERT INTO public.items VALUES ('ACT-3QKS66', 'client/42', 17, 'tool_call', 'approved', 'lapsed', 20, 1798696005942862, NULL, 1798696605942862, 1798696005946267, 1798699605946267, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-31T05:46:45.946267Z","admin_seq":1}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', 'eb2444bac8fdb58fea1478d0300e0d8ea44ae1e838d02be996a69f9b5c27a437', '', 'v1:a0f9be1e7f4743732b13d07b4f8dc81e295b5da560074307486f329c4d5fe274', 'RSYHIGNEZDTZM2YXMJSZIUZMPW', 'billing: refund', 'fine', '{}', '{"definition":"d1","pins":[{"kind":"file","name":"/srv/a","state":"s1"}]}', '{"n":2}', '', '', '');
INSERT INTO public.items VALUES ('ACT-KNCS77', 'client/42', 19, 'tool_call', 'approved', 'failed', 20, 1798696005949247, NULL, 1798696605949247, 1798696005951131, 1798699605951131, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', 'agent:bot', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-31T05:46:45.951131Z","admin_seq":1}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', 'call-1', '', '9c9b29f115faaf2ce860afc288a1b75d9401a0fc7d5c1b8c19752d8493ffeb77', '', 'v1:e37f397c6914aaa22a91fbfd219dfd8be74cf1a3d8bb8cb04ccf9af93cf7a8aa', '3TKIZIBBEAJT6U3UQC55ICGV4M', 'billing: refund', 'fine', '{}', '{"definition":"d1","pins":[{"kind":"file","name":"/srv/a","state":"s1"}]}', '{"n":3}', '', '', '');
INSERT INTO public.items VALUES ('ACT-XEZ0NM', 'client/42', 22, 'tool_call', 'rejected', '', 20, 1798696005962784, NULL, 1798696605962784, 1798696005962784, NULL, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', '', '', '', '{"proof_required":"host","approvals_required":1}', '', 'never', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"drop"}', '', '', '6d5c2b00260f67ebf8a96c15f43f546c83bcd99de0a703267ab06c309ba7eb80/denied', '', 'v1:ecccc87417cee39aa8207d34aa2db376293d3d7671ca16f79dcb5fa9542f44d4', 'S5YQ3W44XA4EM2LGDTH4ODBWJR', 'billing: drop', 'the rule matches', '{}', '', '{"table":"users"}', '', '', '');
INSERT INTO public.items VALUES ('ACT-B7CHHD', 'client/42', 24, 'tool_call', 'approved', 'lapsed', 20, 1798696005966662, NULL, 1798696605966662, 1798696005971307, 1798699605971307, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-31T05:46:45.971307Z","admin_seq":1}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', 'c1444cf6fced04723256a99d1ea04b3a673c3d27ca9719e90074b490bc839ad2', '', 'v1:1f3585e3b264ee81c59e59dcf08fe5243d280a3fdd01d09b9d84d10cedc3d74b', 'Z7UROU6KPTYRELOEDK5SID3F7N', 'billing: refund', '', '{}', '', '{"n":4,"to":"a"}', '', '', '');
INSERT INTO public.items VALUES ('ACT-V8WG8Q', 'client/42', 27, 'tool_call', 'approved', 'stale', 20, 1798696005976106, NULL, 1798696605976106, 1798696005976106, 1798699605976106, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-31T05:46:45.976106Z"}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', 'ACT-B7CHHD', 'fb0931dda11b7b24454ff72c38eefd59f696d3988e6c8537c8cf82ebbcb91904', '', 'v1:4e5b37a71937383d9f090e089af6bc32ad20b55d9455c30c632d06ce245b1ecd', 'YZZFZ4UHPHMJCIWONI3ZHFHKLC', 'billing: refund', '', '{}', '', '{"n":5,"to":"a"}', '', '{"reason":"the grant that approved it has been withdrawn"}', '');
INSERT INTO public.items VALUES ('ACT-2PERE4', 'client/42', 31, 'email', 'modified', '', 20, 1798696005985155, NULL, NULL, 1798696005988747, NULL, 1798696005992487, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"chat","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-31T05:46:45.988747Z","admin_seq":1}]', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:f1c6a388854ae29d79586c92ea04444c4a41c220e42d8c36b1757b6212098a4f', '', '[erased]', '', '{}', '', '{}', '{}', '', '');
INSERT INTO public.items VALUES ('ACT-R8NJE5', 'client/42', 36, 'email', 'pending', '', 70, 1798703206022076, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"chat","approvals_required":1}', '', '', '{"fixed":70,"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:b42b7da0c40b65acc7bdca75b78441e9389e7c4e15d5155bbdbd87818f582903', 'FRELZFCCZWSQLZKKUTKVLYARDE', 'Charge the client', '', '{}', '', '{"to":"choi@example.com"}', '', '', '');
INSERT INTO public.items VALUES ('ACT-MSGN9C', 'client/7', 1, 'email', 'pending', '', 20, 1798703206025281, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"chat","approvals_required":1}', '', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:0f6174b6323d308637322197a8182c3a0881cf9a0e2824331bd859e2ef309cdb', '3DYPSNQWXAKTMCCKS627MON2RW', 'Charge the client', '', '{}', '', '{}', '', '', '');
INSERT INTO public.items VALUES ('ACT-40T9JX', 'client/42', 40, 'payroll', 'modified', '', 20, 1798703266066383, NULL, NULL, 1798703266072574, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'user:dan', '', 'passkey', '{"proof_required":"passkey","approvals_required":2}', '[{"by":"user:cho","proof":"passkey","at":"2026-12-31T07:47:46.069009Z","admin_seq":10},{"by":"user:dan","proof":"passkey","at":"2026-12-31T07:47:46.072574Z","admin_seq":10}]', 'signed', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:5eec6b44245685b4cc64db7e45e433e2285134aac776aa4cec1e29586259a8c0', 'GFFKAE6UF7WCZFRP5DFOVGRPFJ', 'Charge the client', '', '{}', '', '{"amount":90.00,"memo":"\u00e9"}', '{"amount":100.00}', '', '');
INSERT INTO public.items VALUES ('ACT-MVTDP3', 'client/42', 43, 'payroll', 'pending', '', 20, 1798703266075662, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"passkey","approvals_required":2}', '[{"by":"user:dan","proof":"passkey","at":"2026-12-31T07:47:46.077844Z","admin_seq":10}]', 'signed', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:13b2ca3c2f0147147750be9347dbd3da11138839118ba720743049de70521c27', '7ZLVUFKH3DFQXQHDPERWA2GL3G', 'Charge the client', '', '{}', '', '{"amount":7}', '', '', '');
INSERT INTO public.items VALUES ('ACT-KGBXT4', 'client/42', 45, 'email', 'pending', '', 20, 1798703266080331, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"chat","approvals_required":1}', '', '', '{"severity":20,"caller_weight":50}', '', '', '', '', 'a681edf419842c6c4e9d7bf0f34baa32527fcac80230dcc29a0723edebbdea19', 'f0385fd32c2f82c51504be746097595c561d572b46732259a7ffd9bd44b4dd58', 'v1:8819cd2cbe0452f1a2c54ba4440527bc8f6e59e731858588b861b03e7f82cd81', 'R5ZRAZ4U3Z3XUSS5R4W4B77XIE', 'Charge the client', '', '{}', '', '{"to":"han@example.com"}', '', '', '');
INSERT INTO public.items VALUES ('ACT-QMXB33', 'client/42', 46, 'tool_call', 'approved', '', 20, 1798703266082482, NULL, 1798703866082482, 1798703266091175, 1798706866091175, NULL, NULL, NULL, NULL, 1798706866091175, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-31T07:47:46.091175Z","admin_seq":10}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', '012abe4dbbf1466375ecb7840e0c06783d728b49b69f0a02318f55267a79315d', '', 'v1:e02c323bdfc64751d2389a954b94b4ba8b6b4051bccf1e64c0592204b3394432', 'LHPJQPO5M3COTZEOW5BXNE7T26', 'billing: refund', 'fine', '{}', '', '{"n":6}', '', '', '');
INSERT INTO public.items VALUES ('ACT-SPBQXK', 'client/42', 48, 'tool_call', 'approved', '', 20, 1798703266095212, NULL, 1798703866095212, 1798703266097770, 1798706866097770, NULL, NULL, NULL, NULL, 1798706866097770, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-31T07:47:46.09777Z","admin_seq":10}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', '099cc8099c5965647e0642cea06c38ee53be188340b1c324088ba196872730d3', '', 'v1:82a1d9cbb00b63596207cb32ce5bee21da5b1998ebcd1396dc949176fe8f881d', 'T64AFP43AWBSK6ZMJLY3NWDCCJ', 'billing: refund', '', '{}', '', '{"n":7,"to":"b"}', '', '', '');
INSERT INTO public.marks VALUES ('client/42', 'content', '66e1af2ab93e64c4f15a12920023005c9b12442b5cd659905c2db1f36b819a4c', '', 'ACT-V4HS17', 1798696005903702, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '05d39c3a573217cb46f090b2a08aa2924c69bdd84eda8173d8e6fa8b88f2bf31', '', 'ACT-5AF9GE', 1798696005909599, 1);
INSERT INTO public.marks VALUES ('client/42', 'party', '한빛상사', '', 'ACT-5AF9GE', 1798696005909599, 1);
INSERT INTO public.marks VALUES ('client/42', 'amount', '4d5e7d287abd5743e98d08023a5ce13e84c236a8b842a62de6f4cfa5aa3f253a', '0000000000000000009.9000', 'ACT-5AF9GE', 1798696005909599, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', 'bc51633e185e0f1e32a1f0959422b3065c5c457cb15785029441601f961ce198', '', 'ACT-SNHWVV', 1798696005919103, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', 'b3a8ae2d1dbc2d5f1aee7a63b59617ea5607de2181e7bed0c4ce921516e06fb2', '', 'ACT-WZQ21D', 1798696005935527, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '4e1802c18d8d8619462b0a9a977b0f3149a925186785d32b21111e8ce3c311e4', '', 'ACT-3QKS66', 1798696005946267, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '7cdab931c697aa75a5049460f55c7eec50a84b9b9318ddae9f5d749386fbae12', '', 'ACT-KNCS77', 1798696005951131, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '1ac4f9e723d8a6b68984507a03b8e452767653b03d7bcfa444bb251c95d8338b', '', 'ACT-B7CHHD', 1798696005971307, 1);
INSERT INTO public.marks VALUES ('client/42', 'party', 'a', '', 'ACT-B7CHHD', 1798696005971307, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '21598bfcc8390125b8142e3bc956cbdc2f426f178b0738e22759aaca9dc716ae', '', 'ACT-40T9JX', 1798703266072574, 1);
INSERT INTO public.marks VALUES ('client/42', 'amount', 'd1fa9dd8fede8de3af38db8157ab497bc68f5ae9f99fc2572458224f6ae5ac48', '0000000000000000090.0000', 'ACT-40T9JX', 1798703266072574, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '9b96e01898941959014abad0cfd351852331ee1b4b2faa92b27d2a8fa88392a2', '', 'ACT-QMXB33', 1798703266091175, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '95a3e366255abc968b671d83db8ad4bb194a8aa1e20c72ee759a2889d6fb1bfd', '', 'ACT-SPBQXK', 1798703266097770, 1);
INSERT INTO public.marks VALUES ('client/42', 'party', 'b', '', 'ACT-SPBQXK', 1798703266097770, 1);
INSERT INTO public.notify_cursors VALUES ('target', 'client/42', 50);
INSERT INTO public.notify_outbox VALUES ('target', 'client/42', 1, 'queued', 'ACT-5AF9GE', 1798696005894845, 1798703266101636, 1798706866101636, 0, '');
INSERT INTO public.notify_targets VALUES ('', 1798696005887387, '', NULL, 0, '', NULL, 0, 0, NULL);
INSERT INTO public.notify_targets VALUES ('target', 1798696005887387, '', NULL, 1, 'it answered 503', 1798703266101636, 0, 0, NULL);
INSERT INTO public.passkeys VALUES ('UFJLNFlSSEJJVzdRU1hVNURaSFBRUkVUQVA=', 'cho', '5nZttiwoOI/LDqJ+xkQwhxtqj1rEoHZGpqPL4ZgsDPU=', 'MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAERPLkmITQ5WdTt/bQeprFSrxSCO0r0KW/yqURPepzmqwah6piJl55SfurSZX/eKDYeRo4OPRUg6MNzhwhQU1OyA==', 'approvals.example.com', 'test', 1798703266060076, 1798703266069009, 0, NULL);
INSERT INTO public.passkeys VALUES ('RUhURUNVTlpRR0VETUxFT0laT001SDVIWEw=', 'dan', 'Ebbnr7lPl+7k5tKX9xuEXo7w65WKFtMp9AwpqfCHtmk=', 'MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEmup5xG5qLm5PyebrmYStcbyiqwNrNH5ZcWDofHOLZjD5XctQPJFjXLLyPmvHVtZWehn+GTryVu56q+wED7mddg==', 'approvals.example.com', 'test', 1798703266064482, 1798703266077844, 0, NULL);
INSERT INTO public.search VALUES (1798696005894845, 1, 'ACT-5AF9GE', 'act-5af9ge
wire
請求書 <b>
payee: 한빛상사, amount: 9.90, id: 9007199254740993
fine', 'client/42', 'modified', 'succeeded', 'wire');
INSERT INTO public.search VALUES (1798696005897570, 2, 'ACT-JQKQXH', 'act-jqkqxh
email
charge the client
to: kim@example.com
', 'client/42', 'expired', 'expired', 'email');
INSERT INTO public.search VALUES (1798696005902161, 4, 'ACT-V4HS17', 'act-v4hs17
email
charge the client
to: lee@example.com
wrong address', 'client/42', 'rejected', 'rejected', 'email');
INSERT INTO public.search VALUES (1798696005916210, 9, 'ACT-SNHWVV', 'act-snhwvv
email
charge the client
', 'client/42', 'cancelled', 'cancelled', 'email');
INSERT INTO public.search VALUES (1798696005927383, 13, 'ACT-WZQ21D', 'act-wzq21d
tool_call
billing: refund
n: 1
fine', 'client/42', 'approved', 'stale', 'tool_call');
INSERT INTO public.search VALUES (1798696005942862, 17, 'ACT-3QKS66', 'act-3qks66
tool_call
billing: refund
n: 2
fine', 'client/42', 'approved', 'lapsed', 'tool_call');
INSERT INTO public.search VALUES (1798696005949247, 19, 'ACT-KNCS77', 'act-kncs77
tool_call
billing: refund
n: 3
fine', 'client/42', 'approved', 'failed', 'tool_call');
INSERT INTO public.search VALUES (1798696005962784, 22, 'ACT-XEZ0NM', 'act-xez0nm
tool_call
billing: drop
table: users
the rule matches', 'client/42', 'rejected', 'denied', 'tool_call');
INSERT INTO public.search VALUES (1798696005966662, 24, 'ACT-B7CHHD', 'act-b7chhd
tool_call
billing: refund
to: a, n: 4
', 'client/42', 'approved', 'lapsed', 'tool_call');
INSERT INTO public.search VALUES (1798696005976106, 27, 'ACT-V8WG8Q', 'act-v8wg8q
tool_call
billing: refund
to: a, n: 5
', 'client/42', 'approved', 'stale', 'tool_call');
INSERT INTO public.search VALUES (1798696005985155, 31, 'ACT-2PERE4', 'act-2pere4', 'client/42', 'modified', 'modified', 'email');
INSERT INTO public.search VALUES (1798703206022076, 36, 'ACT-R8NJE5', 'act-r8nje5
email
charge the client
to: choi@example.com
', 'client/42', 'pending', 'pending', 'email');
INSERT INTO public.search VALUES (1798703206025281, 1, 'ACT-MSGN9C', 'act-msgn9c
email
charge the client
', 'client/7', 'pending', 'pending', 'email');
INSERT INTO public.search VALUES (1798703266066383, 40, 'ACT-40T9JX', 'act-40t9jx
payroll
charge the client
amount: 90.00, memo: é
', 'client/42', 'modified', 'unclaimed', 'payroll');
INSERT INTO public.search VALUES (1798703266075662, 43, 'ACT-MVTDP3', 'act-mvtdp3
payroll
charge the client
amount: 7
', 'client/42', 'pending', 'pending', 'payroll');
INSERT INTO public.search VALUES (1798703266080331, 45, 'ACT-KGBXT4', 'act-kgbxt4
email
charge the client
to: han@example.com
', 'client/42', 'pending', 'pending', 'email');
INSERT INTO public.search VALUES (1798703266082482, 46, 'ACT-QMXB33', 'act-qmxb33
tool_call
billing: refund
n: 6
fine', 'client/42', 'approved', 'unclaimed', 'tool_call');
INSERT INTO public.search VALUES (1798703266095212, 48, 'ACT-SPBQXK', 'act-spbqxk
tool_call
billing: refund
to: b, n: 7
', 'client/42', 'approved', 'unclaimed', 'tool_call');
INSERT INTO public.servers VALUES ('server', 1798703266106455);
INSERT INTO public.settings VALUES ('key_fingerprint', '7dd4eb5acd35e35f');
INSERT INTO public.settings VALUES ('withdrawals_due', '');
INSERT INTO public.settings VALUES ('inbox_url', 'https://approvals.example.com');
INSERT INTO public.sign_ins VALUES ('08f021ec311758701808efeb3da0f81444b6154318011f163833f5d55f1fb8e8', 'cookie', 'ana', 'a phone', 1798703266052712, 1801295266052712);
INSERT INTO public.store_identity VALUES ('MC2IOWK3O3ECMXI2SMG7BSJ4Z4');
INSERT INTO public.submissions VALUES ('form', 1798706866107991, '');
INSERT INTO public.topics VALUES ('*admin', 10, '5dfcf73739a1968bf2beae22b35549db3c557ae80f025132a4b7cf4734941c64', 1798703266064482, 0, 10, 0);
INSERT INTO public.topics VALUES ('client/42', 50, '03b8117dcffd43a627b974a8a5a5b0f79eaa325f3368c13a54f8dcac2e86aec9', 1798703266097770, 3, 50, 17);
INSERT INTO public.topics VALUES ('client/7', 1, '9ea6e091272c7bf004a073dd06af405d96201826b97cdbed720d46a2c0fab8c0', 1798703206025281, 1, 1, 1);
INSERT INTO public.upstream_sign_ins VALUES ('billing', 'target', '9cc2ef62861eb37c3c4246b5de96d657be34e2e194116c6a87e2b2a01eff6fb43aac');
INSERT INTO public.users VALUES ('admin', 'admin', '["*"]', '', NULL, '', NULL, '', 0, 0, NULL, '', '', '', '', NULL, NULL, '', NULL);
INSERT INTO public.users VALUES ('ana', 'reviewer', '["*"]', 'ana@example.com', 1798696005891239, 'afe6aa3ec3daf0cf71d8edd79aedf659c1ec10abeb70267b077b81a3b520658a', NULL, '253fc91eee6d8d6f212eb7a42320a60b42d214def6d041932191f6c9c9f0942dc843a71cdafd20facd3d619a6f9840857c3ff353d609e487e10da6fb', 59956773, 0, NULL, '', '', '', '', NULL, NULL, '', NULL);
INSERT INTO public.users VALUES ('bot', 'agent', '["client/*"]', '', 1798703206032393, '9759c32b0018ebd9c4ac6d0f91083e5294d317a8a5637ea3b1fbc0d5d22fd117', NULL, '', 0, 0, NULL, '', '', '', '', NULL, NULL, '', NULL);
INSERT INTO public.users VALUES ('cho', 'reviewer', '["*"]', '', 1798703266057250, 'fda068ffe6329fe2d095781ed8db7bbbb0f558db0a60ce202c7abb8f997d191b', NULL, '', 0, 0, NULL, '', '', '', '', NULL, NULL, '', NULL);
INSERT INTO public.users VALUES ('dan', 'reviewer', '["*"]', '', 1798703266062410, 'd91fcdf2b5ca0f950fcea1437b004793f364d617bef2ffdec40b099d07c7d30c', NULL, '', 0, 0, NULL, '', '', '', '', NULL, NULL, '', NULL);
ALTER TABLE ONLY public.chat_copies
    ADD CONSTRAINT chat_copies_pkey PRIMARY KEY (bot, chat, item_id, occasion);
ALTER TABLE ONLY public.chat_leases
    ADD CONSTRAINT chat_leases_pkey PRIMARY KEY (bot);
ALTER TABLE ONLY public.chat_questions
    ADD CONSTRAINT chat_questions_pkey PRIMARY KEY (bot, chat);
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
CREATE INDEX chat_copies_message ON public.chat_copies USING btree (bot, chat, message);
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
