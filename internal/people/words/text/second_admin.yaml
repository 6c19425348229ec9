# Changes to people that wait for a second admin.

kind.user_change: {en: "Change to a user", ko: "사용자 변경", ja: "メンバーの変更"}
asked.title: {en: "Your changes", ko: "내가 요청한 변경", ja: "依頼した変更"}
asked.about:
  en: "Another administrator approves each change, and then you carry it out."
  ko: "다른 관리자가 승인한 뒤에 직접 적용합니다."
  ja: "別の管理者が承認したあと、自分で適用します。"
asked.waiting: {en: "Waiting for approval", ko: "승인 대기 중", ja: "承認待ち"}
asked.repeat: {en: "Approved. Run the command again.", ko: "승인되었습니다. 명령을 다시 실행하세요.", ja: "承認済みです。コマンドをもう一度実行してください。"}
asked.gone:
  en: "That change has been carried out, or is no longer approved."
  ko: "이미 적용되었거나 승인이 더 이상 유효하지 않은 변경입니다."
  ja: "この変更は適用済みか、承認が無効になっています。"
asked.add: {en: "Add {0}, with a token", ko: "{0} 추가 (토큰 발급)", ja: "{0} を追加（トークン発行）"}
asked.invite: {en: "Add {0}", ko: "{0} 추가", ja: "{0} を追加"}
asked.update: {en: "Change {0}", ko: "{0} 변경", ja: "{0} を変更"}
asked.remove: {en: "Remove {0}", ko: "{0} 삭제", ja: "{0} を削除"}
asked.reset: {en: "Reset {0}", ko: "{0} 초기화", ja: "{0} をリセット"}
asked.rotate: {en: "New token for {0}", ko: "{0}의 새 토큰", ja: "{0} の新しいトークン"}
asked.link: {en: "Sign-in link for {0}", ko: "{0} 로그인 링크", ja: "{0} のログインリンク"}
asked.link_chat: {en: "Chat account for {0}", ko: "{0}의 채팅 계정 연결", ja: "{0} のチャットアカウントの連携"}
carry_out.ask: {en: "Carry out the change to {0}?", ko: "{0} 사용자에 대한 변경을 적용할까요?", ja: "{0} への変更を適用しますか？"}
carry_out.effect: {en: "A second administrator has approved it.", ko: "다른 관리자가 승인했습니다.", ja: "別の管理者が承認済みです。"}
carry_out.do: {en: "Carry out", ko: "적용", ja: "適用"}

reason.awaits_admin:
  en: "Nothing has changed yet. Another administrator must approve {0}; then carry it out here."
  ko: "아직 바뀐 것은 없습니다. 다른 관리자가 {0} 항목을 승인하면 여기에서 적용하세요."
  ja: "まだ変更していません。別の管理者が {0} を承認したら、ここで適用してください。"
reason.change_rejected:
  en: "This change was rejected as {0}. Send it again to ask anew."
  ko: "이 변경은 {0} 항목에서 반려되었습니다. 다시 보내면 새로 요청합니다."
  ja: "この変更は {0} で却下されました。もう一度送ると、改めて依頼します。"
reason.no_second_admin:
  en: "Changes need a second administrator of all topics, and there is none. Whoever runs Countersign can add one."
  ko: "변경에는 모든 주제를 담당하는 다른 관리자가 필요한데, 그런 관리자가 없습니다. 운영자가 추가할 수 있습니다."
  ja: "変更には全トピックを担当する別の管理者が必要ですが、該当者がいません。運用担当者が追加できます。"
reason.not_editable:
  en: "A change to a user cannot be edited. Approve it, or reject it with a note."
  ko: "사용자 변경은 수정할 수 없습니다. 승인하거나 메모와 함께 반려하세요."
  ja: "メンバーの変更は編集できません。承認するか、メモを添えて却下してください。"
