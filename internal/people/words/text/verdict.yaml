verdict.approve: {en: "Approve", ko: "승인", ja: "承認"}
verdict.reject: {en: "Reject", ko: "반려", ja: "却下"}
verdict.edit: {en: "Edit", ko: "수정", ja: "編集"}
verdict.note: {en: "Note (optional)", ko: "메모 (선택)", ja: "メモ（任意）"}
verdict.code: {en: "6-digit code", ko: "6자리 인증 코드", ja: "6桁の確認コード"}
verdict.approve_passkey: {en: "Approve with passkey", ko: "패스키로 승인", ja: "パスキーで承認"}
verdict.cancel_offer: {en: "Take this approval back…", ko: "승인 철회…", ja: "承認を取り消す…"}
verdict.cancel: {en: "Cancel the approval", ko: "승인 취소", ja: "承認を取り消す"}
verdict.withdraw: {en: "Withdraw my approval", ko: "내 승인 철회", ja: "自分の承認を撤回"}
verdict.cancel_told:
  en: "The agent has already heard that this is approved, so cancelling may come too late."
  ko: "에이전트가 이미 승인을 전달받아, 취소해도 늦을 수 있습니다."
  ja: "エージェントには承認がすでに伝わっているため、取り消しが間に合わない可能性があります。"
verdict.settle_succeeded: {en: "It happened", ko: "실행되었음", ja: "実行された"}
verdict.settle_failed: {en: "It did not happen", ko: "실행되지 않았음", ja: "実行されなかった"}
verdict.too_late:
  en: "This item had already been settled ({0}), so nothing was changed."
  ko: "이미 처리된 항목이어서({0}) 아무것도 바뀌지 않았습니다."
  ja: "この項目はすでに処理されているため（{0}）、何も変更していません。"
obstacle.own:
  en: "You asked for this, so someone else must approve it."
  ko: "본인이 요청한 항목은 다른 사람이 승인해야 합니다."
  ja: "自分が依頼した項目は、他の人が承認する必要があります。"
obstacle.not_named:
  en: "Only the reviewers named by its rule can approve this."
  ko: "규칙에 지정된 결재자만 승인할 수 있습니다."
  ja: "ルールで指定された承認者だけが承認できます。"
obstacle.no_passkey:
  en: "Approving this takes a passkey, and you have none for this site."
  ko: "승인하려면 패스키가 필요한데, 이 사이트에 등록한 패스키가 없습니다."
  ja: "承認にはパスキーが必要ですが、このサイト用のパスキーがありません。"
obstacle.no_factor:
  en: "Approving this takes a passkey or a code, and you have neither."
  ko: "승인하려면 패스키나 인증 코드가 필요한데, 등록한 것이 없습니다."
  ja: "承認にはパスキーか確認コードが必要ですが、どちらも未登録です。"
obstacle.voted:
  en: "You have approved this. It is waiting for someone else."
  ko: "이미 승인했습니다. 다른 결재자를 기다리는 중입니다."
  ja: "承認済みです。他の承認者を待っています。"

done.pending:
  en: "Your approval is recorded, and another is needed: {0}"
  ko: "승인이 기록되었으며 추가 승인이 필요합니다: {0}"
  ja: "承認を記録しました。さらに承認が必要です：{0}"
done.approved: {en: "Approved: {0}", ko: "승인했습니다: {0}", ja: "承認しました：{0}"}
done.modified: {en: "Approved with changes: {0}", ko: "수정 후 승인했습니다: {0}", ja: "修正して承認しました：{0}"}
done.rejected: {en: "Rejected: {0}", ko: "반려했습니다: {0}", ja: "却下しました：{0}"}
done.cancelled: {en: "Cancelled: {0}", ko: "취소했습니다: {0}", ja: "取り消しました：{0}"}
done.told:
  en: "Cancelled, but the agent had heard of the approval and may have acted: {0}"
  ko: "취소했지만 에이전트가 이미 승인을 전달받아 실행했을 수 있습니다: {0}"
  ja: "取り消しましたが、承認が伝わっていたため実行済みの可能性があります：{0}"
done.withdrawn: {en: "You have withdrawn your approval: {0}", ko: "승인을 철회했습니다: {0}", ja: "承認を撤回しました：{0}"}
done.already: {en: "You had already done this ({1}): {0}", ko: "이미 처리했습니다({1}): {0}", ja: "すでに処理済みです（{1}）：{0}"}
done.succeeded: {en: "Recorded as done: {0}", ko: "완료로 기록했습니다: {0}", ja: "完了として記録しました：{0}"}
done.failed: {en: "Recorded as failed: {0}", ko: "실패로 기록했습니다: {0}", ja: "失敗として記録しました：{0}"}

