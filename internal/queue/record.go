package queue

import (
	"context"
	"errors"
	"io"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/audit"
)

func (s *Session) signer(ctx context.Context) (*audit.Signer, error) {
	if err := s.caller.Require(approval.MayAudit); err != nil {
		return nil, err
	}
	keys, err := s.q.users.Keys(ctx)
	if err != nil {
		return nil, err
	}
	return audit.NewSigner(keys)
}

// AuditKey returns the key that verifies this store's exports.
func (s *Session) AuditKey(ctx context.Context) (audit.PublicKey, error) {
	signer, err := s.signer(ctx)
	if err != nil {
		return audit.PublicKey{}, err
	}
	return audit.PublicKey{Key: signer.PublicKey}, nil
}

// Export streams the record of one of the caller's topics, or of all. After an error,
// what was written is incomplete and unsigned.
func (s *Session) Export(ctx context.Context, request audit.Request, to io.Writer, progress audit.Progress) error {
	_, invalid := request.Check()
	if err := s.permit(approval.MayAudit, invalid); err != nil {
		return err
	}
	scope, err := s.scope(request.Topic)
	if err != nil {
		return err
	}
	signer, err := s.signer(ctx)
	if err == nil {
		err = s.q.Sweep(ctx, scope)
	}
	if err == nil {
		err = audit.Export(ctx, s.q.store, signer, scope, request, to, progress)
	}
	if mismatch, ok := errors.AsType[*audit.Mismatch](err); ok {
		return approval.Because(approval.RecordBroken).Refuse(approval.Conflict,
			"the record does not verify, so it is not signed: %v", mismatch)
	}
	return err
}

// Verify checks the record of the caller's topics, and against any earlier
// checkpoints. It fails with an [*audit.Mismatch].
func (s *Session) Verify(ctx context.Context, earlier audit.Checkpoints, progress audit.Progress) (audit.Report, error) {
	if err := s.caller.Require(approval.MayAudit); err != nil {
		return audit.Report{}, err
	}
	return audit.VerifyStore(ctx, s.q.store, s.caller.Topics, earlier, progress)
}
