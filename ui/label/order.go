package label

import (
	"cmp"
	"slices"

	"github.com/earmark/earmark/internal/review"
	"github.com/earmark/earmark/internal/session"
	"github.com/earmark/earmark/storage"
)

// The orders of the list.
const (
	byName = iota
	byMost
	byFewest
	byDate
	byUrgency
	byLot
)

var orderTitles = []string{"By name", "Most ears", "Fewest", "By date", "Check next", "Random"}

// keys remembers where photos sort, since some orders read all of a photo's boxes.
type keys struct {
	order  int
	choice storage.RunChoice
	known  map[session.ID]key
}

type key struct {
	photo *session.Photo
	value float64
}

// sort puts rows, which come by name, in an order. The pinned photo keeps the key that it had.
func (k *keys) sort(state *session.State, rows []*session.Photo, order int, pinned session.ID) {
	if k.known == nil || k.order != order || k.choice != state.RunChoice {
		*k = keys{order, state.RunChoice, map[session.ID]key{}}
	}
	if order == byName {
		return
	}
	sorted := make([]key, len(rows))
	for i, p := range rows {
		known, ok := k.known[p.ID]
		if !ok || known.photo != p && p.ID != pinned {
			known = key{p, keyOf(state, p, order)}
			k.known[p.ID] = known
		}
		sorted[i] = key{p, known.value}
	}
	slices.SortStableFunc(sorted, func(a, b key) int { return cmp.Compare(a.value, b.value) })
	for i := range rows {
		rows[i] = sorted[i].photo
	}
}

func keyOf(state *session.State, p *session.Photo, order int) float64 {
	switch order {
	case byMost:
		return -float64(state.Count(p))
	case byFewest:
		return float64(state.Count(p))
	case byDate:
		return float64(p.Time().UnixMicro())
	case byUrgency:
		return -review.Urgency(state, p)
	default:
		return float64(review.Lot(p))
	}
}
