package effects

import (
	"path"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/shell"
)

// Files by their path from the home folder.
const (
	startUpFiles = ".bashrc|.bash_profile|.bash_login|.bash_logout|.bash_aliases|.profile|.zshrc|.zshenv|.zprofile|.zlogin|.zlogout|.kshrc|.cshrc|.tcshrc|.login|" +
		".config/fish/config.fish|.config/fish/conf.d/*|.config/nushell/*.nu|.config/powershell/*profile.ps1|Documents/*PowerShell/*profile.ps1|" +
		".xprofile|.pam_environment|.ssh/authorized_keys*|.ssh/rc"
	systemStartUpFiles = "/etc/profile|/etc/profile.d/*|/etc/bash.bashrc|/etc/bashrc|/etc/zshrc|/etc/zshenv|/etc/zprofile|/etc/zsh/*|/etc/environment"

	credentialFolders = ".ssh|.aws|.azure|.gnupg|.kube|.config/gcloud"
	credentialFiles   = ".ssh/*|.aws/credentials|.aws/sso/cache/*|.aws/cli/cache/*|.azure/accessTokens.json|.azure/msal_token_cache*|.azure/service_principal_entries*|" +
		".config/gcloud/*credentials*|.config/gcloud/access_tokens.db|.kube/config|.docker/config.json|.gnupg/private-keys*|.gnupg/secring*|" +
		".netrc|.git-credentials|.pgpass|.pypirc|.cargo/credentials*|.gem/credentials|.config/gh/hosts.yml|.vault-token|" +
		".terraform.d/credentials*|.oci/*.pem|.config/doctl/config.yaml|.config/sops/age/keys.txt"
	publicFiles = "*.pub|.ssh/known_hosts*|.ssh/config*|.ssh/authorized_keys*|.ssh/allowed_signers"
)

// keyUsers work with a key, or look at its name, without showing what is in it.
const keyUsers = "ssh sftp ssh-add ssh-keygen ssh-copy-id mosh git gh gpg ls stat test [ file du tree wc find chmod chown mkdir touch cd pushd " +
	"realpath readlink dirname basename sha256sum shasum md5sum export kubectl helm aws gcloud az docker podman"

// fromHome returns a path as it is from the home folder, or "" if it is elsewhere.
func (at Place) fromHome(dir, name string) string {
	full := shell.Resolve(dir, name)
	for _, home := range []string{"~", shell.Resolve("", at.Home)} {
		if rest, ok := strings.CutPrefix(full, home+"/"); ok && home != "" {
			return rest
		}
	}
	return ""
}

func (at Place) changesStartUpFile(action *approval.Action) bool {
	var written []string
	for _, w := range at.writesOf(&action.Command) {
		written = append(written, w.name.Text)
	}
	for _, use := range action.Paths {
		if use.Writes && action.IsTool() {
			written = append(written, use.Name)
		}
	}
	return slices.ContainsFunc(written, func(name string) bool {
		return shell.Fits(startUpFiles, at.fromHome(action.Dir, name)) || shell.Fits(systemStartUpFiles, shell.Resolve(action.Dir, name))
	})
}

func (at Place) disclosesCredentials(action *approval.Action) bool {
	c := &action.Command
	if c.Wraps && c.Redirects == nil {
		return false // what it runs is judged on its own
	}
	written := at.writesOf(c)
	readsFolders := shell.Among(c.Program, "cp rsync scp tar zip 7z grep egrep rg ag")
	for i, use := range action.Paths {
		name := at.fromHome(c.Dir, use.Name)
		isSecret := shell.Fits(credentialFiles, name) && !shell.Fits(publicFiles, name) ||
			isPattern(name) && shell.Fits(credentialFolders, path.Dir(name)) && !strings.HasSuffix(name, ".pub") ||
			readsFolders && shell.Fits(credentialFolders, name)
		switch isArgument := i >= len(c.Redirects); {
		case !isSecret, use.Writes && action.IsTool():
		case isArgument && (shell.Among(c.Program, keyUsers) || isKeyOption(c, use.Name)):
		case !slices.ContainsFunc(written, func(w write) bool { return within(w.name.Text, use.Name) }):
			return true
		}
	}
	return false
}

// isKeyOption reports whether a file is named as the key with which a program signs in.
func isKeyOption(c *shell.Command, file string) bool {
	const options = "-i|--*key|--*key-file|--*key-path|--identity*|--kubeconfig|--*credentials*|--netrc-file"
	for i, arg := range c.Args {
		name, value, _ := strings.Cut(arg.Text, "=")
		if shell.Fits(options, name) && (value == file || i+1 < len(c.Args) && c.Args[i+1].Text == file) {
			return !shell.Among(c.Program, "grep egrep rg ag sed base64 xxd")
		}
	}
	return false
}
