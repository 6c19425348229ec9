# Single sign-on.

signin.sso: {en: "Sign in with single sign-on", ko: "SSO로 로그인", ja: "シングルサインオンでログイン"}
people.sso: {en: "Single sign-on", ko: "SSO", ja: "シングルサインオン"}
role.none: {en: "No access", ko: "권한 없음", ja: "アクセス権なし"}

reason.no_group:
  en: "You are in no group that has access here. Ask an administrator."
  ko: "이곳에 접근할 수 있는 그룹에 속해 있지 않습니다. 관리자에게 문의하세요."
  ja: "ここにアクセスできるグループに所属していません。管理者に依頼してください。"
reason.only_agents:
  en: "Your agents can connect now. Your groups do not give you access to the inbox itself."
  ko: "이제 에이전트를 연결할 수 있습니다. 소속 그룹에는 결재함을 열 권한이 없습니다."
  ja: "エージェントは接続できます。所属グループには、この画面を開く権限がありません。"
reason.managed_by_issuer:
  en: "{0} comes from single sign-on. Change their groups there."
  ko: "{0} 사용자는 SSO로 관리됩니다. 그곳에서 그룹을 변경하세요."
  ja: "{0} はシングルサインオンで管理されています。グループはそちらで変更してください。"
reason.issuer_failed:
  en: "Single sign-on did not work. Try again; if it keeps failing, the server’s log says why."
  ko: "SSO 로그인에 실패했습니다. 다시 시도하세요. 계속 실패하면 서버 로그에서 원인을 확인할 수 있습니다."
  ja: "シングルサインオンに失敗しました。やり直してください。続く場合はサーバーのログで原因を確認できます。"
reason.sign_in_elsewhere:
  en: "That sign-in has expired, or was begun in another browser. Sign in again."
  ko: "로그인 요청이 만료되었거나 다른 브라우저에서 시작되었습니다. 다시 로그인하세요."
  ja: "このログインは期限切れか、別のブラウザで開始されたものです。もう一度ログインしてください。"
reason.sign_in_declined:
  en: "The sign-in was cancelled or refused."
  ko: "로그인이 취소되었거나 거부되었습니다."
  ja: "ログインはキャンセルまたは拒否されました。"
