package install

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/countersign/countersign/internal/diagnosis"
	"github.com/countersign/countersign/internal/hosts"
	"github.com/countersign/countersign/internal/payload"
)

// checkVersion says nothing of a host that is not on the PATH, since an editor may bring its own.
func (in *inspection) checkVersion() []diagnosis.Finding {
	program, err := exec.LookPath(in.host.Name)
	if err != nil {
		return nil
	}
	return findings(judgeVersion(in.host, program))
}

func judgeVersion(h *hosts.Host, program string) diagnosis.Finding {
	version, update := installedVersion(h, program), "Update it to "+h.Tested+" or later."
	if version == "" {
		return diagnosis.Pass("the version of %s does not show in its files; `%s --version` should say %s or later", program, h.Name, h.Tested)
	}
	for _, flaw := range h.Flaws {
		if slices.Compare(versionNumbers(version), versionNumbers(flaw.UpTo)) <= 0 {
			return diagnosis.Warn(update, "%s %s %s", h.Title, version, flaw.Text)
		}
	}
	if slices.Compare(versionNumbers(version), versionNumbers(h.Tested)) < 0 {
		return diagnosis.Warn(update, "%s %s is older than any that was tested", h.Title, version)
	}
	return diagnosis.Pass("%s %s; the tests ran %s", h.Title, version, h.Tested)
}

// installedVersion reads a host's version from its npm package, or from the path at which its installer
// keeps it. Asking the program would take seconds, and could start an update.
func installedVersion(h *hosts.Host, program string) string {
	const mostFolders, largestManifest = 4, 1 << 20
	name, _ := filepath.EvalSymlinks(program)
	var fromPath string
	for range mostFolders {
		if base := filepath.Base(name); fromPath == "" && versionNumbers(base) != nil {
			fromPath = base
		}
		if filepath.Base(name) == "bin" && !strings.Contains(name, h.Name) {
			break // the rest is the path of a runtime, with that one's version
		}
		name = filepath.Dir(name)
		if file, err := os.Open(filepath.Join(name, "package.json")); err == nil {
			text, _ := io.ReadAll(io.LimitReader(file, largestManifest))
			file.Close()
			manifest, _ := payload.Parse(string(text))
			if version := textOf(manifest.Get("version")); textOf(manifest.Get("name")) == h.Package && versionNumbers(version) != nil {
				return version
			}
		}
	}
	return fromPath
}

// versionNumbers returns the three numbers of a version such as 1.2.3-beta, or nil.
func versionNumbers(version string) (numbers []int) {
	release, _, _ := strings.Cut(version, "-")
	for part := range strings.SplitSeq(release, ".") {
		number, err := strconv.Atoi(part)
		if err != nil {
			return nil
		}
		numbers = append(numbers, number)
	}
	if len(numbers) != 3 {
		return nil
	}
	return numbers
}
