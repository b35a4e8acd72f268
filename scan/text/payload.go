package text

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"io"
	"net/url"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// maxPayload is where a compressed payload is cut. Running one is reported whatever
// it holds, so its start can only make the verdict worse.
const maxPayload = 4 << 20

// DecodePayload undoes the named encoding: base64, base32, hex, url, rot13,
// reverse or compress. It reports false for other names and for bad data.
func DecodePayload(encoding, s string) (string, bool) {
	packed := func() string { return strings.TrimRight(strings.Join(strings.Fields(s), ""), "=") }
	var data []byte
	var err error
	switch encoding {
	case "base64":
		data, err = base64.RawStdEncoding.DecodeString(fromURLSafe(packed()))
	case "base32":
		data, err = base32.StdEncoding.WithPadding(base32.NoPadding).DecodeString(packed())
	case "hex":
		data, err = hex.DecodeString(packed())
	case "compress":
		data, err = decompress(s)
	case "url":
		s, err = url.PathUnescape(s)
		data = []byte(s)
	case "rot13":
		data = []byte(strings.Map(rotate, s))
	case "reverse":
		runes := []rune(s)
		slices.Reverse(runes)
		data = []byte(string(runes))
	default:
		return "", false
	}
	data, _ = fromUTF16(data)
	return string(data), err == nil
}

var fromURLSafe = strings.NewReplacer("-", "+", "_", "/").Replace

type inflater interface {
	io.Reader
	flate.Resetter
}

// Raw deflate has no header, so it is tried on every long word, and its reader takes 40 KB.
var inflaters = sync.Pool{New: func() any { return flate.NewReader(nil) }}

func decompress(s string) ([]byte, error) {
	var r io.Reader
	var err error
	switch {
	case strings.HasPrefix(s, "\x1f\x8b"):
		r, err = gzip.NewReader(strings.NewReader(s))
	case strings.HasPrefix(s, "\x78"):
		r, err = zlib.NewReader(strings.NewReader(s))
	default:
		raw, _ := inflaters.Get().(inflater)
		defer inflaters.Put(raw)
		r, err = raw, raw.Reset(strings.NewReader(s), nil)
	}
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(r, maxPayload))
}

func rotate(r rune) rune {
	switch lower := r | 0x20; {
	case lower >= 'a' && lower <= 'm':
		return r + 13
	case lower >= 'n' && lower <= 'z':
		return r - 13
	}
	return r
}

// IsReadable reports whether data is text that a person could read.
func IsReadable(data []byte) bool {
	return len(data) > 0 && utf8.Valid(data) &&
		!bytes.ContainsFunc(data, func(r rune) bool { return r < ' ' && r != '\n' && r != '\t' && r != '\r' })
}
