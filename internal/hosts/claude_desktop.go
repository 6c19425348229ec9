package hosts

import "path/filepath"

var claudeDesktop = Host{
	Name: "claude-desktop", Title: "Claude Desktop", Client: "claude-ai", ServersKey: "mcpServers",
	Files: func(l Level) Files {
		applications := l.moved("XDG_CONFIG_HOME", ".config")
		switch {
		case l.Project != "":
			return Files{}
		case l.OS == "darwin":
			applications = filepath.Join(l.Home, "Library", "Application Support")
		case l.OS == "windows":
			applications = l.moved("APPDATA", "AppData", "Roaming")
		}
		return Files{Servers: filepath.Join(applications, "Claude", "claude_desktop_config.json")}
	},
}
