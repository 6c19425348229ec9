package chattest

// Touch is a tap that is under way, for a test that stops the bot in the middle of it.
type Touch struct {
	chats                   *chats
	delivered, acknowledged func() bool
}

// Delivered reports whether the tap has been sent to the bot.
func (t Touch) Delivered() bool {
	defer t.chats.lock()()
	return t.delivered()
}

// Acknowledged reports whether the bot has told the service that it took the tap.
func (t Touch) Acknowledged() bool {
	defer t.chats.lock()()
	return t.acknowledged()
}

// Await waits until the tap is acknowledged.
func (t Touch) Await() {
	t.chats.t.Helper()
	defer t.chats.lock()()
	t.chats.await("a tap to be acknowledged", t.acknowledged)
}
