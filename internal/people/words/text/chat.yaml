chat.effects: {en: "What it would do", ko: "실행하면 일어나는 일", ja: "実行すると起きること"}
chat.similar:
  en: "“Approve and similar” also allows, for an hour"
  ko: "“비슷한 것도 승인”을 누르면 한 시간 동안 허용되는 것"
  ja: "「同様のものも承認」で1時間許可されるもの"
chat.reject_note: {en: "Reject with a note", ko: "메모와 함께 반려", ja: "メモを付けて却下"}
chat.show: {en: "Show the next five", ko: "다음 5건 보기", ja: "次の5件を表示"}
chat.showing: {en: "One item follows.|{0} items follow.", ko: "{0}건을 이어서 보냅니다.", ja: "{0}件を続けて送ります。"}
chat.in_inbox:
  en: "Open the link to read it and decide."
  ko: "링크를 열어 내용을 확인하고 결정하세요."
  ja: "リンクを開いて内容を確認し、判断してください。"
chat.too_long:
  en: "This is too long to show here. Open the link to read it and decide."
  ko: "내용이 길어 여기에 표시할 수 없습니다. 링크를 열어 확인하고 결정하세요."
  ja: "長すぎてここには表示できません。リンクを開いて確認し、判断してください。"
chat.passkey:
  en: "This takes a passkey. Open the link to decide in the inbox."
  ko: "패스키가 필요합니다. 링크를 열어 결정하세요."
  ja: "パスキーが必要です。リンクを開いて判断してください。"
chat.told:
  en: "The agent had already heard of the approval, and may have acted."
  ko: "에이전트가 이미 승인 소식을 받았으므로 실행했을 수 있습니다."
  ja: "エージェントはすでに承認を受け取っており、実行した可能性があります。"
chat.edited:
  en: "A reviewer has edited {0}. A new message shows it as it is now."
  ko: "결재자가 {0} 항목을 수정했습니다. 새 메시지에서 현재 내용을 확인하세요."
  ja: "承認者が {0} を編集しました。現在の内容は新しいメッセージをご覧ください。"
chat.withdrawn:
  en: "This item is no longer shown here."
  ko: "이 항목은 더 이상 여기에 표시되지 않습니다."
  ja: "この項目はここには表示されなくなりました。"
chat.list_done:
  en: "Nothing in this list is waiting any more"
  ko: "이 목록에는 대기 중인 항목이 더 없습니다"
  ja: "この一覧に承認待ちの項目はもうありません"
chat.no_more:
  en: "This list has nothing more to show you."
  ko: "이 목록에는 더 보여 드릴 항목이 없습니다."
  ja: "この一覧にはこれ以上表示できる項目がありません。"
chat.ask_note:
  en: "Why do you reject {0}? The agent will read your note."
  ko: "{0} 항목을 반려하는 이유를 적어 주세요. 에이전트가 이 메모를 읽습니다."
  ja: "{0} を却下する理由を書いてください。エージェントがこのメモを読みます。"
chat.ask_code:
  en: "To approve {0}, enter your 6-digit code."
  ko: "{0} 항목을 승인하려면 6자리 코드를 입력하세요."
  ja: "{0} を承認するには、6桁のコードを入力してください。"
chat.not_asked:
  en: "The question could not be sent to you, so nothing was changed. Try again."
  ko: "질문을 보내지 못해 아무것도 바뀌지 않았습니다. 다시 시도하세요."
  ja: "質問を送れなかったため、何も変更されていません。もう一度お試しください。"
chat.granted:
  en: "Approved, with similar calls for an hour: {0}"
  ko: "승인했습니다. 비슷한 호출도 한 시간 동안 허용됩니다: {0}"
  ja: "承認しました。同様の呼び出しも1時間許可されます: {0}"
chat.changed:
  en: "This button is not for the item as it is now, so nothing was changed. Use its newest message."
  ko: "이 버튼은 항목의 현재 내용에 대한 것이 아니어서 아무것도 바뀌지 않았습니다. 최신 메시지를 사용하세요."
  ja: "このボタンは項目の現在の内容に対するものではないため、何も変更されていません。最新のメッセージをお使いください。"
chat.not_offered:
  en: "That message does not offer this, so nothing was changed. Use the item’s newest message or the inbox."
  ko: "그 메시지에서는 할 수 없는 일이어서 아무것도 바뀌지 않았습니다. 항목의 최신 메시지나 결재함을 사용하세요."
  ja: "そのメッセージではできない操作のため、何も変更されていません。項目の最新のメッセージか受信箱をお使いください。"
chat.no_item:
  en: "There is no such item in your topics, so nothing was changed."
  ko: "담당 주제에 그런 항목이 없어 아무것도 바뀌지 않았습니다."
  ja: "担当のトピックにその項目がないため、何も変更されていません。"
chat.not_linked:
  en: "This account is not linked to a reviewer, so nothing was changed. Send the bot the code from: countersign user link NAME {0}"
  ko: "이 계정은 결재자와 연결되어 있지 않아 아무것도 바뀌지 않았습니다. 다음 명령으로 받은 코드를 봇에게 보내세요: countersign user link NAME {0}"
  ja: "このアカウントは承認者に連携されていないため、何も変更されていません。次のコマンドで得たコードをボットに送ってください: countersign user link NAME {0}"
chat.bad_code:
  en: "That code is wrong, used or expired. Get a new one with: countersign user link NAME {0}"
  ko: "코드가 틀렸거나, 이미 사용되었거나, 만료되었습니다. 다음 명령으로 새 코드를 받으세요: countersign user link NAME {0}"
  ja: "コードが誤っているか、使用済みか、失効しています。次のコマンドで新しいコードを取得してください: countersign user link NAME {0}"
chat.linked:
  en: "Linked. You decide here as {0}."
  ko: "연결되었습니다. 여기서 {0}(으)로 결정합니다."
  ja: "連携しました。ここでは {0} として判断します。"
chat.unlinked:
  en: "Unlinked. This account decides nothing, and is sent nothing more."
  ko: "연결을 해제했습니다. 이 계정은 더 이상 결정할 수 없고 메시지도 받지 않습니다."
  ja: "連携を解除しました。このアカウントでは判断できず、メッセージも届きません。"
chat.cancelled: {en: "Nothing was changed.", ko: "아무것도 바뀌지 않았습니다.", ja: "何も変更されていません。"}
chat.no_question:
  en: "No question is waiting for that answer, so nothing was changed. Use the buttons under an item."
  ko: "그 답을 기다리는 질문이 없어 아무것도 바뀌지 않았습니다. 항목 아래의 버튼을 사용하세요."
  ja: "その回答を待っている質問がないため、何も変更されていません。項目の下のボタンをお使いください。"
