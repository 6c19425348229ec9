nav.account: {en: "Your account", ko: "내 계정", ja: "アカウント"}
nav.people: {en: "People", ko: "사용자", ja: "メンバー"}
role.reviewer: {en: "Reviewer", ko: "결재자", ja: "承認者"}
role.auditor: {en: "Auditor", ko: "감사자", ja: "監査担当"}
role.admin: {en: "Administrator", ko: "관리자", ja: "管理者"}

account.offer: {en: "Sign in next time without a link.", ko: "다음부터는 링크 없이 로그인하세요.", ja: "次回からリンクなしでログインできます。"}
account.set_up: {en: "Set one up", ko: "등록하기", ja: "登録する"}
account.remove: {en: "Remove", ko: "삭제", ja: "削除"}
account.qr: {en: "QR code of the text below", ko: "아래 내용의 QR 코드", ja: "下の文字列の QR コード"}
account.stale:
  en: "You have no passkey or codes yet, so changes here take a sign-in from the last hour. Sign in again with a new link, then add a passkey."
  ko: "아직 패스키나 인증 코드가 없어서, 로그인한 지 1시간 안에만 변경할 수 있습니다. 새 링크로 다시 로그인한 뒤 패스키를 추가하세요."
  ja: "パスキーも確認コードも未登録のため、変更できるのはログインから1時間以内です。新しいリンクでログインし直し、パスキーを追加してください。"
account.last_factor:
  en: "This is your last passkey or code. Without one you cannot approve items that ask for it, and anyone with a sign-in link of yours could add their own."
  ko: "마지막 인증 수단입니다. 삭제하면 패스키나 코드가 필요한 항목을 승인할 수 없고, 내 로그인 링크를 가진 사람이 자기 인증 수단을 추가할 수 있습니다."
  ja: "最後の認証手段です。なくなると、それを必要とする項目を承認できず、あなたのログインリンクを持つ人が自分の認証手段を追加できてしまいます。"
account.confirm: {en: "Confirm that it is you", ko: "본인 확인", ja: "本人確認"}
account.confirm_passkey:
  en: "You will be asked for a passkey that you already have."
  ko: "이미 등록한 패스키로 확인합니다."
  ja: "登録済みのパスキーで確認します。"
account.confirm_code:
  en: "Enter a code from the app that you already use."
  ko: "이미 사용 중인 앱의 코드를 입력하세요."
  ja: "現在お使いのアプリのコードを入力してください。"
account.no_usable_factor:
  en: "Your passkeys belong to another address. Ask an administrator to reset them."
  ko: "등록한 패스키가 다른 주소용입니다. 관리자에게 초기화를 요청하세요."
  ja: "登録済みのパスキーは別のアドレス用です。管理者にリセットを依頼してください。"
account.sign_ins: {en: "Where you are signed in", ko: "로그인된 기기", ja: "ログイン中の端末"}
account.sign_ins_about:
  en: "Sign out any that you do not recognise."
  ko: "모르는 기기가 있으면 로그아웃하세요."
  ja: "心当たりのない端末はログアウトしてください。"
account.another_device: {en: "Sign in on another device", ko: "다른 기기에서 로그인", ja: "別の端末でログイン"}
account.this_browser: {en: "This browser", ko: "현재 브라우저", ja: "このブラウザ"}
account.signed_in: {en: "Since {0} · ends {1}", ko: "{0}부터 · {1} 만료", ja: "{0} から · {1}に終了"}
account.revoked: {en: "That browser is signed out.", ko: "해당 브라우저에서 로그아웃했습니다.", ja: "そのブラウザをログアウトしました。"}

passkey.title: {en: "Passkeys", ko: "패스키", ja: "パスキー"}
passkey.about:
  en: "Sign in and approve with your fingerprint, face or PIN."
  ko: "지문, 얼굴 또는 PIN으로 로그인하고 승인합니다."
  ja: "指紋、顔、PIN でログインと承認ができます。"
passkey.unavailable:
  en: "Passkeys need an inbox at localhost, or at a host name with HTTPS."
  ko: "패스키는 localhost 또는 HTTPS 호스트 이름에서만 쓸 수 있습니다."
  ja: "パスキーは localhost か、HTTPS のホスト名でのみ使えます。"
