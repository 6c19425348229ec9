package store

import (
	"context"
	"hash/crc32"
	"slices"
	"strings"
	"sync"

	"github.com/countersign/countersign/internal/approval"
)

// AttemptTogether is [Store.Attempt] for the busiest request, queueing. Calls
// that overlap share one transaction, one statement that locks their topics and
// one sync. Where that cannot work, each falls back to a transaction of its
// own, so fn may run twice; only its last run counts.
func (s *Store) AttemptTogether(ctx context.Context, topic approval.Topic, fn func(*Tx) error) error {
	job := &batchJob{ctx: ctx, topic: topic, fn: fn, done: make(chan struct{})}
	lane := &s.lanes[crc32.ChecksumIEEE([]byte(topic))%uint32(len(s.lanes))]
	if lane.add(job) {
		go func() {
			for batch := lane.next(); batch != nil; batch = lane.next() {
				s.commitBatch(batch)
			}
		}()
	}
	if <-job.done; !job.answered {
		return s.Attempt(ctx, topic, fn)
	}
	return job.err
}

type batchJob struct {
	ctx   context.Context
	topic approval.Topic
	fn    func(*Tx) error

	done chan struct{}
	// answered is unset if nothing of the job was committed and it must run alone.
	answered bool
	err      error
}

// batchQueue collects the jobs that arrive while a batch commits.
type batchQueue struct {
	mu      sync.Mutex
	waiting []*batchJob
	served  bool
}

// add reports whether the caller must start serving the queue.
func (q *batchQueue) add(job *batchJob) (serve bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = append(q.waiting, job)
	serve, q.served = !q.served, true
	return serve
}

// next returns nil, and ends the serving, when nothing waits.
func (q *batchQueue) next() (batch []*batchJob) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.served = len(q.waiting) > 0; q.served {
		size := min(len(q.waiting), maxGroup)
		batch, q.waiting = q.waiting[:size:size], q.waiting[size:]
	}
	return batch
}

func (s *Store) commitBatch(batch []*batchJob) {
	var changed changes
	var reachedCommit bool
	err := s.write(context.Background(), func(run runner) error {
		err := callSafely(func(run runner) (err error) {
			changed, err = s.runBatch(run, batch)
			return err
		}, run)
		reachedCommit = err == nil
		return err
	})
	if err == nil {
		s.announce(changed)
	}
	for _, job := range batch {
		// After any other failure of a commit, nobody knows whether it took effect.
		if err != nil && (!reachedCommit || isUniqueViolation(err)) {
			job.answered = false
		} else if err != nil {
			job.err = s.classify(context.Background(), err)
		}
		close(job.done)
	}
}

// runBatch leaves unanswered the jobs whose topic is new or locked elsewhere,
// so that one busy topic holds up no other.
func (s *Store) runBatch(run runner, batch []*batchJob) (changed changes, err error) {
	var f filter
	var topics []string
	for _, job := range batch {
		if !slices.Contains(f.args, any(string(job.topic))) {
			topics = append(topics, f.parameter(string(job.topic)))
		}
	}
	settings, err := prefetchSettings(run)
	if err != nil {
		return changed, err
	}
	locked, err := s.lockTopics(run, "topic IN ("+strings.Join(topics, ", ")+")"+s.sql.lockFreeRows, f.args...)
	if err != nil {
		return changed, err
	}
	for i := range locked {
		tx := &locked[i]
		tx.batched, tx.settings = true, settings
		for _, job := range batch {
			if job.topic != tx.head.Topic || job.ctx.Err() != nil {
				continue
			}
			if job.answered, job.err = true, job.fn(tx); job.err != nil && !isRefusal(job.err) {
				return changed, job.err
			}
		}
		if err := tx.saveHead(); err != nil {
			return changed, err
		}
		changed.add(tx)
	}
	return changed, nil
}
