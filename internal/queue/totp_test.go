package queue_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

// rfcSecret is the SHA-1 key of RFC 6238, appendix B.
const rfcSecret = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"

func with2FA(t *testing.T, db string) *queuetest.Fixture {
	s := config.In(t.TempDir())
	if db != "" {
		s.DB = db
	}
	s.AdminSecret, s.Require2FA = rfcSecret, true
	f := queuetest.On(t, s, "")
	f.Settings.AdminSecret, f.Settings.Require2FA = "", false
	return f
}

func codeAt(secret string, at time.Time) approval.OneTimeCode {
	code, _ := totp.GenerateCode(secret, at)
	return approval.OneTimeCode(code)
}

func approveWith(t *testing.T, q *queue.Queue, code approval.OneTimeCode) (approval.Answer, error) {
	agent := q.As(approval.LocalAgent("a", approval.AllTopics()))
	queued, err := agent.Enqueue(t.Context(), queuetest.Request(payload.Empty))
	if err != nil {
		return queued, err
	}
	return agent.Approve(t.Context(), approval.Verdict{Ref: queued.Item.Ref(), Code: code})
}

func TestCodesOfTheRFC(t *testing.T) {
	t.Parallel()
	want, s := queuetest.Expect{TB: t}, config.In(t.TempDir())
	s.AdminSecret = "gezd gnbv gy3t qojq gezd gnbv gy3t qojq"
	var now int64
	q, err := queue.Open(t.Context(), queue.Options{Settings: s, Now: func() time.Time { return time.Unix(now, 0) }})
	want.NoError(err)
	defer q.Close()
	for _, vector := range []struct {
		at       int64
		code     approval.OneTimeCode
		accepted bool
	}{
		{59, "287082", true},
		{1111111109 - 60, "081804", false},
		{1111111109 - 30, "081 804", true},
		{1111111111, "０５０４７１", true},
		{1234567890 + 30, "005924", true},
		{2000000000 + 60, "279037", false},
		{20000000000, "353130", true},
	} {
		now = vector.at
		answer, err := approveWith(t, q, vector.code)
		if vector.accepted {
			want.Equal("totp user:admin <nil>", answer.Item.Proof, answer.Item.DecidedBy, err)
		} else {
			want.Refused(approval.ProofRequired, "wrong")(answer, err)
		}
	}
}

func TestCodeWorksOnceAcrossProcesses(t *testing.T) {
	testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
		f := with2FA(t, newDB(t))
		processes, code := []*queue.Queue{f.Reopen(), f.Reopen(), f.Reopen()}, codeAt(rfcSecret, f.Now())
		queuetest.Expect{TB: t}.Equal("1", queuetest.Race(9, func(i int) bool {
			agent := processes[i%3].As(approval.LocalAgent("a", approval.AllTopics()))
			request := queuetest.Request(payload.Empty)
			request.Topic = approval.Topic(rune('a' + i))
			queued, _ := agent.Enqueue(t.Context(), request)
			_, err := agent.Approve(t.Context(), approval.Verdict{Ref: queued.Item.Ref(), Code: code})
			return approval.CodeOf(err) != approval.ProofRequired
		}))
	})
}

func TestRequirementBindsEveryProcess(t *testing.T) {
	t.Parallel()
	f, want, ctx := with2FA(t, ""), queuetest.Expect{TB: t}, t.Context()
	owner := approval.LocalUser("owner", true)
	other := f.Reopen().As(owner)
	item := want.OK(other.Enqueue(ctx, queuetest.Request(payload.Empty)))
	want.Refused(approval.ProofRequired, "code")(other.Approve(ctx, queuetest.Yes(item)))
	code := codeAt(rfcSecret, f.Now())
	want.Refused(approval.Conflict)(other.Approve(ctx, approval.Verdict{Ref: item.Ref(), Code: code, Digest: "v1:other"}))
	want.OK(other.Approve(ctx, approval.Verdict{Ref: item.Ref(), Code: code}))
	for _, event := range want.Story(other, item, "queued refused approved").Events {
		want.Equal("false", strings.Contains(string(event.Note)+string(event.Result), string(code)) || strings.Contains(string(event.Facts), `"`+string(code)))
	}

	want.Refused(approval.ProofRequired)(nil, f.Queue.Users().SetRequire2FA(ctx, owner, false, ""))
	fresh := auth.NewSecret()
	enrolment := auth.Enrolment{Name: approval.AdminName, Secret: fresh, First: codeAt(fresh, f.Now())}
	want.Refused(approval.ProofRequired, "current code")(nil, f.Queue.Users().EnrolTOTP(ctx, owner, enrolment))
	changed := f.Settings
	changed.AdminSecret = fresh
	want.Refused(approval.Conflict, "ADMIN_TOTP_SECRET")(queue.Open(ctx, queue.Options{Settings: changed}))

	f.Advance(time.Minute)
	enrolment.First, enrolment.Current = codeAt(fresh, f.Now()), codeAt(rfcSecret, f.Now())
	want.NoError(f.Queue.Users().EnrolTOTP(ctx, owner, enrolment))
	f.Advance(time.Minute)
	want.NoError(f.Queue.Users().SetRequire2FA(ctx, owner, false, codeAt(fresh, f.Now())))
	want.OK(approveWith(t, f.Queue, ""))
}

func TestWrongCodesLockAndTheLockDoubles(t *testing.T) {
	t.Parallel()
	f, want := with2FA(t, ""), queuetest.Expect{TB: t}
	other := f.Reopen()
	for _, lock := range []time.Duration{5 * time.Minute, 10 * time.Minute} {
		for range 5 {
			want.Refused(approval.ProofRequired, "wrong")(approveWith(t, f.Queue, codeAt(rfcSecret, time.Unix(59, 0))))
		}
		f.Advance(lock - time.Minute)
		want.Refused(approval.RateLimited, "locked")(approveWith(t, other, codeAt(rfcSecret, f.Now())))
		f.Advance(time.Minute)
	}
	want.OK(approveWith(t, other, codeAt(rfcSecret, f.Now())))
}

func TestSecretNeedsItsKey(t *testing.T) {
	t.Parallel()
	f, want := with2FA(t, ""), queuetest.Expect{TB: t}
	want.NoError(f.Queue.Close())
	stored, err := os.ReadFile(f.Settings.DB)
	want.Equal("false false <nil>", strings.Contains(string(stored), rfcSecret), strings.Contains(string(stored), "12345678901234567890"), err)

	want.NoError(os.WriteFile(f.Settings.KeyFile, []byte(strings.Repeat("ab", 32)), 0o600))
	want.Refused(approval.Unavailable, "not the one")(approveWith(t, f.Reopen(), codeAt(rfcSecret, f.Now())))
	want.NoError(os.Remove(f.Settings.KeyFile))
	want.Refused(approval.Unavailable, "missing")(approveWith(t, f.Reopen(), codeAt(rfcSecret, f.Now())))

	bare := config.In(t.TempDir())
	bare.Require2FA = true
	want.Refused(approval.InvalidArgument, "no secret")(queue.Open(t.Context(), queue.Options{Settings: bare}))
}
