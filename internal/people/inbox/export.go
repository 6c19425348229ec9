package inbox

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

// MayAudit reports whether the visitor's role exports the record.
func (v *visit) MayAudit() bool { return v.Caller().Role.Has(approval.MayAudit) }

func showExport(v *visit) error {
	key, err := v.session.AuditKey(v.ctx)
	if err != nil {
		return err
	}
	topics, err := v.session.Topics(v.ctx)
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
	return v.render("export", page)
}

func download(v *visit) error {
	return api.Download(v.w, v.r, v.session, audit.Request{
		Topic: approval.Topic(v.field("topic")), Since: v.dayBound("since", 0), Until: v.dayBound("until", 1), Format: v.field("format"),
	})
}
