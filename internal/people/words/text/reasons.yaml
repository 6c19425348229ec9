# One sentence for each approval.Reason, written for a person.

reason.role_lacks_right:
  en: "Your role ({0}) does not allow this. Ask an administrator."
  ko: "현재 역할({0})로는 할 수 없는 작업입니다. 관리자에게 문의하세요."
  ja: "現在の役割（{0}）ではこの操作はできません。管理者に依頼してください。"
reason.outside_topics:
  en: "That is outside your topics. Ask an administrator."
  ko: "담당 주제가 아닙니다. 관리자에게 문의하세요."
  ja: "担当のトピックの範囲外です。管理者に依頼してください。"
reason.text_too_long:
  en: "That text has {0} characters, and at most {1} fit. Shorten it."
  ko: "{0}자를 입력했습니다. {1}자 이내로 줄여 주세요."
  ja: "{0}文字あります。{1}文字以内にしてください。"
reason.content_too_large:
  en: "The content would be too large or too deeply nested. Shorten it."
  ko: "내용이 너무 크거나 중첩이 너무 깊습니다. 줄여 주세요."
  ja: "内容が大きすぎるか、入れ子が深すぎます。短くしてください。"
reason.bad_date:
  en: "“{0}” is not a date that can be used. Write the year first, as in 2027-03-04."
  ko: "“{0}”은(는) 쓸 수 없는 날짜입니다. 2027-03-04처럼 연도부터 입력하세요."
  ja: "「{0}」は使えない日付です。2027-03-04 のように年から入力してください。"
reason.period_reversed:
  en: "The last day is before the first. Swap the two dates."
  ko: "종료일이 시작일보다 앞섭니다. 두 날짜를 바꿔 주세요."
  ja: "終了日が開始日より前です。日付を入れ替えてください。"
reason.record_broken:
  en: "This topic’s record fails verification, so it was not exported. It may have been altered or damaged. Tell whoever runs Countersign: countersign audit verify shows where."
  ko: "이 주제의 기록이 검증을 통과하지 못해 내보내지 않았습니다. 변조되었거나 손상되었을 수 있습니다. 운영자에게 알리세요. countersign audit verify 명령으로 위치를 확인할 수 있습니다."
  ja: "このトピックの記録が検証に失敗したため、出力していません。改ざんまたは破損の可能性があります。運用担当者に連絡してください。countersign audit verify で箇所を確認できます。"

reason.content_changed:
  en: "Someone edited this item while you were reading it, so your verdict was not recorded. Read it again."
  ko: "읽는 동안 다른 사람이 항목을 수정해서 결재가 기록되지 않았습니다. 다시 확인하세요."
  ja: "確認中に他の人がこの項目を編集したため、判断は記録されていません。もう一度確認してください。"
reason.policy_denies:
  en: "A rule forbids this content, so it was not approved. Change it, or reject the item."
  ko: "규칙이 금지하는 내용이어서 승인되지 않았습니다. 내용을 고치거나 반려하세요."
  ja: "ルールで禁止されている内容のため、承認されていません。内容を直すか、却下してください。"
reason.own_request:
  en: "You asked for this, so it was not approved. Someone else must."
  ko: "본인이 요청한 항목이어서 승인되지 않았습니다. 다른 사람이 승인해야 합니다."
  ja: "自分が依頼した項目のため、承認されていません。他の人の承認が必要です。"
reason.not_named:
  en: "It was not approved, because its rule names other reviewers: {0}."
  ko: "규칙에 다른 결재자가 지정되어 있어 승인되지 않았습니다: {0}."
  ja: "ルールで別の承認者が指定されているため、承認されていません（{0}）。"
reason.needs_proof:
  en: "Not approved yet: this takes your {0}."
  ko: "아직 승인되지 않았습니다. {0}가 필요합니다."
  ja: "まだ承認されていません。{0}が必要です。"
reason.fields_misfit:
  en: "Nothing was changed, because these fields are missing or have a value that is not allowed: {0}"
  ko: "다음 항목이 빠졌거나 허용되지 않는 값이어서 아무것도 바뀌지 않았습니다: {0}"
  ja: "次の欄が不足しているか、使えない値のため、何も変更していません: {0}"
reason.edit_misfits:
  en: "The tool would not accept these values, so nothing was changed. Check each field that you changed or removed."
  ko: "도구가 받아들이지 않는 값이어서 아무것도 바뀌지 않았습니다. 수정하거나 삭제한 항목을 확인하세요."
  ja: "ツールが受け付けない値のため、何も変更していません。変更または削除した欄を確認してください。"
reason.cannot_remove:
  en: "A field cannot be removed from this call, because the agent’s app could put it back. Give it another value, or reject the call."
  ko: "에이전트 앱이 되돌릴 수 있어 이 호출에서는 필드를 삭제할 수 없습니다. 다른 값을 입력하거나 반려하세요."
  ja: "エージェントのアプリが元に戻す可能性があるため、この呼び出しではフィールドを削除できません。別の値にするか、却下してください。"
reason.no_vote:
  en: "You have no approval on this item to withdraw."
  ko: "이 항목에는 철회할 내 승인이 없습니다."
  ja: "この項目には、撤回できるあなたの承認がありません。"
reason.grant_prefix:
  en: "The command does not start with “{0}”, so nothing was approved. Use its own first words."
  ko: "명령이 “{0}”(으)로 시작하지 않아 아무것도 승인하지 않았습니다. 명령의 앞부분 단어를 그대로 입력하세요."
  ja: "コマンドが「{0}」で始まっていないため、何も承認していません。コマンドの先頭の語をそのまま入力してください。"
