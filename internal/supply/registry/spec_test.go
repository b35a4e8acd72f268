package registry

import "testing"

func TestParseSpec(t *testing.T) {
	for in, want := range map[string][2]string{
		"npm:left-pad":           {"left-pad", ""},
		"npm:JSONStream@1.2.3":   {"JSONStream", "1.2.3"},
		"npm:@scope/name":        {"@scope/name", ""},
		"npm:@scope/name@next":   {"@scope/name", "next"},
		"npm:a@>=1.2 <2 || 3.x":  {"a", ">=1.2 <2 || 3.x"},
		"npm:alias@npm:@s/real":  {"@s/real", ""},
		"pypi:My_Tool":           {"My_Tool", ""},
		"pypi:mcp[cli,ws]==1.2":  {"mcp", "1.2"},
		"pypi:mcp == 1.*":        {"mcp", "1.*"},
		"pypi:mcp>=1.2,<2":       {"mcp", ">=1.2,<2"},
		"pypi:mcp==1.*,!=1.3":    {"mcp", "==1.*,!=1.3"},
		"pypi:mcp===1.0":         {"mcp", "===1.0"},
		"pypi:mcp@1.2":           {"mcp", "1.2"},
		"pypi:mcp@latest":        {"mcp", ""},
		"pypi:mcp==1!2.0+ubuntu": {"mcp", "1!2.0+ubuntu"},
	} {
		got, ok, err := ParseSpec(in)
		if !ok || err != nil || got.Name != want[0] || got.Version != want[1] {
			t.Errorf("ParseSpec(%q) = %#v, %v, %v", in, got, ok, err)
		}
		if again, _, _ := ParseSpec(got.String()); again != got {
			t.Errorf("%q reads back as %#v", got, again)
		}
	}
}

func TestParseSpecRefuses(t *testing.T) {
	for _, in := range []string{
		"npm:", "npm:..", "npm:../x", "npm:a/b", "npm:@scope", "npm:@s/..", "npm:a?b", "npm:a%2fb", "npm:a@github:o/r", "npm:a@x.tgz", "npm:a@../b",
		"pypi:", "pypi:-a", "pypi:a/b", "pypi:a==", "pypi:a==one", "pypi:a=1", "pypi:a[b", "pypi:a>=1||<3", "pypi:a\nb", "pypi:a~=1",
	} {
		if spec, ok, err := ParseSpec(in); !ok || err == nil {
			t.Errorf("ParseSpec(%q) = %#v, %v, %v", in, spec, ok, err)
		}
	}
	if _, ok, err := ParseSpec("./npm:folder"); ok || err != nil {
		t.Errorf("a path gives %v, %v", ok, err)
	}
}

func FuzzParseSpec(f *testing.F) {
	f.Add("npm:@a/b@^1.2.3-rc.1 || 2")
	f.Add("pypi:a[b]>=1.0rc1,!=1.2.*")
	f.Fuzz(func(t *testing.T, in string) {
		if spec, ok, err := ParseSpec(in); ok && err == nil {
			if _, _, err := ParseSpec(spec.String()); err != nil {
				t.Errorf("%q does not read back: %v", spec, err)
			}
		}
	})
}
