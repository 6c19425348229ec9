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
grant.offer_other: {en: "Choose what else to allow…", ko: "허용할 범위를 직접 선택…", ja: "許可する範囲を自分で選ぶ…"}
grant.offer: {en: "Approve, and allow similar calls…", ko: "승인하고 비슷한 호출도 허용…", ja: "承認して同様の呼び出しも許可…"}
grant.group: {en: "Review {0} similar calls together", ko: "비슷한 호출 {0}건 함께 검토", ja: "同様の呼び出し{0}件をまとめて確認"}
grant.legend: {en: "Also allow later calls like this", ko: "앞으로 비슷한 호출도 허용", ja: "今後の同様の呼び出しも許可"}
grant.for: {en: "For", ko: "기간", ja: "期間"}
grant.uses: {en: "At most this many calls", ko: "최대 횟수", ja: "最大回数"}
grant.prefix: {en: "Commands that start with these words", ko: "다음 단어로 시작하는 명령", ja: "次の語で始まるコマンド"}
grant.exact: {en: "Only this very command", ko: "이 명령과 똑같을 때만", ja: "このコマンドと同一の場合のみ"}
grant.prefix_hint:
  en: "Whatever follows these words passes unasked, options too. Leave it empty to allow only the same command."
  ko: "이 단어 뒤에는 옵션을 포함해 무엇이 와도 묻지 않고 통과합니다. 비워 두면 똑같은 명령만 허용합니다."
  ja: "この語の後は、オプションも含めて何が続いても確認なしで実行されます。空欄なら同一のコマンドだけを許可します。"
grant.hint:
  en: "A grant holds only for the same agent, topic, tool and folder."
  ko: "사전 허용은 에이전트, 주제, 도구, 폴더가 같을 때만 적용됩니다."
  ja: "事前許可は、エージェント、トピック、ツール、フォルダーが同じ場合にだけ適用されます。"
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
grant.revoked: {en: "Revoked: {0}", ko: "철회했습니다: {0}", ja: "取り消しました：{0}"}
grant.given:
  en: "Allowed: {0}. Until {1}, at most {2} times."
  ko: "허용했습니다: {0}. {1}까지 최대 {2}회."
  ja: "許可しました：{0}。{1} まで、最大{2}回。"
grant.covered:
  en: "That also approved 1 other call that was waiting.|That also approved {0} other calls that were waiting."
  ko: "대기 중이던 다른 호출 {0}건도 함께 승인되었습니다."
  ja: "待機中だった他の呼び出し{0}件も承認されました。"
grant.unrun:
  en: "The call with which it was given is still approved, and has not run: {0}"
  ko: "함께 승인한 호출은 여전히 승인 상태이며 아직 실행되지 않았습니다: {0}"
  ja: "一緒に承認した呼び出しは承認されたままで、まだ実行されていません：{0}"

pause.about:
  en: "A pause stops every held call from running, even with an approval or a grant. Calls that need no approval, and work that has started, go on."
  ko: "일시 정지하면 승인이나 사전 허용이 있어도 보류된 호출이 실행되지 않습니다. 승인이 필요 없는 호출과 이미 시작된 작업은 계속됩니다."
  ja: "一時停止すると、承認や事前許可があっても保留中の呼び出しは実行されません。承認が不要な呼び出しと、開始済みの作業は続きます。"
pause.on: {en: "Paused: no held call runs.", ko: "일시 정지 중: 보류된 호출이 실행되지 않습니다.", ja: "一時停止中：保留中の呼び出しは実行されません。"}
pause.runs_calls:
  en: "Agents can still pick up approved payments, emails and other queued items. Calls that need no approval, and work that has started, go on."
  ko: "승인된 결제, 이메일 등 결재 항목은 에이전트가 계속 착수할 수 있습니다. 승인이 필요 없는 호출과 이미 시작된 작업도 계속됩니다."
  ja: "承認済みの支払いやメールなどの依頼には、エージェントが引き続き着手できます。承認が不要な呼び出しと開始済みの作業も続きます。"
pause.runs_all:
  en: "No queued item can be picked up either. Calls that need no approval, and work that an agent has started or been cleared for, go on."
  ko: "결재 항목에도 착수할 수 없습니다. 승인이 필요 없는 호출과, 에이전트가 이미 시작했거나 승인을 전달받은 작업은 계속됩니다."
  ja: "依頼への着手もできません。承認が不要な呼び出しと、エージェントが開始済みか承認を伝えられた作業は続きます。"
pause.title: {en: "Pause", ko: "일시 정지", ja: "一時停止"}
pause.badge: {en: "Paused", ko: "정지 중", ja: "停止中"}
pause.change: {en: "Resume or change", ko: "재개 또는 변경", ja: "再開・変更"}
pause.who:
  en: "Only an administrator of all topics can pause or resume."
  ko: "모든 주제의 관리자만 일시 정지하거나 재개할 수 있습니다."
  ja: "一時停止と再開ができるのは、すべてのトピックの管理者だけです。"
pause.claims:
  en: "Also stop agents from picking up approved payments, emails and other queued items"
  ko: "승인된 결제, 이메일 등 결재 항목의 착수도 막기"
  ja: "承認済みの支払いやメールなどの依頼への着手も止める"
pause.claims_too: {en: "Stop queued items too", ko: "결재 항목도 정지", ja: "依頼への着手も止める"}
pause.paused: {en: "You have paused Countersign.", ko: "일시 정지했습니다.", ja: "一時停止しました。"}
pause.resumed:
  en: "Resumed. Approved work can run again."
  ko: "재개했습니다. 승인된 작업이 다시 실행됩니다."
  ja: "再開しました。承認済みの作業が再び実行されます。"
pause.pause: {en: "Pause", ko: "일시 정지", ja: "一時停止"}
pause.resume: {en: "Resume", ko: "재개", ja: "再開"}
