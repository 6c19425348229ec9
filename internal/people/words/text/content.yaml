value.empty: {en: "empty", ko: "비어 있음", ja: "空"}
value.null: {en: "none", ko: "없음", ja: "なし"}
value.true: {en: "yes", ko: "예", ja: "はい"}
value.false: {en: "no", ko: "아니요", ja: "いいえ"}

key.to: {en: "To", ko: "받는 사람", ja: "宛先"}
key.from: {en: "From", ko: "보내는 사람", ja: "差出人"}
key.cc: {en: "Cc", ko: "참조", ja: "Cc"}
key.bcc: {en: "Bcc (hidden copy)", ko: "숨은 참조", ja: "Bcc（非表示の宛先）"}
key.reply_to: {en: "Reply to", ko: "회신 주소", ja: "返信先"}
key.subject: {en: "Subject", ko: "제목", ja: "件名"}
key.body: {en: "Body", ko: "본문", ja: "本文"}
key.attachments: {en: "Attachments", ko: "첨부 파일", ja: "添付ファイル"}
key.amount: {en: "Amount", ko: "금액", ja: "金額"}
key.currency: {en: "Currency", ko: "통화", ja: "通貨"}
key.payee: {en: "Payee", ko: "수취인", ja: "支払先"}
key.account: {en: "Account", ko: "계좌", ja: "口座"}
key.invoice: {en: "Invoice", ko: "청구서", ja: "請求書"}
key.customer: {en: "Customer", ko: "고객", ja: "顧客"}
key.name: {en: "Name", ko: "이름", ja: "名前"}
key.quantity: {en: "Quantity", ko: "수량", ja: "数量"}
key.total: {en: "Total", ko: "합계", ja: "合計"}
key.content: {en: "Content", ko: "내용", ja: "内容"}
key.error: {en: "Error", ko: "오류", ja: "エラー"}
key.command: {en: "Command", ko: "명령", ja: "コマンド"}
key.description: {en: "Description", ko: "설명", ja: "説明"}
key.path: {en: "Path", ko: "경로", ja: "パス"}
key.severity: {en: "Severity", ko: "심각도", ja: "重大度"}
key.caller_weight: {en: "Weight", ko: "가중치", ja: "重み"}
key.reason: {en: "Reason", ko: "사유", ja: "理由"}
