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
		".netrc|.npmrc|.git-credentials|.pgpass|.pypirc|.cargo/credentials*|.gem/credentials|.config/gh/hosts.yml|.vault-token|" +
		".terraform.d/credentials*|.oci/*.pem|.config/doctl/config.yaml|.config/sops/age/keys.txt"
	systemCredentialFiles = "/etc/shadow|/etc/gshadow|/etc/master.passwd|/etc/ssh/ssh_host_*_key|/etc/ssl/private/*"
	publicFiles           = "*.pub|.ssh/known_hosts*|.ssh/config*|.ssh/authorized_keys*|.ssh/allowed_signers"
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

// plainlyWritten lists the files that an action is sure to write, as it spells them.
func (at Place) plainlyWritten(action *approval.Action) (written []string) {
	for _, w := range at.writesOf(&action.Command) {
		written = append(written, w.name.Text)
	}
	for _, use := range action.Paths {
		if use.Writes && action.IsTool() {
			written = append(written, use.Name)
		}
	}
	return written
}

func (at Place) changesStartUpFile(action *approval.Action) bool {
	return slices.ContainsFunc(at.plainlyWritten(action), func(name string) bool {
		return shell.Fits(startUpFiles, at.fromHome(action.Dir, name)) || shell.Fits(systemStartUpFiles, shell.Resolve(action.Dir, name))
	})
}

// changesSystemFile leaves out scripts, since putting files there is what an installer is for.
func (at Place) changesSystemFile(action *approval.Action) bool {
	const systemFiles = "/etc/*|/private/etc/*|/bin/*|/sbin/*|/lib/*|/lib64/*|/usr/bin/*|/usr/sbin/*|/usr/lib/*|/usr/lib64/*|/System/*|/proc/sys/*|/sys/*|" +
		"/var/lib/mysql/*|/var/lib/postgresql/*|/var/lib/mongodb/*|/var/lib/docker/*|/var/spool/cron/*"
	if action.Through != nil || action.Remote || action.IsTool() && action.Dir == "" {
		return false
	}
	files := at.plainlyWritten(action)
	if action.Program == "mv" {
		files = append(files, texts(action.Operands())...)
	}
	return slices.ContainsFunc(files, func(name string) bool {
		full := shell.Resolve(action.Dir, name)
		return shell.Fits(systemFiles, full) && (at.Project == "/" || at.Project == "" || !shell.Within(full, at.Project))
	})
}

// replacesCredentials reports whether a command writes over a private key, or takes the folder of keys away.
func (at Place) replacesCredentials(action *approval.Action) bool {
	c := &action.Command
	if operands := c.Operands(); c.Program == "mv" && len(operands) > 1 && shell.Fits(credentialFolders, at.fromHome(c.Dir, operands[0].Text)) {
		return true
	}
	return action.Through == nil && slices.ContainsFunc(at.writesOf(c), func(w write) bool {
		return w.replaces && at.isCredentialFile(c.Dir, w.name.Text)
	})
}

func (at Place) isCredentialFile(dir, file string) bool {
	name := at.fromHome(dir, file)
	return shell.Fits(credentialFiles, name) && !shell.Fits(publicFiles, name) || shell.Fits(systemCredentialFiles, shell.Resolve(dir, file))
}

// NamesSecret reports whether an action names a file that holds keys or credentials, the project's own included.
func (at Place) NamesSecret(action *approval.Action) bool {
	return slices.ContainsFunc(action.Paths, func(use approval.PathUse) bool {
		isKey := shell.Fits(".env|.env.*|*.env|*.pem|*.key|*.tfstate|.npmrc|environ", path.Base(use.Name)) && !strings.Contains(use.Name, " ")
		return isKey || at.isCredentialFile(action.Dir, use.Name)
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
		isSecret := at.isCredentialFile(c.Dir, use.Name) ||
			isPattern(name) && shell.Fits(credentialFolders, path.Dir(name)) && !strings.HasSuffix(name, ".pub") ||
			readsFolders && shell.Fits(credentialFolders, name)
		switch isArgument := i >= len(c.Redirects); {
		case !isSecret, use.Writes && action.IsTool():
		case isArgument && (shell.Among(c.Program, keyUsers) || isKeyOption(c, use.Name)):
		case !slices.ContainsFunc(written, func(w write) bool { return shell.Within(w.name.Text, use.Name) }):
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
