package marketplace

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// A Shard is one of several shares of the work, as a flag. The zero value is all of it.
type Shard struct{ index, count uint64 }

// Set reads "I/N". A CI matrix counts from 1 and Kubernetes from 0, so N/N and
// 0/N are the same share, and either way of counting covers them all.
func (s *Shard) Set(text string) error {
	before, after, _ := strings.Cut(text, "/")
	index, err1 := strconv.ParseUint(before, 10, 32)
	count, err2 := strconv.ParseUint(after, 10, 32)
	if err1 != nil || err2 != nil || count == 0 || index > count {
		return errors.New("it takes I/N, where I is from 1 to N, or from 0 to N-1")
	}
	*s = Shard{index, count}
	return nil
}

func (s *Shard) String() string {
	if s.count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.index, s.count)
}

// Type names the flag's value.
func (*Shard) Type() string { return "I/N" }

// Holds goes by the path or the entry's name alone, so a job keeps its shard as others come and go, and as it is updated.
func (s *Shard) Holds(job Job) bool {
	name := job.Path
	if job.IsElsewhere() {
		name = job.Listings[0].Name
	}
	sum := sha256.Sum256([]byte(name))
	return s.count == 0 || binary.BigEndian.Uint64(sum[:])%s.count == s.index%s.count
}
