export.title: {en: "Export the record", ko: "기록 내보내기", ja: "記録のエクスポート"}
export.about:
  en: "An export holds every item of a topic with an event in the period: what was asked, who decided, what they changed and how it ended."
  ko: "기간 안에 이력이 있는 해당 주제의 모든 항목이 담깁니다. 요청 내용, 결재자, 수정 사항, 결과를 확인할 수 있습니다."
  ja: "期間内に履歴のある、そのトピックの全項目を出力します。依頼内容、決裁者、変更点、結果が含まれます。"
export.admin: {en: "Changes to users and settings", ko: "사용자 및 설정 변경", ja: "ユーザーと設定の変更"}
export.signed: {en: "Download signed file", ko: "서명된 파일 받기", ja: "署名付きファイルを保存"}
export.csv: {en: "Download CSV", ko: "CSV 받기", ja: "CSVを保存"}
export.verify: {en: "Verifying a signed file", ko: "서명된 파일 검증", ja: "署名付きファイルの検証"}
export.verify_about:
  en: "This works on any machine, with no access to this server. A CSV is for reading, and cannot be verified."
  ko: "이 서버에 접속하지 않고 어느 컴퓨터에서나 검증할 수 있습니다. CSV는 열람용이며 검증할 수 없습니다."
  ja: "このサーバーに接続せず、どのコンピューターでも検証できます。CSVは閲覧用で、検証はできません。"

event.erased: {en: "Text erased", ko: "내용 삭제", ja: "内容を消去"}
