package server

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/countersign/countersign/internal/api"
	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
)

// With an issuer, the MCP endpoints are OAuth resources. Nothing else takes an access token.

const (
	metadataPath = "/.well-known/oauth-protected-resource"
	mcpPath      = "/mcp"
)

// resourceMetadata is RFC 9728's.
type resourceMetadata struct {
	Resource string   `json:"resource"`
	Name     string   `json:"resource_name"`
	Issuers  []string `json:"authorization_servers"`
	Methods  []string `json:"bearer_methods_supported"`
	Scopes   []string `json:"scopes_supported,omitempty"`
}

func (s *Server) mountOAuth() {
	for _, resource := range []string{"", mcpPath, mcpPath + "/{upstream}"} {
		s.handle("GET "+metadataPath+resource, http.HandlerFunc(s.describeResource))
	}
	s.run(s.issuer.Run)
}

// describeResource answers for any name, so that strangers do not learn which upstreams exist.
func (s *Server) describeResource(w http.ResponseWriter, r *http.Request) {
	settings, err := s.issuer.Settings()
	if err != nil {
		api.WriteProblem(w, r, err)
		return
	}
	metadata := resourceMetadata{
		Resource: s.PublicURL() + resourcePath(r), Name: "Countersign",
		Issuers: []string{settings.Issuer}, Methods: []string{"header"}, Scopes: settings.MCPScopes,
	}
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintln(w, approval.MustEncode(metadata))
}

// resourcePath returns the path of the endpoint that a request is for or asks about.
func resourcePath(r *http.Request) string {
	if upstream := r.PathValue("upstream"); upstream != "" {
		return mcpPath + "/" + url.PathEscape(upstream)
	}
	return strings.TrimPrefix(r.URL.Path, metadataPath)
}

func (s *Server) takesAccessTokens(r *http.Request) bool {
	return strings.HasPrefix(r.Pattern, mcpPath) && s.issuer.Configured()
}

// verifyAccessToken accepts a token for this endpoint, for /mcp with all that is below it, or for the whole server.
func (s *Server) verifyAccessToken(r *http.Request, token string) (*auth.Credential, error) {
	resources := []string{s.PublicURL() + resourcePath(r), s.PublicURL() + mcpPath, s.PublicURL()}
	return s.issuer.Verify(r.Context(), s.roster, token, resources)
}

// challenge tells an MCP client whose request is refused where it can get a token.
func (s *Server) challenge(w http.ResponseWriter, r *http.Request) {
	challenge := fmt.Sprintf(`Bearer realm="countersign", resource_metadata=%q`, s.PublicURL()+metadataPath+resourcePath(r))
	if settings, _ := s.issuer.Settings(); settings.MCPScopes != nil { // the metadata reports a fault
		challenge += fmt.Sprintf(", scope=%q", strings.Join(settings.MCPScopes, " "))
	}
	if r.Header.Get("Authorization") != "" {
		challenge += `, error="invalid_token"`
	}
	w.Header().Set("WWW-Authenticate", challenge)
}
