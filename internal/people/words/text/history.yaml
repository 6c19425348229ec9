history.search: {en: "Search title, summary, note or ID", ko: "제목, 요약, 메모, ID 검색", ja: "タイトル・概要・メモ・IDを検索"}
history.topic: {en: "Topic", ko: "주제", ja: "トピック"}
history.status: {en: "Status", ko: "상태", ja: "状態"}
history.kind: {en: "Kind", ko: "종류", ja: "種類"}
history.since: {en: "From", ko: "시작일", ja: "開始日"}
history.until: {en: "To", ko: "종료일", ja: "終了日"}
history.any: {en: "Any", ko: "전체", ja: "すべて"}
history.unclaimed: {en: "Not picked up", ko: "미착수", ja: "未着手"}
history.filter: {en: "Filter", ko: "조회", ja: "絞り込む"}
history.item: {en: "Item", ko: "항목", ja: "項目"}
history.decided_by: {en: "Decided by", ko: "결재자", ja: "決裁者"}
history.created: {en: "Asked", ko: "요청 일시", ja: "依頼日時"}
history.empty: {en: "No items match.", ko: "조건에 맞는 항목이 없습니다.", ja: "該当する項目はありません。"}
history.range: {en: "{0}–{1} of {2}", ko: "{2}건 중 {0}–{1}", ja: "{2}件中 {0}–{1}"}
history.newer: {en: "Newer", ko: "이전", ja: "前へ"}
history.older: {en: "Older", ko: "다음", ja: "次へ"}
