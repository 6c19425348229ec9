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
    attempts bigint NOT NULL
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
    dropped bigint NOT NULL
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
INSERT INTO public.events VALUES ('*admin', 1, '', 'user_added', 1798286449280608, 'local:owner', 'reviewer', '{"change":{"name":"ana","role":"reviewer","topics":["*"]}}', '', '3bbd378c1096af4ddc33f73139d66675b34cae14d9dc2bcc6e6d6f01749290b1', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 1, 'ACT-RJ0RRP', 'queued', 1798286449287404, 'agent:bot', '', '{"digest":"v1:b59e75b01f176f2d22a5b83b44380aee5d42f4f6d711d56b8c9ed1e05bd96c02","terms":{"kind":"wire","ranking":{"severity":80,"caller_weight":50},"deadline":"2020-01-02T23:59:59Z"},"bar":{"proof_required":"chat","approvals_required":2},"rule":"two people"}', '', '57cdaa31dc83f8140d0dda4cb5fe9dd03ea669908ee48a986216cec1d10d2df9', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 2, 'ACT-V5748F', 'queued', 1798286449296593, 'agent:bot', '', '{"digest":"v1:391eeace6cc407502fb6faaa9a2e4b20a8f20e853a458c78ca543cc943662500","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-26T12:01:49.296593Z"},"bar":{"proof_required":"chat","approvals_required":1}}', '', '64dc2fae07450aa6e05758adb9fed680b8bab7e4a149589fd0103b03a27632d0', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 3, 'ACT-RJ0RRP', 'voted', 1798286449302542, 'user:ana', 'reviewer', '{"digest":"v1:b59e75b01f176f2d22a5b83b44380aee5d42f4f6d711d56b8c9ed1e05bd96c02"}', '71eae22915a25133006cb1d1df89c07cee65169df5cca3d4d18190897eaab750', '2ea028c383790899469528c5be6bbcb24aa7d174f2f3d7030fb660112b59a734', 'O4CUUFRLZYSTHB6KGTVALECJ7G', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 4, 'ACT-2HP237', 'queued', 1798286449306463, 'agent:bot', '', '{"digest":"v1:5e34da763964ed9b49bd00c0509828b3eb7ecd6c7e4d8e9cceb04a8cc9df3dab","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', 'd877d06da0fcec5e8f111df5219c109d9836cac62dbc16f4f1af3a81a2c21cc5', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 5, 'ACT-2HP237', 'rejected', 1798286449311906, 'user:ben', 'reviewer', '{"digest":"v1:5e34da763964ed9b49bd00c0509828b3eb7ecd6c7e4d8e9cceb04a8cc9df3dab"}', 'e9a0a969acfcdc494445559f12b6ab3b691c30f3feac44d2bc03cc006710abe8', '547a27137150ee7b17c83566871ca65634c87e1fe241cf824a825a0a9fcc1d7d', 'OY3CIOPQOZNH3WMIXFWJGXNM3U', 'wrong
address', '', '');
INSERT INTO public.events VALUES ('client/42', 6, 'ACT-RJ0RRP', 'edited', 1798286449320312, 'user:ben', 'reviewer', '{"digest":"v1:7493143c10c469cfc19494368eae372e30d0f1144cbfa876db8cf70500ac3690"}', '00d4ab65bed3b4835297e669ef924c2250a2e4b686fbd2864df3295acbfd28c2', 'a0ac993f37edf3bafac7d93ea6ac5435eeec9267cc6174cce015b93ba45c7639', 'UQPIVKZOGHXJ2CSTIRV4FVZCBS', 'less', '{"amount":9.90}', '');
INSERT INTO public.events VALUES ('client/42', 7, 'ACT-RJ0RRP', 'approved', 1798286449323116, 'user:ana', 'reviewer', '{"digest":"v1:7493143c10c469cfc19494368eae372e30d0f1144cbfa876db8cf70500ac3690"}', '26faa8ba30f6bb0fd50470bccc61748da3076603a827cce11a4d5e211087ff4b', 'f8b035839a0d9d670da371ffaf38677f886b87bdba710fff994b5604d9ce5ee7', 'HA5S6WFMJQY76TEGWBPV3I3QJR', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 8, 'ACT-RJ0RRP', 'claimed', 1798286449328571, 'agent:bot', '', '{"digest":"v1:7493143c10c469cfc19494368eae372e30d0f1144cbfa876db8cf70500ac3690"}', '', 'ede997587672b449b68a9bd60bce0849b20ccf84b151dacccb7c35dae8953bc4', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 9, 'ACT-WEFQDY', 'queued', 1798286449332601, 'agent:bot', '', '{"digest":"v1:c152a1e927eb6e659ab69c89e9d1cd4c4f6d529d79db75694204a36aa68e7400","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', '6cc8740fc535c5049e49f8de73ca1b46cc7122162f3ca9bf9fc8fdc7f7c5321d', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 10, 'ACT-WEFQDY', 'approved', 1798286449334395, 'user:ana', 'reviewer', '{"digest":"v1:c152a1e927eb6e659ab69c89e9d1cd4c4f6d529d79db75694204a36aa68e7400"}', '5cd4491f7ad9f6ed4892101ef8fa4b853fd4ca47c95bbbadde8afe966cf14987', '260af4e7aa9c4639a87195e9aac90bca464c459ee7f907ec7099570796cb37c2', 'LCVI5XKCP6UCPSZKWVOJUA7G7T', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 11, 'ACT-WEFQDY', 'cancelled', 1798286449339253, 'agent:bot', 'chat', '', '', '500729fe3b686d2e9d801bf6554c3a2f78245348455e3d77e6e3c665556bcbe3', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 12, 'ACT-RJ0RRP', 'succeeded', 1798286449346106, 'agent:bot', '', '', '099cdabe11e35cb070239c488592e1d831abdbc96ad2ccafd58dd301f5bba6da', '7bc276519f4901838862955bbe821adab09a16c16e474faebd090bd9b8dbd552', 'I2A34XI36JK7N7KQA7PYIE5ALP', '', '', '{"ref":1.50}');
INSERT INTO public.events VALUES ('client/42', 13, 'ACT-7X2D1Y', 'queued', 1798286449366124, 'agent:bot', '', '{"digest":"v1:1a3c7240330b15361af9820783bec0339eaeae64489d6d07cd7cb99b36dca153","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-26T12:10:49.366124Z","run_within_seconds":3600,"basis_digest":"76431782e2c3d35b8f80e105d39c6621ce3d061aeb9ad585fe5acdac6e5b0b1c"},"bar":{"proof_required":"host","approvals_required":1}}', '', '8dc159de7159e9f781217bf2fd4de08b45a344171b9380b86eea249f111379c2', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 14, 'ACT-7X2D1Y', 'refused', 1798286449370743, 'agent:bot', 'chat', '{"refusal":"proof_required"}', '', '848014e6bfafd2704545fb61ce88fa87f5048bf4ea541fb5c222ce73d5895eae', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 15, 'ACT-7X2D1Y', 'approved', 1798286449377252, 'user:ana', 'reviewer', '{"digest":"v1:1a3c7240330b15361af9820783bec0339eaeae64489d6d07cd7cb99b36dca153"}', 'e174c9415f175dd8670512b6252975665531229d545eb8942caa86d73a564f1d', '45b4ea6cff9b9d66abeb4c683c860804eeddc5907aa464c21e9641acfa5ad493', 'PQVSNICIIRGRQCGFI5CQBMS7CR', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 16, 'ACT-7X2D1Y', 'stale', 1798286449378563, 'system', '', '', '1240847fa648fc4f9c300f5bb63071925ce339d526164fb1c4430aa8fb070b80', 'd4a84066d700422e22b96a29d2fe7c1df3f76b5c7ce82829838694a1ff4c2129', 'J73GEBPAPZF7YKAJT7C5EHJVVQ', '', '', '{"reason":"the tool''s definition changed after the call was held"}');
INSERT INTO public.events VALUES ('client/42', 17, 'ACT-409N8R', 'queued', 1798286449379654, 'agent:bot', '', '{"digest":"v1:44182a3df563d7993cbbcd90b6fb6849f23db4849ca16f1ce4f9ed5398c440bf","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-26T12:10:49.379654Z","run_within_seconds":3600,"basis_digest":"46b399ea06d466a1b90b1a191ddd90e8cab715aaea548b36a34a90cec0a7e09e"},"bar":{"proof_required":"host","approvals_required":1}}', '', '84812a835abaf1ea366aa36303e1f5603dd4775077a4a7f038b632225d2fde8c', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 18, 'ACT-409N8R', 'approved', 1798286449384445, 'user:ana', 'reviewer', '{"digest":"v1:44182a3df563d7993cbbcd90b6fb6849f23db4849ca16f1ce4f9ed5398c440bf"}', '6a69c72da2ffaee01f86ff9e71b595da67409fc51395df1ceb56ea7258e08411', '2b3f1c7371b1abfc3c7373bc1135187f347fb3e98e889eba256bd2d27cd66683', 'K6GYFY66CBKWO4F62CWVPV6IWM', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 19, 'ACT-R4AHQF', 'queued', 1798286449390466, 'agent:bot', '', '{"digest":"v1:b1ab06595b7bf3a01c7c1f60af100293417296beba0feb16aa0a090d99e46f87","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-26T12:10:49.390466Z","run_within_seconds":3600,"basis_digest":"c87caa2c5d9b78773b80d92436fdb9dbeeba5cd11687b6fa85f632a5b1369bbd"},"bar":{"proof_required":"host","approvals_required":1}}', '', '668474d63fc4d75c3f9bc069b277298078a369a422fa803c47e5d3266800aa68', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 20, 'ACT-R4AHQF', 'approved', 1798286449392074, 'user:ana', 'reviewer', '{"digest":"v1:b1ab06595b7bf3a01c7c1f60af100293417296beba0feb16aa0a090d99e46f87"}', '00d5e18b34f57f57dd29e8ac2e82e12aca74c243dfb409fc6dfedf831c1c8c19', '04ba65e2c18a0f3ca67e7e365fa39f79d92b551c755117146b98165d2d9b660b', 'UEYU2QS2RSLKZW36EJVRYGYYRE', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 21, 'ACT-R4AHQF', 'claimed', 1798286449397139, 'agent:bot', '', '{"digest":"v1:b1ab06595b7bf3a01c7c1f60af100293417296beba0feb16aa0a090d99e46f87","call_id":"call-1"}', '', '7caffbfeb3dd028ae5d6c1dc5d53d25e3bacb7abac65e1c323d1c2e547c93b5a', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 22, 'ACT-86QNZC', 'queued', 1798286449400000, 'agent:bot', '', '{"digest":"v1:b33de79ff5d1ff570e1b55c0bcc915c6e3eef6eadbb442104d600d33045db7ad","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"drop"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-26T12:10:49.4Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1},"rule":"never"}', '', '63c66ea84f20ba967b9919b3d5ca381f55275c3e77bf7b2550b1bff4030b72ff', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 23, 'ACT-86QNZC', 'denied', 1798286449400000, 'system', '', '', '3a153a4613e3dfa61f9d9c96c35d81b71b1b997daa2f9d7739a5776db6859c6b', '6477aa4d562bb1527065a766e3078eab539eba5e9f69082bd15ec8f884ca5e39', 'TOCXKEPSQ4GKJ4WNZEQAORCHYX', 'the rule matches', '', '');
INSERT INTO public.events VALUES ('client/42', 24, 'ACT-26Y1TQ', 'queued', 1798286449403212, 'agent:bot', '', '{"digest":"v1:9c1e353713ffa9c5a723fc71b5c0b5c2e4fcb2a29b8e0dc696e47a085e3fd927","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-26T12:10:49.403212Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1}}', '', '05a8dc1e339a0641f7433b68fd88818cc6d780c2b5ddf4c82a93ef1e4d55be3a', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 25, 'ACT-26Y1TQ', 'approved', 1798286449406966, 'user:ana', 'reviewer', '{"digest":"v1:9c1e353713ffa9c5a723fc71b5c0b5c2e4fcb2a29b8e0dc696e47a085e3fd927"}', '', '28cb581a1e64ca4fce33d7d17e54626c3de04b0788bfa9bf7378a7f97317a8f3', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 26, 'ACT-26Y1TQ', 'granted', 1798286449406966, 'user:ana', 'reviewer', '', '9f349739069fd4000480934d71ea56610772a631db63b7212ab55076ed7cc3b8', 'f14af2ecc4e0cab6a22ac1a12925c2af0257b9cdb3d6ad9a4ff14a746686e2a1', 'XNNR3GNEY2UHFK43BMMKIF474X', '', '', '{"id":"ACT-26Y1TQ","topic":"client/42","requester":"agent:bot","tool":"billing: refund","any":["n"],"uses":20,"used":0,"granted_by":"user:ana","granted_at":"2026-12-26T12:00:49.406966Z","expires_at":"2026-12-26T13:00:49.406966Z"}');
INSERT INTO public.events VALUES ('client/42', 27, 'ACT-JS77S9', 'queued', 1798286449416366, 'agent:bot', '', '{"digest":"v1:58e2e96412a45cd5bd5c24e8d27d8d6cc807710a4dfb4c39972cd32415c76add","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-26T12:10:49.416366Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1}}', '', '171db9798834ee69afb4f5d06f2fc4e02bc6131ec05394cb6b6245b05309b087', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 28, 'ACT-JS77S9', 'approved', 1798286449416366, 'user:ana', 'reviewer', '{"digest":"v1:58e2e96412a45cd5bd5c24e8d27d8d6cc807710a4dfb4c39972cd32415c76add","grant":"ACT-26Y1TQ"}', '', '0949df7fb835b9528f6af6ec0a2c1e62f2a808bc59de5ddbacbb957b2d85be60', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 29, 'ACT-26Y1TQ', 'revoked', 1798286449424077, 'user:ana', 'reviewer', '', '', '0065a8ba33f63981d64e4bb252c62c8999b8c6ec901da47778f129a4f9aa11e4', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 30, 'ACT-EPG03T', 'queued', 1798286449427232, 'agent:bot', '', '{"digest":"v1:97f1155030ddbb6ebac7e09cd32020a124c56e46fd3db4e3440b8e1196bd14af","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', '0cdf999dcd7a56550d09382efe487c54e4c355b1aee99ba4d33346e114f7d908', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 31, 'ACT-EPG03T', 'modified', 1798286449430178, 'user:ana', 'reviewer', '{"digest":"v1:b287e242e00b468897585abd500154685577ad2a917dd90276eabc0f03b8e508"}', '1b450cfa24a6c4db08bf728aae81e3e6abd0c6d79b7f2d7ed3d11275a5d91e6f', '44f22ba298c67836de938f086ef3134717bfafb8d3a5a3569f70801bfa80103b', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 32, 'ACT-EPG03T', 'erased', 1798286449431595, 'local:owner', 'reviewer', '', '', 'da550be670988b9374da15361426c20bb45d89ab8704b6bd989fd86e2e967f6f', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 33, 'ACT-R4AHQF', 'unknown', 1798293649455418, 'system', '', '', '', '28783661fece86044ba797f108830efb417e4991f0208c82c7e68cde69532152', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 34, 'ACT-R4AHQF', 'failed', 1798293649455418, 'user:ana', 'reviewer', '', 'd5d17eab255ed656b6c24e8aee5528d6adb4bea39db7e9a970f1917a6b0b7db1', '02a832a537feded21d6d5a3ae9f9482255737786552ee5d765966bb98defd590', 'GTYKNR7U3G54FRWE7J6BB2F4CL', 'not in the ledger', '', '');
INSERT INTO public.events VALUES ('client/42', 35, 'ACT-HCAWPZ', 'queued', 1798293649459706, 'agent:bot', '', '{"digest":"v1:41f4d7c1292120807456acaf52b37ce9a59e7591c8c108a974015845d6f05e35","terms":{"kind":"email","ranking":{"fixed":70,"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', '8240996c5c7e92fcb3b08cd0b3cf1533fd3a6b99f9b8258533a8eacecb62eaa2', '', '', '', '');
INSERT INTO public.events VALUES ('client/7', 1, 'ACT-8XT0EG', 'queued', 1798293649460902, 'agent:bot', '', '{"digest":"v1:14cc8fc510a7250d8fa2d558689399339bf78af66704112a523717d387375842","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', '1b571cee22f9f361fbf17e0c3a99cd6b2fa68cdf3e353bf5fba73c16284b1b8f', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 36, 'ACT-V5748F', 'expired', 1798293649464653, 'system', '', '', '', '1bd5465903c2427c9bd317985334e5cdf81ed26be32ddb0607719e00e68ede85', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 37, 'ACT-409N8R', 'lapsed', 1798293649464653, 'system', '', '', '', '2e0019ae1448eba941d64294361e280c11e29c4a77f6f7b49af7e004aeb70d3e', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 38, 'ACT-26Y1TQ', 'lapsed', 1798293649464653, 'system', '', '', '', '234fbea144198a40470b504b44a64badec4578786d047fd619d04a264a167006', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 39, 'ACT-JS77S9', 'lapsed', 1798293649464653, 'system', '', '', '', 'bbfdf2cac43339e66b154e5acffd197d25df4c81e4e3c75f088504813a726349', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 2, '', 'user_added', 1798293649467443, 'local:owner', 'reviewer', '{"change":{"name":"bot","role":"agent","topics":["client/*"]}}', '', '40755c8d9362f55147edecc0cfad7218703a9d0d2774232da0ad1e2b5ddd147a', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 3, '', 'totp_enrolled', 1798293649481442, 'local:owner', 'reviewer', '{"change":{"name":"ana"}}', '', '6fac3739f247d8188aec54812a298e40e0eba95d77d97bf1f302fec0c2b5e7ce', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 4, '', 'link_issued', 1798293709485527, 'local:owner', 'reviewer', '{"change":{"name":"ana"}}', '', '1ef0b808bb63da85693f7ed727f88f8fd59013d2569528c650e4f71d4db5a9e9', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 5, '', 'signed_in', 1798293709488393, 'user:ana', 'reviewer', '{"change":{"name":"ana"}}', '', '22962c6c1ee148272312f7cb4dbd92851f9beb29ba587f0c81896445e205bbf1', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 6, '', 'user_added', 1798293709491382, 'local:owner', 'reviewer', '{"change":{"name":"cho","role":"reviewer","topics":["*"]}}', '', 'f7c722b4f0dc25356fb1144d10a14d6e32b8a74230171b33d68d175b9ba30278', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 7, '', 'passkey_added', 1798293709497237, 'user:cho', 'reviewer', '{"change":{"name":"cho","value":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEeBqPDhVyFbawzd4eoamtTkKpg4XylYJUJyLxvtS703GrY0YHprjs8mIz4HjLdE26Br/BmHqG0Ad8JNWgx80/NA=="}}', '', 'b03c43a89e1495cec02ba4c056adc3e2cd4581725477ea1860a19b2dc25868fd', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 8, '', 'user_added', 1798293709498474, 'local:owner', 'reviewer', '{"change":{"name":"dan","role":"reviewer","topics":["*"]}}', '', '111219038c4f1ad09b99c955e4c17744e52dd037dda9cd28f469bacf7b1ca546', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 9, '', 'passkey_added', 1798293709499494, 'user:dan', 'reviewer', '{"change":{"name":"dan","value":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEVAeoYPWP4XF8B8skQbPHWzYUXy+XRy7MYHjgF90c2k9sGsSXHg8Qef65tjn3XP4n3vvW8xZ9RCirrZvsh8KIvg=="}}', '', '0dd6ef6fa21f8237b43f8a2c825db08fbe96d9d5b78de191f84195e43baa37e7', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 40, 'ACT-FX0S40', 'queued', 1798293709502237, 'agent:bot', '', '{"digest":"v1:29fa38772cdacf4038c67c0dad2d62c58e3f2a13c4f339dfa574df075231111d","terms":{"kind":"payroll","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"passkey","approvals_required":2},"rule":"signed"}', '', '5ba1145c0403cb09cc4c5a639e4c4f25bbe9eae1daabd9d11e541578a442e199', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 41, 'ACT-FX0S40', 'edited', 1798293709506071, 'user:cho', 'passkey', '{"digest":"v1:dc2f153b8b5b8c352749047d4d58b4af39aebad9c6333e3695584463d6da1826","assertion":{"public_key":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEeBqPDhVyFbawzd4eoamtTkKpg4XylYJUJyLxvtS703GrY0YHprjs8mIz4HjLdE26Br/BmHqG0Ad8JNWgx80/NA==","authenticator_data":"MjULkoWMvtlb9duCWEkqzeTTfYhxOq5Ext4iXnV+OkQFAAAAAA==","client_data":"eyJjaGFsbGVuZ2UiOiJUbkNfSnJVLURmZF9TbTJMUkFSUTVSTWpDbjFzLVdNZmF5VlJIM2V4Mk1rIiwiY3Jvc3NPcmlnaW4iOmZhbHNlLCJvcmlnaW4iOiJodHRwczovL2FwcHJvdmFscy5leGFtcGxlLmNvbSIsInR5cGUiOiJ3ZWJhdXRobi5nZXQifQ==","signature":"MEUCIAyx4kCTuhzGlqH4z845wtKUbSQJfa01GshK0Gl7624MAiEAiKb4ejFYxVQX9/U4k4QkcaQjhRVZDPARTH48JeKy9YM="}}', '32c20b11ccdb1c33181945fb5f8bf162fef1eddf9d77460f9d46e820d3849989', 'ebe2619d0ed3b29a8dcdd9e4fab8839e5c024331c9d226da6294e971edac5db4', 'BJR2N67RLGLJHV7SKRV7V2PSIP', '', '{"amount":90.00,"memo":"\u00e9"}', '');
INSERT INTO public.events VALUES ('client/42', 42, 'ACT-FX0S40', 'approved', 1798293709510808, 'user:dan', 'passkey', '{"digest":"v1:dc2f153b8b5b8c352749047d4d58b4af39aebad9c6333e3695584463d6da1826","assertion":{"public_key":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEVAeoYPWP4XF8B8skQbPHWzYUXy+XRy7MYHjgF90c2k9sGsSXHg8Qef65tjn3XP4n3vvW8xZ9RCirrZvsh8KIvg==","authenticator_data":"MjULkoWMvtlb9duCWEkqzeTTfYhxOq5Ext4iXnV+OkQFAAAAAA==","client_data":"eyJjaGFsbGVuZ2UiOiJjMDd3UDlPWnd1dmpnemNLdGxqOElqVkMydUV2MHA3Yzd2QVV4WGZSQ3pzIiwiY3Jvc3NPcmlnaW4iOmZhbHNlLCJvcmlnaW4iOiJodHRwczovL2FwcHJvdmFscy5leGFtcGxlLmNvbSIsInR5cGUiOiJ3ZWJhdXRobi5nZXQifQ==","signature":"MEYCIQDykCb8V0GyuqwBu/DWy1Hp6rIgQN1v9n5dLpn5KS4TEQIhAKqGOyTT1fnOphEoY5WuCJlFjXjdYf6h0yBOv8KpagbN"}}', '', '29fa9c032358183859cfade499ac00ccd332ce643fbdbd94cd61f3fb309469e4', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 43, 'ACT-AT4ZSB', 'queued', 1798293709516282, 'agent:bot', '', '{"digest":"v1:3f4c943f622238b89641ba4fd826d32338fd223029b921758119e8f8e398e9d1","terms":{"kind":"payroll","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"passkey","approvals_required":2},"rule":"signed"}', '', 'e03b83ce7a5061e3702a1cd2b49223e44dc162bc677b8a8077a6b6dc1ca669e5', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 44, 'ACT-AT4ZSB', 'voted', 1798293709520656, 'user:dan', 'passkey', '{"digest":"v1:3f4c943f622238b89641ba4fd826d32338fd223029b921758119e8f8e398e9d1","assertion":{"public_key":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEVAeoYPWP4XF8B8skQbPHWzYUXy+XRy7MYHjgF90c2k9sGsSXHg8Qef65tjn3XP4n3vvW8xZ9RCirrZvsh8KIvg==","authenticator_data":"MjULkoWMvtlb9duCWEkqzeTTfYhxOq5Ext4iXnV+OkQFAAAAAA==","client_data":"eyJjaGFsbGVuZ2UiOiJmbjlOVUZweUpqb2pTVmotc2JxdDZIRTdwOGJ0RUxsQ0ZwNHh0N3N6aVMwIiwiY3Jvc3NPcmlnaW4iOmZhbHNlLCJvcmlnaW4iOiJodHRwczovL2FwcHJvdmFscy5leGFtcGxlLmNvbSIsInR5cGUiOiJ3ZWJhdXRobi5nZXQifQ==","signature":"MEQCIEphJwMKXhsJboGMuYRwt8VuDyX/17n/x53T/YRLl5YCAiBT6NtPozhughr/Gu9hMPy3FzUunImuNksBGVUpEXoqzA=="}}', '', '4584760093c4a3a6e65c76fdccf63aad609077eafe7a3053bcf8d57b62714382', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 45, 'ACT-T6C128', 'queued', 1798293709522388, 'agent:bot', '', '{"digest":"v1:6f688c810e1a1de839c86e2e5809e31f2a0ed466a11f4b7ad8a40ddf7c2e6b8f","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', '919d9dac9de019b4231346500232d7c03b1f0f33547eb6b2716fd34e0c3de02c', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 46, 'ACT-8MY6K8', 'queued', 1798293709523981, 'agent:bot', '', '{"digest":"v1:9ea75c0cf37d496295f2f19947840ac02fe0d0b811084c4856561a1bd178e3ff","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-26T14:11:49.523981Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1}}', '', '983c818c0c6653ec4c5186378548e1f7679c697f363b0d80b0803765acdbc316', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 47, 'ACT-8MY6K8', 'approved', 1798293709528134, 'user:ana', 'reviewer', '{"digest":"v1:9ea75c0cf37d496295f2f19947840ac02fe0d0b811084c4856561a1bd178e3ff"}', 'ef24f0d7915625d248f2c324fd4c3e6faad9cf6fffd240bea1b48e363b3696c4', '23bab7bfad575cb39ce69f70519f88d96dc7edef930b841b2bd59a730bc7988b', 'XCNN74VIBWVLUUPWRW7CTZBQU6', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 48, 'ACT-1CVZWM', 'queued', 1798293709540436, 'agent:bot', '', '{"digest":"v1:257d6162d7e152f0daa22351523209a6255354afe3fa2da504d6c08fea8bbea5","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-26T14:11:49.540436Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1}}', '', 'ebb80ed08d9504295026d8db55a3aeda14084376884b366b85bca11b0a581191', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 49, 'ACT-1CVZWM', 'approved', 1798293709542170, 'user:ana', 'reviewer', '{"digest":"v1:257d6162d7e152f0daa22351523209a6255354afe3fa2da504d6c08fea8bbea5"}', '', '71be0666abfaee25aa30deab255933923dd610b264381e2d4718cf3cacb5506f', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 50, 'ACT-1CVZWM', 'granted', 1798293709542170, 'user:ana', 'reviewer', '', 'a14f078e556f6fb2b9c4d06e19bb49318c6016d62a3f1ee4196df9102e6b3b85', 'cc8a2c8f19f55d41bfea1086138839190aaae2c5717c469298045463dc161961', '5URXUPT5HRF7ZTQ2CAG5UBO5DR', '', '', '{"id":"ACT-1CVZWM","topic":"client/42","requester":"agent:bot","tool":"billing: refund","any":["n"],"uses":20,"used":0,"granted_by":"user:ana","granted_at":"2026-12-26T14:01:49.54217Z","expires_at":"2026-12-26T15:01:49.54217Z"}');
INSERT INTO public.grants VALUES ('ACT-26Y1TQ', 'client/42', 'agent:bot', 'billing: refund', '["n"]', '', 20, 1, 'user:ana', 1798286449406966, 1798290049406966, 1798286449424077);
INSERT INTO public.grants VALUES ('ACT-1CVZWM', 'client/42', 'agent:bot', 'billing: refund', '["n"]', '', 20, 0, 'user:ana', 1798293709542170, 1798297309542170, NULL);
INSERT INTO public.items VALUES ('ACT-RJ0RRP', 'client/42', 1, 'wire', 'modified', 'succeeded', 81, 1798286449287404, 1578009599000000, NULL, 1798286449323116, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'user:ana', 'agent:bot', 'reviewer', '{"proof_required":"chat","approvals_required":2}', '[{"by":"user:ben","proof":"reviewer","at":"2026-12-26T12:00:49.320312Z"},{"by":"user:ana","proof":"reviewer","at":"2026-12-26T12:00:49.323116Z"}]', 'two people', '{"severity":80,"caller_weight":50}', '', '', '', '', 'f7353bf60b3fa3036f46de995881e9ad41bbf43ce296a688499b7da504087a8c', '3e2f0696a9d09b925c340aec6f178dc7695e8bdad3e30fd80babeb3f99c36448', 'v1:7493143c10c469cfc19494368eae372e30d0f1144cbfa876db8cf70500ac3690', 'XAFCIMQJKLOISZKMDMZLEG3S7J', '請求書 ‮<b>', 'fine', '{"severity":"high"}', '', '{"payee":"한빛상사","id":9007199254740993,"amount":9.90}', '{"payee":"한빛상사","id":9007199254740993,"amount":10.10}', '{"ref":1.50}');
INSERT INTO public.items VALUES ('ACT-V5748F', 'client/42', 2, 'email', 'expired', '', 20, 1798286449296593, NULL, 1798286509296593, 1798286509296593, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"chat","approvals_required":1}', '', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:391eeace6cc407502fb6faaa9a2e4b20a8f20e853a458c78ca543cc943662500', 'Q2JNBQEHLCMTKZXQ5SRVDY3OCP', 'Charge the client', '', '{}', '', '{"to":"kim@example.com"}', '', '');
INSERT INTO public.items VALUES ('ACT-2HP237', 'client/42', 4, 'email', 'rejected', '', 20, 1798286449306463, NULL, NULL, 1798286449311906, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'user:ben', '', 'reviewer', '{"proof_required":"chat","approvals_required":1}', '', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:5e34da763964ed9b49bd00c0509828b3eb7ecd6c7e4d8e9cceb04a8cc9df3dab', 'CARYK55HNN4NG7D25VCN2FTQDX', 'Charge the client', 'wrong
address', '{}', '', '{"to":"lee@example.com"}', '', '');
INSERT INTO public.items VALUES ('ACT-WEFQDY', 'client/42', 9, 'email', 'cancelled', '', 20, 1798286449332601, NULL, NULL, 1798286449339253, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'agent:bot', '', 'chat', '{"proof_required":"chat","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-26T12:00:49.334395Z"}]', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:c152a1e927eb6e659ab69c89e9d1cd4c4f6d529d79db75694204a36aa68e7400', 'J4YDCLSAU32JCEJ6D5UCKASL7I', 'Charge the client', '', '{}', '', '{}', '', '');
INSERT INTO public.items VALUES ('ACT-7X2D1Y', 'client/42', 13, 'tool_call', 'approved', 'stale', 20, 1798286449366124, NULL, 1798287049366124, 1798286449377252, 1798290049377252, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-26T12:00:49.377252Z"}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', '262f5e25fc94e217ed46d9de2ccc85cf5c8c5150704e16e05609487f3f5b2351', '', 'v1:1a3c7240330b15361af9820783bec0339eaeae64489d6d07cd7cb99b36dca153', 'V6GSDVFPBYZGEXLBTYT36WWJED', 'billing: refund', 'fine', '{}', '{"definition":"d1","pins":[{"kind":"file","name":"/srv/a","state":"s1"}]}', '{"n":1}', '', '{"reason":"the tool''s definition changed after the call was held"}');
INSERT INTO public.items VALUES ('ACT-409N8R', 'client/42', 17, 'tool_call', 'approved', 'lapsed', 20, 1798286449379654, NULL, 1798287049379654, 1798286449384445, 1798290049384445, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-26T12:00:49.384445Z"}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', 'eb2444bac8fdb58fea1478d0300e0d8ea44ae1e838d02be996a69f9b5c27a437', '', 'v1:44182a3df563d7993cbbcd90b6fb6849f23db4849ca16f1ce4f9ed5398c440bf', 'ZM63MCTCEKN5KKT37JI4HP6VMB', 'billing: refund', 'fine', '{}', '{"definition":"d1","pins":[{"kind":"file","name":"/srv/a","state":"s1"}]}', '{"n":2}', '', '');
INSERT INTO public.items VALUES ('ACT-R4AHQF', 'client/42', 19, 'tool_call', 'approved', 'failed', 20, 1798286449390466, NULL, 1798287049390466, 1798286449392074, 1798290049392074, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', 'agent:bot', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-26T12:00:49.392074Z"}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', 'call-1', '', '9c9b29f115faaf2ce860afc288a1b75d9401a0fc7d5c1b8c19752d8493ffeb77', '', 'v1:b1ab06595b7bf3a01c7c1f60af100293417296beba0feb16aa0a090d99e46f87', 'FLCN7WDATYZJZZTLJPWKZZ7MG4', 'billing: refund', 'fine', '{}', '{"definition":"d1","pins":[{"kind":"file","name":"/srv/a","state":"s1"}]}', '{"n":3}', '', '');
INSERT INTO public.items VALUES ('ACT-86QNZC', 'client/42', 22, 'tool_call', 'rejected', '', 20, 1798286449400000, NULL, 1798287049400000, 1798286449400000, NULL, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', '', '', '', '{"proof_required":"host","approvals_required":1}', '', 'never', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"drop"}', '', '', '6d5c2b00260f67ebf8a96c15f43f546c83bcd99de0a703267ab06c309ba7eb80/denied', '', 'v1:b33de79ff5d1ff570e1b55c0bcc915c6e3eef6eadbb442104d600d33045db7ad', 'B5SXAMRD27Z35SVLCLCUUBCRCJ', 'billing: drop', 'the rule matches', '{}', '', '{"table":"users"}', '', '');
INSERT INTO public.items VALUES ('ACT-26Y1TQ', 'client/42', 24, 'tool_call', 'approved', 'lapsed', 20, 1798286449403212, NULL, 1798287049403212, 1798286449406966, 1798290049406966, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-26T12:00:49.406966Z"}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', 'c1444cf6fced04723256a99d1ea04b3a673c3d27ca9719e90074b490bc839ad2', '', 'v1:9c1e353713ffa9c5a723fc71b5c0b5c2e4fcb2a29b8e0dc696e47a085e3fd927', 'Q5IQUJEQUE4YKHJC4XZ3VWMZDE', 'billing: refund', '', '{}', '', '{"n":4,"to":"a"}', '', '');
INSERT INTO public.items VALUES ('ACT-JS77S9', 'client/42', 27, 'tool_call', 'approved', 'lapsed', 20, 1798286449416366, NULL, 1798287049416366, 1798286449416366, 1798290049416366, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-26T12:00:49.416366Z"}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', 'ACT-26Y1TQ', 'fb0931dda11b7b24454ff72c38eefd59f696d3988e6c8537c8cf82ebbcb91904', '', 'v1:58e2e96412a45cd5bd5c24e8d27d8d6cc807710a4dfb4c39972cd32415c76add', 'X4GGPHW3B42TM4V36FO2XKPF4K', 'billing: refund', '', '{}', '', '{"n":5,"to":"a"}', '', '');
INSERT INTO public.items VALUES ('ACT-EPG03T', 'client/42', 30, 'email', 'modified', '', 20, 1798286449427232, NULL, NULL, 1798286449430178, NULL, 1798286449431595, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"chat","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-26T12:00:49.430178Z"}]', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:b287e242e00b468897585abd500154685577ad2a917dd90276eabc0f03b8e508', '', '[erased]', '', '{}', '', '{}', '{}', '');
INSERT INTO public.items VALUES ('ACT-HCAWPZ', 'client/42', 35, 'email', 'pending', '', 70, 1798293649459706, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"chat","approvals_required":1}', '', '', '{"fixed":70,"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:41f4d7c1292120807456acaf52b37ce9a59e7591c8c108a974015845d6f05e35', 'TZF4C6JZI7632RN7LMDKHCF6YS', 'Charge the client', '', '{}', '', '{"to":"choi@example.com"}', '', '');
INSERT INTO public.items VALUES ('ACT-8XT0EG', 'client/7', 1, 'email', 'pending', '', 20, 1798293649460902, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"chat","approvals_required":1}', '', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:14cc8fc510a7250d8fa2d558689399339bf78af66704112a523717d387375842', 'NAEX7JC4F4XKAXGCVZRQJSEAYN', 'Charge the client', '', '{}', '', '{}', '', '');
INSERT INTO public.items VALUES ('ACT-FX0S40', 'client/42', 40, 'payroll', 'modified', '', 20, 1798293709502237, NULL, NULL, 1798293709510808, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'user:dan', '', 'passkey', '{"proof_required":"passkey","approvals_required":2}', '[{"by":"user:cho","proof":"passkey","at":"2026-12-26T14:01:49.506071Z"},{"by":"user:dan","proof":"passkey","at":"2026-12-26T14:01:49.510808Z"}]', 'signed', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:dc2f153b8b5b8c352749047d4d58b4af39aebad9c6333e3695584463d6da1826', 'E6VEFZYGMAXU62RWV2L7DOWJYO', 'Charge the client', '', '{}', '', '{"amount":90.00,"memo":"\u00e9"}', '{"amount":100.00}', '');
INSERT INTO public.items VALUES ('ACT-AT4ZSB', 'client/42', 43, 'payroll', 'pending', '', 20, 1798293709516282, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"passkey","approvals_required":2}', '[{"by":"user:dan","proof":"passkey","at":"2026-12-26T14:01:49.520656Z"}]', 'signed', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:3f4c943f622238b89641ba4fd826d32338fd223029b921758119e8f8e398e9d1', 'IRFBQ2X52LRFEWZJ2XJFQE6G6O', 'Charge the client', '', '{}', '', '{"amount":7}', '', '');
INSERT INTO public.items VALUES ('ACT-T6C128', 'client/42', 45, 'email', 'pending', '', 20, 1798293709522388, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"chat","approvals_required":1}', '', '', '{"severity":20,"caller_weight":50}', '', '', '', '', 'a681edf419842c6c4e9d7bf0f34baa32527fcac80230dcc29a0723edebbdea19', 'f0385fd32c2f82c51504be746097595c561d572b46732259a7ffd9bd44b4dd58', 'v1:6f688c810e1a1de839c86e2e5809e31f2a0ed466a11f4b7ad8a40ddf7c2e6b8f', '5QHQU7CXTR3P22OT463UWWKHBX', 'Charge the client', '', '{}', '', '{"to":"han@example.com"}', '', '');
INSERT INTO public.items VALUES ('ACT-8MY6K8', 'client/42', 46, 'tool_call', 'approved', '', 20, 1798293709523981, NULL, 1798294309523981, 1798293709528134, 1798297309528134, NULL, NULL, NULL, NULL, 1798297309528134, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-26T14:01:49.528134Z"}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', '012abe4dbbf1466375ecb7840e0c06783d728b49b69f0a02318f55267a79315d', '', 'v1:9ea75c0cf37d496295f2f19947840ac02fe0d0b811084c4856561a1bd178e3ff', 'EJQ536YD3BOLIE5PP2E7EP64OY', 'billing: refund', 'fine', '{}', '', '{"n":6}', '', '');
INSERT INTO public.items VALUES ('ACT-1CVZWM', 'client/42', 48, 'tool_call', 'approved', '', 20, 1798293709540436, NULL, 1798294309540436, 1798293709542170, 1798297309542170, NULL, NULL, NULL, NULL, 1798297309542170, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-26T14:01:49.54217Z"}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', '099cc8099c5965647e0642cea06c38ee53be188340b1c324088ba196872730d3', '', 'v1:257d6162d7e152f0daa22351523209a6255354afe3fa2da504d6c08fea8bbea5', 'STXJVORENNF3372N4P2BUDAV2M', 'billing: refund', '', '{}', '', '{"n":7,"to":"b"}', '', '');
INSERT INTO public.marks VALUES ('client/42', 'content', '66e1af2ab93e64c4f15a12920023005c9b12442b5cd659905c2db1f36b819a4c', '', 'ACT-2HP237', 1798286449311906, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '05d39c3a573217cb46f090b2a08aa2924c69bdd84eda8173d8e6fa8b88f2bf31', '', 'ACT-RJ0RRP', 1798286449323116, 1);
INSERT INTO public.marks VALUES ('client/42', 'party', '한빛상사', '', 'ACT-RJ0RRP', 1798286449323116, 1);
INSERT INTO public.marks VALUES ('client/42', 'amount', '4d5e7d287abd5743e98d08023a5ce13e84c236a8b842a62de6f4cfa5aa3f253a', '0000000000000000009.9000', 'ACT-RJ0RRP', 1798286449323116, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', 'bc51633e185e0f1e32a1f0959422b3065c5c457cb15785029441601f961ce198', '', 'ACT-WEFQDY', 1798286449334395, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', 'b3a8ae2d1dbc2d5f1aee7a63b59617ea5607de2181e7bed0c4ce921516e06fb2', '', 'ACT-7X2D1Y', 1798286449377252, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '4e1802c18d8d8619462b0a9a977b0f3149a925186785d32b21111e8ce3c311e4', '', 'ACT-409N8R', 1798286449384445, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '7cdab931c697aa75a5049460f55c7eec50a84b9b9318ddae9f5d749386fbae12', '', 'ACT-R4AHQF', 1798286449392074, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '1ac4f9e723d8a6b68984507a03b8e452767653b03d7bcfa444bb251c95d8338b', '', 'ACT-26Y1TQ', 1798286449406966, 1);
INSERT INTO public.marks VALUES ('client/42', 'party', 'a', '', 'ACT-26Y1TQ', 1798286449406966, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '21598bfcc8390125b8142e3bc956cbdc2f426f178b0738e22759aaca9dc716ae', '', 'ACT-FX0S40', 1798293709510808, 1);
INSERT INTO public.marks VALUES ('client/42', 'amount', 'd1fa9dd8fede8de3af38db8157ab497bc68f5ae9f99fc2572458224f6ae5ac48', '0000000000000000090.0000', 'ACT-FX0S40', 1798293709510808, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '9b96e01898941959014abad0cfd351852331ee1b4b2faa92b27d2a8fa88392a2', '', 'ACT-8MY6K8', 1798293709528134, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '95a3e366255abc968b671d83db8ad4bb194a8aa1e20c72ee759a2889d6fb1bfd', '', 'ACT-1CVZWM', 1798293709542170, 1);
INSERT INTO public.marks VALUES ('client/42', 'party', 'b', '', 'ACT-1CVZWM', 1798293709542170, 1);
INSERT INTO public.notify_cursors VALUES ('target', 'client/42', 50);
INSERT INTO public.notify_outbox VALUES ('target', 'client/42', 1, 'queued', 'ACT-RJ0RRP', 1798286449287404, 1798293709544011, 1798297309544011, 0);
INSERT INTO public.notify_targets VALUES ('', 1798286449275761, '', NULL, 0, '', NULL, 0, 0);
INSERT INTO public.notify_targets VALUES ('target', 1798286449275761, '', NULL, 1, 'it answered 503', 1798293709544011, 0, 0);
INSERT INTO public.passkeys VALUES ('RVVGRkFXNEZCTU80U01XVEkzMzJMRVAzN0M=', 'cho', 'UKNTVobuQSFeXfKMjgxzYv92axBfzGpT6Z7mBMWohxw=', 'MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEeBqPDhVyFbawzd4eoamtTkKpg4XylYJUJyLxvtS703GrY0YHprjs8mIz4HjLdE26Br/BmHqG0Ad8JNWgx80/NA==', 'approvals.example.com', 'test', 1798293709497237, 1798293709506071, 0, NULL);
INSERT INTO public.passkeys VALUES ('S0hLN1lYUTdHTlkyN0dBUFdNSkxON1FEREQ=', 'dan', '4POHIMUe+A3/I8qHxoTIaGddEWRqvN9DuvEH6h7Z4dQ=', 'MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEVAeoYPWP4XF8B8skQbPHWzYUXy+XRy7MYHjgF90c2k9sGsSXHg8Qef65tjn3XP4n3vvW8xZ9RCirrZvsh8KIvg==', 'approvals.example.com', 'test', 1798293709499494, 1798293709520656, 0, NULL);
INSERT INTO public.servers VALUES ('server', 1798293709545521);
INSERT INTO public.settings VALUES ('key_fingerprint', '1f8b26145e81a8fa');
INSERT INTO public.settings VALUES ('inbox_url', 'https://approvals.example.com');
INSERT INTO public.sign_ins VALUES ('edbdd72a34140a6c43966adadb64f3cb8a577f47d3768ddef07e73c98fd1f65e', 'cookie', 'ana', 'a phone', 1798293709488393, 1800885709488393);
INSERT INTO public.submissions VALUES ('form', 1798297309546133, '');
INSERT INTO public.topics VALUES ('*admin', 9, '0dd6ef6fa21f8237b43f8a2c825db08fbe96d9d5b78de191f84195e43baa37e7', 1798293709499494, 0);
INSERT INTO public.topics VALUES ('client/42', 50, 'cc8a2c8f19f55d41bfea1086138839190aaae2c5717c469298045463dc161961', 1798293709542170, 3);
INSERT INTO public.topics VALUES ('client/7', 1, '1b571cee22f9f361fbf17e0c3a99cd6b2fa68cdf3e353bf5fba73c16284b1b8f', 1798293649460902, 1);
INSERT INTO public.users VALUES ('admin', 'admin', '["*"]', '', NULL, '', NULL, '', 0, 0, NULL);
INSERT INTO public.users VALUES ('ana', 'reviewer', '["*"]', 'ana@example.com', 1798286449280608, '748f1ac63bf884a24d5edcb3c5722fb0cad29a4de64ff219fc63c6bab0ab02f5', NULL, '31c1f1775304d5a3e019df21eaaa705ced135f2aa979d1a1a1c40f93e8b5919b06d63076d3346aafc3eb64487ff46728639356a41d5fc8d86c794960', 59943121, 0, NULL);
INSERT INTO public.users VALUES ('bot', 'agent', '["client/*"]', '', 1798293649467443, '953aeb33699c8e8f301aac7bbf20c021da62e0e71521243ffb29f3c7270d713d', NULL, '', 0, 0, NULL);
INSERT INTO public.users VALUES ('cho', 'reviewer', '["*"]', '', 1798293709491382, '183c68d6d45a43904f2bdddce546a7c7fff55d647cb115cb88df6ed31782b08e', NULL, '', 0, 0, NULL);
INSERT INTO public.users VALUES ('dan', 'reviewer', '["*"]', '', 1798293709498474, 'c2cdb640920685988ad1dffe457bf7046f79f4989ed8e456fb0b176a62fa200b', NULL, '', 0, 0, NULL);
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
