item.agent_title:
  en: "Title in the agent’s own words"
  ko: "에이전트가 직접 쓴 제목"
  ja: "エージェント自身が書いたタイトル"
item.more_below: {en: "More below", ko: "아래에 내용이 더 있음", ja: "下に続きがあります"}
item.held_call:
  en: "Countersign stopped this call. It runs only if approved, and only once."
  ko: "Countersign이 이 호출을 멈췄습니다. 승인해야만, 단 한 번 실행됩니다."
  ja: "Countersign がこの呼び出しを止めました。承認された場合に限り、1回だけ実行されます。"
item.known: {en: "What Countersign knows", ko: "Countersign이 확인한 정보", ja: "Countersign が把握している情報"}
item.content: {en: "What the agent proposes", ko: "에이전트가 제안한 내용", ja: "エージェントの提案内容"}
item.arguments: {en: "Exactly what the agent asked to run", ko: "에이전트가 실행을 요청한 내용", ja: "エージェントが実行を求めた内容"}
item.metadata: {en: "What the agent adds", ko: "에이전트가 덧붙인 정보", ja: "エージェントによる補足"}
item.edited: {en: "Changed by a reviewer", ko: "결재자가 수정한 부분", ja: "承認者による変更"}
item.result: {en: "Result", ko: "결과", ja: "結果"}
item.raw: {en: "Raw JSON", ko: "원본 JSON", ja: "元の JSON"}
item.timeline: {en: "Timeline", ko: "진행 내역", ja: "経過"}
item.digest: {en: "Digest", ko: "다이제스트", ja: "ダイジェスト"}
item.erased: {en: "[erased]", ko: "[삭제됨]", ja: "[消去済み]"}
item.reviewers_version: {en: "The text as a reviewer changed it", ko: "결재자가 수정한 내용", ja: "承認者が変更した後の内容"}
item.recorded: {en: "The reason on record", ko: "기록된 사유 (영어)", ja: "記録された理由（英語）"}
overtaken.edited:
  en: "Someone has just edited this item, so what you see is out of date."
  ko: "방금 다른 사람이 이 항목을 수정해서, 보고 있는 내용은 최신이 아닙니다."
  ja: "他の人がこの項目を編集したため、表示中の内容は最新ではありません。"
overtaken.settled: {en: "This item is no longer waiting.", ko: "더 이상 대기 중인 항목이 아닙니다.", ja: "この項目はもう承認待ちではありません。"}
overtaken.both:
  en: "This item is settled. Its text has changed, and you see the earlier one."
  ko: "처리가 끝난 항목입니다. 내용이 바뀌었으며, 보고 있는 것은 이전 내용입니다."
  ja: "この項目は処理済みです。内容が変わっており、表示中のものは変更前です。"
item.show_latest: {en: "Show the latest", ko: "최신 내용 보기", ja: "最新の内容を表示"}

fact.requester: {en: "Asked by", ko: "요청자", ja: "依頼者"}
fact.tool: {en: "Tool", ko: "도구", ja: "ツール"}
fact.folder: {en: "Folder", ko: "폴더", ja: "フォルダー"}
fact.rule: {en: "Rule", ko: "규칙", ja: "ルール"}
fact.deadline: {en: "Deadline", ko: "기한", ja: "期限"}
fact.expires: {en: "Expires", ko: "만료", ja: "失効"}
fact.priority: {en: "Priority", ko: "우선순위", ja: "優先度"}
fact.needs: {en: "Needs", ko: "승인 요건", ja: "承認の要件"}
fact.reviewers: {en: "Who may approve", ko: "지정 결재자", ja: "指定された承認者"}
fact.votes: {en: "Agreed so far", ko: "승인 현황", ja: "承認の状況"}
fact.tally: {en: "{0} of {1} approvals", ko: "{1}명 중 {0}명 승인", ja: "{1}人中{0}人が承認"}
urgency.high: {en: "High", ko: "높음", ja: "高"}
urgency.medium: {en: "Medium", ko: "보통", ja: "中"}
urgency.low: {en: "Low", ko: "낮음", ja: "低"}
priority.call: {en: "As for every held call", ko: "보류된 호출의 기본값", ja: "保留された呼び出しの既定値"}
priority.fixed: {en: "Set by the agent", ko: "에이전트가 지정", ja: "エージェントが指定"}
priority.computed:
  en: "Scores: deadline {0}, severity {1}, weight {2}"
  ko: "기한 {0}, 심각도 {1}, 가중치 {2} 기준"
  ja: "期限 {0}、重大度 {1}、重み {2} から算出"