passkey.added: {en: "Added {0}", ko: "{0} 추가", ja: "{0} に追加"}
passkey.used: {en: "last used {0}", ko: "{0} 사용", ja: "最終使用 {0}"}
passkey.unused: {en: "not used yet", ko: "아직 사용 안 함", ja: "未使用"}
passkey.other_site: {en: "Only for {0}", ko: "{0} 전용", ja: "{0} 専用"}
passkey.gone: {en: "That passkey has been removed already.", ko: "이미 삭제된 패스키입니다.", ja: "そのパスキーは削除済みです。"}
passkey.second: {en: "How to add a passkey on another device", ko: "다른 기기에 패스키를 추가하는 방법", ja: "別の端末にパスキーを追加するには"}
passkey.second_how:
  en: "Set up codes here first. Then choose “Sign in on another device”, add a passkey there, and confirm it with a code. Without codes, the other device must be able to use your present passkey, for example by scanning a QR code with your phone; or ask an administrator for a reset."
  ko: "먼저 이곳에서 인증 코드를 설정하세요. 그다음 “다른 기기에서 로그인”을 선택하고, 그 기기에서 패스키를 추가한 뒤 코드로 확인합니다. 인증 코드가 없으면 휴대전화로 QR 코드를 스캔하는 등의 방법으로 기존 패스키를 쓸 수 있어야 합니다. 관리자에게 초기화를 요청해도 됩니다."
  ja: "先にここで確認コードを設定します。次に「別の端末でログイン」を選び、その端末でパスキーを追加してコードで確認します。確認コードがない場合は、スマートフォンで QR コードを読み取るなどして、今のパスキーを使える必要があります。管理者にリセットを依頼することもできます。"
passkey.second_here:
  en: "Is your present passkey on another device? Your browser may offer to use it from there. If not, set up codes on that device first, and confirm here with a code."
  ko: "기존 패스키가 다른 기기에 있나요? 브라우저가 그 기기의 패스키를 쓰도록 안내할 수 있습니다. 안 된다면 그 기기에서 먼저 인증 코드를 설정하고, 여기서 코드로 확인하세요."
  ja: "今のパスキーが別の端末にある場合、ブラウザからその端末を使えることがあります。使えなければ、先にその端末で確認コードを設定し、ここでコードを入力してください。"
passkey.or_code:
  en: "Enter a code, or leave it empty to use your passkey."
  ko: "코드를 입력하거나, 비워 두고 패스키를 사용하세요."
  ja: "コードを入力するか、空欄のままパスキーを使ってください。"
passkey.failed:
  en: "No passkey was given, so nothing was changed. Try again."
  ko: "패스키가 확인되지 않아 아무것도 바뀌지 않았습니다. 다시 시도하세요."
  ja: "パスキーを確認できなかったため、何も変更していません。やり直してください。"
passkey.duplicate:
  en: "This device already has a passkey of yours."
  ko: "이 기기에는 이미 패스키가 있습니다."
  ja: "この端末にはすでにパスキーがあります。"
passkey.elsewhere:
  en: "Passkeys work only at {0}. Open the inbox there."
  ko: "패스키는 {0}에서만 쓸 수 있습니다. 그 주소로 접속하세요."
  ja: "パスキーは {0} でのみ使えます。そのアドレスで開いてください。"
passkey.needs_script:
  en: "Passkeys need JavaScript."
  ko: "패스키를 쓰려면 JavaScript가 필요합니다."
  ja: "パスキーには JavaScript が必要です。"

codes.title: {en: "One-time codes", ko: "인증 코드", ja: "確認コード"}
codes.about:
  en: "Approve with a 6-digit code from an authenticator app, also at a terminal or in a chat."
  ko: "인증 앱의 6자리 코드로 승인합니다. 터미널이나 채팅에서도 쓸 수 있습니다."
  ja: "認証アプリの6桁のコードで承認します。ターミナルやチャットでも使えます。"
codes.on: {en: "On", ko: "사용 중", ja: "有効"}
codes.set_up: {en: "Set up codes", ko: "인증 코드 설정", ja: "確認コードを設定"}
codes.replace: {en: "Move to another app", ko: "다른 앱으로 변경", ja: "別のアプリに変更"}
codes.scan:
  en: "Scan this with an authenticator app, or type the key into it."
  ko: "인증 앱으로 스캔하거나 아래 키를 입력하세요."
  ja: "認証アプリで読み取るか、下のキーを入力してください。"
codes.open_app: {en: "Open in an app on this device", ko: "이 기기의 앱에서 열기", ja: "この端末のアプリで開く"}
codes.first: {en: "The code that the app now shows", ko: "앱에 새로 표시된 코드", ja: "アプリに新しく表示されたコード"}
codes.save: {en: "Turn codes on", ko: "인증 코드 사용", ja: "有効にする"}
codes.done:
  en: "Codes are on. That one is spent, so approve with the next."
  ko: "인증 코드를 설정했습니다. 승인할 때는 다음 코드를 사용하세요."
  ja: "確認コードを設定しました。承認には次のコードを使ってください。"

people.about:
  en: "Who can sign in here. Agents and tokens are managed with the command countersign user."
  ko: "이곳에 로그인할 수 있는 사람입니다. 에이전트와 토큰은 countersign user 명령으로 관리합니다."
  ja: "ここにログインできる人です。エージェントとトークンは countersign user コマンドで管理します。"
