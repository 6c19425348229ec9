error.title: {en: "That did not work", ko: "처리하지 못했습니다", ja: "処理できませんでした"}
error.no_page: {en: "There is no page at this address.", ko: "이 주소에는 페이지가 없습니다.", ja: "このアドレスにページはありません。"}
error.no_item:
  en: "There is no such item in your topics. Check the address."
  ko: "담당 주제에 해당 항목이 없습니다. 주소를 확인하세요."
  ja: "担当のトピックにその項目はありません。アドレスを確認してください。"
error.foreign_form:
  en: "This form is out of date or came from another site, so nothing was changed. Reload the page and try again."
  ko: "오래되었거나 다른 사이트에서 보낸 양식이어서 아무것도 바꾸지 않았습니다. 페이지를 새로 고친 뒤 다시 시도하세요."
  ja: "フォームが古いか別のサイトから送られたため、何も変更していません。ページを再読み込みしてやり直してください。"
error.form_too_large:
  en: "The form is too large. Go back and shorten it."
  ko: "입력한 내용이 너무 큽니다. 돌아가서 줄여 주세요."
  ja: "入力内容が大きすぎます。戻って短くしてください。"
error.sent_before:
  en: "This form was sent earlier, so nothing was done again. Open the page afresh to see how things stand."
  ko: "이미 보낸 양식이어서 다시 처리하지 않았습니다. 페이지를 새로 열어 현재 상태를 확인하세요."
  ja: "このフォームは送信済みのため、再度は処理していません。ページを開き直して現在の状態を確認してください。"
error.form_unreadable:
  en: "The form could not be read, so nothing was changed. Reload the page and try again."
  ko: "양식을 읽을 수 없어 아무것도 바꾸지 않았습니다. 페이지를 새로 고친 뒤 다시 시도하세요."
  ja: "フォームを読み取れなかったため、何も変更していません。ページを再読み込みしてやり直してください。"

refusal.invalid_argument:
  en: "Something that was entered is not valid. Nothing was changed."
  ko: "입력한 값이 올바르지 않습니다. 아무것도 바뀌지 않았습니다."
  ja: "入力内容が正しくありません。何も変更していません。"
refusal.unauthenticated: {en: "Sign in again to do this.", ko: "다시 로그인해야 합니다.", ja: "もう一度ログインしてください。"}
refusal.forbidden:
  en: "This is not allowed. Nothing was changed."
  ko: "허용되지 않는 작업입니다. 아무것도 바뀌지 않았습니다."
  ja: "この操作は許可されていません。何も変更していません。"
refusal.proof_required:
  en: "This takes a current code or a passkey, and no valid one was given. Nothing was changed."
  ko: "유효한 인증 코드나 패스키가 필요합니다. 아무것도 바뀌지 않았습니다."
  ja: "有効な確認コードまたはパスキーが必要です。何も変更していません。"
refusal.not_found: {en: "That could not be found.", ko: "찾을 수 없습니다.", ja: "見つかりませんでした。"}
refusal.conflict:
  en: "Things have changed since this page was shown. Nothing was changed."
  ko: "페이지를 연 뒤에 상황이 달라졌습니다. 아무것도 바뀌지 않았습니다."
  ja: "ページを開いた後に状況が変わりました。何も変更していません。"
refusal.too_large:
  en: "That is too long. Shorten it and try again."
  ko: "너무 깁니다. 줄인 뒤 다시 시도하세요."
  ja: "長すぎます。短くしてやり直してください。"
refusal.rate_limited:
  en: "There have been too many attempts. Wait and try again."
  ko: "시도 횟수가 너무 많습니다. 잠시 후 다시 시도하세요."
  ja: "試行回数が多すぎます。しばらくしてからやり直してください。"
refusal.unavailable:
  en: "Countersign could not finish. Check where things stand, then try again."
  ko: "처리를 마치지 못했습니다. 현재 상태를 확인한 뒤 다시 시도하세요."
  ja: "処理を完了できませんでした。現在の状態を確認してからやり直してください。"
