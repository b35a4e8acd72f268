package serverlist

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/format/rawjson"
	"github.com/vetgate/vetgate/scan/manifest"
)

// A remote entry becomes a local one. Its address key becomes "command", its
// headers become "args", and its type becomes "stdio". The guard's --transport
// keeps the type or, if it had none, an address key other than "url".
var (
	bridgedTypes     = []string{"http", "sse", "streamable-http", "streamableHttp"}
	otherAddressKeys = []string{"httpUrl", "serverUrl"}
	// clientsOwn are the keys that only the client can act on, and only for a remote entry.
	clientsOwn = []string{
		"oauth", "auth", "authProviderType", "headersHelper", "bearer_token_env_var", "env_http_headers", "http_headers",
		"requestOptions", "transport", "transportType", "args",
	}
)

func remoteObstacle(e manifest.Entry) error {
	kind := e.Launch.Get("type")
	switch key := e.Launch.First(clientsOwn...); {
	case key != nil:
		return fmt.Errorf("it is remote, and the guard cannot take over its %q", key.Key)
	case kind != nil && !slices.Contains(bridgedTypes, kind.Text):
		return fmt.Errorf("it is remote, and the guard cannot take over the type %q", kind.Text)
	case e.Address.Key != "url" && (kind != nil || !slices.Contains(otherAddressKeys, e.Address.Key)):
		return errLayout
	case !strings.HasPrefix(e.URL.Text, "http") && !strings.HasPrefix(e.URL.Text, "$"):
		return errors.New("its address is not an HTTP one")
	}
	return nil
}

func (d draft) wrapAddress(e manifest.Entry, words []string) [][]edit {
	edits := []edit{d.rename(e.Address, "command"), {d.token(e.Address.At), rawjson.Quote(words[0])}}
	if kind := e.Launch.Get("type"); kind != nil {
		edits, words = append(edits, d.respell(kind, "stdio")), append(words, "--transport", kind.Text)
	} else if e.Address.Key != "url" {
		words = append(words, "--transport", e.Address.Key)
	}
	items, address := quote(words[1:]...), d.written(e.Address)
	headers := e.Launch.Get("headers")
	switch {
	case headers == nil:
		return each(d.addArgs(e.Address, append(items, address)), edits...)
	case d.language() != fact.JSON || !headers.Is(document.Map):
		return nil
	case len(headers.Children) == 0:
		// The space tells unwrapAddress that the headers were there before, and empty.
		return [][]edit{append(edits, d.rename(headers, "args"), edit{d.token(headers.At), "[" + strings.Join(append(items, address), ", ") + " ]"})}
	}
	// Each `"Name": "value"` turns into `"--header", "Name: value"` where it stands.
	var gap string
	var end int
	for i, header := range headers.Children {
		key, value := d.token(header.KeyAt), d.token(header.At)
		end = value.End
		if i == 0 {
			gap = d.gapBefore(key.Start)
			edits = append(edits, replace(key.Start, key.Start, strings.Join(items, gap)+gap))
		}
		between := strings.Replace(d.text[key.End:value.Start], ":", ",", 1)
		edits = append(edits, replace(key.Start, value.Start+1, `"--header"`+between+d.text[key.Start:key.End-1]+": "))
	}
	return [][]edit{slices.Concat(edits, []edit{d.rename(headers, "args"), replace(end, end, gap+address)}, d.brackets(headers, "[", "]"))}
}

func (d draft) unwrapAddress(e manifest.Entry) [][]edit {
	if !e.Command.Is(document.Scalar) {
		return nil
	}
	address, key := e.Words[len(e.Words)-1], "url"
	edits := []edit{{d.token(e.Command.At), d.written(address)}}
	if kind := e.Launch.Get("type"); slices.Contains(otherAddressKeys, e.Guard.Transport) {
		key = e.Guard.Transport
	} else if kind != nil {
		edits = append(edits, d.respell(kind, cmp.Or(e.Guard.Transport, "http")))
	}
	edits = append(edits, d.rename(e.Command, key))
	first := slices.IndexFunc(e.Words, func(word *document.Value) bool { return word.Text == "--header" })
	switch end := d.token(address.At).End; {
	case first < 0 && d.language() == fact.JSON && d.text[end:e.Args.At.End] == " ]":
		return [][]edit{append(edits, d.rename(e.Args, "headers"), edit{d.token(e.Args.At), "{}"})}
	case first < 0:
		return each(d.dropMember(e.Args), edits...)
	case d.language() != fact.JSON:
		return nil
	}
	edits = append(edits, replace(d.token(e.Words[1].At).Start, d.token(e.Words[first].At).Start, ""))
	var end int
	for i := first; i+2 < len(e.Words); i += 2 {
		flag, header := d.token(e.Words[i].At), d.token(e.Words[i+1].At)
		name, value, _ := strings.Cut(header.Of(d.text), ":")
		between, mark := strings.Replace(d.text[flag.End:header.Start], ",", ":", 1), d.text[header.Start:header.Start+1]
		edits, end = append(edits, replace(flag.Start, header.End, name+mark+between+mark+strings.TrimPrefix(value, " "))), header.End
	}
	return [][]edit{slices.Concat(edits, []edit{d.rename(e.Args, "headers"), replace(end, d.token(address.At).End, "")}, d.brackets(e.Args, "{", "}"))}
}

func (d draft) rename(member *document.Value, key string) edit {
	return edit{d.token(member.KeyAt), d.key(key, member)}
}

// respell changes a scalar's text, and keeps its quotes.
func (d draft) respell(v *document.Value, to string) edit {
	return edit{d.token(v.At), strings.Replace(d.written(v), v.Text, to, 1)}
}

func (d draft) brackets(v *document.Value, opener, closer string) []edit {
	return []edit{replace(v.At.Start, v.At.Start+1, opener), replace(v.At.End-1, v.At.End, closer)}
}
