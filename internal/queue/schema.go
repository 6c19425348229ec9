package queue

import (
	"github.com/go-json-experiment/json"
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

// checkAgainstSchema refuses edited arguments that a held call's tool would not
// accept. It fetches no remote reference, and refuses if it cannot tell.
func checkAgainstSchema(item *approval.Item, args payload.Object) error {
	basis, err := item.ReadBasis()
	if err != nil || item.Call == nil {
		return err
	}
	args = item.Call.Essential(args)
	if _, isText := args.Get("command").Text(); item.Call.Shell && !isText {
		return approval.Because(approval.EditMisfits).Refuse(approval.InvalidArgument,
			"patch must leave command a string")
	}
	if basis.InputSchema == "" {
		return nil
	}
	var schema jsonschema.Schema
	var resolved *jsonschema.Resolved
	var instance any
	if err = schema.UnmarshalJSON([]byte(basis.InputSchema)); err == nil {
		resolved, err = schema.Resolve(nil)
	}
	if err != nil {
		return approval.Refuse(approval.InvalidArgument, "the tool's input schema cannot be read (%v), so no edit can be checked; approve or reject the call as it is", err)
	}
	if err = json.Unmarshal([]byte(args), &instance); err == nil {
		err = resolved.Validate(instance)
	}
	if err != nil {
		return approval.Because(approval.EditMisfits).Refuse(approval.InvalidArgument,
			"patch does not fit the tool's input schema: %.500v", err)
	}
	return nil
}
