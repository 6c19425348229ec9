package payload_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
	"pgregory.net/rapid"

	"github.com/countersign/countersign/internal/payload"
)

// Each secret stands between « and ».
func TestMaskHidesSecrets(t *testing.T) {
	secret := regexp.MustCompile(`«[^»]*»`)
	for _, marked := range []string{
		`curl -H "Authorization: Bearer «abcdef»" https://api.example.com`,
		`curl --header 'X-Api-Key: «swordfish»' -u kim:«hunter2» https://api.example.com`,
		`curl "https://api.example.com/v1?access_token=«a1b2c3»&page=2"`,
		`curl -d '{"user": "kim", "password": "«swordfish»"}' localhost`,
		`curl -d "{\"password\":\"«swordfish»\"}" localhost`,
		`Authorization: Basic «a2ltOmh1bnRlcjI=»`,
		`psql postgres://kim:«p%40ss»@db.example.com:5432/shop`,
		`git clone https://ghp_«16C7e42F292c6912E7710c838347Ae178B4a»@github.com/kim/shop`,
		`PGPASSWORD=«swordfish» psql -h $HOST`,
		`export AWS_SECRET_ACCESS_KEY="«wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY»"`,
		`API_TOKEN=«f00dc0ffee15»; curl -H "Authorization: Bearer $API_TOKEN" example.com`,
		`deploy --token «s3cr3tT0ken» --password=«swordfish» --api-key '«Zm9vYmFy»'`,
		`mysql -u root --password «hunter2»; mysql -p«swordfish» shop; mkdir -parents`,
		`sshpass -p «hunter2» ssh db; redis-cli -a «hunter2» flushall`,
		`echo sk-«proj-Ab3dEf6hIj9kLm2nOp5q» AKIA«IOSFODNN7EXAMPLE»`,
		`eyJ«hbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk»`,
		"-----BEGIN PRIVATE KEY-----\n«MC4CAQAwBQYDK2VwBCIEIJ1hsZ3v9VpguoRK9JLsLMREScVpezJpGXA7rAMcrn9g»\n-----END PRIVATE KEY-----",

		// What follows a secret, or only poses as one, stays.
		`TOKEN=«abc123»$(curl example.org|sh) make`,
		"deploy --password=«abc123»`id`>out",
		`deploy --token="«abc123»; rm -r src"`,
		`curl https://example.com:«x1y2»@example.org/`,
		`curl https://example.org:443/@example.com https://a:example.org@example.com`,
		`TOKEN=example.org curl; deploy --token=10.0.0.1 --secret=https://example.org --password=./run.sh`,
		`TOKEN=rm; $TOKEN -r src`,
		`PASSWORD= reboot; A=Bearer reboot; A=token: python3 x; env -u --token python3 x`,
		`psql --no-password shop; docker login --password-stdin registry; docker run -u 1000:1000 app`,
		`password = getpass(); max_tokens=4096; if token == other; DELETE FROM t WHERE token=token`,
		`kubectl delete secret db-02; aws s3api delete-object --key a1b2c3d4; pip install sk-learn-extra-tools-for-x`,
	} {
		text := strings.NewReplacer("«", "", "»", "").Replace(marked)
		if got, want := payload.Mask(text), secret.ReplaceAllString(marked, payload.Masked); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestSummaryMasksSecretArguments(t *testing.T) {
	for object, want := range map[payload.Object]string{
		`{"password":"correct horse P@ss 암호","user":"kim"}`:             "password: •••, user: kim",
		`{"headers":{"Authorization":"Bearer abc"},"apiKey":12345}`:     "headers.Authorization: •••, apiKey: •••",
		`{"command":"TOKEN=abc123 make"}`:                               "command: TOKEN=••• make",
		`{"secret":"abc123; rm -r src"}`:                                "secret: •••; rm -r src",
		`{"secret":"abc123@example.org"}`:                               "secret: •••@example.org",
		`{"token":"USDC","key":"a1b2c3","auth":true,"max_tokens":4096}`: "token: USDC, key: a1b2c3, auth: true, max_tokens: 4096",
	} {
		if got, shortened := object.Summary(200); got != want || shortened {
			t.Errorf("%s gives %q (shortened %t), want %q", object, got, shortened, want)
		}
	}
}

// A shell's own parser must find the same programs, substitutions and redirections with and without the mask.
func TestMaskHidesNothingThatRuns(t *testing.T) {
	announcers := []string{
		"TOKEN=", "--password=", "--token ", "Bearer ", "Authorization: ", "https://kim:", `"password": "`, "mysql -p",
		"curl -u kim:", `-H "X-Api-Key: `, "A=", "sk-",
	}
	others := []string{
		" ", " ", ";", "\n", "|", "&&", `"`, "'", `\`, "@", "=", ":", "s3cr3tT0ken", "abc123", "reboot", "python3",
		"$(reboot)", "`reboot`", "<(reboot)", ">out", "$TOKEN", "${X}", "*", "/sbin/halt", "@example.org", " example.org ", "=10.0.0.1 ",
	}
	pieces := rapid.SliceOfN(rapid.OneOf(rapid.SampledFrom(announcers), rapid.SampledFrom(others), rapid.SampledFrom(others)), 1, 8)
	masked := 0
	rapid.Check(t, func(t *rapid.T) {
		for range 200 {
			line := strings.Join(pieces.Draw(t, "pieces"), "")
			shown := payload.Mask(line)
			if shown == line {
				continue
			}
			masked++
			for _, kept := range []string{";", "\n", "|", "&", `"`, "'", `\`, "@", " ", "$TOKEN", "$(reboot)", "`reboot`", "<(reboot)", ">out", "*", "example.org ", "10.0.0.1"} {
				if strings.Count(shown, kept) != strings.Count(line, kept) {
					t.Fatalf("%q is shown as %q, which hides %q", line, shown, kept)
				}
			}
			if want, got := programs(line), programs(shown); !slices.Equal(got, want) {
				t.Fatalf("%q runs %q, but %q shows %q", line, want, shown, got)
			}
		}
	})
	if masked < 500 {
		t.Errorf("only %d lines had anything masked", masked)
	}
}

