package review

import (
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

func download(v *visit) error {
	return api.Download(v.Writer, v.Request, v.queue, audit.Request{
		Topic: approval.Topic(v.Field("topic")), Since: v.dayBound("since", 0), Until: v.dayBound("until", 1), Format: v.Field("format"),
	})
}
