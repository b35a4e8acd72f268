package text_test

import (
	"testing"

	"github.com/vetgate/vetgate/scan/text"
)

func TestByteSize(t *testing.T) {
	for n, want := range map[int64]string{0: "0 bytes", 1: "1 byte", 1023: "1023 bytes", 1741: "1.7 KiB", 64 << 20: "64 MiB", 3 << 29: "1.5 GiB"} {
		if got := text.ByteSize(n); got != want {
			t.Errorf("%d: got %q, want %q", n, got, want)
		}
	}
}
