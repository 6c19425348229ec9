activity.title: {en: "Activity", ko: "활동", ja: "操作ログ"}
activity.who: {en: "Only an admin of every topic can see what agents did on this machine.", ko: "모든 주제의 관리자만 이 컴퓨터에서 에이전트가 한 일을 볼 수 있습니다.", ja: "このマシンでのエージェントの操作は、全トピックの管理者だけが見られます。"}
activity.empty: {en: "No agent has made a call on this machine.", ko: "이 컴퓨터에서 호출한 에이전트가 없습니다.", ja: "このマシンで呼び出しを行ったエージェントはありません。"}
activity.project: {en: "Project", ko: "프로젝트", ja: "プロジェクト"}
activity.show: {en: "Show", ko: "보기", ja: "表示"}
activity.call: {en: "Call", ko: "호출", ja: "呼び出し"}
activity.when: {en: "When", ko: "시각", ja: "日時"}
activity.reads: {en: "{0} calls that only read", ko: "읽기만 한 호출 {0}건", ja: "読み取りだけの呼び出し{0}件"}
activity.between: {en: "Between calls: you, or a process in the background", ko: "호출 사이의 변경: 사용자 또는 백그라운드 프로세스", ja: "呼び出しの間の変更：あなた、またはバックグラウンドのプロセス"}
activity.an_undo: {en: "An undo", ko: "되돌리기", ja: "元に戻す操作"}
activity.changed: {en: "Changed {0}", ko: "{0}개 변경", ja: "{0}件を変更"}
activity.passed: {en: "Passed", ko: "통과", ja: "通過"}
activity.held: {en: "Held", ko: "보류", ja: "保留"}
activity.denied: {en: "Denied", ko: "차단", ja: "拒否"}
activity.released: {en: "Ran after approval", ko: "승인 후 실행", ja: "承認後に実行"}
activity.observed: {en: "Ran, and would have been stopped", ko: "실행됨(원래는 막혔을 호출)", ja: "実行済み（本来は止められる呼び出し）"}
activity.beyond: {en: "No undo takes this back", ko: "되돌릴 수 없는 부분", ja: "元に戻せない部分"}
activity.doubt: {en: "Some of these changes may be yours or another call's.", ko: "일부는 사용자나 다른 호출이 한 변경일 수 있습니다.", ja: "一部は、あなたやほかの呼び出しによる変更かもしれません。"}
activity.gone: {en: "Its snapshot has expired.", ko: "스냅샷이 만료되었습니다.", ja: "スナップショットの期限が切れています。"}
activity.unchanged: {en: "It changed no file.", ko: "변경한 파일이 없습니다.", ja: "変更されたファイルはありません。"}
activity.added: {en: "added", ko: "추가됨", ja: "追加"}
activity.removed: {en: "removed", ko: "삭제됨", ja: "削除"}
activity.edited: {en: "changed", ko: "변경됨", ja: "変更"}
activity.more: {en: "And {0} more.", ko: "외 {0}개.", ja: "ほか{0}件。"}
activity.unsaved: {en: "These were not saved, and do not come back:", ko: "저장되지 않아 복구되지 않는 항목:", ja: "保存されておらず、戻らないもの："}
activity.conflicts: {en: "These have changed since:", ko: "그 뒤에 바뀐 항목:", ja: "その後に変更されたもの："}
activity.force: {en: "Overwrite the later work. That can be undone too.", ko: "이후 작업을 덮어씁니다. 이것도 되돌릴 수 있습니다.", ja: "その後の作業を上書きします。これも元に戻せます。"}
activity.undo: {en: "Undo", ko: "되돌리기", ja: "元に戻す"}
activity.already: {en: "The files are already as they were before.", ko: "파일이 이미 이전 상태입니다.", ja: "ファイルはすでに元の状態です。"}
activity.undone: {en: "The files are put back.", ko: "파일을 되돌렸습니다.", ja: "ファイルを元に戻しました。"}
activity.moved_on: {en: "The project has changed, so nothing was undone. Look again.", ko: "프로젝트가 바뀌어 되돌리지 않았습니다. 다시 확인하세요.", ja: "プロジェクトが変わったため、元に戻していません。もう一度確認してください。"}
