package queue

import (
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/schema"
)

// checkEdit refuses edited content that the item's schema, or a held call's tool, would not accept.
func checkEdit(item *approval.Item, content payload.Object) error {
	if call := item.Call; call != nil {
		content = call.Essential(content)
		if _, isText := content.Get("command").Text(); call.Shell && !isText {
			return approval.Because(approval.EditMisfits).Refuse(approval.InvalidArgument,
				"patch must leave command a string")
		}
	}
	return checkFit("patch", content, item.Schema, "so no edit can be checked; approve or reject the item as it is")
}

// checkFit refuses content that does not meet a schema, and names the fields. If it cannot tell, it refuses with the advice.
func checkFit(argument string, content, text payload.Object, advice string) error {
	if text == "" {
		return nil
	}
	var misfits schema.Misfits
	read, err := schema.Read(text)
	if err == nil {
		misfits, err = read.Misfits(content)
	}
	if err != nil {
		return approval.Refuse(approval.InvalidArgument, "the schema %s, %s", payload.Visible(err.Error()), advice)
	}
	if misfits == nil {
		return nil
	}
	return approval.Because(approval.FieldsMisfit, misfits.Fields()).Refuse(approval.InvalidArgument, "%s does not fit the schema: %s", argument, misfits)
}
