package dataset

import (
	"cmp"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"github.com/earmark/earmark/annotation"
	"github.com/earmark/earmark/internal/photo"
	"github.com/earmark/earmark/internal/session"
)

var (
	partNames  = [...]string{"train", "val", "test"}
	partShares = [...]float64{0.8, 0.1, 0.1}
)

// groups gathers the photos that must stay on one side: those of one plot, and copies of one file.
func groups(state *session.State, set *annotation.Set) [][]int {
	records := map[string]*session.Photo{}
	for _, p := range state.Photos {
		records[p.Name] = p
	}
	leaders := make([]int, len(set.Photos))
	leader := func(i int) int {
		for leaders[i] != i {
			leaders[i] = leaders[leaders[i]]
			i = leaders[i]
		}
		return i
	}
	type key struct{ plot, content string }
	first := map[key]int{}
	for i, p := range set.Photos {
		leaders[i] = i
		record := records[p.Name]
		hash := record.Hash
		if hash == "" {
			hash, _ = photo.Hash(filepath.Join(set.Folder, p.Name)) // an unreadable photo is reported when it is copied
		}
		for _, k := range []key{{plot: record.Plot}, {content: hash}} {
			if other, seen := first[k]; seen && k != (key{}) {
				leaders[leader(i)] = leader(other)
			} else {
				first[k] = i
			}
		}
	}
	members := make([][]int, len(set.Photos))
	for i := range set.Photos {
		members[leader(i)] = append(members[leader(i)], i)
	}
	return slices.DeleteFunc(members, func(group []int) bool { return len(group) == 0 })
}

// split deals shuffled groups, largest first, each to the set furthest below its share.
// With three groups or more, no set is left empty.
func split(groups [][]int, seed uint64) (parts [len(partNames)][]int) {
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(groups), func(i, j int) { groups[i], groups[j] = groups[j], groups[i] })
	slices.SortStableFunc(groups, func(a, b []int) int { return cmp.Compare(len(b), len(a)) })
	dealt := 0
	for n, group := range groups {
		dealt += len(group)
		var lack [len(partNames)]float64
		var empty []int
		for i := range parts {
			if lack[i] = partShares[i]*float64(dealt) - float64(len(parts[i])); len(parts[i]) == 0 {
				empty = append(empty, i)
			}
		}
		to := slices.Index(lack[:], slices.Max(lack[:]))
		if len(groups)-n <= len(empty) {
			to = empty[0]
		}
		parts[to] = append(parts[to], group...)
	}
	for i := range parts {
		slices.Sort(parts[i])
	}
	return parts
}
