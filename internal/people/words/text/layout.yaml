# Every file here maps keys to strings in each language. {0} and {1} stand for
# arguments, and "one|many" is chosen by the first.

language.name: {en: "English", ko: "한국어", ja: "日本語"}
nav.skip: {en: "Skip to content", ko: "본문으로 건너뛰기", ja: "本文へ移動"}
nav.pages: {en: "Pages", ko: "페이지", ja: "ページ"}
nav.inbox: {en: "Inbox", ko: "결재함", ja: "受信箱"}
nav.history: {en: "History", ko: "기록", ja: "履歴"}
nav.demo: {en: "Demo", ko: "데모", ja: "デモ"}
nav.back: {en: "Back to the inbox", ko: "결재함으로 돌아가기", ja: "受信箱に戻る"}
nav.back_to_history: {en: "Back to the history", ko: "기록으로 돌아가기", ja: "履歴に戻る"}
nav.close: {en: "Close", ko: "닫기", ja: "閉じる"}
nav.cancel: {en: "Go back", ko: "돌아가기", ja: "戻る"}
nav.view: {en: "View", ko: "보기", ja: "表示"}
nav.sign_out: {en: "Sign out", ko: "로그아웃", ja: "ログアウト"}
nav.language: {en: "Language", ko: "언어", ja: "言語"}
nav.theme: {en: "Theme", ko: "테마", ja: "テーマ"}
theme.auto: {en: "Auto", ko: "자동", ja: "自動"}
theme.light: {en: "Light", ko: "밝게", ja: "ライト"}
theme.dark: {en: "Dark", ko: "어둡게", ja: "ダーク"}
live.offline:
  en: "Not connected, so this page may be out of date. Trying again…"
  ko: "연결이 끊겨 최신 내용이 아닐 수 있습니다. 다시 연결하는 중…"
  ja: "接続が切れているため、最新でない可能性があります。再接続しています…"

keys.title: {en: "Keyboard shortcuts", ko: "단축키", ja: "キーボードショートカット"}
keys.move: {en: "Next and previous item", ko: "다음 항목, 이전 항목", ja: "次の項目、前の項目"}
keys.note: {en: "Write a note", ko: "메모 쓰기", ja: "メモを書く"}
keys.scroll: {en: "Read on in the item", ko: "항목 이어서 읽기", ja: "項目の続きを読む"}
keys.select: {en: "Select for a joint verdict", ko: "일괄 처리할 항목 선택", ja: "一括処理の対象に選ぶ"}
keys.open: {en: "Open on its own page", ko: "별도 페이지로 열기", ja: "単独のページで開く"}
keys.enabled: {en: "Use these shortcuts", ko: "단축키 사용", ja: "ショートカットを使う"}

actor.user: {en: "{0}", ko: "{0}", ja: "{0}"}
actor.agent: {en: "{0} (agent)", ko: "{0} (에이전트)", ja: "{0}（エージェント）"}
actor.local: {en: "{0} (local account)", ko: "{0} (로컬 계정)", ja: "{0}（ローカルアカウント）"}

time.layout: {en: "2 Jan 2006, 15:04 MST", ko: "2006년 1월 2일 15:04 MST", ja: "2006年1月2日 15:04 MST"}
time.in: {en: "in {0}", ko: "{0} 후", ja: "{0}後"}
time.ago: {en: "{0} ago", ko: "{0} 전", ja: "{0}前"}
time.in_moments: {en: "within a minute", ko: "1분 이내", ja: "1分以内"}
time.ago_moments: {en: "just now", ko: "방금 전", ja: "たった今"}
time.minutes: {en: "1 minute|{0} minutes", ko: "{0}분", ja: "{0}分"}
time.hours: {en: "1 hour|{0} hours", ko: "{0}시간", ja: "{0}時間"}
time.days: {en: "1 day|{0} days", ko: "{0}일", ja: "{0}日"}
