// Package counts turns a session into samples, densities and agreement between counts.
// The manual, verified and model counts stay three separate numbers, and one that is
// missing is NaN, never zero.
package counts

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/earmark/earmark/annotation/score"
	"github.com/earmark/earmark/internal/photo"
	"github.com/earmark/earmark/internal/session"
	"github.com/earmark/earmark/internal/words"
	"github.com/earmark/earmark/storage"
)

// checksNeeded is how many samples a person must have counted before the counts of a model
// that was not taught the crop give densities.
const checksNeeded = 10

// Measure is one kind of count.
type Measure string

// Field and Photo are the manual counts made in that place alone.
const (
	Manual   Measure = "manual"
	Verified Measure = "verified"
	Model    Measure = "model"
	Field    Measure = "field"
	Photo    Measure = "photo"
)

// Measures lists every kind of count.
var Measures = []Measure{Manual, Verified, Model, Field, Photo}

// Sample is one quadrat in one plot on one date.
type Sample struct {
	ID               session.ID // to which a manual count is added
	Plot, Date, Name string
	Photos           []*session.Photo
	Counts           []storage.ManualCount
	Area             float64 // m², or NaN
	// Verified and Model are means over the photos that have them.
	Verified, Model float64
	// Source is the count that Density comes from, or empty if there is none.
	Source  Measure
	Density float64

	taught    bool // the model learned from a photo of it
	number    int
	sheetArea float64 // which a photo of the sample need not match
}

// Count is one kind of count of the sample.
func (s *Sample) Count(measure Measure) float64 {
	switch measure {
	case Verified:
		return s.Verified
	case Model:
		return s.Model
	default:
		return Mean(s.Counts, measure)
	}
}

// ManualDensity is the manual count over the area that its sheet gives, or else the photo's.
func (s *Sample) ManualDensity() float64 { return s.Count(Manual) / cmp.Or(s.sheetArea, s.Area) }

// Mean averages the manual counts of one kind.
func Mean(counts []storage.ManualCount, measure Measure) float64 {
	var sum, n float64
	for _, c := range counts {
		if measure == Manual || string(measure) == string(c.Place) {
			sum, n = sum+c.Ears, n+1
		}
	}
	return sum / n
}

// Title names the sample for a person.
func (s *Sample) Title() string {
	if len(s.Photos) > 0 {
		return s.Photos[0].Name
	}
	return strings.TrimSpace(fmt.Sprintf("plot %s, sample %s %s", s.Plot, s.Name, s.Date))
}

// Trial is a session's samples, in the order of its plots.
type Trial struct {
	State   *session.State
	Samples []*Sample
	Notes   words.Notes
}

// Build gathers a session's samples. Those that sheets name are joined to those that photos
// show here, so it does not matter whether sheets or photos were matched first.
func Build(state *session.State) *Trial {
	t := &Trial{State: state}
	counts := map[session.ID][]storage.ManualCount{}
	for _, c := range slices.SortedFunc(maps.Values(state.Counts), compareCounts) {
		counts[c.Sample] = append(counts[c.Sample], c)
	}
	t.Samples = fromPhotos(state, counts)
	t.join(counts)
	slices.SortStableFunc(t.Samples, func(a, b *Sample) int {
		if a.Plot == "" || b.Plot == "" {
			return cmp.Compare(min(1, len(b.Plot)), min(1, len(a.Plot)))
		}
		return cmp.Or(cmp.Compare(state.Plots[a.Plot].Position, state.Plots[b.Plot].Position),
			photo.Compare(a.Plot, b.Plot), cmp.Compare(a.Date, b.Date), cmp.Compare(a.number, b.number))
	})
	t.addDensities()
	t.noteBias()
	return t
}

// noteBias says what makes the samples less than a fair test of the model.
func (t *Trial) noteBias() {
	var taught, worstFirst int
	for _, s := range t.Samples {
		switch {
		case s.taught && (len(s.Counts) > 0 || !math.IsNaN(s.Verified)):
			taught++
		case slices.ContainsFunc(s.Photos, func(p *session.Photo) bool { return p.Trusted() && p.WorstFirst }):
			worstFirst++
		}
	}
	t.Notes.Tally(taught, "sample", "agreement with the model: "+session.TaughtNote)
	t.Notes.Tally(worstFirst, "photo", "agreement with verified counts: "+session.WorstFirstNote)
}

func compareCounts(a, b storage.ManualCount) int {
	return cmp.Or(cmp.Compare(a.Who, b.Who), cmp.Compare(a.Place, b.Place), cmp.Compare(a.Ears, b.Ears))
}

type visit struct{ plot, date string }

