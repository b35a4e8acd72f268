package supply

import (
	"cmp"
	"fmt"
	"time"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/packages"
)

// An imageRecord is what evidence shows of a reference.
type imageRecord struct {
	Name   string `json:"name"`
	Tag    string `json:"tag"`
	Digest string `json:"digest,omitempty"`
}

// describeImage makes no request: an image is judged by its reference alone.
func describeImage(s *fact.Reputation) {

	written := fact.Coordinates(fact.Image, s.Asked.Name, s.Asked.Version)
	image := packages.Read(fact.Image, written)
	if image.Flaw != "" {
		refuse(s, fmt.Errorf("%q is not an image; write NAME:TAG or NAME@sha256:DIGEST", written))
		return
	}
	s.Name, s.Version, s.Image = image.Name, image.Version, &fact.ImageTag{Tag: image.Version, Digest: image.Digest}
	s.Record = newRecord("image/"+s.Name, imageRecord{s.Name, cmp.Or(image.Version, "latest"), image.Digest}, "the image's reference", time.Now())
}