via.proxy: {en: "Runs when the agent comes back for it", ko: "에이전트가 다시 요청할 때 실행", ja: "エージェントが再度求めたときに実行"}
via.hook: {en: "Runs when the agent repeats it", ko: "에이전트가 다시 호출할 때 실행", ja: "エージェントが再度呼び出したときに実行"}
via.gateway: {en: "Runs as soon as it is approved", ko: "승인 즉시 실행", ja: "承認後すぐに実行"}
via.app: {en: "Runs when the application comes back for it", ko: "애플리케이션이 다시 요청할 때 실행", ja: "アプリケーションが再度求めたときに実行"}
via.paused: {en: "Does not run while Countersign is paused", ko: "일시 정지 중에는 실행되지 않음", ja: "一時停止中は実行されません"}
kind.tool_call: {en: "Tool call", ko: "도구 호출", ja: "ツール呼び出し"}
kind.shell_command: {en: "Command", ko: "명령", ja: "コマンド"}
rule.numbered: {en: "Rule {0}", ko: "규칙 {0}", ja: "ルール {0}"}
rule.built_in: {en: "Built-in: {0}", ko: "기본 규칙: {0}", ja: "組み込み：{0}"}
rule.delete: {en: "deleting", ko: "삭제", ja: "削除"}
rule.discard_work: {en: "discarding work", ko: "작업 폐기", ja: "作業の破棄"}
rule.mass_change: {en: "changing much at once", ko: "대량 변경", ja: "一括変更"}
rule.pay: {en: "paying", ko: "결제", ja: "支払い"}
rule.publish: {en: "publishing", ko: "게시", ja: "公開"}
rule.sandbox: {en: "leaving the sandbox", ko: "샌드박스 밖에서 실행", ja: "サンドボックス外での実行"}
rule.unreadable: {en: "a command that cannot be read in advance", ko: "미리 해석할 수 없는 명령", ja: "事前に解析できないコマンド"}

proof.chat: {en: "relayed by an agent", ko: "에이전트가 전달", ja: "エージェントによる伝達"}
proof.host: {en: "in the agent’s app", ko: "에이전트 앱에서 확인", ja: "エージェントのアプリで確認"}
proof.reviewer: {en: "signed in", ko: "로그인으로 확인", ja: "ログインで確認"}
proof.totp: {en: "one-time code", ko: "인증 코드", ja: "確認コード"}
proof.passkey: {en: "passkey", ko: "패스키", ja: "パスキー"}

state.pending: {en: "Waiting", ko: "대기 중", ja: "承認待ち"}
state.approved: {en: "Approved", ko: "승인됨", ja: "承認済み"}
state.modified: {en: "Approved with changes", ko: "수정 후 승인됨", ja: "修正して承認済み"}
state.rejected: {en: "Rejected", ko: "반려됨", ja: "却下済み"}
state.denied: {en: "Denied by policy", ko: "정책으로 차단됨", ja: "ポリシーにより拒否"}
state.expired: {en: "Expired", ko: "만료됨", ja: "失効"}
state.cancelled: {en: "Cancelled", ko: "취소됨", ja: "取り消し済み"}
state.running: {en: "Running", ko: "실행 중", ja: "実行中"}
state.succeeded: {en: "Done", ko: "완료", ja: "完了"}
state.failed: {en: "Failed", ko: "실패", ja: "失敗"}
state.unknown: {en: "Outcome unknown", ko: "결과 불명", ja: "結果不明"}
state.stale: {en: "Stale, not run", ko: "무효, 실행 안 됨", ja: "無効・未実行"}
state.lapsed: {en: "Lapsed, not run", ko: "시한 경과, 실행 안 됨", ja: "時間切れ・未実行"}
state.ended: {en: "Approval ended", ko: "승인 종료", ja: "承認終了"}

standing.unclaimed:
  en: "Approved {0}, and nobody has picked it up yet."
  ko: "{0} 승인되었지만 아직 아무도 착수하지 않았습니다."
  ja: "承認済み（{0}）ですが、まだ誰も着手していません。"
standing.told:
  en: "Approved, and the agent heard so {0}. It may have acted without reporting."
  ko: "승인되었고 {0} 에이전트에게 전달되었습니다. 보고 없이 실행했을 수 있습니다."
  ja: "承認され、エージェントに伝わっています（{0}）。報告なしに実行された可能性があります。"
