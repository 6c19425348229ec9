package queue

import (
	"context"
	"strconv"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/store"
)

func pauseState(r store.Reader) (approval.PauseState, error) {
	paused, err := r.Setting(store.Paused)
	if paused != "true" || err != nil {
		return approval.PauseState{}, err
	}
	claims, err := r.Setting(store.ClaimsPaused)
	return approval.PauseState{Paused: true, Claims: claims == "true"}, err
}

// refuseIfPaused refuses to let an approved item be acted on during a pause that covers it.
func refuseIfPaused(r store.Reader, item *approval.Item) error {
	state, err := pauseState(r)
	if stops(state, item) {
		return approval.Refuse(approval.Conflict,
			"Countersign is paused, so %s does not run although it is approved; tell the user, and try again once they resume it", item.ID)
	}
	return err
}

// Paused implements [approval.Controls].
func (s *Session) Paused(ctx context.Context) (state approval.PauseState, err error) {
	if err := s.caller.Require(approval.MayRead); err != nil {
		return state, err
	}
	err = s.q.store.Read(ctx, func(r store.Reader) error {
		state, err = pauseState(r)
		return err
	})
	return state, err
}

// manageAll refuses anyone but an administrator of every topic.
func (s *Session) manageAll() error {
	if s.caller.Role.Has(approval.MayManage) && !s.caller.Topics.Holds(approval.AdminTopic) {
		return approval.Refuse(approval.Forbidden, "this touches every topic, and %s has only %q; ask an administrator of *", s.caller.Actor, s.caller.Topics)
	}
	return s.caller.Require(approval.MayManage)
}

// Pause implements [approval.Controls].
func (s *Session) Pause(ctx context.Context, wanted approval.PauseState) (state approval.PauseState, err error) {
	if err := s.manageAll(); err != nil {
		return approval.PauseState{}, err
	}
	err = s.q.store.Write(ctx, approval.AdminTopic, func(tx *store.Tx) error {
		if err = s.setPause(tx, wanted); err == nil {
			state, err = pauseState(tx.Reader)
		}
		return err
	})
	if err == nil && !state.Paused {
		err = s.coverAfterPause(ctx)
	}
	if err != nil {
		return approval.PauseState{}, err
	}
	return state, nil
}

// setPause never loosens a pause that it does not end.
func (s *Session) setPause(tx *store.Tx, wanted approval.PauseState) error {
	before, err := pauseState(tx.Reader)
	if err == nil && before.Paused != wanted.Paused {
		err = tx.ChangeSetting(s.caller, store.Paused, strconv.FormatBool(wanted.Paused))
	}
	claims := wanted.Paused && (wanted.Claims || before.Claims)
	if err == nil && before.Claims != claims {
		err = tx.ChangeSetting(s.caller, store.ClaimsPaused, strconv.FormatBool(claims))
	}
	return err
}

// stops reports whether a pause keeps the item's approval from being acted on.
func stops(state approval.PauseState, item *approval.Item) bool {
	return state.Claims || state.Paused && item.Call != nil
}
