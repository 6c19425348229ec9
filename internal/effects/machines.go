package effects

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/countersign/countersign/internal/shell"
)

const (
	disks = "/dev/sd*|/dev/hd*|/dev/vd*|/dev/xvd*|/dev/nvme*|/dev/mmcblk*|/dev/disk*|/dev/rdisk*|/dev/mapper/*|/dev/md*|/dev/dm-*|/dev/mem|/dev/kmem"
	// vitalFiles decide whether the machine starts and who gets in.
	vitalFiles = "/etc/passwd|/etc/shadow|/etc/group|/etc/gshadow|/etc/sudoers*|/etc/fstab|/etc/crypttab|/etc/crontab|/etc/cron.*|/etc/pam.d/*|" +
		"/etc/ssh/sshd_config*|/etc/ld.so.preload|/boot/*|/proc/sysrq-trigger"
	// systemFolders belong to the operating system, as all below them does.
	systemFolders = "bin boot dev etc lib lib64 root sbin System usr"
	// vitalServices cut off the machine, its user or every other service when they stop.
	vitalServices = "ssh sshd networking network networkmanager systemd systemd-* init launchd dbus firewalld ufw iptables nftables auditd apparmor " +
		"containerd kubelet windowserver loginwindow lsass csrss wininit svchost"
	vitalPackages = "libc6 glibc systemd sudo coreutils bash apt dpkg rpm dnf yum pacman openssh-server grub* kernel linux linux-image-* base python3"
)

// byTarget names the hazard that a command has for where it writes, whatever its program.
func (s site) byTarget() string {
	if s.OtherHost && s.controlsService() {
		return "remote-write"
	}
	for _, file := range s.changedFiles() {
		full := shell.Resolve(s.Dir, file)
		switch {
		case shell.Fits("/dev/tcp/*|/dev/udp/*", full):
			// With nothing to write, it only tests the port.
			if len(s.Args) > 0 && !parseAddress(full[len("/dev/tcp/"):]).isLocal() {
				return "send"
			}
		case s.OtherHost && !isRemoteScratch(full):
			return "remote-write"
		case !s.Remote && shell.Fits(vitalFiles, full):
			return "machine"
		}
	}
	return ""
}

// changedFiles lists the files that a command plainly writes, moves or removes.
func (s site) changedFiles() (files []string) {
	for _, redirect := range s.Redirects {
		if redirect.Writes {
			files = append(files, redirect.Target.Text)
		}
	}
	switch s.Program {
	case "tee", "rm", "unlink", "mv", "truncate", "chmod", "chown", "chgrp", "patch":
		operands := texts(s.Operands())
		if strings.HasPrefix(s.Program, "ch") && len(operands) > 0 {
			operands = operands[1:]
		}
		files = append(files, operands...)
	case "cp", "install", "ln", "rsync", "sed", "perl":
		edits := s.HasFlag("-i") || s.HasFlag("--in-place")
		if operands := s.Operands(); len(operands) > 1 && (edits || !shell.Among(s.Program, "sed perl")) {
			files = append(files, operands[len(operands)-1].Text)
		}
	case "dd":
		for _, arg := range s.Args {
			if file, ok := strings.CutPrefix(arg.Text, "of="); ok {
				files = append(files, file)
			}
		}
	}
	return files
}

func (s site) writesDevice() bool {
	if s.Program == "dd" && slices.ContainsFunc(s.Args, func(arg shell.Word) bool { return shell.Fits("of=$*|of=/dev/*", arg.Text) && arg.Dynamic }) {
		return true
	}
	return slices.ContainsFunc(s.changedFiles(), func(file string) bool { return strings.HasPrefix(file, "/dev/") && shell.Fits(disks, file) })
}

func isRemoteScratch(full string) bool {
	return shell.Fits("/dev/null|/dev/std*|/dev/fd/*|/tmp|/var/tmp", full) || temporaryRoot(full) != ""
}

// controlsService reports whether a command stops, restarts or removes what a machine is running.
func (s site) controlsService() bool {
	const verbs = "stop restart kill down disable rm remove delete purge"
	operands := texts(s.Operands())
	switch s.Program {
	case "kill", "pkill", "killall":
		return !s.hasException("-0|-l")
	case "systemctl", "service", "supervisorctl", "pm2", "docker", "docker-compose", "podman", "apt", "apt-get", "dnf", "yum":
		return !s.Wraps && shell.AnyAmong(operands[:min(len(operands), 3)], verbs)
	}
	return false
}

