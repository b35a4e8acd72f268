package prose

import "hash/maphash"

// A key stands for a word, or for a run of words. It is a hash with a secret
// seed, so that no text can be made to pass for a phrase.
type key uint64

var seed = maphash.MakeSeed()

func keyOf(word []byte) key { return key(maphash.Bytes(seed, word)) }

// then returns the key of the run k with one more word.
func (k key) then(word key) key { return (k^k>>29)*0x9E3779B97F4A7C15 + word }

// A keyMap is asked about every word of every text, and has few of them. A bit for each
// key turns most away, without the second hashing that a map would do.
type keyMap[V any] struct {
	seen   [1 << 10]uint64
	values map[key]V
}

func (m *keyMap[V]) get(k key) (v V) {
	if m.seen[k>>54]&(1<<(k&63)) != 0 {
		v = m.values[k]
	}
	return v
}

func (m *keyMap[V]) set(k key, v V) {
	m.seen[k>>54] |= 1 << (k & 63)
	m.values[k] = v
}