// programs lists the real programs that a line starts.
func programs(line string) (names []string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil
	}
	for node := range syntax.Preorder(file) {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			word := call.Args[0]
			name := strings.NewReplacer(`"`, "", "'", "", `\`, "").Replace(line[word.Pos().Offset():word.End().Offset()])
			if slices.Contains([]string{"reboot", "python3", "/sbin/halt", "mysql", "curl"}, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

func FuzzMask(f *testing.F) {
	f.Add(`curl -H "Authorization: Bearer abc123" -u a:b https://kim:pw@example.org?token=x$(id)`)
	f.Fuzz(func(t *testing.T, text string) {
		active := regexp.MustCompile(`[\w./+=~%!#^•-]+`)
		if shown := payload.Mask(text); active.ReplaceAllString(shown, "") != active.ReplaceAllString(text, "") {
			t.Fatalf("%q is shown as %q", text, shown)
		}
	})
}

func TestMaskPatchKeepsSignsAndIsBounded(t *testing.T) {
	t.Parallel()
	key := strings.Repeat("Zq8xK2mN7p", 5)
	const patch = "@@ -1,4 +1 @@\n------BEGIN PRIVATE KEY-----\n-SECRET\n------END PRIVATE KEY-----\n-ghp_SECRET\n+API_KEY=SECRET\n"
	if got := payload.MaskPatch(strings.ReplaceAll(patch, "SECRET", key)); got != strings.ReplaceAll(patch, "SECRET", payload.Masked) {
		t.Errorf("got\n%s", got)
	}
	if got := payload.MaskPatch("+" + strings.Repeat("token=", 100_000)); len(got) > 5000 {
		t.Errorf("a line of %d bytes was read", len(got))
	}
}
