package proxy

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/countersign/countersign/internal/agents/proxy/upstream"
	"github.com/countersign/countersign/internal/agents/rpc"
)

func versions() rpc.JSON {
	return rpc.JSON(`["` + strings.Join(rpc.Versions(), `","`) + `"]`)
}

func unsupported(version rpc.JSON) rpc.Message {
	reply := rpc.Errorf(rpc.CodeBadVersion, "protocol revision %.40s is not supported", version)
	reply.Error = reply.Error.With("data", rpc.Empty.With("supported", versions()).With("requested", version))
	return reply
}

// hello returns the initialize params with which the gate speaks for clients
// that have not sent their own.
func hello(capabilities, client rpc.JSON) rpc.JSON {
	return rpc.Empty.With("protocolVersion", rpc.String(rpc.LatestLegacy)).With("capabilities", capabilities).
		With("clientInfo", cmp.Or(client, `{"name":"countersign","version":"1"}`))
}

// offered returns the upstream's capabilities as clients get them. The gate says
// when a restart has changed the tools, even if the upstream itself never would.
func offered(from upstream.Greeting) rpc.JSON {
	capabilities := from.Result.Get("capabilities")
	if tools := capabilities.Get("tools"); tools.IsObject() && tools.Get("listChanged") != "true" {
		return capabilities.With("tools", tools.With("listChanged", "true"))
	}
	return capabilities
}

// greeting returns the upstream's introduction as the result of initialize or
// of server/discover, whichever the client sent.
func greeting(req *request, from upstream.Greeting, name string) rpc.JSON {
	result := from.Result.With("capabilities", offered(from))
	server := cmp.Or(result.Get("serverInfo"), result.Get("_meta", rpc.MetaServer), rpc.Empty.With("name", rpc.String(name)).With("version", `"0"`))
	if req.modern {
		if !from.Modern {
			result = result.Without("protocolVersion", "serverInfo").WithMeta(rpc.MetaServer, server).
				With("capabilities", result.Get("capabilities").Without("tasks"))
		}
		return result.With("supportedVersions", versions())
	}
	version := rpc.LatestLegacy
	if from.Modern {
		result = legacyResult(result).Without("supportedVersions").With("serverInfo", server)
	} else {
		version = result.Get("protocolVersion").Text()
	}
	if wanted := req.Params.Get("protocolVersion").Text(); wanted < version && slices.Contains(rpc.Versions(), wanted) {
		version = wanted
	}
	return result.With("protocolVersion", rpc.String(version))
}

// modernReply adds what a modern client requires and a legacy upstream, or the
// gate itself, left out.
func modernReply(method string, reply rpc.Message) rpc.Message {
	if reply.Code() == rpc.CodeNoResource && method == "resources/read" {
		reply.Error = reply.Error.With("code", rpc.JSON(strconv.Itoa(rpc.CodeInvalidParams)))
	}
	if !reply.Result.IsObject() || reply.Result.Get("resultType") != "" {
		return reply
	}
	reply.Result = reply.Result.With("resultType", `"complete"`)
	if strings.HasSuffix(method, "/list") || method == "resources/read" || method == "server/discover" {
		reply.Result = reply.Result.With("ttlMs", "0").With("cacheScope", `"private"`)
	}
	return reply
}

// legacyResult removes from a modern result what legacy clients do not know,
// or would reject: structured content that is not an object.
func legacyResult(result rpc.JSON) rpc.JSON {
	if !result.IsObject() {
		return result
	}
	if !result.Get("structuredContent").IsObject() {
		result = result.Without("structuredContent")
	}
	if tools := result.Get("tools").Elements(); len(tools) > 0 {
		for i, tool := range tools {
			if tool.Get("outputSchema", "type").Text() != "object" {
				tools[i] = tool.Without("outputSchema")
			}
		}
		result = result.With("tools", rpc.List(tools...))
	}
	return result.Without("resultType", "ttlMs", "cacheScope")
}
