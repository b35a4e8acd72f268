package source

import "testing"

func TestChoicesStayFewThoughEachIsGivenMembers(t *testing.T) {
	var v *value
	for range 1000 {
		v = either(v, newObject())
		for _, option := range v.options() {
			option.members()
		}
	}
	if n := len(v.options()); n > 9 {
		t.Errorf("there are %d choices, with room for eight and their remains", n)
	}
}

func TestAnObjectThatIsDroppedAgainAndAgainHasOneAllowance(t *testing.T) {
	list := listOf()
	for range 64 {
		list.object.push(list)
	}
	const drops = 1000
	for range drops {
		withRemains(nil, list)
	}
	if looks := list.object.looks; looks < mostLooks || looks > mostLooks+drops {
		t.Errorf("it took %d looks, with an allowance of %d", looks, mostLooks)
	}
}