reason.grant_uses:
  en: "Enter a number of calls from 1 to {0}. Nothing was approved."
  ko: "횟수는 1부터 {0}까지 입력하세요. 아무것도 승인하지 않았습니다."
  ja: "回数は1から{0}までで入力してください。何も承認していません。"
reason.not_grantable:
  en: "This call needs a code, a passkey or several people, so it cannot give a grant. Approve it without one."
  ko: "인증 코드, 패스키 또는 여러 사람이 필요한 호출이어서 사전 허용을 할 수 없습니다. 허용 없이 승인하세요."
  ja: "確認コード、パスキー、または複数人が必要な呼び出しのため、事前許可はできません。許可せずに承認してください。"

reason.code_malformed:
  en: "A code has 6 digits. Enter the one that your app shows now."
  ko: "코드는 6자리 숫자입니다. 지금 앱에 표시된 코드를 입력하세요."
  ja: "コードは6桁の数字です。いまアプリに表示されているコードを入力してください。"
reason.code_wrong:
  en: "That code is not right. Enter the one that your app shows now."
  ko: "코드가 맞지 않습니다. 지금 앱에 표시된 코드를 입력하세요."
  ja: "コードが違います。いまアプリに表示されているコードを入力してください。"
reason.code_used:
  en: "That code has been used. Wait for your app to show the next one."
  ko: "이미 사용한 코드입니다. 앱에 다음 코드가 나오면 입력하세요."
  ja: "使用済みのコードです。アプリに次のコードが出るまで待ってください。"
reason.codes_locked:
  en: "After too many wrong codes, yours are locked until {0}."
  ko: "코드를 여러 번 틀려서 {0}까지 잠겼습니다."
  ja: "コードの誤りが続いたため、{0} までロックされています。"
reason.code_of_other_secret:
  en: "That code does not come from the key on this page. Check that your app has this key and that your phone’s clock is right."
  ko: "이 페이지의 키로 만든 코드가 아닙니다. 앱에 이 키를 등록했는지, 휴대전화 시각이 맞는지 확인하세요."
  ja: "このページのキーから作られたコードではありません。アプリにこのキーが登録されているか、端末の時刻が正しいか確認してください。"
reason.needs_current_code:
  en: "Also enter a code from the app that you already use."
  ko: "이미 사용 중인 앱의 코드도 입력하세요."
  ja: "現在お使いのアプリのコードも入力してください。"
reason.needs_factor:
  en: "Confirm this with your passkey or a code. If you have lost them, an administrator can reset them."
  ko: "패스키나 인증 코드로 확인하세요. 분실했다면 관리자가 초기화할 수 있습니다."
  ja: "パスキーか確認コードで確認してください。紛失した場合は管理者がリセットできます。"
reason.sign_in_too_old:
  en: "This takes a sign-in from the last hour. Sign in again with a new link."
  ko: "로그인한 지 1시간 안에만 할 수 있습니다. 새 링크로 다시 로그인하세요."
  ja: "ログインから1時間以内に限り行えます。新しいリンクでログインし直してください。"
reason.passkey_refused:
  en: "The passkey was not accepted, so nothing was changed. Try again with one of yours, and unlock it with your fingerprint, face or PIN."
  ko: "패스키가 확인되지 않아 아무것도 바뀌지 않았습니다. 본인의 패스키를 지문, 얼굴 또는 PIN으로 확인해 다시 시도하세요."
  ja: "パスキーを確認できなかったため、何も変更していません。ご自身のパスキーを指紋、顔、PIN で解除してやり直してください。"
reason.passkey_enrolled:
  en: "That passkey has been added already."
  ko: "이미 추가된 패스키입니다."
  ja: "そのパスキーは追加済みです。"
reason.too_many_passkeys:
  en: "You can have {0} passkeys. Remove one first."
  ko: "패스키는 {0}개까지 등록할 수 있습니다. 먼저 하나를 삭제하세요."
  ja: "パスキーは{0}個までです。先に1つ削除してください。"

reason.bad_name:
  en: "A name starts with a letter or a digit, and has no spaces. It may also hold . _ - @ +"
  ko: "이름은 글자나 숫자로 시작해야 하며 공백을 쓸 수 없습니다. . _ - @ + 기호는 쓸 수 있습니다."
  ja: "名前は文字か数字で始め、空白は使えません。記号は . _ - @ + が使えます。"
reason.bad_email:
  en: "Enter one email address, such as name@example.com, or none."
  ko: "name@example.com 형식의 주소 하나만 입력하거나 비워 두세요."
  ja: "name@example.com の形式で1件だけ入力するか、空欄にしてください。"
reason.no_topics:
  en: "Enter the person’s topics, or * for all."
  ko: "담당 주제를 입력하세요. 전체는 *입니다."
  ja: "担当のトピックを入力してください。すべての場合は * です。"
reason.name_taken:
  en: "The name {0} is taken. Choose another."
  ko: "{0} 이름은 이미 사용 중입니다. 다른 이름을 입력하세요."
  ja: "{0} という名前は使用中です。別の名前にしてください。"
reason.no_such_user:
  en: "There is no such person. They may have been removed."
  ko: "해당 사용자가 없습니다. 삭제되었을 수 있습니다."
  ja: "そのメンバーはいません。削除された可能性があります。"
reason.built_in_user:
  en: "The built-in admin cannot be removed, and keeps its role, its topics and its codes."
  ko: "기본 admin은 삭제할 수 없으며 역할, 주제, 인증 코드가 유지됩니다."
  ja: "組み込みの admin は削除できず、役割、トピック、確認コードも外せません。"
