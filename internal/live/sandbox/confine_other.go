//go:build !linux

package sandbox

import (
	"context"
	"fmt"
)

var errNotLinux = fmt.Errorf("%w: that takes Linux's network namespaces", ErrUnenforceable)

// Confine returns [ErrUnenforceable].
func Confine(_ context.Context, _, _ []string, _ Rules) (Launch, error) {
	return Launch{}, errNotLinux
}

// Enter returns [ErrUnenforceable].
func Enter([]string) error { return errNotLinux }
