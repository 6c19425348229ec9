# The manifest of a Slack app for Countersign: see docs/telegram-and-slack.md.
display_information:
  name: Countersign
  description: Approve or reject what AI agents want to do
features:
  app_home:
    # People send their link code here.
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  bot_user:
    display_name: Countersign
oauth_config:
  scopes:
    bot:
      - chat:write
      - im:history # only the app's own direct messages
      - users:read # a reviewer's language
settings:
  socket_mode_enabled: true
  interactivity:
    is_enabled: true
  event_subscriptions:
    bot_events:
      - message.im
  token_rotation_enabled: false
