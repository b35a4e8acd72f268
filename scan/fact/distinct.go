package fact

import "slices"

// Distinct keeps the first of each value, in place.
func Distinct[T comparable](all []T) []T { return DistinctBy(all, func(v T) T { return v }) }

// DistinctBy keeps the first value with each key, in place.
func DistinctBy[T any, K comparable](all []T, key func(T) K) []T {
	seen := map[K]bool{}
	return slices.DeleteFunc(all, func(v T) bool {
		k := key(v)
		isRepeat := seen[k]
		seen[k] = true
		return isRepeat
	})
}
