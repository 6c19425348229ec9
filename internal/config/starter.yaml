# Countersign's policy. Every key is optional, and a change applies at once.
# Try a line with:   countersign policy explain 'git push --force'
# Check this file:   countersign policy check

gate:
  expires: 10m        # how long you have to decide
  unmatched: allow    # ask: hold every call that no rule allows
  # mode: observe     # only log what would be stopped

undo:
  pass: false         # true: let a deletion run unasked if a snapshot holds all of it

# The first rule that matches decides. With no match, the built-in rules hold
# what cannot be taken back, such as a forced push or a dropped table.
rules:
  # - {command: git push, branch: [main, "release/*"], effect: ask}
  # - {path: [".env*"], access: read, effect: ask}
  # - {command: rm -rf uploads, exact: true, effect: allow}
  # - {command: terraform destroy, effect: deny}
  # - {server: billing, tool: refund, when: args.amount > 1000, effect: ask}