people.name: {en: "Name", ko: "이름", ja: "名前"}
people.name_hint:
  en: "Without spaces. Rules and the record use this name."
  ko: "공백 없이 입력하세요. 규칙과 기록에 이 이름이 쓰입니다."
  ja: "空白は使えません。ルールと記録にこの名前が使われます。"
people.email: {en: "Email address (optional)", ko: "이메일 주소 (선택)", ja: "メールアドレス（任意）"}
people.email_hint:
  en: "Lets them ask for a sign-in link themselves."
  ko: "본인이 직접 로그인 링크를 요청할 수 있습니다."
  ja: "本人がログインリンクを請求できるようになります。"
people.role: {en: "Role", ko: "역할", ja: "役割"}
people.role_hint:
  en: "A reviewer decides. An auditor reads and exports. An administrator does both, and manages people."
  ko: "결재자는 결재하고, 감사자는 열람과 내보내기를 합니다. 관리자는 둘 다 하고 사용자도 관리합니다."
  ja: "承認者は判断し、監査担当は閲覧とエクスポートをします。管理者は両方に加えてメンバーを管理します。"
people.topics_hint:
  en: "Such as client/42 or client/*, one on each line or with commas between. A lone * means all."
  ko: "client/42, client/*처럼 줄이나 쉼표로 구분해 입력하세요. *만 쓰면 전체입니다."
  ja: "client/42 や client/* のように、改行かカンマで区切ります。* だけならすべてです。"
people.factors: {en: "Passkeys and codes", ko: "패스키와 인증 코드", ja: "パスキーと確認コード"}
people.passkeys: {en: "1 passkey|{0} passkeys", ko: "패스키 {0}개", ja: "パスキー {0}個"}
people.codes: {en: "Codes", ko: "인증 코드", ja: "確認コード"}
people.no_factor: {en: "Links only", ko: "링크만 사용", ja: "リンクのみ"}
people.actions: {en: "Actions", ko: "작업", ja: "操作"}
people.link: {en: "Sign-in link", ko: "로그인 링크", ja: "ログインリンク"}
people.edit: {en: "Change", ko: "변경", ja: "変更"}
people.edit_title: {en: "Change {0}", ko: "{0} 사용자 변경", ja: "{0} を変更"}
people.add: {en: "Add a person", ko: "사용자 추가", ja: "メンバーを追加"}

link.title: {en: "Sign-in link for {0}", ko: "{0} 로그인 링크", ja: "{0} のログインリンク"}
link.about:
  en: "Scan it, or pass it on privately. It works once, and expires {0}."
  ko: "스캔하거나 본인에게만 전달하세요. 한 번만 쓸 수 있고 {0} 만료됩니다."
  ja: "読み取るか、本人だけに渡してください。1回だけ使え、{0}に失効します。"
link.spent:
  en: "This link has been used or has ended. Showing this page changed nothing."
  ko: "이미 사용되었거나 만료된 링크입니다. 이 페이지를 열어도 아무것도 바뀌지 않습니다."
  ja: "このリンクは使用済みか無効です。このページを表示しても何も変わりません。"
link.hidden:
  en: "A link is shown only for a few minutes. Make a new one if you need it."
  ko: "링크는 몇 분 동안만 표시됩니다. 필요하면 새로 만드세요."
  ja: "リンクは数分間だけ表示されます。必要なら新しく作ってください。"
link.local:
  en: "This address works only on this computer. For a phone, start the server with --public-url."
  ko: "이 주소는 이 컴퓨터에서만 열립니다. 휴대전화에서 쓰려면 서버를 --public-url 옵션으로 시작하세요."
  ja: "このアドレスはこのコンピューターでしか開けません。スマートフォンで使うには、--public-url を付けてサーバーを起動してください。"
link.finish: {en: "Done", ko: "완료", ja: "完了"}

# Each change that is confirmed has a question, its effect and a button.
link.ask: {en: "Make a sign-in link for {0}?", ko: "{0} 로그인 링크를 만들까요?", ja: "{0} のログインリンクを作りますか？"}
link.effect:
  en: "Whoever opens it first is signed in under that name."
  ko: "링크를 처음 연 사람이 그 이름으로 로그인됩니다."
  ja: "最初に開いた人が、その名前でログインします。"
link.do: {en: "Make the link", ko: "링크 만들기", ja: "リンクを作る"}
passkey_add.ask: {en: "Add the new passkey?", ko: "새 패스키를 추가할까요?", ja: "新しいパスキーを追加しますか？"}
passkey_add.effect:
  en: "It will sign in and approve as you."
  ko: "이 패스키로 로그인하고 승인할 수 있게 됩니다."
  ja: "このパスキーでログインと承認ができるようになります。"
