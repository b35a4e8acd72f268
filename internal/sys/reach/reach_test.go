package reach

import (
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"testing"
)

// Check makes no connection, and here no look-up either.
func TestCheck(t *testing.T) {
	public, loopback := netip.MustParseAddr("203.0.113.7"), netip.MustParseAddr("127.0.0.1")
	limit := &Limit{Allowed: []string{"Own.invalid", "127.0.0.1:81"}, lookup: func(host string) []netip.Addr {
		return map[string][]netip.Addr{"public.invalid": {public}, "both.invalid": {public, loopback}, "0x7f.1": {public}}[host]
	}}
	for address, want := range map[string]string{
		"https://public.invalid/r": "", "git://own.invalid:7/r": "", "http://127.0.0.1:81/r": "",
		"http://public.invalid/r": "https", "ssh://public.invalid/r": "https", "http://127.0.0.1:82/r": "--allow-host 127.0.0.1:82",
		"file://own.invalid/r": "not followed", "https://u@public.invalid/r": "login", "https://0x7f.1/r": "no address", "https://gone.invalid/r": "no address",
		"https://both.invalid/r": "private", "https://[::1]/r": "private", "https://[::ffff:127.0.0.1]/r": "private", "https://[64:ff9b::7f00:1]/r": "private",
	} {
		u, _ := url.Parse(address)
		if _, err := limit.Check(t.Context(), u); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", address, err, want)
		}
	}
}

func TestARedirectIsCheckedToo(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the other server was reached") }))
	defer other.Close()
	allowed := httptest.NewServer(http.RedirectHandler(other.URL, http.StatusFound))
	defer allowed.Close()
	limit := &Limit{Allowed: []string{allowed.Listener.Addr().String()}}
	reply, err := (&http.Client{Transport: limit.Transport()}).Get(allowed.URL)
	if err == nil {
		reply.Body.Close()
	}
	if err == nil || !strings.Contains(err.Error(), "--allow-host "+other.Listener.Addr().String()) {
		t.Errorf("got %v", err)
	}
}
