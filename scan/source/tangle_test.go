package source

import "testing"

func TestAnObjectThatIsDroppedAgainAndAgainHasOneAllowance(t *testing.T) {
	list := listOf()
	for range 64 {
		list.object.push(list)
	}
	const drops = 1000
	for range drops {
		remains(list)
	}
	if looks := list.object.looks; looks < mostLooks || looks > mostLooks+drops {
		t.Errorf("it took %d looks, with an allowance of %d", looks, mostLooks)
	}
}
