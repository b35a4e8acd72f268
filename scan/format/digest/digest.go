// Package digest reads and writes the hashes by which registries and policies name a file.
package digest

import (
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"hash"
	"strings"
)

// strongestFirst orders the usable algorithms. npm packages from before 2017 have only SHA-1.
var strongestFirst = []string{"sha512", "sha384", "sha256", "sha1"}

var hashers = map[string]func() hash.Hash{"sha512": sha512.New, "sha384": sha512.New384, "sha256": sha256.New, "sha1": sha1.New}

// A Digest is a hash, and the algorithm that made it.
type Digest struct {
	// Algorithm is as in "sha256". Sum holds the raw bytes.
	Algorithm, Sum string
}

// Of hashes the parts as one.
func Of(algorithm string, parts ...[]byte) Digest {
	h := hashers[algorithm]()
	for _, part := range parts {
		h.Write(part)
	}
	return Digest{algorithm, string(h.Sum(nil))}
}

// Parse returns the strongest well-formed entry of a space-separated list
// of ALGORITHM-BASE64 and ALGORITHM:HEX.
func Parse(list string) (Digest, bool) {
	for _, algorithm := range strongestFirst {
		for entry := range strings.FieldsSeq(list) {
			var sum []byte
			var err error
			if text, ok := strings.CutPrefix(entry, algorithm+"-"); ok {
				text, _, _ = strings.Cut(text, "?") // integrity options
				sum, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "="))
			} else if text, ok := strings.CutPrefix(entry, algorithm+":"); ok {
				sum, err = hex.DecodeString(text)
			}
			if err == nil && len(sum) == hashers[algorithm]().Size() {
				return Digest{algorithm, string(sum)}, true
			}
		}
	}
	return Digest{}, false
}

// SRI spells it as npm does.
func (d Digest) SRI() string {
	return d.Algorithm + "-" + base64.StdEncoding.EncodeToString([]byte(d.Sum))
}

// Hex spells it as ALGORITHM:HEX.
func (d Digest) Hex() string {
	return d.Algorithm + ":" + hex.EncodeToString([]byte(d.Sum))
}
