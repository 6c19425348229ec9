package review

import (
	"io"

	"github.com/countersign/countersign/internal/api"
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/audit"
)

type exportPage struct {
	*visit
	Topics []approval.Topic
	Key    string
}

func showExport(v *visit) error {
	key, err := v.queue.AuditKey(v.Ctx)
	if err != nil {
		return err
	}
	topics, err := v.queue.Topics(v.Ctx)
	if err != nil {
		return err
	}
	page := &exportPage{visit: v, Key: key.Key}
	for _, count := range topics.Topics {
		page.Topics = append(page.Topics, count.Topic)
	}
	if v.Caller().Topics.Holds(approval.AdminTopic) {
		page.Topics = append(page.Topics, approval.AdminTopic)
	}
	return v.Render("export", page)
}

// download sends the file, or shows the form again with why there is none.
func download(v *visit) error {
	request := audit.Request{
		Topic: approval.Topic(v.Field("topic")), Since: v.dayBound("since", 0), Until: v.dayBound("until", 1), Format: v.Field("format"),
	}
	// A browser gives no cause for a download that stops halfway, so a trial run finds any fault first.
	err := v.queue.Export(v.Ctx, request, io.Discard, nil)
	if err == nil {
		err = api.Download(v.Writer, v.Request, v.queue, request)
	}
	if err == nil {
		return nil
	}
	v.Notice = v.Explain(err)
	return showExport(v)
}