standing.told_ended:
  en: "The approval has ended, but the agent had heard of it {0} and may have acted. Check with it."
  ko: "승인은 끝났지만 {0} 에이전트에게 전달되어 이미 실행했을 수 있습니다. 확인해 보세요."
  ja: "承認は終了しましたが、エージェントに伝わっていた（{0}）ため、実行済みの可能性があります。確認してください。"
standing.lapses:
  en: "Unless it runs, the approval lapses {0}."
  ko: "실행하지 않으면 {0} 승인이 효력을 잃습니다."
  ja: "実行されなければ、承認は{0}に失効します。"
standing.rejected: {en: "This was rejected.", ko: "반려되었습니다.", ja: "却下されました。"}
standing.denied:
  en: "Policy forbids this, so nobody was asked and it did not run."
  ko: "정책이 금지하는 작업이어서 결재 없이 차단되었습니다."
  ja: "ポリシーで禁止されているため、承認を求めずに拒否されました。"
standing.expired: {en: "Nobody decided in time.", ko: "시간 안에 아무도 결정하지 않았습니다.", ja: "時間内に誰も判断しませんでした。"}
standing.cancelled:
  en: "This was cancelled before anyone picked it up."
  ko: "착수하기 전에 취소되었습니다."
  ja: "着手される前に取り消されました。"
standing.running:
  en: "It has been picked up, and there is no result yet."
  ko: "착수했으며 아직 결과가 없습니다."
  ja: "着手済みで、結果はまだありません。"
standing.succeeded: {en: "It was carried out.", ko: "실행을 마쳤습니다.", ja: "実行されました。"}
standing.failed: {en: "It was tried, and it failed.", ko: "실행했지만 실패했습니다.", ja: "実行しましたが失敗しました。"}
standing.unknown:
  en: "It was started, but nobody reported how it ended. It will not be retried. Find out what happened and record it below."
  ko: "시작되었지만 결과가 보고되지 않았습니다. 다시 시도하지 않습니다. 실제 결과를 확인해 아래에 기록하세요."
  ja: "開始されましたが、結果の報告がありません。再試行はされません。実際の結果を確認し、下に記録してください。"
standing.stale:
  en: "Something changed after this was asked, so it did not run."
  ko: "요청 이후 상황이 달라져 실행하지 않았습니다."
  ja: "依頼の後に状況が変わったため、実行されませんでした。"
standing.lapsed:
  en: "The approval was not used in time, so it did not run."
  ko: "승인을 제때 사용하지 않아 실행되지 않았습니다."
  ja: "承認が時間内に使われなかったため、実行されませんでした。"
decided.approved: {en: "Approved by {0}", ko: "승인: {0}", ja: "承認：{0}"}
decided.modified: {en: "Approved with changes by {0}", ko: "수정 후 승인: {0}", ja: "修正して承認：{0}"}
decided.rejected: {en: "Rejected by {0}", ko: "반려: {0}", ja: "却下：{0}"}
decided.cancelled: {en: "Cancelled by {0}", ko: "취소: {0}", ja: "取り消し：{0}"}

event.queued: {en: "Asked", ko: "요청", ja: "依頼"}
event.voted: {en: "Agreed", ko: "동의", ja: "同意"}
event.edited: {en: "Edited", ko: "수정", ja: "編集"}
event.vote_withdrawn: {en: "Approval withdrawn", ko: "동의 철회", ja: "同意を撤回"}
event.approved: {en: "Approved", ko: "승인", ja: "承認"}
event.modified: {en: "Approved with changes", ko: "수정 후 승인", ja: "修正して承認"}
event.rejected: {en: "Rejected", ko: "반려", ja: "却下"}
event.denied: {en: "Denied by policy", ko: "정책으로 차단", ja: "ポリシーにより拒否"}
event.expired: {en: "Expired", ko: "만료", ja: "失効"}
event.cancelled: {en: "Cancelled", ko: "취소", ja: "取り消し"}
event.refused: {en: "Verdict not accepted", ko: "결재 불인정", ja: "判断を不受理"}
event.claimed: {en: "Picked up", ko: "착수", ja: "着手"}
event.succeeded: {en: "Done", ko: "완료", ja: "完了"}
event.failed: {en: "Failed", ko: "실패", ja: "失敗"}
event.unknown: {en: "Outcome unknown", ko: "결과 불명", ja: "結果不明"}
event.stale: {en: "Became stale", ko: "무효 처리", ja: "無効化"}
event.lapsed: {en: "Lapsed", ko: "시한 경과", ja: "時間切れ"}
