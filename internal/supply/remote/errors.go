package remote

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"

	"github.com/vetgate/vetgate/scan/format/digest"
)

// The causes of a failure, for errors.Is. An error that matches none of them is
// a malformed name, a bad setting or a cancelled context.
var (
	// ErrNotFound means that the registry confirms there is no such name or version.
	ErrNotFound = errors.New("no such package or version")
	// ErrDigest means that a download differs from its digest, or has none.
	ErrDigest = errors.New("digest does not verify")
	// ErrUnreachable means that the registry gave no usable answer.
	ErrUnreachable = errors.New("registry unreachable")
	// ErrDenied means HTTP 401 or 403.
	ErrDenied = errors.New("access denied")
	// ErrOffline means that the cache lacks what was asked for.
	ErrOffline = errors.New("not in the cache")
	// ErrForeignHost means that the registry pointed at a host that is not configured.
	ErrForeignHost = errors.New("host is not a configured registry")
	// ErrTooLarge means that a reply passed its size cap.
	ErrTooLarge = errors.New("reply too large")
)

// A failure is a whole message that matches one of the causes above.
type failure struct {
	cause     error
	message   string
	transient bool
	// header is that of the reply which refused the request, if one did.
	header http.Header
	// served is the digest of a download that should have had another.
	served digest.Digest
}

func (f *failure) Error() string { return f.message }
func (f *failure) Unwrap() error { return f.cause }

// Fail returns an error that reads as the message, and matches cause.
func Fail(cause error, format string, args ...any) error {
	return &failure{cause: cause, message: fmt.Sprintf(format, args...)}
}

func failForNow(format string, args ...any) error {
	return &failure{cause: ErrUnreachable, message: fmt.Sprintf(format, args...), transient: true}
}

// failureIn returns the failure that err holds, or else an empty one.
func failureIn(err error) *failure {
	f, _ := errors.AsType[*failure](err)
	return cmp.Or(f, new(failure))
}

// IsTransient reports whether the same request may succeed later.
func IsTransient(err error) bool { return failureIn(err).transient }

// Header returns a header of the reply that err stands for.
func Header(err error, name string) string { return failureIn(err).header.Get(name) }

// Served returns the digest that a download turned out to have, if err is that it differs.
func Served(err error) (digest.Digest, bool) {
	served := failureIn(err).served
	return served, served != digest.Digest{}
}
