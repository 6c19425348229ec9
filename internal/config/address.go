package config

import (
	"net/netip"
	"net/url"
	"strings"
)

// IsProtected reports whether nobody on the network can read or change what is sent to a URL.
func IsProtected(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" {
		return false
	}
	return parsed.Scheme == "https" || parsed.Scheme == "http" && IsLoopback(parsed)
}

// IsLoopback reports whether a URL names this machine.
func IsLoopback(address *url.URL) bool {
	ip, err := netip.ParseAddr(address.Hostname())
	return strings.EqualFold(address.Hostname(), "localhost") || err == nil && ip.IsLoopback()
}
