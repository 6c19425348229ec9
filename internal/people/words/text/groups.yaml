# Groups, and the owners of agents.

people.groups: {en: "Groups (optional)", ko: "그룹 (선택)", ja: "グループ（任意）"}
people.groups_hint:
  en: "Such as finance, one on each line or with commas between. Rules write group:finance."
  ko: "finance처럼 줄이나 쉼표로 구분해 입력하세요. 규칙에서는 group:finance로 씁니다."
  ja: "finance のように、改行かカンマで区切ります。ルールでは group:finance と書きます。"
agents.title: {en: "Agents", ko: "에이전트", ja: "エージェント"}
agents.about:
  en: "A rule with not_owner keeps an agent’s owner from approving its work."
  ko: "not_owner 규칙에서는 소유자가 자기 에이전트의 작업을 승인할 수 없습니다."
  ja: "not_owner のあるルールでは、所有者は自分のエージェントの作業を承認できません。"
agents.owner: {en: "Owner", ko: "소유자", ja: "所有者"}
agents.no_owner: {en: "No owner", ko: "소유자 없음", ja: "所有者なし"}
agent_owner.ask: {en: "Change the owner of {0}?", ko: "{0}의 소유자를 변경할까요?", ja: "{0} の所有者を変更しますか？"}
agent_owner.effect:
  en: "For what the agent has already asked, both the old and the new owner count as its owner."
  ko: "이미 요청된 항목에서는 이전 소유자와 새 소유자가 모두 소유자로 간주됩니다."
  ja: "依頼済みの項目では、前の所有者と新しい所有者の両方が所有者として扱われます。"
agent_owner.do: {en: "Set owner", ko: "소유자 지정", ja: "所有者を設定"}

fact.owners: {en: "Agent’s owner", ko: "에이전트 소유자", ja: "エージェントの所有者"}
fact.owners_hint: {en: "Cannot approve this", ko: "이 항목을 승인할 수 없음", ja: "この項目は承認できません"}
obstacle.own_agent:
  en: "Your own agent asked for this, so someone else must approve it."
  ko: "본인의 에이전트가 요청한 항목은 다른 사람이 승인해야 합니다."
  ja: "自分のエージェントが依頼した項目は、他の人が承認する必要があります。"

reason.own_agent:
  en: "It was not approved, because your own agent asked for it. Someone else must approve it."
  ko: "본인의 에이전트가 요청한 항목이어서 승인되지 않았습니다. 다른 사람이 승인해야 합니다."
  ja: "自分のエージェントの依頼のため、承認されていません。他の人の承認が必要です。"
reason.bad_group:
  en: "A group’s name has at most {0} characters, and no *."
  ko: "그룹 이름은 {0}자 이내여야 하며 *를 쓸 수 없습니다."
  ja: "グループ名は{0}文字以内で、* は使えません。"
reason.no_such_owner:
  en: "There is no person named {0}. Choose an owner from the list of people."
  ko: "{0}(이)라는 사용자가 없습니다. 사용자 목록에서 소유자를 선택하세요."
  ja: "{0} というメンバーはいません。メンバーの一覧から所有者を選んでください。"
reason.unconfirmed:
  en: "{0} must first sign in to the inbox with single sign-on."
  ko: "{0} 사용자는 먼저 SSO로 로그인해야 합니다."
  ja: "{0} は先にシングルサインオンでログインする必要があります。"