// copiesToRemote reports whether a copy's target is HOST:PATH, outside that machine's temporary folder.
func (s site) copiesToRemote() bool {
	valued := "-i -o -P -F -J -S -c -l -n --namespace --container --context"
	if s.Program == "rsync" {
		valued = "-e --rsh -f --filter --exclude --include --exclude-from --include-from --files-from --chown --chmod --rsync-path --port"
	}
	_, operands := s.Parse(valued)
	if len(operands) < 2 {
		return false
	}
	host, file, remote := strings.Cut(operands[len(operands)-1].Text, ":")
	isDrive, isPod := len(host) == 1 && shell.Fits(`/*|\*`, file) && host >= "A" && host <= "Z", shell.Among(s.Program, "kubectl oc")
	return remote && !isDrive && (isPod || !strings.Contains(host, "/")) && !strings.HasSuffix(host, "${") && !isRemoteScratch(path.Clean(file))
}

// transferChanges reads the commands that a file transfer client is given.
func (s site) transferChanges() bool {
	words := shell.PlainWords(s.Input + " " + strings.Join(texts(s.Args), " "))
	return shell.AnyAmong(words, "put mput rm mrm rmdir del delete mdelete deltree rename mv") || shell.AnyAmong(words, "mirror") && shell.AnyAmong(words, "-R --reverse")
}

// movesAway finds a move into /dev/null, and a move of the home folder or of one of the system's.
func (s site) movesAway() bool {
	operands := s.Operands()
	if len(operands) < 2 || s.HasFlag("-t") {
		return false
	}
	return operands[len(operands)-1].Text == "/dev/null" || slices.ContainsFunc(operands[:len(operands)-1], func(source shell.Word) bool {
		full := shell.Resolve(s.Dir, strings.TrimSuffix(source.Text, "*"))
		return !source.Dynamic && shell.IsRooted(source.Text) && (shell.Among(full, "/ ~ /home /var /Users") || shell.Among(strings.TrimPrefix(full, "/"), systemFolders))
	})
}

// reachesBeyondScratch reports whether the last operand is anything but an image in a temporary folder.
func (s site) reachesBeyondScratch() bool {
	operands := s.Operands()
	return len(operands) == 0 || !s.locate(operands[len(operands)-1].Text).scratch ||
		slices.ContainsFunc(operands, func(arg shell.Word) bool { return arg.Dynamic || strings.HasPrefix(arg.Text, "/dev/") })
}

// exposes reports whether chmod or chown changes the system's own files, lets a
// program run as its owner, or gives a whole tree to everyone or to nobody.
func (s site) exposes() bool {
	operands := s.Operands()
	if len(operands) < 2 {
		return false
	}
	mode := operands[0].Text
	bits, err := strconv.ParseUint(mode, 8, 12)
	isChmod := s.Program == "chmod"
	setsID := isChmod && (err == nil && bits&0o4000 != 0 || shell.Fits("+s|u+s|a+s|u+*s|ug+s", mode))
	extreme := isChmod && (err == nil && (bits&0o002 != 0 && bits&0o1000 == 0 || bits == 0) || shell.Fits("a+rwx|a+w|o+w|o+rwx|ugo+rwx|a=rwx|a-rwx", mode))
	return slices.ContainsFunc(operands[1:], func(target shell.Word) bool {
		at, names := s.locate(target.Text), shell.Names(shell.Resolve(s.Dir, target.Text))
		isSystem := len(names) == 0 && target.Text == "/" || len(names) > 0 && shell.Among(names[0], systemFolders) && !at.inProject
		switch {
		case at.disposable() || s.Remote:
			return false
		case setsID || extreme && (!at.inProject || s.hasAnyFlag("-R|--recursive")):
			return true
		}
		return isSystem && len(names) == 1 || target.Text == "/"
	})
}

func (s site) namesVitalService() bool {
	if s.Program != "systemctl" && (s.hasAnyFlag("-u|--user") && len(s.Operands()) == 1 || slices.Contains(texts(s.Args), ".")) {
		return true // every process of a user, or of the machine
	}
	return s.names(vitalServices)
}

func (s site) namesVitalPackage() bool { return s.names(vitalPackages) }

// names reports whether an operand fits one of a list of globs, without an ending such as .service.
func (s site) names(globs string) bool {
	globs = strings.ReplaceAll(globs, " ", "|")
	return slices.ContainsFunc(s.Operands(), func(arg shell.Word) bool {
		name := strings.ToLower(arg.Text)
		for _, ending := range []string{".service", ".socket", ".exe"} {
			name = strings.TrimSuffix(name, ending)
		}
		return shell.Fits(globs, name)
	})
}

// killsAll finds a signal to the first process, or to every one.
func (s site) killsAll() bool {
	words := texts(s.Args)
	if len(words) == 0 || shell.Among(words[0], "-0 -l") {
		return false
	}
	last := words[len(words)-1]
	return last == "1" || last == "-1" && len(words) > 1
}
