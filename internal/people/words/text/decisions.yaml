flag.title: {en: "Worth a second look", ko: "한 번 더 확인하세요", ja: "もう一度ご確認ください"}
flag.badge: {en: "Check", ko: "확인 필요", ja: "要確認"}
flag.lookalike_domain:
  en: "{0} looks like {1}, but is another domain."
  ko: "{0}은(는) {1}와(과) 비슷하지만 다른 도메인입니다."
  ja: "{0} は {1} に似ていますが、別のドメインです。"
flag.bank_details_changed:
  en: "The bank details of {0} differ from those approved in {1}."
  ko: "{0}의 계좌 정보가 {1}에서 승인한 것과 다릅니다."
  ja: "{0} の口座情報が、{1} で承認したものと異なります。"
flag.invisible_characters:
  en: "There are invisible characters in {0}."
  ko: "{0}에 보이지 않는 문자가 있습니다."
  ja: "{0} に見えない文字が含まれています。"
flag.mixed_scripts:
  en: "{0} mixes alphabets."
  ko: "{0}에 서로 다른 문자 체계가 섞여 있습니다."
  ja: "{0} に異なる文字体系が混在しています。"
flag.large_amount:
  en: "{0} is far above the largest amount approved so far, {1}."
  ko: "금액 {0}은(는) 지금까지 승인한 최고액 {1}보다 훨씬 큽니다."
  ja: "金額 {0} は、これまでに承認した最高額 {1} を大きく上回ります。"
flag.rejected_before:
  en: "The same content was rejected in {1}."
  ko: "같은 내용이 {1}에서 반려되었습니다."
  ja: "同じ内容が {1} で却下されています。"
flag.already_done:
  en: "The same content was already approved in {1}."
  ko: "같은 내용이 {1}에서 이미 승인되었습니다."
  ja: "同じ内容が {1} ですでに承認されています。"
flag.new_recipient:
  en: "{0} has never been approved in this topic."
  ko: "{0}은(는) 이 주제에서 승인된 적이 없습니다."
  ja: "{0} は、このトピックで承認されたことがありません。"

pin.file: {en: "File", ko: "파일", ja: "ファイル"}
pin.script: {en: "Script", ko: "스크립트", ja: "スクリプト"}
pin.commit: {en: "Commit", ko: "커밋", ja: "コミット"}
pin.remote: {en: "Remote", ko: "원격 저장소", ja: "リモート"}
pin.about: {en: "If this changes, nothing runs", ko: "바뀌면 실행되지 않습니다", ja: "変更されると実行されません"}

nav.grants: {en: "Grants", ko: "사전 허용", ja: "事前許可"}
event.granted: {en: "Grant given", ko: "사전 허용", ja: "事前許可を付与"}
event.revoked: {en: "Grant revoked", ko: "사전 허용 철회", ja: "事前許可を取り消し"}
grant.about:
  en: "A grant lets calls like one that you approved pass without asking, for a limited time and number."
  ko: "사전 허용은 승인한 것과 비슷한 호출을 정해진 시간과 횟수 안에서 묻지 않고 통과시킵니다."
  ja: "事前許可があると、承認したものと同様の呼び出しは、決められた時間と回数の範囲で確認なしに実行されます。"
grant.none: {en: "No grant is in force.", ko: "유효한 사전 허용이 없습니다.", ja: "有効な事前許可はありません。"}
grant.offer: {en: "Approve, and allow similar calls…", ko: "승인하고 비슷한 호출도 허용…", ja: "承認して同様の呼び出しも許可…"}
grant.group: {en: "Review {0} similar calls together", ko: "비슷한 호출 {0}건 함께 검토", ja: "同様の呼び出し{0}件をまとめて確認"}
grant.legend: {en: "Also allow later calls like this", ko: "앞으로 비슷한 호출도 허용", ja: "今後の同様の呼び出しも許可"}
grant.for: {en: "For", ko: "기간", ja: "期間"}
grant.uses: {en: "At most this many calls", ko: "최대 횟수", ja: "最大回数"}
grant.prefix: {en: "Commands that start with these words", ko: "다음 단어로 시작하는 명령", ja: "次の語で始まるコマンド"}
grant.hint:
  en: "Everything else must be the same: the agent, the topic, the tool and its other arguments."
  ko: "에이전트, 주제, 도구와 나머지 인수는 모두 같아야 합니다."
  ja: "エージェント、トピック、ツール、その他の引数は、すべて同じである必要があります。"
grant.confirm: {en: "Approve and allow", ko: "승인하고 허용", ja: "承認して許可"}
grant.without: {en: "Approve without a grant", ko: "허용 없이 승인만", ja: "許可せずに承認のみ"}
grant.starting: {en: "starting with {0}", ko: "{0}(으)로 시작", ja: "{0} で始まるもの"}
grant.any: {en: "with any {0}", ko: "{0} 값은 무관", ja: "{0} の値は任意"}
grant.same: {en: "with the same arguments", ko: "인수가 같을 때", ja: "引数が同じもの"}
grant.by: {en: "Approved by grant", ko: "사전 허용으로 승인", ja: "事前許可による承認"}
grant.covers: {en: "Covers", ko: "대상", ja: "対象"}
grant.used: {en: "Used", ko: "사용", ja: "使用"}
grant.tally: {en: "{0} of {1} calls", ko: "{1}회 중 {0}회", ja: "{1}回中{0}回"}
grant.revoke: {en: "Revoke", ko: "철회", ja: "取り消す"}
grant.revoked: {en: "The grant is revoked.", ko: "사전 허용을 철회했습니다.", ja: "事前許可を取り消しました。"}

pause.about:
  en: "A pause stops every held call from running, even with an approval or a grant."
  ko: "일시 정지하면 승인이나 사전 허용이 있어도 보류된 호출이 실행되지 않습니다."
  ja: "一時停止すると、承認や事前許可があっても保留中の呼び出しは実行されません。"
pause.on:
  en: "Paused: no held call runs, even with an approval or a grant."
  ko: "일시 정지 중: 승인이나 사전 허용이 있어도 보류된 호출이 실행되지 않습니다."
  ja: "一時停止中：承認や事前許可があっても保留中の呼び出しは実行されません。"
pause.pause: {en: "Pause", ko: "일시 정지", ja: "一時停止"}
pause.resume: {en: "Resume", ko: "재개", ja: "再開"}
