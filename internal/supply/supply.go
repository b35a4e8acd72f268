// Package supply gathers what registries, advisories and the model hub say of
// something that is to be installed. A look-up never fails: what went wrong is
// one of its facts.
package supply

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/vetgate/vetgate/internal/supply/huggingface"
	"github.com/vetgate/vetgate/internal/supply/osv"
	"github.com/vetgate/vetgate/internal/supply/registry"
	"github.com/vetgate/vetgate/internal/supply/remote"
	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/rawjson"
	"github.com/vetgate/vetgate/scan/text"
)

// Config holds a Client's settings.
type Config struct {
	// Getenv is the only source of variables.
	Getenv    func(string) string
	UserAgent string
	// Offline answers from the cache and makes no request.
	Offline bool
	// MaxBytes caps one download.
	MaxBytes int64
	// Terms say which substitutes would pass.
	Terms rules.Terms
}

// A Client looks things up. It is safe for concurrent use.
type Client struct {
	Registry *registry.Client
	osv      *osv.Client
	hub      *huggingface.Client
	terms    rules.Terms
}

// New returns a Client. It reads no settings until one is needed.
func New(cfg Config) *Client {
	web := remote.New(remote.Config{Getenv: cfg.Getenv, Offline: cfg.Offline, UserAgent: cfg.UserAgent})
	return &Client{registry.New(web, cfg.MaxBytes), osv.New(web), huggingface.New(web), cfg.Terms}
}

// A Query is one thing to look up.
type Query struct {
	// Requirement is a package, a model or an image. An image's Version is its
	// tag, then "@" and its digest if it has one.
	fact.Requirement
	Extras []string
	// Index is a registry that only the project or the command names.
	Index string
	// Indexes are all that the installer asks, and Choice says how it picks among releases. Both may be nil.
	Indexes []string
	Choice  *registry.Choice
	// IsChosen reports whether the user has chosen a registry that is named for a dependency. It may be nil.
	IsChosen func(name, index string) bool
	// OnMalware, if set, gets a report of malware at once, since a download may stall.
	OnMalware        func(*fact.Reputation)
	AtGate, AsServer bool
	// MetadataOnly downloads no package.
	MetadataOnly bool
}

// A Result is all that was found.
type Result struct {
	Reputation *fact.Reputation
	// Release is set for a package that resolved, and Archive if it was downloaded and verified.
	Release *registry.Release
	Archive []byte
	// Alternatives are the other releases and files that the installer could take.
	Alternatives []Result
}

// Lookup gathers the evidence on one thing.
func (l *Client) Lookup(ctx context.Context, q Query) Result {
	q.At = cmp.Or(q.At, fact.WholeTarget)
	s := &fact.Reputation{Asked: q.Requirement, Index: q.Index, AtGate: q.AtGate, AsServer: q.AsServer}
	switch q.Ecosystem {
	case fact.Model:
		l.lookUpModel(ctx, s)
	case fact.Image:
		describeImage(s)
	default:
		return l.lookUpPackage(ctx, q, s)
	}
	return Result{Reputation: s}
}

// newRecord keeps the fields of a reply that are judged, one a line.
func newRecord(path string, fields any, source string, retrieved time.Time) *fact.File {
	record, _ := rawjson.Encode(fields, "  ") // they are strings, flags and dates that came from JSON
	return fact.NewRecord(path+".json", string(record), source, retrieved)
}

var errMalformed = errors.New("malformed")

func malformed(err error) error { return remote.Fail(errMalformed, "%v", err) }

// causes put an error into words that no publisher has a hand in.
var causes = []struct {
	err   error
	words string
}{
	{errMalformed, "its name or version is not one that a registry serves"},
	{errTooMany, "there are too many"},
	{errOtherScripts, "the registry lists other ones than the package holds"},
	{remote.ErrNotFound, "the registry does not have it"},
	{remote.ErrDenied, "access was refused"},
	{remote.ErrOffline, "the cache does not have it"},
	{errNoDigest, "the registry gives no usable digest"},
	{remote.ErrDigest, "the download does not match a digest on record"},
	{remote.ErrForeignHost, "the registry points to a host that is not configured"},
	{remote.ErrTooLarge, "it is over the size limit"},
	{remote.ErrUnreachable, "there was no usable answer"},
	{context.Canceled, "the look-up was stopped"},
}

// Unchecked records that err kept a check from being made. source names who was asked.
func Unchecked(check, source string, err error) fact.Unchecked {
	u := fact.Unchecked{Check: check, Cause: "a setting or a file could not be read"}
	u.Detail = fact.NewRecord("error", text.Squeeze(err.Error()), source, time.Now())
	for _, cause := range causes {
		if errors.Is(err, cause.err) {
			u.Cause = cause.words
			break
		}
	}
	return u
}

// refuse notes that nothing could be asked about what is malformed.
func refuse(s *fact.Reputation, err error) {
	s.Unchecked = append(s.Unchecked, Unchecked(s.Label(), "vetgate", malformed(err)))
}
