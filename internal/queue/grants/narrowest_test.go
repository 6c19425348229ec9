package grants_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/queue/grants"
)

func TestAJointApprovalOffersOnlyNarrowGrants(t *testing.T) {
	danger := line("kubectl delete namespace prod")
	for lines, want := range map[string]string{
		"kubectl delete pod a|kubectl delete job x|kubectl delete pod b|kubectl delete job y|kubectl delete job z": "2[kubectl delete pod] 3[kubectl delete job]",
		"kubectl delete pod a|kubectl delete job a":                                                                "1[] 1[]",
		"kubectl delete pod/a|kubectl delete pod/b":                                                                "1[] 1[]",
		"kubectl delete pod a|kubectl delete pod b|kubectl delete job x":                                           "2[kubectl delete pod] 1[]",
		"rm -rf a|rm -rf b":    "1[] 1[]",
		"kubectl delete pod a": "1[]",
	} {
		var calls []approval.Item
		for text := range strings.SplitSeq(lines, "|") {
			call := line(text)
			call.ID = approval.ID(text)
			calls = append(calls, call)
		}
		var got []string
		for _, offer := range grants.Narrowest(calls) {
			got = append(got, fmt.Sprint(len(offer.Items), offer.Reach.Prefix))
			if grants.Covers(offer.Reach, &offer.Items[0], &danger) {
				t.Errorf("%s: %v covers a namespace", lines, offer.Reach)
			}
		}
		if strings.ReplaceAll(strings.Join(got, " "), " [", "[") != want {
			t.Errorf("%s: got %v, want %s", lines, got, want)
		}
	}
}
