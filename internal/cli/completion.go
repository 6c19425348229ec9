package cli

import (
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

const (
	completionLimit       = 100
	completionTitleLength = 60
)

// inertInShell reports whether no shell gives r a meaning. Completion scripts
// expand what they are offered, and agents choose topics and titles.
func inertInShell(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || strings.ContainsRune("/@._-+", r)) && !payload.Hidden(r)
}

func completeFlag(command *cobra.Command, flag string, complete cobra.CompletionFunc) {
	if err := command.RegisterFlagCompletionFunc(flag, complete); err != nil {
		panic(err)
	}
}

func (a *app) addTopicFlag(command *cobra.Command, topic *approval.Topic, usage string) {
	command.Flags().StringVar((*string)(topic), "topic", "", usage)
	completeFlag(command, "topic", a.completeTopics)
}

// offer completes from the queue. If that fails there is nothing to offer, and
// the command itself will say why.
func (a *app) offer(command *cobra.Command, choices func(approval.Queue) ([]string, error)) ([]string, cobra.ShellCompDirective) {
	var offered []string
	if err := a.withQueue(command.Context(), a.localUser(), func(q approval.Queue) (err error) {
		offered, err = choices(q)
		return err
	}); err != nil {
		offered = nil
	}
	return offered, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

func (a *app) completeTopics(command *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	return a.offer(command, func(q approval.Queue) (topics []string, err error) {
		list, err := q.Topics(command.Context())
		for _, each := range list.Topics {
			if topic := string(each.Topic); strings.HasPrefix(topic, typed) && strings.TrimFunc(topic, inertInShell) == "" {
				topics = append(topics, topic)
			}
		}
		return topics, err
	})
}

// completeIDs offers the pending items or, given a test, the recent ones that pass it.
func (a *app) completeIDs(suits func(*approval.Item) bool) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return a.offer(command, func(q approval.Queue) ([]string, error) {
			if suits == nil {
				list, err := q.Pending(command.Context(), approval.PendingQuery{Limit: completionLimit})
				return idChoices(list.Items, typed), err
			}
			page, err := q.History(command.Context(), approval.HistoryQuery{Limit: completionLimit})
			return idChoices(slices.DeleteFunc(page.Items, func(item approval.Item) bool { return !suits(&item) }), typed), err
		})
	}
}

func idChoices(items []approval.Item, typed string) (choices []string) {
	for _, item := range items {
		if strings.HasPrefix(string(item.ID), strings.ToUpper(typed)) {
			words := strings.FieldsFunc(payload.Mask(item.Title), func(r rune) bool { return !inertInShell(r) })
			title, _ := payload.Shorten(strings.Join(words, " "), completionTitleLength)
			choices = append(choices, cobra.CompletionWithDesc(string(item.ID), title))
		}
	}
	return choices
}

func completeStatuses(*cobra.Command, []string, string) (statuses []string, _ cobra.ShellCompDirective) {
	for _, status := range approval.StatusFilters() {
		statuses = append(statuses, string(status))
	}
	return statuses, cobra.ShellCompDirectiveNoFileComp
}
