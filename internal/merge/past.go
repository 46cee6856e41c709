package merge

import (
	"encoding/json"
	"hash/maphash"
	"slices"

	"github.com/earmark/earmark/annotation"
	"github.com/earmark/earmark/internal/session"
	"github.com/earmark/earmark/storage"
)

// facets are the parts of the work on a photo that two people can change apart. Each copies
// its part. The first goes with the boxes.
var facets = [...]func(to *storage.Work, from storage.Work){
	func(to *storage.Work, from storage.Work) {
		to.Edited, to.Verified, to.Skipped = from.Edited, from.Verified, from.Skipped
	},
	func(to *storage.Work, from storage.Work) { to.Quadrat = from.Quadrat },
	func(to *storage.Work, from storage.Work) { to.Plot, to.SameAs = from.Plot, from.SameAs },
	func(to *storage.Work, from storage.Work) { to.Domain = from.Domain },
	func(to *storage.Work, from storage.Work) { to.Tags = from.Tags },
	func(to *storage.Work, from storage.Work) { to.Causes = from.Causes },
}

var seed = maphash.MakeSeed()

// digest stands for a value, and is zero for none.
func digest[T any](value *T) uint64 {
	if value == nil {
		return 0
	}
	text, _ := json.Marshal(value) // it has been stored as JSON
	return maphash.Bytes(seed, text)
}

// sumOf does not depend on the boxes' order or IDs, so a step can be taken out of it.
func sumOf(boxes storage.Boxes) (sum uint64) {
	type shape struct {
		annotation.Rect
		label    session.ID
		rejected bool
	}
	for _, b := range boxes {
		sum += maphash.Comparable(seed, shape{b.Rect, b.Label, b.Origin == storage.Rejected})
	}
	return sum
}

// past is every value that something has had in one copy, the present one first.
type past []uint64

// verdict is what to do about something in two copies.
type verdict int

const (
	keep verdict = iota
	take
	ask
)

// decide follows whichever copy has gone on from where the other is.
func decide(mine, theirs past) verdict {
	iAmAhead, theyAreAhead := slices.Contains(mine, theirs[0]), slices.Contains(theirs, mine[0])
	switch {
	case mine[0] == theirs[0], iAmAhead && !theyAreAhead:
		return keep
	case theyAreAhead && !iAmAhead:
		return take
	default:
		return ask
	}
}

// changesByPhoto lists each photo's changes, the latest first.
func changesByPhoto(steps []*storage.Step) map[session.ID][]storage.PhotoChange {
	changes := map[session.ID][]storage.PhotoChange{}
	for _, step := range slices.Backward(steps) {
		for _, change := range step.Photos {
			changes[change.ID] = append(changes[change.ID], change)
		}
	}
	return changes
}

// pastsOf gives each facet's past, back to the untouched photo.
func pastsOf(p *storage.Photo, changes []storage.PhotoChange) (pasts [len(facets)]past) {
	add := func(work storage.Work, boxes uint64) {
		for i, facet := range facets {
			var part storage.Work
			facet(&part, work)
			pasts[i], boxes = append(pasts[i], digest(&part)+boxes), 0
		}
	}
	boxes := sumOf(p.Boxes)
	add(p.Work, boxes)
	for _, change := range changes {
		boxes += sumOf(*change.Boxes.Before) - sumOf(*change.Boxes.After)
		add(*change.Work.Before, boxes)
	}
	add(storage.Work{}, 0)
	return pasts
}

// records is one copy's plots, samples or manual counts, with the values that each has had.
type records[K comparable, T any] struct {
	now    map[K]T
	before map[K]past
}

func recordsOf[K comparable, T any](now map[K]T, steps []*storage.Step, diffs func(storage.TrialChange) []storage.Diff[T], key func(*T) K) records[K, T] {
	r := records[K, T]{now, map[K]past{}}
	for _, step := range steps {
		for _, diff := range diffs(step.Trial) {
			if diff.Before != nil {
				r.before[key(diff.Before)] = append(r.before[key(diff.Before)], digest(diff.Before))
			}
		}
	}
	return r
}

func (r records[K, T]) past(key K) past {
	present := past{0}
	if value, ok := r.now[key]; ok {
		present[0] = digest(&value)
	}
	return append(append(present, r.before[key]...), 0)
}

// newer lists their records that go on from mine, and counts those that both have changed.
// A record that either copy has removed is never removed from the other.
func newer[K comparable, T any](mine, theirs records[K, T]) (taken []T, disputed int) {
	for key, value := range theirs.now {
		_, present := mine.now[key]
		switch verdict := decide(mine.past(key), theirs.past(key)); {
		case verdict == take:
			taken = append(taken, value)
		case verdict == ask && present:
			disputed++
		}
	}
	return taken, disputed
}
