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
INSERT INTO public.chat_copies VALUES ('telegram:1', '7', 'ACT-YHAWVE', 2, 'whole', '1', '', '', '', 1798530941101836);
INSERT INTO public.chat_leases VALUES ('telegram:1', 'server', 1798531001101836);
INSERT INTO public.chat_questions VALUES ('telegram:1', '7', '2', '1', 'note', 1798531001101836);
INSERT INTO public.countersign_format VALUES (2);
INSERT INTO public.events VALUES ('*admin', 1, '', 'user_added', 1798523680183250, 'local:owner', 'reviewer', '{"change":{"name":"ana","role":"reviewer","topics":["*"]}}', '', '41f7203786e245a9455426bba776cdf5cfd48e5ebda563db481d5c52c3f6f769', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 1, 'ACT-36XE98', 'queued', 1798523680200411, 'agent:bot', '', '{"digest":"v1:a00e9311ab1c0cb66f4008d816c10338ab94a1da75d7f7ff96945d9503da55ce","terms":{"kind":"wire","ranking":{"severity":80,"caller_weight":50},"deadline":"2020-01-02T23:59:59Z"},"bar":{"proof_required":"chat","approvals_required":2},"rule":"two people"}', '', 'f6efa2e0dafb20e5203bab521f2082039f0b99ee075dc58f6e31655a50ea370e', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 2, 'ACT-87K72V', 'queued', 1798523680208679, 'agent:bot', '', '{"digest":"v1:00718c35bba7a211e69695cf2995604a4e3fda873f38a1aa87b31b52ed9f4258","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-29T05:55:40.208679Z"},"bar":{"proof_required":"chat","approvals_required":1}}', '', 'b901be112b1ef8ccbc76bd2c2a776f234ef33160f31cc3cfe54b00cfe6c5ba68', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 3, 'ACT-36XE98', 'voted', 1798523680220843, 'user:ana', 'reviewer', '{"digest":"v1:a00e9311ab1c0cb66f4008d816c10338ab94a1da75d7f7ff96945d9503da55ce","admin_seq":1}', '51a78dc146512dcfcb333f20881e092bc787729b16a3ef8754643510515ba3bb', '8e348ed9a0628ff98ec7970cab2315ec5a9f6ea13ca3cda2758a36fdd4d304af', 'SNUPTFXLVF5OHUOHKK5GR4R6RL', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 4, 'ACT-MT8CV4', 'queued', 1798523680232991, 'agent:bot', '', '{"digest":"v1:c4b8b352e5ce1476ced701ed6774d633cfbde863c63e46f8c1f725b21a943603","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', '07bc75c98caf734f21327945728ec2f37518842dd89e2dedd20ab1470f2a26df', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 5, 'ACT-MT8CV4', 'rejected', 1798523680244983, 'user:ben', 'reviewer', '{"digest":"v1:c4b8b352e5ce1476ced701ed6774d633cfbde863c63e46f8c1f725b21a943603"}', 'cf1a1504b62b730e0037299234e5579d2aa5f38db9341835bde73f66a8197a3a', 'c5ec91c796e5e766926973ebfc9e5db780b5a9406257c08e61cad9cbc8160b56', 'HRSWX62274ORSVXCYMQ7DMMZRA', 'wrong
address', '', '');
INSERT INTO public.events VALUES ('client/42', 6, 'ACT-36XE98', 'edited', 1798523680253114, 'user:ben', 'reviewer', '{"digest":"v1:5c8157c0c11ae4bb5fc4a7f4d3ccd715db3efb759b850e1963bc1c356c99045b","admin_seq":1}', '6ef7facdb01c598ab02f35af7719c50761ed19ed04b12ea03d951ca8d9f75e8c', 'ed5d0021e8b54c8c3d1bf18db6403c63cbfb97a4de378696ca6d2d428eeb92e4', 'JH2H3YFCQIRQMDESV44JXEQB3J', 'less', '{"amount":9.90}', '');
INSERT INTO public.events VALUES ('client/42', 7, 'ACT-36XE98', 'approved', 1798523680265562, 'user:ana', 'reviewer', '{"digest":"v1:5c8157c0c11ae4bb5fc4a7f4d3ccd715db3efb759b850e1963bc1c356c99045b","admin_seq":1}', '5731c955550cc4f8ad14735085b5ac9a3cb28535623d638198f7b5bb4cc5100a', '252717d07bd0a4c180fc4ab1faaa24abb7402079275b89455f111fdb881875c6', '66L7QETGP7HGYZAXF3RATMJM3I', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 8, 'ACT-36XE98', 'claimed', 1798523680280669, 'agent:bot', '', '{"digest":"v1:5c8157c0c11ae4bb5fc4a7f4d3ccd715db3efb759b850e1963bc1c356c99045b"}', '', '1aa3eecb94681b46f47bc09574c5e73785fc6b5b371f1183909dfb47c981a84f', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 9, 'ACT-BYSTRW', 'queued', 1798523680297223, 'agent:bot', '', '{"digest":"v1:0e51087de19a4774acfc0f11fb2211c48e1bb5fd466307667244e87e6352723a","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', '8131226a51f3c2c0a358b1191948470c13ce5771f4eceaa89effb30f5b62b606', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 10, 'ACT-BYSTRW', 'approved', 1798523680305302, 'user:ana', 'reviewer', '{"digest":"v1:0e51087de19a4774acfc0f11fb2211c48e1bb5fd466307667244e87e6352723a","admin_seq":1}', '167252619ff0f018716ad9e181a3fdc5f6ac5c5f9251584c385d8c822042b1dc', 'd6c00f11b504821ffcc74659791ed8d4fc2ad54d2b48ea6d0c43780cbf18d06f', 'VD25W4UOMGAL7YRK2LCGW4BN35', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 11, 'ACT-BYSTRW', 'cancelled', 1798523680320779, 'agent:bot', 'chat', '', '', '55edc5a4d93575a9b84082b2918f855de497bee625090735689908045ba7a96e', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 12, 'ACT-36XE98', 'succeeded', 1798523680329986, 'agent:bot', '', '', 'f91d08acf1fb732b429fdb5ad463eb249c800d2533fa0d9687c7c3e3086af9d9', '116fa3fed08268eac1b431838880292ca5ad6823138f6e8414a4de7cb5d49a62', 'AL6ANL7IIU7JWLFHAHXOP6JDPC', '', '', '{"ref":1.50}');
INSERT INTO public.events VALUES ('client/42', 13, 'ACT-JA2FBR', 'queued', 1798523680338215, 'agent:bot', '', '{"digest":"v1:e9501ecbaceec2b96805967cb8c9e22b4b4a2d95308ddcd39c1d1211f5d372b7","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-29T06:04:40.338215Z","run_within_seconds":3600,"basis_digest":"44901dfef0a26d259e585d67264f28c7145859b933a99656aab3897a89869695"},"bar":{"proof_required":"host","approvals_required":1}}', '', 'a97157047c148660a6fd27be1333dd872981c899c7bdb0f939d0b3deb1f0e68a', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 14, 'ACT-JA2FBR', 'refused', 1798523680360323, 'agent:bot', 'chat', '{"refusal":"proof_required"}', '', 'd97e92ed9a1692176e866481f2706c17ac99cd4d0320c1d0f05d653e53789086', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 15, 'ACT-JA2FBR', 'approved', 1798523680369440, 'user:ana', 'reviewer', '{"digest":"v1:e9501ecbaceec2b96805967cb8c9e22b4b4a2d95308ddcd39c1d1211f5d372b7","admin_seq":1}', 'cfa3ef9a8cfc1e2ddac0343d4b486cf9b76b3a1aef07f8fd7420c06ba1b23b9e', '4dcafea8368448ffa0a89b7a0d8c739562cff69efdbbf3adb854a25d56add5c7', 'ZQMOXUZF4XHJ4X5Z5NGS36N7BI', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 16, 'ACT-JA2FBR', 'stale', 1798523680385074, 'system', '', '', 'ba08d243d0b54d4423765a0a643a9b7eeb4c5fc28a091bac93e5d32ed00b1079', 'b6941fde1ce65ff5acb31aa5bc97afba039869c8850dedb9c78eefab17aa2997', 'G5A265W7EMBNALEATMHDVWXZ7D', '', '', '{"reason":"the tool''s definition changed after the call was held"}');
INSERT INTO public.events VALUES ('client/42', 17, 'ACT-914NK0', 'queued', 1798523680407809, 'agent:bot', '', '{"digest":"v1:16ba155651b261960a9c5b854b9e4d581f0bd0865132f05c4d841f0e3f71a96e","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-29T06:04:40.407809Z","run_within_seconds":3600,"basis_digest":"37b6e4e50337569c3b3f89f6cdb10023dc596658caf039d9eef3416283366ce1"},"bar":{"proof_required":"host","approvals_required":1}}', '', 'fef3e1c664fcea68b9dff85bd78c3a668636a185c886cab73802bc5335a2d4da', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 18, 'ACT-914NK0', 'approved', 1798523680412482, 'user:ana', 'reviewer', '{"digest":"v1:16ba155651b261960a9c5b854b9e4d581f0bd0865132f05c4d841f0e3f71a96e","admin_seq":1}', '06dde22f10bc5747ff6b57d506c6af7c32a3deef33927c93b6878c364eeb24a3', 'b6ab41a09a21e34e433335f493e6244c5333e16e04db71541d7f3a10e901ea4d', '7FVDWG2LHJR4IJM54NH2U4SAKD', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 19, 'ACT-8R7AW4', 'queued', 1798523680426902, 'agent:bot', '', '{"digest":"v1:9e03a225a77f0a583e3a156554f0668d990511cb82eb1f7aace09b7b307c6932","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-29T06:04:40.426902Z","run_within_seconds":3600,"basis_digest":"e38ea1912f859ef26711b643dfa7e89c33f4e7e297413eee4260078fe2690c4d"},"bar":{"proof_required":"host","approvals_required":1}}', '', '487ab6128b75bd6cf6eb7b8ee297bdc89252fe50338719318ad0a623aec6342c', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 20, 'ACT-8R7AW4', 'approved', 1798523680457231, 'user:ana', 'reviewer', '{"digest":"v1:9e03a225a77f0a583e3a156554f0668d990511cb82eb1f7aace09b7b307c6932","admin_seq":1}', 'eac568a6ef6e944de014aad08332a3010f9c1703ca99d2992a113135f3cfd14f', 'e07c428b5677a342e60300434d7516fcbaecfb9ec2741b7a70463d4fb58e22ef', 'M2K7T4FITUF6VKUOVQMBQ5JY6L', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 21, 'ACT-8R7AW4', 'claimed', 1798523680473040, 'agent:bot', '', '{"digest":"v1:9e03a225a77f0a583e3a156554f0668d990511cb82eb1f7aace09b7b307c6932","call_id":"call-1"}', '', '9a29fee22b40667a8c437d1e5f4a431d20fa199704654c482f10ea5b6f60d2c7', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 22, 'ACT-G8KK35', 'queued', 1798523680484252, 'agent:bot', '', '{"digest":"v1:9161ee76042236308c5df65d16e6af815cab38af9a1dd4233597c0f78bd2170a","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"drop"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-29T06:04:40.484252Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1},"rule":"never"}', '', '3bef9ca9e7db32cfa604c8f21f0644e7082dac3a746ea5501faf44ba1b472e0d', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 23, 'ACT-G8KK35', 'denied', 1798523680484252, 'system', '', '', '060c695061398dc2f814bfa5ca8fc20b8dd8cd66f4f682869e721be4bb3b61b2', '3d5686e1f5543cc46d565d7b50c5f302c513f08eac3976c8779ad232ade2e1b1', 'FMGNNRDZ6GAXIY3L2RQI4VK4I2', 'the rule matches', '', '');
INSERT INTO public.events VALUES ('client/42', 24, 'ACT-Y9GHPE', 'queued', 1798523680498451, 'agent:bot', '', '{"digest":"v1:08461b719cab1746a83630ce9f9a6a947574eedbcdc67db5e1c25afd0728e011","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-29T06:04:40.498451Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1}}', '', '469c513ab2dff9e6c8e81bb9812c45b10def5f5e6e19b2c88efd13cb9a68cdb0', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 25, 'ACT-Y9GHPE', 'approved', 1798523680517678, 'user:ana', 'reviewer', '{"digest":"v1:08461b719cab1746a83630ce9f9a6a947574eedbcdc67db5e1c25afd0728e011","admin_seq":1}', '', 'c418b393b0ce5ff0df2ff6c12d6cc60e85fbb931e988e5f00b826cfd2d664a2a', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 26, 'ACT-Y9GHPE', 'granted', 1798523680517678, 'user:ana', 'reviewer', '', '251d65e715a2a6f368bf6b0f1aa05c382e0554fdc2e0efeb5e395cf5f61e0af7', '64bf4788d8dff1fc6328e784ede17b489945caa4cea36ed6c7d2f95c55a1d1fd', 'KRMYCF3SNPVHJN3RSQDCDBIGV4', '', '', '{"id":"ACT-Y9GHPE","topic":"client/42","requester":"agent:bot","tool":"billing: refund","any":["n"],"uses":20,"used":0,"granted_by":"user:ana","granted_at":"2026-12-29T05:54:40.517678Z","expires_at":"2026-12-29T06:54:40.517678Z"}');
INSERT INTO public.events VALUES ('client/42', 27, 'ACT-M6XWD3', 'queued', 1798523680567269, 'agent:bot', '', '{"digest":"v1:13d34510a2ab0b8171c93734f7bc4686157a3fce80552db2bf992fb76e4e9e62","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-29T06:04:40.567269Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1}}', '', '1f7a8492ded3368a32098d6cc49a4d28bef97e24c244edf268ae8c0d3d3b1521', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 28, 'ACT-M6XWD3', 'approved', 1798523680567269, 'user:ana', 'reviewer', '{"digest":"v1:13d34510a2ab0b8171c93734f7bc4686157a3fce80552db2bf992fb76e4e9e62","grant":"ACT-Y9GHPE"}', '', 'ee7f95375cf004c2232aa830e712da0d6a5299c72cc52c8f932670c439ddd8a0', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 29, 'ACT-Y9GHPE', 'revoked', 1798523680606185, 'user:ana', 'reviewer', '', '', 'ef6a8f2f076612256f068c13ad633d58fe26c7df58965c265c76bb680dd37ef8', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 30, 'ACT-M6XWD3', 'stale', 1798523680606185, 'system', '', '', '8a7d3785afce5b4231b4d37fddda24f3bfad757cb25940ad1615d78f455137ca', '65c6b54151089743bd53c9ca7b9928dabb0b53d2435b86b31ecaa49d7ddbb09b', 'SHUGLVWVN2DQHQLFMJMYUEG5ZU', '', '', '{"reason":"the grant that approved it has been withdrawn"}');
INSERT INTO public.events VALUES ('client/42', 31, 'ACT-H9AKXF', 'queued', 1798523680632972, 'agent:bot', '', '{"digest":"v1:c548a415f1324816599514ba3a0bb9488995734346d03e2d5808ab8b7e4c81fa","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', '38d7461a907839ceb4c79d261e16c9e821ed7cca34b7319b7342a20803f2e414', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 32, 'ACT-H9AKXF', 'modified', 1798523680647091, 'user:ana', 'reviewer', '{"digest":"v1:961a6c805a46637129bc240cf64129bee62eeb13323edb74340ee67e661dbe6d","admin_seq":1}', 'f2467f2bb73fdef2343c65afebc84f5fbd809285168d1d3fdb0ae7e61d8570ec', '83c73f90d96d77a9937d7b5b27a679e387e99f98598415bf916e3ca031bb663d', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 33, 'ACT-H9AKXF', 'erased', 1798523680660979, 'local:owner', 'reviewer', '', '', '68ed069a11f605c1099a8a617f414681d86a032e168d69227e5982abf9025838', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 34, 'ACT-8R7AW4', 'unknown', 1798530880784220, 'system', '', '', '', '75be9f74774abb66a110783abb54f820993ecf374d99fbe3a404306c31022e65', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 35, 'ACT-8R7AW4', 'failed', 1798530880784220, 'user:ana', 'reviewer', '', 'eeb071fd6b82dda077b96ed89d62c9aae1bca20358cb0cca0b67eeeb7e2c5276', '21dfae6e3dd0b899d38a44ecdb33ec1c49cbc0c8bfa03fd1cc6d9a03b67e67b9', 'AUPEVKIT4FHLMZSBJJYRNXI5ID', 'not in the ledger', '', '');
INSERT INTO public.events VALUES ('client/42', 36, 'ACT-HQG42Q', 'queued', 1798530880800200, 'agent:bot', '', '{"digest":"v1:acde8bdde4baa6164df82ebc5e7f30ef0f3b85fc3268a223dc3856e4e3d372c1","terms":{"kind":"email","ranking":{"fixed":70,"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', '970305913a6c822266e8da2883652bd5adbb28aff0762881067323499dd032e7', '', '', '', '');
INSERT INTO public.events VALUES ('client/7', 1, 'ACT-3B1YMA', 'queued', 1798530880809813, 'agent:bot', '', '{"digest":"v1:4a65b207cfefbac000292e8b4e8c0861e8613361f8c9a11f1bf389aa400c109c","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', 'fb5612a71f788ec430fcd6a23feb369e204931f37c95688815d5f00221aabb2a', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 37, 'ACT-87K72V', 'expired', 1798530880819583, 'system', '', '', '', '5341cbbed3810ebcf29025758515b240696f909dc915a9dbc5ca57d019daee69', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 38, 'ACT-914NK0', 'lapsed', 1798530880819583, 'system', '', '', '', '089a6ed412513d6b8fc3aac627d4841fa9e5b1bcef4cad1c842fef800b6217ac', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 39, 'ACT-Y9GHPE', 'lapsed', 1798530880819583, 'system', '', '', '', '0059c5b507095c8f9aeb90d88bfbf03f47d2709e2716705d0eaaad7205045557', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 2, '', 'user_added', 1798530880860631, 'local:owner', 'reviewer', '{"change":{"name":"bot","role":"agent","topics":["client/*"]}}', '', '0b4cd040372df6d66fabb42ad96ace49404ea4cab6e85bf2ef6d143aefb603f1', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 3, '', 'totp_enrolled', 1798530880887382, 'local:owner', 'reviewer', '{"change":{"name":"ana"}}', '', 'a3f5eb722b94cf9507a9cc67b9b247e59f9c595a8ebad81909243300c88cf897', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 4, '', 'setting_changed', 1798530940889108, 'local:owner', 'reviewer', '{"change":{"name":"upstream:billing","value":"signed in"}}', '', 'e7a464214c71795a9ab39a5754c2df27c9b570f4fba5a20aa67d48e7562f56e7', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 5, '', 'link_issued', 1798530940909244, 'local:owner', 'reviewer', '{"change":{"name":"ana"}}', '', '8bed97ee6c375760b7472c392146f28758f17b50c3e1744d85ccd9e1c1564601', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 6, '', 'signed_in', 1798530940916678, 'user:ana', 'reviewer', '{"change":{"name":"ana"}}', '', '4ac8facd1d07b5b9c749837e6b26eedab73ad524104e5b3de105e4b3df5df634', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 7, '', 'user_added', 1798530940931685, 'local:owner', 'reviewer', '{"change":{"name":"cho","role":"reviewer","topics":["*"]}}', '', '5e1007eaa17a0f5d830588eb76ae4bb9fa53ccfdc8991e769d46781ed154642a', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 8, '', 'passkey_added', 1798530940944608, 'user:cho', 'reviewer', '{"change":{"name":"cho","value":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEA3XI84db8i3/utcJhILBoxqgut0Own0ntFWbtk6E1v4u8ErcdHa8cj0uI+SyOqSndc54bXDZB38apuEiEECuTQ=="}}', '', 'a83b3819fa8ebcd2c1c9eff068a1b88d7c8d476c433097c35a23cab4613818a3', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 9, '', 'user_added', 1798530940948656, 'local:owner', 'reviewer', '{"change":{"name":"dan","role":"reviewer","topics":["*"]}}', '', 'c4e1ce623488046558ab54e02aacc4802f3d547b602a5c2f1e8d2bd3b1b8a011', '', '', '', '');
INSERT INTO public.events VALUES ('*admin', 10, '', 'passkey_added', 1798530940956478, 'user:dan', 'reviewer', '{"change":{"name":"dan","value":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE0EnmyBRvXoHR0qpMWNdiZpXInuYr2TIjI4qYW1KgJIMs7+UNil/T1Fi+Kcy8mIbd9SeGYgHcXS0HrROKzf8nsg=="}}', '', '739b1e9b0c5dbe227a3a5db3ccd44ec520e10e63e3d305ea2357366d471606b8', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 40, 'ACT-SZC4B1', 'queued', 1798530940958530, 'agent:bot', '', '{"digest":"v1:db0449a06828efe4d93cb1e925285d7bc1d869ee732653674fcaafecba455d43","terms":{"kind":"payroll","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"passkey","approvals_required":2},"rule":"signed"}', '', 'e68814d9104a6481094cb26a760c609b3d5a79dd75caf49c95195c2dc9493fa1', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 41, 'ACT-SZC4B1', 'edited', 1798530940965552, 'user:cho', 'passkey', '{"digest":"v1:6dddc4080989784a8da97caf2357bfabb5c3fef5fe13868d1098a0da7f65447d","assertion":{"public_key":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEA3XI84db8i3/utcJhILBoxqgut0Own0ntFWbtk6E1v4u8ErcdHa8cj0uI+SyOqSndc54bXDZB38apuEiEECuTQ==","authenticator_data":"MjULkoWMvtlb9duCWEkqzeTTfYhxOq5Ext4iXnV+OkQFAAAAAA==","client_data":"eyJjaGFsbGVuZ2UiOiJpaUoxTURLMk9JY2c3cTRQQW9wZ29WVkl6NDFuSlpNbFFQT1lBdERBUkdRIiwiY3Jvc3NPcmlnaW4iOmZhbHNlLCJvcmlnaW4iOiJodHRwczovL2FwcHJvdmFscy5leGFtcGxlLmNvbSIsInR5cGUiOiJ3ZWJhdXRobi5nZXQifQ==","signature":"MEUCIQCmXnSD8NTh6UImVAULyt7SMG9rVQK4cYV6jCqTlLlKUAIgeE4qREoMpFboyuIk9c8awHZAEm55A6VsQRSEUgI73Ts="},"admin_seq":10}', '03bf10dba64b1638909477610e6aaee546a36aedc6e668f9468a0bba7340300d', 'c6313f36f69b45b181b32a0d2811906334199853cc10994228a78d95097ef7cc', 'MZUMZ4DTGBBWBO3M2E77VBZE4A', '', '{"amount":90.00,"memo":"\u00e9"}', '');
INSERT INTO public.events VALUES ('client/42', 42, 'ACT-SZC4B1', 'approved', 1798530940981244, 'user:dan', 'passkey', '{"digest":"v1:6dddc4080989784a8da97caf2357bfabb5c3fef5fe13868d1098a0da7f65447d","assertion":{"public_key":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE0EnmyBRvXoHR0qpMWNdiZpXInuYr2TIjI4qYW1KgJIMs7+UNil/T1Fi+Kcy8mIbd9SeGYgHcXS0HrROKzf8nsg==","authenticator_data":"MjULkoWMvtlb9duCWEkqzeTTfYhxOq5Ext4iXnV+OkQFAAAAAA==","client_data":"eyJjaGFsbGVuZ2UiOiJUWl9MeHJ3WkVRbUxYVEV3MDY1cWN0VW5kT2pqdm5rVnl3cjR2ekNGN3NFIiwiY3Jvc3NPcmlnaW4iOmZhbHNlLCJvcmlnaW4iOiJodHRwczovL2FwcHJvdmFscy5leGFtcGxlLmNvbSIsInR5cGUiOiJ3ZWJhdXRobi5nZXQifQ==","signature":"MEUCIQDWMp/9noJoZoEmQIaGHmD79W8uKeFtxMLFA3Kf1NwMWAIgI856mlsjzWaGzAx+B7TODjSk1tzz3Iu0GxPXaM8RaS8="},"admin_seq":10}', '', 'f7016ba63d1a3acbb932ff61d57535f1c83d23a4d080a73ac88d1a93a3bd8586', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 43, 'ACT-YHAWVE', 'queued', 1798530940993886, 'agent:bot', '', '{"digest":"v1:06c4dc74b73f606935f911297943a4f89e9f8d28b7f40714bd25ad71e8497c51","terms":{"kind":"payroll","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"passkey","approvals_required":2},"rule":"signed"}', '', '7b5c44deaed6d992762cbc3d18a19a02455de89b9058e4f07e9b43abe01ce4f9', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 44, 'ACT-YHAWVE', 'voted', 1798530941004006, 'user:dan', 'passkey', '{"digest":"v1:06c4dc74b73f606935f911297943a4f89e9f8d28b7f40714bd25ad71e8497c51","assertion":{"public_key":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE0EnmyBRvXoHR0qpMWNdiZpXInuYr2TIjI4qYW1KgJIMs7+UNil/T1Fi+Kcy8mIbd9SeGYgHcXS0HrROKzf8nsg==","authenticator_data":"MjULkoWMvtlb9duCWEkqzeTTfYhxOq5Ext4iXnV+OkQFAAAAAA==","client_data":"eyJjaGFsbGVuZ2UiOiJVTGFhLUJwMW54Q1RIMDVIWHdyaUlwT01aVXJYcGF4SHhJZmZqQnphdS1ZIiwiY3Jvc3NPcmlnaW4iOmZhbHNlLCJvcmlnaW4iOiJodHRwczovL2FwcHJvdmFscy5leGFtcGxlLmNvbSIsInR5cGUiOiJ3ZWJhdXRobi5nZXQifQ==","signature":"MEQCIH8H2CN9WJsTiUtYQ0AfUCJPsbZhkDjv8z4BiCsl9PotAiACx1xnCsnC/6e7uIJ5kKqTbrfxPxeDUOdKVvQ/vACLRA=="},"admin_seq":10}', '', '39a5cf01cbbba0fd7831263f40ba2d313e156c6e12caf5733af6d3af22d35c77', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 45, 'ACT-P6TGFJ', 'queued', 1798530941015021, 'agent:bot', '', '{"digest":"v1:4aa80efd226bb18d54ff8ec394170165fd5a61f937cdcc28e7fbe80485e49111","terms":{"kind":"email","ranking":{"severity":20,"caller_weight":50}},"bar":{"proof_required":"chat","approvals_required":1}}', '', '14b8f76ebd9c8fd327396b41db5925c1a44e0aed0f7e5d5cd04c1f5e2b598074', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 46, 'ACT-8XENWV', 'queued', 1798530941024785, 'agent:bot', '', '{"digest":"v1:ca22f77ad99f0f4b5a6eefd656c648e8e4dead220071da2a11d2986e1b220bec","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-29T08:05:41.024785Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1}}', '', '82c6690fb24e0d68102a64d2fde1be22ecaa3b8935968d25a2dcdf07d6f5ec4a', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 47, 'ACT-8XENWV', 'approved', 1798530941032307, 'user:ana', 'reviewer', '{"digest":"v1:ca22f77ad99f0f4b5a6eefd656c648e8e4dead220071da2a11d2986e1b220bec","admin_seq":10}', 'ca6a035d3eb757b20f68a876f0e484453a78dd6abc9925383ef341a0edbec918', '5f5c76168be61a2f1d1137e6f57ade30b92c0b2e1847026001a963c77de7b4bb', 'DA5MOZUEHVDOWSWLZFLQRD6P6M', 'fine', '', '');
INSERT INTO public.events VALUES ('client/42', 48, 'ACT-9981PM', 'queued', 1798530941045562, 'agent:bot', '', '{"digest":"v1:67db5770fdad181e70e461650024d9670378aea1145088ffff1eecd29d1f6785","terms":{"kind":"tool_call","call":{"via":"proxy","upstream":"billing","tool":"refund"},"ranking":{"severity":20,"caller_weight":50},"expires_at":"2026-12-29T08:05:41.045562Z","run_within_seconds":3600},"bar":{"proof_required":"host","approvals_required":1}}', '', 'd25cd710c1c47a18f899336637540d8df13f02fd6204219999f58846d386a44d', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 49, 'ACT-9981PM', 'approved', 1798530941083788, 'user:ana', 'reviewer', '{"digest":"v1:67db5770fdad181e70e461650024d9670378aea1145088ffff1eecd29d1f6785","admin_seq":10}', '', 'c6305ee1c62f53f7777bb651cf7f16f21dc373248b5dcb571e045549d52bd639', '', '', '', '');
INSERT INTO public.events VALUES ('client/42', 50, 'ACT-9981PM', 'granted', 1798530941083788, 'user:ana', 'reviewer', '', '18bc45ed166f15f42a7f60c94e13988a36be0d3f33c5a0500890e5009b8756ec', 'fa09330c51a56ecfc0f10770aa3c918050b706556d574bafd9ceb4a892e5adef', 'QTJ5FHIIVHPXSUCRUSPHY3WZS2', '', '', '{"id":"ACT-9981PM","topic":"client/42","requester":"agent:bot","tool":"billing: refund","any":["n"],"uses":20,"used":0,"granted_by":"user:ana","granted_at":"2026-12-29T07:55:41.083788Z","expires_at":"2026-12-29T08:55:41.083788Z"}');
INSERT INTO public.grants VALUES ('ACT-Y9GHPE', 'client/42', 'agent:bot', 'billing: refund', '["n"]', '', 20, 1, 'user:ana', 1798523680517678, 1798527280517678, 1798523680606185, '');
INSERT INTO public.grants VALUES ('ACT-9981PM', 'client/42', 'agent:bot', 'billing: refund', '["n"]', '', 20, 0, 'user:ana', 1798530941083788, 1798534541083788, NULL, '');
INSERT INTO public.items VALUES ('ACT-36XE98', 'client/42', 1, 'wire', 'modified', 'succeeded', 81, 1798523680200411, 1578009599000000, NULL, 1798523680265562, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'user:ana', 'agent:bot', 'reviewer', '{"proof_required":"chat","approvals_required":2}', '[{"by":"user:ben","proof":"reviewer","at":"2026-12-29T05:54:40.253114Z","admin_seq":1},{"by":"user:ana","proof":"reviewer","at":"2026-12-29T05:54:40.265562Z","admin_seq":1}]', 'two people', '{"severity":80,"caller_weight":50}', '', '', '', '', 'f7353bf60b3fa3036f46de995881e9ad41bbf43ce296a688499b7da504087a8c', '3e2f0696a9d09b925c340aec6f178dc7695e8bdad3e30fd80babeb3f99c36448', 'v1:5c8157c0c11ae4bb5fc4a7f4d3ccd715db3efb759b850e1963bc1c356c99045b', 'HWGEWRPAGQOKZ7BVH7EDKK6QDL', '請求書 ‮<b>', 'fine', '{"severity":"high"}', '', '{"payee":"한빛상사","id":9007199254740993,"amount":9.90}', '{"payee":"한빛상사","id":9007199254740993,"amount":10.10}', '{"ref":1.50}', '');
INSERT INTO public.items VALUES ('ACT-87K72V', 'client/42', 2, 'email', 'expired', '', 20, 1798523680208679, NULL, 1798523740208679, 1798523740208679, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"chat","approvals_required":1}', '', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:00718c35bba7a211e69695cf2995604a4e3fda873f38a1aa87b31b52ed9f4258', 'FX6C22UXTFL76UUIHF2WMEG5XW', 'Charge the client', '', '{}', '', '{"to":"kim@example.com"}', '', '', '');
INSERT INTO public.items VALUES ('ACT-MT8CV4', 'client/42', 4, 'email', 'rejected', '', 20, 1798523680232991, NULL, NULL, 1798523680244983, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'user:ben', '', 'reviewer', '{"proof_required":"chat","approvals_required":1}', '', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:c4b8b352e5ce1476ced701ed6774d633cfbde863c63e46f8c1f725b21a943603', 'UMSDOUWBHZVB7WD77MWJ442PTX', 'Charge the client', 'wrong
address', '{}', '', '{"to":"lee@example.com"}', '', '', '');
INSERT INTO public.items VALUES ('ACT-BYSTRW', 'client/42', 9, 'email', 'cancelled', '', 20, 1798523680297223, NULL, NULL, 1798523680320779, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'agent:bot', '', 'chat', '{"proof_required":"chat","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-29T05:54:40.305302Z","admin_seq":1}]', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:0e51087de19a4774acfc0f11fb2211c48e1bb5fd466307667244e87e6352723a', 'NEY7AB5HIXVZJRRL7MO4NIDX7B', 'Charge the client', '', '{}', '', '{}', '', '', '');
INSERT INTO public.items VALUES ('ACT-JA2FBR', 'client/42', 13, 'tool_call', 'approved', 'stale', 20, 1798523680338215, NULL, 1798524280338215, 1798523680369440, 1798527280369440, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-29T05:54:40.36944Z","admin_seq":1}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', '262f5e25fc94e217ed46d9de2ccc85cf5c8c5150704e16e05609487f3f5b2351', '', 'v1:e9501ecbaceec2b96805967cb8c9e22b4b4a2d95308ddcd39c1d1211f5d372b7', 'THBQZDUZWMKT7YZCVHVH2JQ5T5', 'billing: refund', 'fine', '{}', '{"definition":"d1","pins":[{"kind":"file","name":"/srv/a","state":"s1"}]}', '{"n":1}', '', '{"reason":"the tool''s definition changed after the call was held"}', '');
INSERT INTO public.items VALUES ('ACT-914NK0', 'client/42', 17, 'tool_call', 'approved', 'lapsed', 20, 1798523680407809, NULL, 1798524280407809, 1798523680412482, 1798527280412482, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-29T05:54:40.412482Z","admin_seq":1}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', 'eb2444bac8fdb58fea1478d0300e0d8ea44ae1e838d02be996a69f9b5c27a437', '', 'v1:16ba155651b261960a9c5b854b9e4d581f0bd0865132f05c4d841f0e3f71a96e', 'XKTMMZ3STBVESRNL72ODHK24NE', 'billing: refund', 'fine', '{}', '{"definition":"d1","pins":[{"kind":"file","name":"/srv/a","state":"s1"}]}', '{"n":2}', '', '', '');
INSERT INTO public.items VALUES ('ACT-8R7AW4', 'client/42', 19, 'tool_call', 'approved', 'failed', 20, 1798523680426902, NULL, 1798524280426902, 1798523680457231, 1798527280457231, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', 'agent:bot', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-29T05:54:40.457231Z","admin_seq":1}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', 'call-1', '', '9c9b29f115faaf2ce860afc288a1b75d9401a0fc7d5c1b8c19752d8493ffeb77', '', 'v1:9e03a225a77f0a583e3a156554f0668d990511cb82eb1f7aace09b7b307c6932', 'ZNZ7UPFS4BY4MKMBEJXYN2JSQB', 'billing: refund', 'fine', '{}', '{"definition":"d1","pins":[{"kind":"file","name":"/srv/a","state":"s1"}]}', '{"n":3}', '', '', '');
INSERT INTO public.items VALUES ('ACT-G8KK35', 'client/42', 22, 'tool_call', 'rejected', '', 20, 1798523680484252, NULL, 1798524280484252, 1798523680484252, NULL, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', '', '', '', '{"proof_required":"host","approvals_required":1}', '', 'never', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"drop"}', '', '', '6d5c2b00260f67ebf8a96c15f43f546c83bcd99de0a703267ab06c309ba7eb80/denied', '', 'v1:9161ee76042236308c5df65d16e6af815cab38af9a1dd4233597c0f78bd2170a', 'RKAIRRFY3K3CJRTLGHJY7MLO53', 'billing: drop', 'the rule matches', '{}', '', '{"table":"users"}', '', '', '');
INSERT INTO public.items VALUES ('ACT-Y9GHPE', 'client/42', 24, 'tool_call', 'approved', 'lapsed', 20, 1798523680498451, NULL, 1798524280498451, 1798523680517678, 1798527280517678, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-29T05:54:40.517678Z","admin_seq":1}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', 'c1444cf6fced04723256a99d1ea04b3a673c3d27ca9719e90074b490bc839ad2', '', 'v1:08461b719cab1746a83630ce9f9a6a947574eedbcdc67db5e1c25afd0728e011', 'JDKVWIT366QKAX7LQSQ2PFFLJG', 'billing: refund', '', '{}', '', '{"n":4,"to":"a"}', '', '', '');
INSERT INTO public.items VALUES ('ACT-M6XWD3', 'client/42', 27, 'tool_call', 'approved', 'stale', 20, 1798523680567269, NULL, 1798524280567269, 1798523680567269, 1798527280567269, NULL, NULL, NULL, NULL, NULL, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-29T05:54:40.567269Z"}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', 'ACT-Y9GHPE', 'fb0931dda11b7b24454ff72c38eefd59f696d3988e6c8537c8cf82ebbcb91904', '', 'v1:13d34510a2ab0b8171c93734f7bc4686157a3fce80552db2bf992fb76e4e9e62', 'TGVLXKYCL5E3NLD65KO5WT3LCD', 'billing: refund', '', '{}', '', '{"n":5,"to":"a"}', '', '{"reason":"the grant that approved it has been withdrawn"}', '');
INSERT INTO public.items VALUES ('ACT-H9AKXF', 'client/42', 31, 'email', 'modified', '', 20, 1798523680632972, NULL, NULL, 1798523680647091, NULL, 1798523680660979, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"chat","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-29T05:54:40.647091Z","admin_seq":1}]', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:961a6c805a46637129bc240cf64129bee62eeb13323edb74340ee67e661dbe6d', '', '[erased]', '', '{}', '', '{}', '{}', '', '');
INSERT INTO public.items VALUES ('ACT-HQG42Q', 'client/42', 36, 'email', 'pending', '', 70, 1798530880800200, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"chat","approvals_required":1}', '', '', '{"fixed":70,"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:acde8bdde4baa6164df82ebc5e7f30ef0f3b85fc3268a223dc3856e4e3d372c1', '7HRJLEB7ZDSS5BO4I5KKBFLOPX', 'Charge the client', '', '{}', '', '{"to":"choi@example.com"}', '', '', '');
INSERT INTO public.items VALUES ('ACT-3B1YMA', 'client/7', 1, 'email', 'pending', '', 20, 1798530880809813, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"chat","approvals_required":1}', '', '', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:4a65b207cfefbac000292e8b4e8c0861e8613361f8c9a11f1bf389aa400c109c', 'ZG735KNUHFGJ3I3GBULHZXEHF4', 'Charge the client', '', '{}', '', '{}', '', '', '');
INSERT INTO public.items VALUES ('ACT-SZC4B1', 'client/42', 40, 'payroll', 'modified', '', 20, 1798530940958530, NULL, NULL, 1798530940981244, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', 'user:dan', '', 'passkey', '{"proof_required":"passkey","approvals_required":2}', '[{"by":"user:cho","proof":"passkey","at":"2026-12-29T07:55:40.965552Z","admin_seq":10},{"by":"user:dan","proof":"passkey","at":"2026-12-29T07:55:40.981244Z","admin_seq":10}]', 'signed', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:6dddc4080989784a8da97caf2357bfabb5c3fef5fe13868d1098a0da7f65447d', 'FMGCMAX2BEZ3LT5HJ456G2DZ2U', 'Charge the client', '', '{}', '', '{"amount":90.00,"memo":"\u00e9"}', '{"amount":100.00}', '', '');
INSERT INTO public.items VALUES ('ACT-YHAWVE', 'client/42', 43, 'payroll', 'pending', '', 20, 1798530940993886, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"passkey","approvals_required":2}', '[{"by":"user:dan","proof":"passkey","at":"2026-12-29T07:55:41.004006Z","admin_seq":10}]', 'signed', '{"severity":20,"caller_weight":50}', '', '', '', '', '', '', 'v1:06c4dc74b73f606935f911297943a4f89e9f8d28b7f40714bd25ad71e8497c51', 'LHCVDTA6Z33HHHVPIB4TZXQ6PO', 'Charge the client', '', '{}', '', '{"amount":7}', '', '', '');
INSERT INTO public.items VALUES ('ACT-P6TGFJ', 'client/42', 45, 'email', 'pending', '', 20, 1798530941015021, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 'agent:bot', '', '', '', '{"proof_required":"chat","approvals_required":1}', '', '', '{"severity":20,"caller_weight":50}', '', '', '', '', 'a681edf419842c6c4e9d7bf0f34baa32527fcac80230dcc29a0723edebbdea19', 'f0385fd32c2f82c51504be746097595c561d572b46732259a7ffd9bd44b4dd58', 'v1:4aa80efd226bb18d54ff8ec394170165fd5a61f937cdcc28e7fbe80485e49111', 'L42BDSBG7B7GFT3ARI6Y6YL6IH', 'Charge the client', '', '{}', '', '{"to":"han@example.com"}', '', '', '');
INSERT INTO public.items VALUES ('ACT-8XENWV', 'client/42', 46, 'tool_call', 'approved', '', 20, 1798530941024785, NULL, 1798531541024785, 1798530941032307, 1798534541032307, NULL, NULL, NULL, NULL, 1798534541032307, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-29T07:55:41.032307Z","admin_seq":10}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', '012abe4dbbf1466375ecb7840e0c06783d728b49b69f0a02318f55267a79315d', '', 'v1:ca22f77ad99f0f4b5a6eefd656c648e8e4dead220071da2a11d2986e1b220bec', 'KO2OGOLSX653RWKI6BZLNTLXC2', 'billing: refund', 'fine', '{}', '', '{"n":6}', '', '', '');
INSERT INTO public.items VALUES ('ACT-9981PM', 'client/42', 48, 'tool_call', 'approved', '', 20, 1798530941045562, NULL, 1798531541045562, 1798530941083788, 1798534541083788, NULL, NULL, NULL, NULL, 1798534541083788, 3600000000000, 'agent:bot', 'user:ana', '', 'reviewer', '{"proof_required":"host","approvals_required":1}', '[{"by":"user:ana","proof":"reviewer","at":"2026-12-29T07:55:41.083788Z","admin_seq":10}]', '', '{"severity":20,"caller_weight":50}', '', '{"via":"proxy","upstream":"billing","tool":"refund"}', '', '', '099cc8099c5965647e0642cea06c38ee53be188340b1c324088ba196872730d3', '', 'v1:67db5770fdad181e70e461650024d9670378aea1145088ffff1eecd29d1f6785', 'MULE3PG6STQE3IHTCVG4N6RUAH', 'billing: refund', '', '{}', '', '{"n":7,"to":"b"}', '', '', '');
INSERT INTO public.marks VALUES ('client/42', 'content', '66e1af2ab93e64c4f15a12920023005c9b12442b5cd659905c2db1f36b819a4c', '', 'ACT-MT8CV4', 1798523680244983, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '05d39c3a573217cb46f090b2a08aa2924c69bdd84eda8173d8e6fa8b88f2bf31', '', 'ACT-36XE98', 1798523680265562, 1);
INSERT INTO public.marks VALUES ('client/42', 'party', '한빛상사', '', 'ACT-36XE98', 1798523680265562, 1);
INSERT INTO public.marks VALUES ('client/42', 'amount', '4d5e7d287abd5743e98d08023a5ce13e84c236a8b842a62de6f4cfa5aa3f253a', '0000000000000000009.9000', 'ACT-36XE98', 1798523680265562, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', 'bc51633e185e0f1e32a1f0959422b3065c5c457cb15785029441601f961ce198', '', 'ACT-BYSTRW', 1798523680305302, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', 'b3a8ae2d1dbc2d5f1aee7a63b59617ea5607de2181e7bed0c4ce921516e06fb2', '', 'ACT-JA2FBR', 1798523680369440, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '4e1802c18d8d8619462b0a9a977b0f3149a925186785d32b21111e8ce3c311e4', '', 'ACT-914NK0', 1798523680412482, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '7cdab931c697aa75a5049460f55c7eec50a84b9b9318ddae9f5d749386fbae12', '', 'ACT-8R7AW4', 1798523680457231, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '1ac4f9e723d8a6b68984507a03b8e452767653b03d7bcfa444bb251c95d8338b', '', 'ACT-Y9GHPE', 1798523680517678, 1);
INSERT INTO public.marks VALUES ('client/42', 'party', 'a', '', 'ACT-Y9GHPE', 1798523680517678, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '21598bfcc8390125b8142e3bc956cbdc2f426f178b0738e22759aaca9dc716ae', '', 'ACT-SZC4B1', 1798530940981244, 1);
INSERT INTO public.marks VALUES ('client/42', 'amount', 'd1fa9dd8fede8de3af38db8157ab497bc68f5ae9f99fc2572458224f6ae5ac48', '0000000000000000090.0000', 'ACT-SZC4B1', 1798530940981244, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '9b96e01898941959014abad0cfd351852331ee1b4b2faa92b27d2a8fa88392a2', '', 'ACT-8XENWV', 1798530941032307, 1);
INSERT INTO public.marks VALUES ('client/42', 'content', '95a3e366255abc968b671d83db8ad4bb194a8aa1e20c72ee759a2889d6fb1bfd', '', 'ACT-9981PM', 1798530941083788, 1);
INSERT INTO public.marks VALUES ('client/42', 'party', 'b', '', 'ACT-9981PM', 1798530941083788, 1);
INSERT INTO public.notify_cursors VALUES ('target', 'client/42', 50);
INSERT INTO public.notify_outbox VALUES ('target', 'client/42', 1, 'queued', 'ACT-36XE98', 1798523680200411, 1798530941091359, 1798534541091359, 0, '');
INSERT INTO public.notify_targets VALUES ('', 1798523680166493, '', NULL, 0, '', NULL, 0, 0, NULL);
INSERT INTO public.notify_targets VALUES ('target', 1798523680166493, '', NULL, 1, 'it answered 503', 1798530941091359, 0, 0, NULL);
INSERT INTO public.passkeys VALUES ('UlJXVllCWEc2UVhWUURJS1ZCU0k1S0xXV1I=', 'cho', 'wWHczkWLa8qKIJYCo1Bm5ho8mRgysocZ4CwvoI8m3I8=', 'MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEA3XI84db8i3/utcJhILBoxqgut0Own0ntFWbtk6E1v4u8ErcdHa8cj0uI+SyOqSndc54bXDZB38apuEiEECuTQ==', 'approvals.example.com', 'test', 1798530940944608, 1798530940965552, 0, NULL);
INSERT INTO public.passkeys VALUES ('TEVLQ1Y1QlJRSlhIVklBRkJQNk5YQVhENzY=', 'dan', 'RtzCB9V4b/ZykFA1d6GwXw6FRk/aBfY4GEmaLWaQtNs=', 'MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE0EnmyBRvXoHR0qpMWNdiZpXInuYr2TIjI4qYW1KgJIMs7+UNil/T1Fi+Kcy8mIbd9SeGYgHcXS0HrROKzf8nsg==', 'approvals.example.com', 'test', 1798530940956478, 1798530941004006, 0, NULL);
INSERT INTO public.search VALUES (1798523680200411, 1, 'ACT-36XE98', 'act-36xe98
wire
請求書 <b>
payee: 한빛상사, amount: 9.90, id: 9007199254740993
fine', 'client/42', 'modified', 'succeeded', 'wire');
INSERT INTO public.search VALUES (1798523680208679, 2, 'ACT-87K72V', 'act-87k72v
email
charge the client
to: kim@example.com
', 'client/42', 'expired', 'expired', 'email');
INSERT INTO public.search VALUES (1798523680232991, 4, 'ACT-MT8CV4', 'act-mt8cv4
email
charge the client
to: lee@example.com
wrong address', 'client/42', 'rejected', 'rejected', 'email');
INSERT INTO public.search VALUES (1798523680297223, 9, 'ACT-BYSTRW', 'act-bystrw
email
charge the client
', 'client/42', 'cancelled', 'cancelled', 'email');
INSERT INTO public.search VALUES (1798523680338215, 13, 'ACT-JA2FBR', 'act-ja2fbr
tool_call
billing: refund
n: 1
fine', 'client/42', 'approved', 'stale', 'tool_call');
INSERT INTO public.search VALUES (1798523680407809, 17, 'ACT-914NK0', 'act-914nk0
tool_call
billing: refund
n: 2
fine', 'client/42', 'approved', 'lapsed', 'tool_call');
INSERT INTO public.search VALUES (1798523680426902, 19, 'ACT-8R7AW4', 'act-8r7aw4
tool_call
billing: refund
n: 3
fine', 'client/42', 'approved', 'failed', 'tool_call');
INSERT INTO public.search VALUES (1798523680484252, 22, 'ACT-G8KK35', 'act-g8kk35
tool_call
billing: drop
table: users
the rule matches', 'client/42', 'rejected', 'denied', 'tool_call');
INSERT INTO public.search VALUES (1798523680498451, 24, 'ACT-Y9GHPE', 'act-y9ghpe
tool_call
billing: refund
to: a, n: 4
', 'client/42', 'approved', 'lapsed', 'tool_call');
INSERT INTO public.search VALUES (1798523680567269, 27, 'ACT-M6XWD3', 'act-m6xwd3
tool_call
billing: refund
to: a, n: 5
', 'client/42', 'approved', 'stale', 'tool_call');
INSERT INTO public.search VALUES (1798523680632972, 31, 'ACT-H9AKXF', 'act-h9akxf', 'client/42', 'modified', 'modified', 'email');
INSERT INTO public.search VALUES (1798530880800200, 36, 'ACT-HQG42Q', 'act-hqg42q
email
charge the client
to: choi@example.com
', 'client/42', 'pending', 'pending', 'email');
INSERT INTO public.search VALUES (1798530880809813, 1, 'ACT-3B1YMA', 'act-3b1yma
email
charge the client
', 'client/7', 'pending', 'pending', 'email');
INSERT INTO public.search VALUES (1798530940958530, 40, 'ACT-SZC4B1', 'act-szc4b1
payroll
charge the client
amount: 90.00, memo: é
', 'client/42', 'modified', 'unclaimed', 'payroll');
INSERT INTO public.search VALUES (1798530940993886, 43, 'ACT-YHAWVE', 'act-yhawve
payroll
charge the client
amount: 7
', 'client/42', 'pending', 'pending', 'payroll');
INSERT INTO public.search VALUES (1798530941015021, 45, 'ACT-P6TGFJ', 'act-p6tgfj
email
charge the client
to: han@example.com
', 'client/42', 'pending', 'pending', 'email');
INSERT INTO public.search VALUES (1798530941024785, 46, 'ACT-8XENWV', 'act-8xenwv
tool_call
billing: refund
n: 6
fine', 'client/42', 'approved', 'unclaimed', 'tool_call');
INSERT INTO public.search VALUES (1798530941045562, 48, 'ACT-9981PM', 'act-9981pm
tool_call
billing: refund
to: b, n: 7
', 'client/42', 'approved', 'unclaimed', 'tool_call');
INSERT INTO public.servers VALUES ('server', 1798530941104137);
INSERT INTO public.settings VALUES ('key_fingerprint', '1aafbbce3d2ccf5b');
INSERT INTO public.settings VALUES ('withdrawals_due', '');
INSERT INTO public.settings VALUES ('inbox_url', 'https://approvals.example.com');
INSERT INTO public.sign_ins VALUES ('eb1c388fe054d631925a1cb85db71da9ab9c9bd609892a0187f7e1ff79e9a162', 'cookie', 'ana', 'a phone', 1798530940916678, 1801122940916678);
INSERT INTO public.store_identity VALUES ('J6PIYM4Q4QJPYCHYNLNBJTFESQ');
INSERT INTO public.submissions VALUES ('form', 1798534541105336, '');
INSERT INTO public.topics VALUES ('*admin', 10, '739b1e9b0c5dbe227a3a5db3ccd44ec520e10e63e3d305ea2357366d471606b8', 1798530940956478, 0, 10);
INSERT INTO public.topics VALUES ('client/42', 50, 'fa09330c51a56ecfc0f10770aa3c918050b706556d574bafd9ceb4a892e5adef', 1798530941083788, 3, 50);
INSERT INTO public.topics VALUES ('client/7', 1, 'fb5612a71f788ec430fcd6a23feb369e204931f37c95688815d5f00221aabb2a', 1798530880809813, 1, 1);
INSERT INTO public.upstream_sign_ins VALUES ('billing', 'target', 'a8739ef286e96a37fa1f9ef2203aa83211798bbdd0c7d9911a094634672d0565e72a');
INSERT INTO public.users VALUES ('admin', 'admin', '["*"]', '', NULL, '', NULL, '', 0, 0, NULL, '', '', '', '', NULL, NULL, '', NULL);
INSERT INTO public.users VALUES ('ana', 'reviewer', '["*"]', 'ana@example.com', 1798523680183250, 'cc897dd0a2945f4fe1d66eb2db23d304bf811c0705305eb54c9640fa9020c3a5', NULL, 'cb69a996e743eaa711f6fd27704b2a80c3d5d716b14155de6576244f39bac709d5e701642f2bc3a9b6a871b47a200a0ac4c0359d2a6f293d3efcf0fb', 59951029, 0, NULL, '', '', '', '', NULL, NULL, '', NULL);
INSERT INTO public.users VALUES ('bot', 'agent', '["client/*"]', '', 1798530880860631, '5c61c7e31b30bd4db5c1ddb98b568818bdcff7ff554db750c324e6f23130b350', NULL, '', 0, 0, NULL, '', '', '', '', NULL, NULL, '', NULL);
INSERT INTO public.users VALUES ('cho', 'reviewer', '["*"]', '', 1798530940931685, '0fa927c9237b1995d3ec40d8938b8b43495c39fcec8ec17e3a6f40f3c87c7432', NULL, '', 0, 0, NULL, '', '', '', '', NULL, NULL, '', NULL);
INSERT INTO public.users VALUES ('dan', 'reviewer', '["*"]', '', 1798530940948656, '456e12ca653485457b62d284b6bf1828cf8d8693bc2d71258bf6abd70a0a26b0', NULL, '', 0, 0, NULL, '', '', '', '', NULL, NULL, '', NULL);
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
