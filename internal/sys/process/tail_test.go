package process

import (
	"fmt"
	"testing"
)

func TestATailHoldsNoPartOfAWord(t *testing.T) {
	tail := Tail{Most: 12}
	fmt.Fprint(&tail, "a hunter")
	if got, isWhole := tail.Text(); got != "a hunter" || !isWhole {
		t.Errorf("got %q, %t", got, isWhole)
	}
	for _, piece := range []string{"2-and-more-of-it", "-still", " fails"} {
		fmt.Fprint(&tail, piece)
	}
	if got, isWhole := tail.Text(); got != " fails" || isWhole {
		t.Errorf("got %q, %t", got, isWhole)
	}
}
