list.topics: {en: "Topics", ko: "주제", ja: "トピック"}
list.all_topics: {en: "All topics", ko: "모든 주제", ja: "すべてのトピック"}
list.waiting: {en: "{0} waiting", ko: "대기 {0}건", ja: "承認待ち {0}件"}
list.select: {en: "Select {0}", ko: "{0} 선택", ja: "{0} を選択"}
list.select_all: {en: "Select all shown", ko: "표시된 항목 모두 선택", ja: "表示中の項目をすべて選択"}
list.approve_selected: {en: "Approve…", ko: "승인…", ja: "承認…"}
list.reject_selected: {en: "Reject…", ko: "반려…", ja: "却下…"}
list.due: {en: "Due {0}", ko: "기한 {0}", ja: "期限 {0}"}
list.expires: {en: "Expires {0}", ko: "{0} 만료", ja: "{0}に失効"}
list.obstacle: {en: "Open to see why you cannot approve", ko: "승인할 수 없는 이유는 열어서 확인", ja: "承認できない理由は開いて確認"}
list.voted: {en: "You have approved", ko: "내 승인 완료", ja: "あなたは承認済み"}
list.more: {en: "Show more", ko: "더 보기", ja: "さらに表示"}
list.first_only:
  en: "These are the {0} most urgent. Others appear as you decide."
  ko: "가장 급한 {0}건입니다. 처리하는 대로 나머지가 나타납니다."
  ja: "優先度の高い{0}件です。処理すると残りが表示されます。"
list.empty: {en: "Nothing is waiting for you", ko: "대기 중인 항목이 없습니다", ja: "承認待ちの項目はありません"}
list.empty_hint:
  en: "When an agent asks for approval, its request appears here."
  ko: "에이전트가 승인을 요청하면 여기에 나타납니다."
  ja: "エージェントが承認を求めると、ここに表示されます。"

review.title_approve:
  en: "Approve this item?|Approve these {0} items?"
  ko: "{0}건을 승인할까요?"
  ja: "{0}件を承認しますか？"
review.title_reject: {en: "Reject this item?|Reject these {0} items?", ko: "{0}건을 반려할까요?", ja: "{0}件を却下しますか？"}
review.confirm_approve: {en: "Approve|Approve {0} items", ko: "{0}건 승인", ja: "{0}件を承認"}
review.confirm_reject: {en: "Reject|Reject {0} items", ko: "{0}건 반려", ja: "{0}件を却下"}
review.done_approve: {en: "You approved {0} items.", ko: "{0}건을 승인했습니다.", ja: "{0}件を承認しました。"}
review.done_reject: {en: "You rejected {0} items.", ko: "{0}건을 반려했습니다.", ja: "{0}件を却下しました。"}
review.partly:
  en: "Your verdict was recorded for {0} of {1} items."
  ko: "{1}건 중 {0}건을 처리했습니다."
  ja: "{1}件中{0}件を処理しました。"
review.some_wait:
  en: "You agreed to {1} items. 1 of them still needs someone else.|You agreed to {1} items. {0} of them still need someone else."
  ko: "{1}건에 동의했습니다. 그중 {0}건은 다른 사람의 승인이 더 필요합니다."
  ja: "{1}件に同意しました。うち{0}件は、さらに他の人の承認が必要です。"
review.waits: {en: "Waiting for another approval.", ko: "추가 승인을 기다립니다.", ja: "追加の承認を待っています。"}
review.line: {en: "{0}: {1}", ko: "{0}: {1}", ja: "{0}：{1}"}
review.own_note: {en: "Your note on this item", ko: "이 항목에 쓴 메모", ja: "この項目へのメモ"}
review.skipped: {en: "Not included", ko: "제외된 항목", ja: "対象外の項目"}
review.none_chosen:
  en: "Select at least one item first."
  ko: "먼저 항목을 하나 이상 선택하세요."
  ja: "先に項目を1件以上選択してください。"
review.settled: {en: "It is no longer waiting: {0}.", ko: "더 이상 대기 중이 아닙니다: {0}.", ja: "すでに承認待ちではありません（{0}）。"}
review.needs_factor:
  en: "It takes a code or a passkey. Open it to approve it."
  ko: "인증 코드나 패스키가 필요합니다. 항목을 열어서 승인하세요."
  ja: "確認コードまたはパスキーが必要です。項目を開いて承認してください。"
review.too_large:
  en: "It is too large to show with the others. Open it to decide."
  ko: "다른 항목과 함께 표시하기에는 너무 큽니다. 항목을 열어서 처리하세요."
  ja: "他の項目と一緒に表示するには大きすぎます。項目を開いて処理してください。"
