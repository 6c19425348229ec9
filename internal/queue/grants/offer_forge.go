package grants

import (
	"regexp"
	"strings"
	"sync"

	"github.com/countersign/countersign/internal/shell"
)

// forgeClass fits the commands of gh and glab that only add a comment.
func forgeClass(c *shell.Command, repository string) class {
	operands, known := parseStrictly(c, "-b --body -F --body-file -m --message -R --repo", "-c --comment")
	if len(operands) > 0 && operands[0] == "api" {
		return apiClass(c, repository)
	}
	// A third operand is a number or a branch. An address could be of any repository.
	if !known || repository == "" || len(operands) < 2 || len(operands) > 3 || strings.ContainsAny(strings.Join(operands, "")+repository, ":#$`") {
		return class{}
	}
	switch verb := operands[0] + " " + operands[1]; {
	case shell.Fits("pr comment|mr note|mr comment", verb), verb == "pr review" && (c.HasFlag("-c") || c.HasFlag("--comment")):
		return class{name: "replies", target: repository}
	case shell.Fits("issue comment|issue note", verb):
		return class{name: "issue_comments", target: repository}
	}
	return class{}
}

var apiPatterns = sync.OnceValue(func() (patterns struct{ comments, text, called *regexp.Regexp }) {
	patterns.comments = regexp.MustCompile(`^/?repos/[\w.{}-]+/[\w.{}-]+/(pulls|issues)/(?:\d+/comments(?:/\d+/replies)?|comments/\d+/replies)$`)
	patterns.text = regexp.MustCompile(`(?s)""".*?"""|"(?:[^"\\]|\\.)*"`)
	patterns.called = regexp.MustCompile(`(mutation\s+)?(\w+)[\s,]*\(`)
	return patterns
})

func apiClass(c *shell.Command, repository string) class {
	const fields = "-f -F --field --raw-field"
	const valued = fields + " -X --method -q --jq --input -H --header"
	operands, known := parseStrictly(c, valued, "--silent")
	if !known || len(operands) != 2 || c.Program != "gh" {
		return class{}
	}
	var queries []string
	options, _ := c.Parse(valued)
	for _, option := range options {
		value := option.Value.Text
		switch query, isQuery := strings.CutPrefix(value, "query="); {
		case shell.Among(option.Name, "-X --method") && !strings.EqualFold(value, "POST"),
			shell.Among(option.Name, "-H --header") && !shell.Fits("accept:*|x-github-api-version:*|content-type:*", strings.ToLower(value)),
			operands[1] == "graphql" && (option.Name == "--input" || isQuery && option.Value.Dynamic):
			return class{}
		case isQuery && shell.Among(option.Name, fields):
			queries = append(queries, query)
		}
	}
	switch match := apiPatterns().comments.FindStringSubmatch(operands[1]); {
	case operands[1] == "graphql" && len(queries) == 1 && onlyAnswersThreads(queries[0]):
		return class{name: "threads"}
	case match == nil || repository == "" || strings.ContainsAny(repository, "{}"):
		return class{}
	case match[1] == "pulls":
		return class{name: "replies", target: repository}
	}
	return class{name: "issue_comments", target: repository}
}

// onlyAnswersThreads relies on every mutation taking arguments.
func onlyAnswersThreads(query string) bool {
	const allowed = "mutation addPullRequestReviewThreadReply resolveReviewThread unresolveReviewThread"
	query = apiPatterns().text.ReplaceAllString(query, "")
	calls := apiPatterns().called.FindAllStringSubmatchIndex(query, -1)
	for _, at := range calls {
		isOperationName := at[2] >= 0 && !strings.Contains(query[:at[0]], "{")
		if !isOperationName && !shell.Among(query[at[4]:at[5]], allowed) {
			return false
		}
	}
	return len(calls) == strings.Count(query, "(") && len(calls) > 0 && !strings.ContainsAny(query, `#"@\`)
}
