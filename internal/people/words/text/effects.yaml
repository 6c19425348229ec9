effect.title: {en: "Effects", ko: "실행하면 생기는 일", ja: "実行すると起きること"}
effect.delete: {en: "Deletes {1} files in {0} ({2}).", ko: "{0}의 파일 {1}개({2})를 삭제합니다.", ja: "{0} のファイル{1}件（{2}）を削除します。"}
effect.at_least: {en: "There may be more.", ko: "더 있을 수 있습니다.", ja: "さらにある可能性があります。"}
effect.sole: {en: "{0} exist nowhere else: {1}", ko: "{0}개는 다른 곳에 사본이 없습니다: {1}", ja: "{0}件はほかにコピーがありません：{1}"}
effect.overwrite: {en: "Overwrites {0} ({1}).", ko: "{0}({1})을(를) 덮어씁니다.", ja: "{0}（{1}）を上書きします。"}
effect.only_copy: {en: "Its content exists nowhere else.", ko: "이 내용은 다른 곳에 없습니다.", ja: "この内容はほかにありません。"}
effect.discard: {en: "Discards the uncommitted changes in {1} files. {0}", ko: "파일 {1}개의 커밋되지 않은 변경을 버립니다. {0}", ja: "ファイル{1}件の未コミットの変更を破棄します。{0}"}
effect.drop_stashes: {en: "Drops {1} stashes: {0}", ko: "스태시 {1}개를 버립니다: {0}", ja: "スタッシュ{1}件を破棄します：{0}"}
effect.remove_commits: {en: "Removes {1} commits from {0}: {2}", ko: "{0}에서 커밋 {1}개를 제거합니다: {2}", ja: "{0} からコミット{1}件を取り除きます：{2}"}
effect.fetched: {en: "(as last fetched)", ko: "(마지막으로 가져온 시점 기준)", ja: "（最後に取得した時点）"}
effect.unshared: {en: "({0} on no other branch or remote)", ko: "({0}개는 다른 브랜치나 원격에 없음)", ja: "（{0}件はほかのブランチやリモートにありません）"}
effect.push: {en: "Sends {1} commits to {0}: {2}", ko: "{0}에 커밋 {1}개를 보냅니다: {2}", ja: "{0} にコミット{1}件を送ります：{2}"}
effect.target: {en: "Acts on the {0} {1}", ko: "대상 {0}: {1}", ja: "対象の{0}：{1}"}
effect.run: {en: "Runs {0}.", ko: "실행: {0}.", ja: "実行：{0}。"}
effect.call: {en: "Calls {0}.", ko: "호출: {0}.", ja: "呼び出し：{0}。"}
effect.through: {en: "Through: {0}", ko: "경로: {0}", ja: "経由：{0}"}
effect.unread: {en: "Not read: {0}", ko: "읽지 못함: {0}", ja: "読み取れず：{0}"}
effect.reported: {en: "As reported by the agent's machine.", ko: "에이전트의 컴퓨터가 보고한 내용입니다.", ja: "エージェントのマシンからの報告です。"}
effect.edited: {en: "This describes the call before it was edited.", ko: "수정 전 호출에 대한 설명입니다.", ja: "編集前の呼び出しについての説明です。"}
effect.undo: {en: "Undo:", ko: "되돌리기:", ja: "元に戻す："}
effect.undo_whole: {en: "It can be undone.", ko: "되돌릴 수 있습니다.", ja: "元に戻せます。"}
effect.undo_files: {en: "Only its changes to the project's files can be undone.", ko: "프로젝트 파일의 변경만 되돌릴 수 있습니다.", ja: "プロジェクトのファイルへの変更だけ元に戻せます。"}
effect.undo_gap: {en: "Not in full, since no snapshot holds {0}.", ko: "{0}의 스냅샷이 없어 전부 되돌릴 수는 없습니다.", ja: "{0} のスナップショットがないため、すべては戻せません。"}
effect.undo_unsaved: {en: "It cannot be undone, since there is no snapshot.", ko: "스냅샷이 없어 되돌릴 수 없습니다.", ja: "スナップショットがないため元に戻せません。"}
effect.undo_beyond: {en: "It cannot be undone.", ko: "되돌릴 수 없습니다.", ja: "元に戻せません。"}
target.cluster: {en: "cluster", ko: "클러스터", ja: "クラスター"}
target.account: {en: "account", ko: "계정", ja: "アカウント"}
target.workspace: {en: "workspace", ko: "워크스페이스", ja: "ワークスペース"}
target.database: {en: "database", ko: "데이터베이스", ja: "データベース"}
target.repository: {en: "repository", ko: "저장소", ja: "リポジトリ"}
target.package: {en: "package", ko: "패키지", ja: "パッケージ"}
pin.target: {en: "Target", ko: "대상", ja: "対象"}
rule.secrets: {en: "reading secrets", ko: "비밀 정보 읽기", ja: "秘密情報の読み取り"}
rule.start_up: {en: "changing a start-up file", ko: "시작 파일 변경", ja: "起動ファイルの変更"}
hazard.files: {en: "It deletes files that are not build output.", ko: "빌드 결과물이 아닌 파일을 삭제합니다.", ja: "ビルド成果物ではないファイルを削除します。"}
hazard.code: {en: "Its inline code deletes a folder or runs a held command.", ko: "인라인 코드가 폴더를 삭제하거나 보류 대상 명령을 실행합니다.", ja: "インラインコードがフォルダーを削除するか、保留対象のコマンドを実行します。"}
hazard.disk: {en: "It overwrites a disk.", ko: "디스크를 덮어씁니다.", ja: "ディスクを上書きします。"}
hazard.data: {en: "It deletes stored data.", ko: "저장된 데이터를 삭제합니다.", ja: "保存済みのデータを削除します。"}
hazard.verb: {en: "Its words say that it deletes, resets or revokes something.", ko: "무언가를 삭제, 초기화 또는 취소하는 명령입니다.", ja: "何かを削除、初期化、または失効させるコマンドです。"}
hazard.request: {en: "It asks a service to delete or reset something.", ko: "서비스에 삭제나 초기화를 요청합니다.", ja: "サービスに削除や初期化を要求します。"}
hazard.remote-history: {en: "It overwrites or deletes history on a remote.", ko: "원격 저장소의 이력을 덮어쓰거나 삭제합니다.", ja: "リモートの履歴を上書きまたは削除します。"}
hazard.uncommitted: {en: "It discards changes that are not committed.", ko: "커밋되지 않은 변경을 버립니다.", ja: "未コミットの変更を破棄します。"}
hazard.commits: {en: "It deletes or rewrites commits.", ko: "커밋을 삭제하거나 다시 씁니다.", ja: "コミットを削除または書き換えます。"}
hazard.rows: {en: "It drops or empties a table, or changes many rows.", ko: "테이블을 삭제하거나 비우거나 많은 행을 바꿉니다.", ja: "テーブルを削除または空にするか、多くの行を変更します。"}
hazard.cluster: {en: "It changes a cluster.", ko: "클러스터를 변경합니다.", ja: "クラスターを変更します。"}
hazard.infrastructure: {en: "It changes or destroys infrastructure.", ko: "인프라를 변경하거나 제거합니다.", ja: "インフラを変更または破棄します。"}
hazard.machine: {en: "It changes the whole machine, or a tree outside the project.", ko: "컴퓨터 전체나 프로젝트 밖의 폴더를 변경합니다.", ja: "マシン全体、またはプロジェクト外のフォルダーを変更します。"}
hazard.remote-write: {en: "It changes files or services on another machine.", ko: "다른 컴퓨터의 파일이나 서비스를 변경합니다.", ja: "別のマシンのファイルやサービスを変更します。"}
hazard.access: {en: "It changes who has access, or replaces a secret.", ko: "접근 권한을 바꾸거나 비밀 값을 교체합니다.", ja: "アクセス権を変更するか、シークレットを置き換えます。"}
hazard.package: {en: "It publishes or withdraws a package or an image.", ko: "패키지나 이미지를 게시하거나 철회합니다.", ja: "パッケージやイメージを公開または取り下げます。"}
hazard.deploy: {en: "It deploys a site or a service.", ko: "사이트나 서비스를 배포합니다.", ja: "サイトやサービスをデプロイします。"}
hazard.post: {en: "It posts, merges or sends in your name.", ko: "사용자 이름으로 게시, 병합 또는 전송합니다.", ja: "あなたの名前で投稿、マージ、または送信します。"}
hazard.send: {en: "It sends data to another machine.", ko: "다른 컴퓨터로 데이터를 보냅니다.", ja: "別のマシンにデータを送ります。"}
hazard.pay: {en: "It moves money, or changes what customers are charged.", ko: "돈을 옮기거나 고객 청구 내용을 바꿉니다.", ja: "お金を動かすか、顧客への請求を変更します。"}
hazard.tool-deletes: {en: "The tool's name says that it deletes.", ko: "이름으로 보아 삭제하는 도구입니다.", ja: "名前から、削除を行うツールです。"}
hazard.tool-sends: {en: "The tool's name says that it sends or publishes.", ko: "이름으로 보아 전송하거나 게시하는 도구입니다.", ja: "名前から、送信や公開を行うツールです。"}
hazard.tool-pays: {en: "The tool's name says that it moves money.", ko: "이름으로 보아 돈을 옮기는 도구입니다.", ja: "名前から、お金を動かすツールです。"}
hazard.hidden: {en: "Its subcommand is not known until it runs.", ko: "실행 전에는 하위 명령을 알 수 없습니다.", ja: "実行するまでサブコマンドが分かりません。"}
hazard.sole-copy: {en: "It deletes a file that exists nowhere else.", ko: "다른 곳에 사본이 없는 파일을 삭제합니다.", ja: "ほかにコピーのないファイルを削除します。"}
hazard.overwrite: {en: "It overwrites a file that exists nowhere else.", ko: "다른 곳에 사본이 없는 파일을 덮어씁니다.", ja: "ほかにコピーのないファイルを上書きします。"}
hazard.downloaded: {en: "It runs a file that it has only just downloaded.", ko: "방금 내려받은 파일을 실행합니다.", ja: "ダウンロードしたばかりのファイルを実行します。"}
hazard.credentials: {en: "It reads a private key or credentials.", ko: "개인 키나 자격 증명을 읽습니다.", ja: "秘密鍵や認証情報を読み取ります。"}
hazard.start-up: {en: "It changes a file that every later shell or login reads.", ko: "이후 모든 셸이나 로그인이 읽는 파일을 변경합니다.", ja: "以後のすべてのシェルやログインが読むファイルを変更します。"}
offer.replies: {en: "replies on pull requests of {0}", ko: "{0} 풀 리퀘스트의 답글", ja: "{0} のプルリクエストへの返信"}
offer.issue_comments: {en: "comments on issues of {0}", ko: "{0} 이슈의 댓글", ja: "{0} のイシューへのコメント"}
offer.threads: {en: "replies to review threads on GitHub, and resolving them", ko: "GitHub 리뷰 스레드의 답글과 해결 처리", ja: "GitHub のレビュースレッドへの返信と解決"}
offer.force_push: {en: "force pushes to {0}", ko: "{0}(으)로의 강제 푸시", ja: "{0} への強制プッシュ"}
offer.lease_push: {en: "pushes with --force-with-lease to {0}", ko: "{0}(으)로의 조건부 강제 푸시", ja: "{0} への条件付き強制プッシュ"}
offer.pods: {en: "deleting pods by name in {0}", ko: "{0}에서 이름으로 지정한 파드 삭제", ja: "{0} での名前を指定したポッドの削除"}
offer.tool: {en: "{0} with any text and number, and the other arguments as they are", ko: "본문과 번호만 다른 {0}", ja: "本文と番号だけが異なる {0}"}
offer.same: {en: "this same command", ko: "이와 똑같은 명령", ja: "これと同じコマンド"}
verdict.similar: {en: "Approve and similar", ko: "비슷한 것도 승인", ja: "同様のものも承認"}
verdict.similar_hint: {en: "“Approve and similar” also allows {0}, for an hour.", ko: "‘비슷한 것도 승인’은 한 시간 동안 다음도 허용합니다: {0}", ja: "「同様のものも承認」は1時間、次も許可します：{0}"}
