package text

import (
	"fmt"
	"strconv"
	"strings"
)

// ByteSize gives "812 bytes", "1.7 KiB" or "64 MiB".
func ByteSize(n int64) string {
	for i, unit := range []string{"GiB", "MiB", "KiB"} {
		if bytes := int64(1) << (30 - 10*i); n >= bytes {
			return strings.TrimSuffix(fmt.Sprintf("%.1f", float64(n)/float64(bytes)), ".0") + " " + unit
		}
	}
	if n == 1 {
		return "1 byte"
	}
	return fmt.Sprintf("%d bytes", n)
}

var byteCount = Lazy(`\b\d{4,18} bytes\b`)

// InUnits gives each large count of bytes in a sentence as its [ByteSize].
func InUnits(sentence string) string {
	return byteCount().ReplaceAllStringFunc(sentence, func(count string) string {
		n, _ := strconv.ParseInt(strings.TrimSuffix(count, " bytes"), 10, 64)
		return ByteSize(n)
	})
}
