signin.title: {en: "Sign in", ko: "로그인", ja: "ログイン"}
signin.as: {en: "Sign in as {0}", ko: "{0} 계정으로 로그인", ja: "{0} としてログイン"}
signin.once:
  en: "This link works once. Use it in the browser where you will review."
  ko: "이 링크는 한 번만 쓸 수 있습니다. 결재에 사용할 브라우저에서 여세요."
  ja: "このリンクは1回だけ使えます。承認に使うブラウザで開いてください。"
signin.how:
  en: "Ask an administrator for a sign-in link, or run this where Countersign is installed:"
  ko: "관리자에게 로그인 링크를 요청하거나, Countersign이 설치된 컴퓨터에서 다음을 실행하세요."
  ja: "管理者にログインリンクを依頼するか、Countersign のあるコンピューターで次を実行してください。"
signin.spent:
  en: "This link has been used or has expired. Get a new one."
  ko: "이미 사용했거나 만료된 링크입니다. 새 링크를 받으세요."
  ja: "このリンクは使用済みか期限切れです。新しいリンクを取得してください。"
signin.ended:
  en: "You are no longer signed in, so nothing was changed."
  ko: "로그아웃된 상태여서 아무것도 바뀌지 않았습니다."
  ja: "ログアウトしているため、何も変更していません。"
signin.signed_out: {en: "You have signed out.", ko: "로그아웃했습니다.", ja: "ログアウトしました。"}
signin.email: {en: "Email address", ko: "이메일 주소", ja: "メールアドレス"}
signin.send: {en: "Email me a link", ko: "이메일로 링크 받기", ja: "メールでリンクを受け取る"}
signin.not_an_address:
  en: "Enter an email address, such as name@example.com."
  ko: "name@example.com 형식의 이메일 주소를 입력하세요."
  ja: "name@example.com の形式でメールアドレスを入力してください。"
signin.too_many:
  en: "Too many links have been asked for. Try again in a minute."
  ko: "링크 요청이 너무 많습니다. 1분 뒤에 다시 시도하세요."
  ja: "リンクの要求が多すぎます。1分後にやり直してください。"
signin.mailed:
  en: "If that address is registered here, a link is on its way. At most {0} are sent in {1} minutes, and each of them works."
  ko: "등록된 주소라면 곧 링크가 도착합니다. {1}분 동안 최대 {0}개를 보내며, 어느 것이든 쓸 수 있습니다."
  ja: "登録済みのアドレスであれば、まもなくリンクが届きます。送信は{1}分間に{0}通までで、どのリンクも使えます。"
signin.mail_subject:
  en: "Your Countersign sign-in link"
  ko: "Countersign 로그인 링크"
  ja: "Countersign のログインリンク"
signin.mail_body:
  en: "Open this link to sign in to Countersign as {0}:\n\n{1}\n\nIt works once, for {2} minutes. If you did not ask for it, ignore this message.\n"
  ko: "아래 링크를 열면 {0} 계정으로 Countersign에 로그인합니다.\n\n{1}\n\n{2}분 동안 한 번만 쓸 수 있습니다. 요청한 적이 없다면 이 메일을 무시하세요.\n"
  ja: "次のリンクを開くと、{0} として Countersign にログインします。\n\n{1}\n\n{2}分間、1回だけ有効です。心当たりがなければ、このメールは無視してください。\n"
signin.how_in_demo:
  en: "Use the link that the demo printed, or start the demo again for a new one."
  ko: "데모가 출력한 링크를 사용하세요. 새 링크가 필요하면 데모를 다시 시작하세요."
  ja: "デモが表示したリンクを使ってください。新しいリンクが必要なら、デモを起動し直してください。"
signin.passkey: {en: "Sign in with a passkey", ko: "패스키로 로그인", ja: "パスキーでログイン"}
signin.passkey_refused:
  en: "That passkey was not accepted. Try again, or sign in with a link."
  ko: "패스키가 확인되지 않았습니다. 다시 시도하거나 링크로 로그인하세요."
  ja: "パスキーを確認できませんでした。やり直すか、リンクでログインしてください。"
