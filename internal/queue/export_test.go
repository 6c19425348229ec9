package queue

import "github.com/countersign/countersign/internal/approval"

// Sleepers counts the waiters to whom a verdict on the item would be handed.
func (q *Queue) Sleepers(id approval.ID) int {
	q.sleepers.mu.Lock()
	defer q.sleepers.mu.Unlock()
	return len(q.sleepers.byItem[id])
}
