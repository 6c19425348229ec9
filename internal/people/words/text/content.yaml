value.empty: {en: "empty", ko: "비어 있음", ja: "空"}
value.null: {en: "none", ko: "없음", ja: "なし"}
value.true: {en: "yes", ko: "예", ja: "はい"}
value.false: {en: "no", ko: "아니요", ja: "いいえ"}
summary.more: {en: "and more", ko: "그 외", ja: "ほか"}
summary.counted: {en: "and {0} more", ko: "외 {0}개", ja: "ほか{0}件"}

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
key.due_date: {en: "Due date", ko: "지급 기한", ja: "支払期日"}
key.date: {en: "Date", ko: "날짜", ja: "日付"}
key.memo: {en: "Memo", ko: "메모", ja: "メモ"}
key.note: {en: "Note", ko: "비고", ja: "備考"}
key.notes: {en: "Notes", ko: "비고", ja: "備考"}
key.reference: {en: "Reference", ko: "참조 번호", ja: "参照番号"}
key.recipient: {en: "Recipient", ko: "받는 사람", ja: "受取人"}
key.recipients: {en: "Recipients", ko: "받는 사람 목록", ja: "受取人一覧"}
key.beneficiary: {en: "Beneficiary", ko: "수익자", ja: "受益者"}
key.vendor: {en: "Vendor", ko: "거래처", ja: "取引先"}
key.supplier: {en: "Supplier", ko: "공급처", ja: "仕入先"}
key.client: {en: "Client", ko: "고객사", ja: "クライアント"}
key.company: {en: "Company", ko: "회사", ja: "会社"}
key.bank: {en: "Bank", ko: "은행", ja: "銀行"}
key.bank_account: {en: "Bank account", ko: "은행 계좌", ja: "銀行口座"}
key.account_number: {en: "Account number", ko: "계좌 번호", ja: "口座番号"}
key.invoice_number: {en: "Invoice number", ko: "청구서 번호", ja: "請求書番号"}
key.invoice_id: {en: "Invoice ID", ko: "청구서 ID", ja: "請求書 ID"}
key.order: {en: "Order", ko: "주문", ja: "注文"}
key.order_id: {en: "Order ID", ko: "주문 ID", ja: "注文 ID"}
key.price: {en: "Price", ko: "가격", ja: "価格"}
key.unit_price: {en: "Unit price", ko: "단가", ja: "単価"}
key.subtotal: {en: "Subtotal", ko: "소계", ja: "小計"}
key.tax: {en: "Tax", ko: "세액", ja: "税額"}
key.fee: {en: "Fee", ko: "수수료", ja: "手数料"}
key.discount: {en: "Discount", ko: "할인", ja: "値引き"}
key.period: {en: "Period", ko: "기간", ja: "期間"}
key.deadline: {en: "Deadline", ko: "기한", ja: "期限"}
key.lines: {en: "Lines", ko: "명세", ja: "明細"}
key.items: {en: "Items", ko: "품목", ja: "品目"}
key.item: {en: "Item", ko: "품명", ja: "品名"}
key.title: {en: "Title", ko: "표제", ja: "タイトル"}
key.text: {en: "Text", ko: "텍스트", ja: "テキスト"}
key.message: {en: "Message", ko: "메시지", ja: "メッセージ"}
key.summary: {en: "Summary", ko: "요약", ja: "概要"}
key.comment: {en: "Comment", ko: "댓글", ja: "コメント"}
key.email: {en: "Email", ko: "이메일", ja: "メール"}
key.phone: {en: "Phone", ko: "전화번호", ja: "電話番号"}
key.address: {en: "Address", ko: "주소", ja: "住所"}
key.channel: {en: "Channel", ko: "채널", ja: "チャンネル"}
key.status: {en: "Status", ko: "상태", ja: "状態"}
key.type: {en: "Type", ko: "유형", ja: "種別"}
key.category: {en: "Category", ko: "분류", ja: "分類"}
key.source: {en: "Source", ko: "출처", ja: "送信元"}
key.destination: {en: "Destination", ko: "대상", ja: "送信先"}
key.file: {en: "File", ko: "파일", ja: "ファイル"}
key.files: {en: "Files", ko: "파일 목록", ja: "ファイル一覧"}
key.file_path: {en: "File path", ko: "파일 경로", ja: "ファイルのパス"}
key.filename: {en: "Filename", ko: "파일 이름", ja: "ファイル名"}
key.repository: {en: "Repository", ko: "저장소", ja: "リポジトリ"}
key.branch: {en: "Branch", ko: "브랜치", ja: "ブランチ"}
key.query: {en: "Query", ko: "쿼리", ja: "クエリ"}
key.diff: {en: "Diff", ko: "변경 내역", ja: "差分"}
key.old_string: {en: "Old text", ko: "기존 내용", ja: "変更前の文字列"}
key.new_string: {en: "New text", ko: "새 내용", ja: "変更後の文字列"}
key.timeout: {en: "Timeout", ko: "제한 시간", ja: "制限時間"}
key.environment: {en: "Environment", ko: "환경", ja: "環境"}