edit.title: {en: "Edit: {0}", ko: "수정: {0}", ja: "編集：{0}"}
edit.explain:
  en: "You will see your changes before anything is approved."
  ko: "승인하기 전에 변경 사항을 확인할 수 있습니다."
  ja: "承認する前に変更内容を確認できます。"
edit.review: {en: "Review changes", ko: "변경 사항 확인", ja: "変更内容を確認"}
edit.as_json: {en: "Edit as JSON", ko: "JSON으로 수정", ja: "JSON で編集"}
edit.as_fields: {en: "Edit as fields", ko: "입력란으로 수정", ja: "入力欄で編集"}
edit.invisible:
  en: "This field holds invisible characters. The next step shows them."
  ko: "보이지 않는 문자가 들어 있습니다. 다음 단계에서 표시됩니다."
  ja: "見えない文字が含まれています。次の画面で表示されます。"
edit.not_a_number:
  en: "Enter a number such as 1200.50, without commas or symbols."
  ko: "쉼표나 기호 없이 1200.50처럼 숫자를 입력하세요."
  ja: "カンマや記号を付けず、1200.50 のように数値を入力してください。"
edit.not_whole: {en: "Enter a whole number.", ko: "정수를 입력하세요.", ja: "整数を入力してください。"}
edit.not_allowed: {en: "This value is not allowed here.", ko: "여기에는 쓸 수 없는 값입니다.", ja: "この値は使えません。"}
edit.required: {en: "This field is required and cannot be removed.", ko: "필수 항목이어서 삭제할 수 없습니다.", ja: "必須の欄のため削除できません。"}
edit.check_fields: {en: "Check the marked fields.", ko: "표시된 입력란을 확인하세요.", ja: "印の付いた入力欄を確認してください。"}
edit.remove: {en: "Remove", ko: "삭제", ja: "削除"}
edit.discard: {en: "Discard changes", ko: "수정 취소", ja: "変更を破棄"}
edit.one_line:
  en: "This field holds one line. Take the line break out, or edit as JSON."
  ko: "한 줄만 입력할 수 있습니다. 줄바꿈을 지우거나 JSON으로 수정하세요."
  ja: "この欄は1行です。改行を消すか、JSON で編集してください。"
edit.null:
  en: "This has no value now. A number is saved as a number; to save it as text, put it in \"double quotes\"."
  ko: "현재 값이 없습니다. 숫자는 숫자로 저장되며, 문자로 저장하려면 \"큰따옴표\"로 감싸세요."
  ja: "現在は値がありません。数字は数値として保存されます。文字として保存するには \"二重引用符\" で囲んでください。"
edit.bad_json:
  en: "This is not one valid JSON object. Look at line {0} for a missing comma or quote, or a key that appears twice."
  ko: "올바른 JSON 객체가 아닙니다. {0}번째 줄에 빠진 쉼표나 따옴표, 중복된 키가 있는지 확인하세요."
  ja: "正しい JSON オブジェクトではありません。{0}行目に、カンマや引用符の抜け、キーの重複がないか確認してください。"
edit.huge_number: {en: "The number in {0} is too large.", ko: "{0}의 숫자가 너무 큽니다.", ja: "{0} の数値が大きすぎます。"}
edit.removed: {en: "removed", ko: "삭제됨", ja: "削除"}
edit.unchanged:
  en: "You have not changed anything. Change a field, or go back and approve the item as it is."
  ko: "바뀐 내용이 없습니다. 내용을 수정하거나, 돌아가서 그대로 승인하세요."
  ja: "変更がありません。内容を編集するか、戻ってそのまま承認してください。"
edit.confirm_title: {en: "Approve with these changes?", ko: "이렇게 수정해서 승인할까요?", ja: "この変更で承認しますか？"}
edit.yours: {en: "Your changes", ko: "변경 사항", ja: "変更内容"}
edit.unsaved: {en: "Your changes, which were not saved", ko: "저장되지 않은 변경 사항", ja: "保存されなかった変更"}
edit.result: {en: "What you are approving", ko: "승인할 내용", ja: "承認する内容"}
edit.before: {en: "Before", ko: "변경 전", ja: "変更前"}
edit.after: {en: "After", ko: "변경 후", ja: "変更後"}
edit.voids_votes:
  en: "Earlier approvals no longer count once you change this."
  ko: "수정하면 이전 승인은 무효가 됩니다."
  ja: "変更すると、これまでの承認は無効になります。"
edit.approve: {en: "Approve with changes", ko: "수정 후 승인", ja: "修正して承認"}
edit.resume: {en: "Keep editing", ko: "계속 수정", ja: "編集を続ける"}
