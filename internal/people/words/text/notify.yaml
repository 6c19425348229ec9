notify.needed: {en: "Approval needed|{0} approvals needed", ko: "결재 요청 {0}건", ja: "承認依頼 {0}件"}
notify.expiring:
  en: "Approval expires soon|{0} approvals expire soon"
  ko: "곧 만료되는 결재 {0}건"
  ja: "まもなく失効する承認依頼 {0}件"
notify.withheld:
  en: "Title and topic left out after a refused message"
  ko: "전송이 거부되어 제목과 주제를 생략했습니다"
  ja: "送信を拒否されたため、タイトルとトピックを省略しました"
notify.expires: {en: "expires in {0}", ko: "{0} 후 만료", ja: "{0}後に失効"}
notify.seconds: {en: "{0} s", ko: "{0}초", ja: "{0}秒"}
notify.minutes: {en: "{0} min", ko: "{0}분", ja: "{0}分"}
notify.more: {en: "And {0} more", ko: "외 {0}건", ja: "ほか{0}件"}
notify.open: {en: "Open in Countersign", ko: "Countersign에서 열기", ja: "Countersign で開く"}
notify.test: {en: "Countersign test", ko: "Countersign 테스트", ja: "Countersign のテスト"}
notify.test_title: {en: "Notifications reach this target", ko: "알림이 이곳에 도착합니다", ja: "通知はここに届きます"}
notify.test_details:
  en: "Sent to {0} by countersign notify test"
  ko: "countersign notify test 명령이 {0}(으)로 보냈습니다"
  ja: "countersign notify test が {0} に送信しました"
notify.escalated:
  en: "Approval still needed|{0} approvals still needed"
  ko: "아직 처리되지 않은 결재 요청 {0}건"
  ja: "未対応の承認依頼 {0}件"
notify.for: {en: "escalated to {0}", ko: "{0} 님에게 전달", ja: "{0} にエスカレーション"}
