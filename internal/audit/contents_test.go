package audit_test

import (
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/audit"
)

// sections splits an export of all topics into its line of contents and each topic's export.
func sections(file string) (contents string, topics []string) {
	const header = `{"export":`
	parts := strings.Split(file, header)
	for _, part := range parts[1:] {
		topics = append(topics, header+part)
	}
	return parts[0], topics
}

func TestOneExportCoversAllTopics(t *testing.T) {
	t.Parallel()
	o := newOffice(t, "")
	o.story()
	file := o.export(audit.Request{})
	report, err := audit.VerifyFile(strings.NewReader(file), o.key(), nil)
	o.NoError(err)
	stored, err := o.owner.Verify(t.Context(), nil, nil)
	o.NoError(err)
	contents, topics := sections(file)
	o.Equal("true 3 3", report.Report == stored, len(report.Checkpoints), len(topics))
	for i, section := range topics {
		o.NoError(verifyText(section, o.key()))
		alone := o.export(audit.Request{Topic: report.Checkpoints[i].Topic})
		o.Equal(strings.Split(alone, `{"checkpoint"`)[0], strings.Split(section, `{"checkpoint"`)[0])
	}
	o.Equal("1", strings.Count(o.export(audit.Request{Format: audit.CSV}), "time_utc"))

	earlier, err := audit.ReadCheckpoints(strings.NewReader(file), o.key())
	o.NoError(err)
	o.ask("charge", `{}`)
	later := o.export(audit.Request{Topic: "*"})
	_, err = audit.VerifyFile(strings.NewReader(later), o.key(), earlier)
	o.NoError(err)
	_, err = o.owner.Verify(t.Context(), earlier, nil)
	o.NoError(err)

	_, laterTopics := sections(later)
	_, withheld := sections(o.export(audit.Request{Since: "2100-01-01"}))
	for words, changed := range map[string]string{
		"a topic was removed":    contents + topics[0] + topics[1],
		"the contents list 3":    contents + topics[0] + topics[2],
		"replaced or moved":      contents + topics[1] + topics[0] + topics[2],
		"was replaced":           contents + topics[0] + laterTopics[1] + topics[2],
		"are not those":          contents + topics[0] + topics[1] + withheld[2],
		"added after":            strings.Join(topics, ""),
		"a line was added":       file + topics[0],
		"not signed by this key": strings.Replace(contents, `\n3\n`, `\n2\n`, 1) + topics[0] + topics[1],
	} {
		o.mismatch(verifyText(changed, o.key()), words)
	}

	var narrow strings.Builder
	o.NoError(o.Queue.As(approval.Identified("aud", approval.RoleAuditor, approval.Scope{"client/4*"})).Export(t.Context(), audit.Request{}, &narrow, nil))
	o.NoError(verifyText(narrow.String(), o.key()))
	o.Equal("false false", strings.Contains(narrow.String(), "client/7"), strings.Contains(narrow.String(), "*admin"))
	_, err = audit.VerifyFile(strings.NewReader(narrow.String()), o.key(), earlier)
	o.mismatch(err, "the history was removed")
}
