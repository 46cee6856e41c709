package counts

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/earmark/earmark/internal/session"
	"github.com/earmark/earmark/internal/sheet"
	"github.com/earmark/earmark/storage"
)

// derivedID is the same for the same parts, so that a count that is entered or imported
// again replaces itself and is not averaged with itself.
func derivedID(parts ...any) session.ID {
	return uuid.NewSHA1(uuid.Nil, fmt.Appendf(nil, "%#v", parts))
}

func countID(sample session.ID, who string, place storage.Place, repeat int) session.ID {
	return derivedID(sample.String(), strings.ToLower(who), string(place), repeat)
}

// Of lists the manual counts entered for a photo's sample.
func Of(state *session.State, p *session.Photo) (counts []storage.ManualCount) {
	if p.Plot != "" && len(state.Samples) > 0 { // a sheet may have counted it
		for _, s := range Build(onePlot(state, p.Plot)).Samples {
			if s.ID == p.SampleID() {
				return s.Counts
			}
		}
	}
	for _, c := range state.Counts {
		if c.Sample == p.SampleID() || c.Sample == p.ID {
			counts = append(counts, c)
		}
	}
	slices.SortFunc(counts, compareCounts)
	return counts
}

// onePlot narrows a session to a plot, within which samples are joined. The window asks for
// a photo's counts after every edit, and cannot wait for the whole trial.
func onePlot(state *session.State, plot string) *session.State {
	narrow, samples := *state, map[session.ID]bool{}
	narrow.Photos, narrow.Samples, narrow.Counts = nil, map[session.ID]storage.Sample{}, map[session.ID]storage.ManualCount{}
	for _, p := range state.Photos {
		if p.Plot == plot {
			samples[p.SampleID()] = true
		}
	}
	for _, p := range state.Photos {
		if samples[p.SampleID()] {
			narrow.Photos, samples[p.ID] = append(narrow.Photos, p), true
		}
	}
	for id, s := range state.Samples {
		if s.Plot == plot {
			narrow.Samples[id], samples[id] = s, true
		}
	}
	for id, c := range state.Counts {
		if samples[c.Sample] {
			narrow.Counts[id] = c
		}
	}
	return &narrow
}

// Target is a sample to be counted, with the counts that it has.
type Target struct {
	ID     session.ID
	Counts []storage.ManualCount
}

// Enter records typed or pasted counts, a line for each sample in turn, as made now by the
// session's current person. Each replaces that person's earlier count; an empty line is no count.
// It gives how many samples the text covered.
func Enter(s *session.Session, targets []Target, text string, place storage.Place) (int, error) {
	lines := strings.Split(strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), "\n")
	if len(lines) > len(targets) {
		return 0, fmt.Errorf("%d lines were pasted, but there are only %d samples from here down", len(lines), len(targets))
	}
	values := make([]float64, len(lines))
	for i, line := range lines {
		var err error
		if values[i], err = sheet.Amount(line); err != nil {
			return 0, fmt.Errorf("no count was entered: %w", err)
		}
	}
	s.Do("entering manual counts", func(c *session.Change) {
		practice := c.State.Practice
		place = cmp.Or(place, practice.Place, storage.InField)
		for i, ears := range values {
			count := storage.ManualCount{Sample: targets[i].ID, Ears: ears, Who: practice.Who, When: time.Now().Format(time.DateTime), Place: place}
			count.ID = countID(count.Sample, count.Who, place, 1)
			for _, old := range targets[i].Counts {
				if strings.EqualFold(old.Who, count.Who) && old.Place == place {
					count.ID, count.Sample = old.ID, old.Sample
				}
			}
			if !math.IsNaN(ears) {
				c.Count(count)
			}
		}
	})
	return len(lines), nil
}
