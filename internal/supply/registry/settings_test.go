package registry

import (
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vetgate/vetgate/internal/supply/remote"
	"github.com/vetgate/vetgate/scan/fact"
)

// These tests work out endpoints and make no request.

func TestNpmrc(t *testing.T) {
	home := filepath.Dir(writeNpmrc(t, `; registry=https://comment.invalid
registry = https://main.invalid/npm ; trailing
_authToken=unscoped
//main.invalid/:_authToken=host-wide
//main.invalid/npm/:_authToken="${TOKEN}"
//main.invalid/np:_authToken=not-a-parent
@auth:registry=https://auth.invalid:443
//auth.invalid/:_auth=dTpw
@user:registry=https://user.invalid:8443/
//user.invalid:8443/:username=u
//user.invalid:8443/:_password=cA==
@none:registry=https://user.invalid/${UNSET?}
[section]
registry=https://section.invalid
`))
	c := New(remote.New(remote.Config{Getenv: env{"HOME": home, "TOKEN": secret}.get}), 1<<20)
	for name, want := range map[string][2]string{
		"a":        {"https://main.invalid/npm/", "Bearer " + secret},
		"@other/a": {"https://main.invalid/npm/", "Bearer " + secret},
		"@auth/a":  {"https://auth.invalid:443/", "Basic dTpw"},
		"@user/a":  {"https://user.invalid:8443/", "Basic dTpw"},
		"@none/a":  {"https://user.invalid/", ""},
	} {
		e, err := c.endpoint(fact.NPM, name)
		if err != nil {
			t.Fatal(err)
		}
		if got := [2]string{e.Base.String(), e.Authorization(e.At(name))}; got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestAnNpmrcMayEndItsLinesInAnyWay(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		if rc := parseNpmrc(env{}.get, snippet("\ufeff; mine"+end+"registry=https://main.invalid"+end)); rc["registry"] != "https://main.invalid" {
			t.Errorf("%q gives %v", end, rc)
		}
	}
}

func TestWorkingFolderSetsNothing(t *testing.T) {
	t.Chdir(filepath.Dir(writeNpmrc(t, "registry=https://target.invalid")))
	for _, e := range []env{{}, {"HOME": "."}} {
		c := New(remote.New(remote.Config{Getenv: e.get}), 1<<20)
		if reg, err := c.endpoint(fact.NPM, "a"); err != nil || reg.Base.String() != npmRegistry {
			t.Errorf("%v gives %v, %v", e, reg, err)
		}
	}
}

func TestHosts(t *testing.T) {
	const private = "corp=https://me:" + secret + "@index.invalid/simple"
	for _, tc := range []struct {
		index, link     string
		allowed, signed bool
	}{
		{"", pypiFiles + "/a.whl", true, false},
		{private, pypiFiles + "/a.whl", false, false},
		{private, "https://INDEX.invalid:443/a.whl", true, true},
		{private, "http://index.invalid/a.whl", false, false},
		{private, "https://index.invalid:8443/a.whl", false, false},
		{private, "https://sub.index.invalid/a.whl", false, false},
		{private, "https://index.invalid@other.invalid/a.whl", false, false},
		{private, "ftp://index.invalid:443/a.whl", false, false},
		{private, "https://cdn.invalid/a.whl", true, false},
	} {
		e, err := newClient(t, env{"UV_DEFAULT_INDEX": tc.index, remote.HostsVariable: "x.invalid, cdn.invalid"}).endpoint(fact.PyPI, "a")
		if err != nil {
			t.Fatal(err)
		}
		u, _ := url.Parse(tc.link)
		if (e.Check(u) == nil) != tc.allowed || (e.Authorization(u) != "") != tc.signed {
			t.Errorf("%+v does not hold", tc)
		}
	}
}

func TestBadSettingIsNamedButNotShown(t *testing.T) {
	_, err := newClient(t, env{"PIP_INDEX_URL": "https://me:" + secret + "/x@index.invalid"}).endpoint(fact.PyPI, "a")
	if err == nil || strings.Contains(err.Error(), secret) || !strings.Contains(err.Error(), "PIP_INDEX_URL") {
		t.Errorf("got %v", err)
	}
}
