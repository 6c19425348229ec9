package cli

import (
	"context"

	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/connect"
	"github.com/countersign/countersign/internal/diagnosis"
)

// serverPolicy brings the copy of the server's policy up to date if it can, and returns what a gate would obey.
func serverPolicy(s config.Settings) (*config.Config, config.ServerCopy, error) {
	source, err := config.Open(s)
	if err != nil {
		return nil, config.ServerCopy{}, err
	}
	connect.Obey(source, s)
	server := source.AskServer()
	return source.ForOneCall(), server, nil
}

func diagnoseServerPolicy(_ context.Context, s config.Settings) []diagnosis.Finding {
	if !s.Remote() {
		return nil
	}
	switch _, server, err := serverPolicy(s); {
	case err != nil:
		return nil // the check of config.yaml reports it
	case server.Problem == "":
		return []diagnosis.Finding{diagnosis.Pass("%s", server.Describe())}
	case server.Answered.IsZero():
		return []diagnosis.Finding{diagnosis.Fail("Reach the server once. Until then a call that it would stop may pass here.", "%s: %s", server.Describe(), server.Problem)}
	default:
		return []diagnosis.Finding{diagnosis.Warn("A change on the server arrives once it answers again.", "%s. It cannot be renewed: %s", server.Describe(), server.Problem)}
	}
}