func fromPhotos(state *session.State, counts map[session.ID][]storage.ManualCount) (samples []*Sample) {
	byID, taken := map[session.ID]*Sample{}, map[visit]int{}
	for _, p := range state.Photos {
		if p.Skipped {
			continue
		}
		s := byID[p.SampleID()]
		if s == nil {
			s = &Sample{ID: p.SampleID(), Plot: p.Plot, Counts: counts[p.SampleID()]}
			if !p.Info.Taken.IsZero() {
				s.Date = p.Info.Taken.Format(time.DateOnly)
			}
			byID[s.ID], samples = s, append(samples, s)
		}
		if s.Photos = append(s.Photos, p); p.ID != s.ID {
			s.Counts = slices.Concat(s.Counts, counts[p.ID])
		}
	}
	for _, s := range slices.SortedStableFunc(slices.Values(samples), func(a, b *Sample) int { return a.Photos[0].Info.Taken.Compare(b.Photos[0].Info.Taken) }) {
		if s.measure(state); s.Plot != "" {
			taken[visit{s.Plot, s.Date}]++
			s.number = taken[visit{s.Plot, s.Date}]
			s.Name = strconv.Itoa(s.number)
		}
	}
	return samples
}

// measure averages the sample's photos. If some have an area, only those count, since the
// others take in ears beyond the quadrat.
func (s *Sample) measure(state *session.State) {
	var verified, model []float64
	for _, p := range s.Photos {
		s.Area, s.taught = cmp.Or(s.Area, p.Quadrat.Area), s.taught || state.Taught(p)
	}
	for _, p := range s.Photos {
		if p.Verified && !p.Changed && p.Quadrat.Area == s.Area {
			verified = append(verified, float64(state.Count(p)))
		}
		if p.Result != nil && p.Quadrat.Area == s.Area {
			model = append(model, float64(state.ModelCount(p)))
		}
	}
	s.Verified, _ = score.MeanSD(verified)
	s.Model, _ = score.MeanSD(model)
}

// join gives each sheet's sample to the photos of it, or lists it alone.
func (t *Trial) join(counts map[session.ID][]storage.ManualCount) {
	shown, listed, dates := map[visit][]*Sample{}, map[visit][]storage.Sample{}, map[string][]string{}
	for _, s := range t.Samples {
		if v := (visit{s.Plot, s.Date}); s.Plot != "" {
			if shown[v] = append(shown[v], s); len(shown[v]) == 1 {
				dates[s.Plot] = append(dates[s.Plot], s.Date)
			}
		}
	}
	visits := map[string]int{}
	for _, s := range t.State.Samples {
		v := visit{s.Plot, s.Date}
		if listed[v] = append(listed[v], s); len(listed[v]) == 1 {
			visits[s.Plot]++
		}
	}
	apart := 0
	for v, sheet := range listed {
		if only := dates[v.plot]; len(only) == 1 && visits[v.plot] == 1 && (v.date == "" || only[0] == "") {
			v.date = only[0]
		}
		slices.SortFunc(sheet, func(a, b storage.Sample) int { return cmp.Or(photo.Compare(a.Name, b.Name), a.Number-b.Number) })
		for i, from := range sheet {
			s := partner(shown[v], from, i, len(sheet))
			if s == nil && len(counts[from.ID]) == 0 { // a gap only holds its place in the order
				continue
			} else if s == nil {
				s = &Sample{ID: from.ID, Plot: from.Plot, Verified: math.NaN(), Model: math.NaN(), number: len(shown[v]) + i + 1, Area: from.Area}
				t.Samples, apart = append(t.Samples, s), apart+min(1, len(dates[v.plot]))
			}
			s.Date, s.Name = cmp.Or(s.Date, from.Date), cmp.Or(from.Name, strconv.Itoa(s.number))
			s.Counts, s.sheetArea = slices.Concat(s.Counts, counts[from.ID]), from.Area
		}
	}
	t.Notes.Tally(apart, "counted sample", "%s could not be paired with a photo of the plot, since the dates or the numbers of samples differ; "+
		"give the sheet date and sample columns")
}

// partner goes by a sample's number or, if the sheet has as many samples as photos, by order.
func partner(shown []*Sample, from storage.Sample, index, listed int) *Sample {
	number, err := strconv.Atoi(from.Name)
	if listed == len(shown) {
		number = index + 1
	} else if err != nil {
		return nil
	}
	if at := slices.IndexFunc(shown, func(s *Sample) bool { return s.number == number }); at >= 0 {
		return shown[at]
	}
	return nil
}

func (t *Trial) addDensities() {
	checked := 0
	for _, s := range t.Samples {
		if !math.IsNaN(s.Model) && (!math.IsNaN(s.Verified) || len(s.Counts) > 0) {
			checked++
		}
	}
	warning := t.State.CropWarning()
	withheld := warning != "" && checked < checksNeeded
	if withheld {
		t.Notes.Add("%s. Its counts give no density until %d samples have a verified or manual count too", warning, checksNeeded)
	} else if warning != "" {
		t.Notes.Add("the model was not taught %s; judge its densities by how its counts agree with a person's", t.State.Crop)
	}
	for _, s := range t.Samples {
		s.Area, s.Density = cmp.Or(s.Area, math.NaN()), math.NaN()
		for _, source := range []Measure{Model, Verified} {
			if density := s.Count(source) / s.Area; !math.IsNaN(density) && (source == Verified || !withheld) {
				s.Source, s.Density = source, density
			}
		}
	}
}
