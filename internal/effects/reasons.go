package effects

import "github.com/countersign/countersign/internal/approval"

// reasons has every hazard that a command's or a tool's words can show, by the
// name that hazards.rules gives it. People read them, so keep them few and plain.
var reasons = [...]struct{ name, family, reason string }{
	{"files", "delete", "it deletes files that are not build output, caches or temporary files"},
	{"code", "delete", "its inline code deletes a folder, or runs a command or SQL that is held"},
	{"disk", "delete", "it overwrites a disk"},
	{"data", "delete", "it deletes stored data"},
	{"verb", "delete", "its words say that it deletes, resets or revokes something"},
	{"request", "delete", "it asks a service to delete or reset something"},
	{"remote-history", "discard work", "it overwrites or deletes history on a remote"},
	{"uncommitted", "discard work", "it discards changes that are not committed"},
	{"commits", "discard work", "it deletes or rewrites commits"},
	{"rows", "mass change", "it drops or empties a table, or changes many rows"},
	{"cluster", "mass change", "it changes a cluster"},
	{"infrastructure", "mass change", "it changes or destroys infrastructure"},
	{"machine", "mass change", "it changes the whole machine, or a tree outside the project"},
	{"remote-write", "mass change", "it changes files or services on another machine"},
	{"access", "mass change", "it changes who has access, or replaces a secret"},
	{"package", "publish", "it publishes or withdraws a package or an image"},
	{"deploy", "publish", "it deploys a site or a service"},
	{"post", "publish", "it posts, merges or sends in your name"},
	{"send", "publish", "it sends data to another machine"},
	{"pay", "pay", "it moves money, or changes what customers are charged"},
	{"tool-deletes", "delete", "the tool's name says that it deletes"},
	{"tool-sends", "publish", "the tool's name says that it sends or publishes"},
	{"tool-pays", "pay", "the tool's name says that it moves money"},
	{"credentials", approval.FamilySecrets, "it reads a private key or credentials"},
	{"downloaded", "unreadable", "it runs a file that it has only just downloaded"},
	{"hidden", "unreadable", "its subcommand is not known until it runs"},
}

// hazardNamed returns one of reasons, or nil if there is none of that name.
func hazardNamed(name string) *approval.Hazard {
	for i := range reasons {
		if r := &reasons[i]; r.name == name {
			return &approval.Hazard{Family: r.family, Reason: r.reason, Name: r.name}
		}
	}
	return nil
}
