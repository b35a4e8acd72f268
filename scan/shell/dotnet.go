package shell

import (
	"strconv"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
)

// method gives meaning to the .NET calls that scripts use to fetch, decode and run.
func (p *powerShell) method(name string, receiver data, args []data, at fact.Span) data {
	args = append(args, data{}, data{})
	if strings.EqualFold(name, "new") {
		name = receiver.text
	}
	switch name = strings.ToLower(name); name[strings.LastIndexByte(name, '.')+1:] {
	case "downloadstring", "downloaddata", "openread":
		return p.fetch(args[0], at)
	case "downloadfile":
		p.writeFile(args[1], p.fetch(args[0], at), at)
	case "uploadstring", "uploaddata":
		p.send(args[0], joined(args[1:]), data{}, at)
	case "uploadfile":
		p.send(args[0], p.readFile(args[1], at), data{}, at)
	case "readalltext", "readallbytes", "readalllines":
		return p.readFile(args[0], at)
	case "writealltext", "writeallbytes", "writealllines", "appendalltext", "appendalllines":
		p.writeFile(args[0], args[1], at)
	case "getenvironmentvariables":
		return p.environment(at)
	case "start":
		if strings.Contains(strings.ToLower(receiver.text), "process") && args[0].text != "" {
			return p.start(&command{name: "start-process", args: args[:2], at: at})
		}
	case "frombase64string":
		return p.decoded("base64", args[0], at)
	case "tcpclient":
		p.send(args[0], data{}, data{}, at)
		p.peer = p.from(fact.Peer, at, args[0].text)
		return p.peer
	case "getstring":
		if fact.IsUnknown(args[0].text) || args[0].text == "" || len(args) > 3 {
			// A stream fills its buffer in place, which this reader does not follow.
			return p.unknown(at, fact.Union(args[0].origins, p.peer.origins)...)
		}
		return args[0]
	case "load":
		if strings.Contains(strings.ToLower(receiver.text), "assembly") {
			p.emit(fact.Effect{Kind: fact.Evaluate, At: at, Inputs: args[0].origins})
		}
	case "invokescript", "addscript", "newscriptblock", "create":
		if name != "create" || strings.Contains(strings.ToLower(receiver.text), "scriptblock") {
			return p.runCode(&command{name: "powershell", at: at}, fact.PowerShell, args[0])
		}
	}
	// Any other call keeps what it is given, and may request a URL that it is given first.
	out := p.filtered(receiver, at, fact.Union(receiver.origins, originsIn(args)))
	if address, ok := addressAmong(args[:1]); ok && strings.Contains(address.text, "://") && !tables().inert[name] {
		out = out.plus(p.reach(address, out.origins, at))
	}
	return out
}

// characters reads what [char] and [char[]] make of numbers. A run of them is hidden text.
func (p *powerShell) characters(codes data, at fact.Span) data {
	var plain []rune
	for code := range strings.FieldsSeq(strings.ReplaceAll(codes.text, ",", " ")) {
		n, err := strconv.ParseInt(code, 0, 32)
		if err != nil {
			return p.unknown(at, codes.origins...)
		}
		plain = append(plain, rune(n))
	}
	d := data{text: string(plain)}
	if len(plain) >= fewestHidden {
		d.origins = []*fact.Origin{{Kind: fact.Decoded, At: at, Detail: d.text}}
	}
	return d
}
