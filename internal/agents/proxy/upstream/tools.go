package upstream

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/agents/rpc"
)

const (
	// catalogLife bounds how long a change goes unseen if the upstream does not announce it.
	catalogLife  = time.Minute
	maxToolPages = 1000
)

// Tool is a tool as the upstream lists it. The zero value is an unlisted one.
type Tool struct {
	Definition  rpc.JSON
	InputSchema rpc.JSON
	ReadOnly    bool
}

type catalog struct {
	byName map[string]Tool
	at     time.Time
	// changes counts the times that the tools changed. A listing during which it rose is not kept.
	changes int
}

func (c *catalog) forget() { *c = catalog{changes: c.changes + 1} }

// ForgetTools makes the next look-up ask the upstream.
func (s *Session) ForgetTools() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tools.forget()
}

// Tool returns a tool's definition, from memory if the upstream listed it lately.
func (s *Session) Tool(ctx context.Context, name string) (Tool, error) {
	s.mu.Lock()
	tool, listed := s.tools.byName[name]
	recent := time.Since(s.tools.at) < catalogLife
	s.mu.Unlock()
	if listed && recent {
		return tool, nil
	}
	return s.FreshTool(ctx, name)
}

// FreshTool asks the upstream for a tool's definition, which also shows that
// it is up. Every error wraps [ErrNotSent], since no tool was called.
func (s *Session) FreshTool(ctx context.Context, name string) (Tool, error) {
	tools, _, err := s.refresh(ctx)
	return tools[name], err
}

// refresh lists all the tools. It tells the client if they differ from the last
// listing, and reports whether there was one to compare with.
func (s *Session) refresh(ctx context.Context) (tools map[string]Tool, compared bool, err error) {
	s.mu.Lock()
	listing := catalog{byName: map[string]Tool{}, at: time.Now(), changes: s.tools.changes}
	s.mu.Unlock()
	if err := s.listInto(ctx, &listing); err != nil {
		return nil, false, notSent(err)
	}
	var before map[string]Tool
	s.mu.Lock()
	if s.tools.changes == listing.changes {
		s.tools = listing
		before = s.link.remember(listing.byName)
	}
	s.mu.Unlock()
	if before != nil && !maps.Equal(before, listing.byName) {
		s.announce("tools")
	}
	return listing.byName, before != nil, nil
}

// remember notes the tools that the upstream has, and returns those that it had.
func (l *Link) remember(tools map[string]Tool) (before map[string]Tool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	before, l.listed = l.listed, tools
	return before
}

// announceChanges tells the client of the lists that a restart may have changed.
// Only the tools are kept, so the other lists are always announced.
func (s *Session) announceChanges() {
	s.checkTools()
	for _, list := range []string{"prompts", "resources"} {
		if s.Result.Get("capabilities", list, "listChanged") == "true" {
			s.announce(list)
		}
	}
}

// checkTools announces a change of the tools unless it finds that there is none.
func (s *Session) checkTools() {
	if _, compared, err := s.refresh(s.ctx); err == nil && !compared {
		s.announce("tools")
	}
}

func (s *Session) announce(list string) {
	s.link.options.Peer.Notify(rpc.Message{Method: "notifications/" + list + "/list_changed"})
}

// emptyCursor is a valid cursor by the protocol. Yet some servers end their list with
// it, and would start over or fail if given it; and some clients start with it.
const emptyCursor rpc.JSON = `""`

func (s *Session) listInto(ctx context.Context, listing *catalog) error {
	ctx, cancel := s.link.LimitAnswer(ctx)
	defer cancel()
	var cursor rpc.JSON
	size := 0
	for range maxToolPages {
		reply, err := s.Call(ctx, Request{Method: "tools/list", Params: rpc.Empty.With("cursor", cursor)})
		if err != nil {
			return err
		}
		page := reply.Result.Get("tools").Elements()
		size += len(reply.Result)
		switch {
		case cursor == emptyCursor && !listing.lacksAny(page):
			return nil
		case reply.Error != "" && reply.Code() != rpc.CodeNoMethod:
			return fmt.Errorf("it did not list its tools: %.1000s", reply.Error.Get("message").Text())
		case size > s.link.maxBytes:
			return fmt.Errorf("its list of tools has more than %d MiB", s.link.maxBytes>>20)
		}
		listing.add(page)
		cursor = reply.Result.Get("nextCursor")
		if !strings.HasPrefix(string(cursor), `"`) {
			return nil
		}
	}
	return fmt.Errorf("its list of tools has more than %d pages", maxToolPages)
}

// IsFirstPage reports whether the result that the upstream gave for a cursor starts its list of tools.
func (s *Session) IsFirstPage(ctx context.Context, cursor, result rpc.JSON) bool {
	if cursor != emptyCursor {
		return cursor.Text() == ""
	}
	ctx, cancel := s.link.LimitAnswer(ctx)
	defer cancel()
	reply, _ := s.Call(ctx, Request{Method: "tools/list", Params: rpc.Empty})
	first := catalog{byName: map[string]Tool{}}
	first.add(reply.Result.Get("tools").Elements())
	page := result.Get("tools").Elements()
	return len(page) == len(first.byName) && !first.lacksAny(page)
}

func (c *catalog) lacksAny(definitions []rpc.JSON) bool {
	return slices.ContainsFunc(definitions, func(definition rpc.JSON) bool {
		_, listed := c.byName[definition.Get("name").Text()]
		return !listed
	})
}

func (c *catalog) add(definitions []rpc.JSON) {
	for _, definition := range definitions {
		name := definition.Get("name").Text()
		_, twice := c.byName[name]
		c.byName[name] = Tool{
			Definition:  definition,
			InputSchema: definition.Get("inputSchema"),
			ReadOnly:    !twice && definition.Get("annotations", "readOnlyHint") == "true",
		}
	}
}
