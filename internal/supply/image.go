package supply

import (
	"cmp"
	"fmt"
	"time"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// imageReference matches [HOST[:PORT]/]PATH[:TAG][@DIGEST]. The usual library for
// this compiles its patterns at start-up, which would cost every run a millisecond.
var imageReference = text.Lazy(`^((?:[A-Za-z0-9][\w.-]*(?::\d+)?/)?[a-z0-9][a-z0-9._/-]*)(?::(\w[\w.-]*))?(?:@(sha256:[0-9a-f]{64}|sha512:[0-9a-f]{128}))?$`)

// An imageRecord is what evidence shows of a reference.
type imageRecord struct {
	Name   string `json:"name"`
	Tag    string `json:"tag"`
	Digest string `json:"digest,omitempty"`
}

// lookAtImage makes no request: an image is judged by its reference alone.
func lookAtImage(s *fact.Reputation) {
	const longest = 512
	written := fact.Coordinates(fact.Image, s.Asked.Name, s.Asked.Version)
	m := imageReference().FindStringSubmatch(written)
	if m == nil || len(written) > longest {
		refuse(s, fmt.Errorf("%q is not an image; write NAME:TAG or NAME@sha256:DIGEST", written))
		return
	}
	s.Name, s.Version, s.Image = m[1], m[2], &fact.ImageTag{Tag: m[2], Digest: m[3]}
	s.Record = newRecord("image/"+s.Name, imageRecord{s.Name, cmp.Or(m[2], "latest"), m[3]}, "the image's reference", time.Now())
}