passkey_add.do: {en: "Add a passkey", ko: "패스키 추가", ja: "パスキーを追加"}
passkey_add.done: {en: "The passkey is added.", ko: "패스키를 추가했습니다.", ja: "パスキーを追加しました。"}
passkey_remove.ask: {en: "Remove the passkey “{0}”?", ko: "“{0}” 패스키를 삭제할까요?", ja: "パスキー「{0}」を削除しますか？"}
passkey_remove.effect:
  en: "It stops working at once. What it has approved stays approved."
  ko: "즉시 쓸 수 없게 됩니다. 이미 한 승인은 그대로 유지됩니다."
  ja: "すぐに使えなくなります。これまでの承認はそのまま残ります。"
passkey_remove.do: {en: "Remove the passkey", ko: "패스키 삭제", ja: "パスキーを削除"}
passkey_remove.done: {en: "The passkey is removed.", ko: "패스키를 삭제했습니다.", ja: "パスキーを削除しました。"}
codes_remove.ask: {en: "Turn codes off?", ko: "인증 코드를 해제할까요?", ja: "確認コードを無効にしますか？"}
codes_remove.effect:
  en: "The codes in your app stop working at once."
  ko: "앱의 코드는 즉시 쓸 수 없게 됩니다."
  ja: "アプリのコードはすぐに使えなくなります。"
codes_remove.do: {en: "Turn codes off", ko: "인증 코드 해제", ja: "無効にする"}
codes_remove.done: {en: "Codes are off.", ko: "인증 코드를 해제했습니다.", ja: "確認コードを無効にしました。"}
person_add.ask: {en: "Add {0}?", ko: "{0} 사용자를 추가할까요?", ja: "{0} を追加しますか？"}
person_add.effect:
  en: "You will get a sign-in link to pass on."
  ko: "전달할 로그인 링크가 만들어집니다."
  ja: "本人に渡すログインリンクが作られます。"
person_add.do: {en: "Add and get a link", ko: "추가하고 링크 받기", ja: "追加してリンクを作る"}
person_update.ask: {en: "Change {0}?", ko: "{0} 사용자를 변경할까요?", ja: "{0} を変更しますか？"}
person_update.effect:
  en: "They keep their sign-ins, passkeys and codes. Their approvals that have not run yet, and their grants, end wherever they can no longer decide."
  ko: "로그인, 패스키, 인증 코드는 유지됩니다. 더 이상 결재할 수 없는 주제에서는 아직 실행되지 않은 승인과 사전 허용이 무효가 됩니다."
  ja: "ログイン、パスキー、確認コードはそのままです。判断できなくなるトピックでは、未実行の承認と事前許可が無効になります。"
person_update.do: {en: "Save changes", ko: "변경 사항 저장", ja: "変更を保存"}
person_update.done: {en: "Changed {0}.", ko: "{0} 사용자를 변경했습니다.", ja: "{0} を変更しました。"}
person_reset.ask: {en: "Reset {0}?", ko: "{0} 사용자를 초기화할까요?", ja: "{0} をリセットしますか？"}
person_reset.effect:
  en: "Use this for a lost device. They are signed out everywhere, and their passkeys, codes, grants and approvals that have not run yet end. You get a link with which they start again. The built-in admin keeps its codes."
  ko: "기기를 분실했을 때 사용하세요. 모든 기기에서 로그아웃되고 패스키, 인증 코드, 사전 허용, 아직 실행되지 않은 승인이 무효가 됩니다. 다시 시작할 링크가 만들어집니다. 기본 admin의 인증 코드는 유지됩니다."
  ja: "端末を紛失したときに使います。すべての端末からログアウトされ、パスキー、確認コード、事前許可、未実行の承認が無効になります。やり直すためのリンクが作られます。組み込みの admin の確認コードは残ります。"
person_reset.do: {en: "Reset", ko: "초기화", ja: "リセット"}
person_reset.done:
  en: "{0} has been reset and signed out everywhere."
  ko: "{0} 사용자를 초기화하고 모든 기기에서 로그아웃했습니다."
  ja: "{0} をリセットし、すべての端末からログアウトしました。"
person_remove.ask: {en: "Remove {0}?", ko: "{0} 사용자를 삭제할까요?", ja: "{0} を削除しますか？"}
person_remove.effect:
  en: "Their sign-ins, passkeys, codes and token end at once. What they decided stays on record."
  ko: "로그인, 패스키, 인증 코드, 토큰이 즉시 무효가 됩니다. 결재 기록은 남습니다."
  ja: "ログイン、パスキー、確認コード、トークンはすぐに無効になります。判断の記録は残ります。"
person_remove.do: {en: "Remove this person", ko: "사용자 삭제", ja: "メンバーを削除"}
person_remove.done: {en: "Removed {0}.", ko: "{0} 사용자를 삭제했습니다.", ja: "{0} を削除しました。"}
