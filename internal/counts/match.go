package counts

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/earmark/earmark/annotation"
	"github.com/earmark/earmark/internal/session"
	"github.com/earmark/earmark/storage"
)

// plotFinder finds plots in photos' paths, whatever their case.
type plotFinder map[string]string

func newPlotFinder(plots []string) plotFinder {
	finder := plotFinder{}
	for _, plot := range plots {
		finder[strings.ToLower(plot)] = plot
	}
	return finder
}

// find gives the plot that a folder above a photo is named after, or else that its name starts
// with, as Field Book's do. "plot 101/1.jpg" and "101_a.jpg" are both of plot 101.
func (f plotFinder) find(name string) string {
	named := func(text string) string {
		return cmp.Or(f[text], f[strings.TrimLeft(strings.TrimPrefix(text, "plot"), "_- ")])
	}
	name = strings.ToLower(annotation.Stem(name))
	plot := ""
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		plot = cmp.Or(plot, named(path.Base(folder)))
	}
	for start := path.Base(name); start != ""; start = start[:max(0, strings.LastIndexAny(start, "_- ."))] {
		plot = cmp.Or(plot, named(start))
	}
	return plot
}

// PlotNames are a session's plots in the order of their sheet.
func PlotNames(state *session.State) (names []string) {
	for _, plot := range slices.SortedFunc(maps.Values(state.Plots), func(a, b storage.Plot) int { return a.Position - b.Position }) {
		names = append(names, plot.Name)
	}
	return names
}

// Order matches photos to plots in the order they were taken.
type Order struct {
	Photos  []*session.Photo
	PerPlot int
	// Retakes are left out, which shifts the photos after them.
	Retakes map[session.ID]bool
	plots   []string
}

// NewOrder orders a session's photos, whose headers must have been read.
func NewOrder(state *session.State) *Order {
	o := &Order{Retakes: map[session.ID]bool{}, plots: PlotNames(state)}
	o.Photos = slices.SortedStableFunc(slices.Values(state.Photos), func(a, b *session.Photo) int { return a.Info.Taken.Compare(b.Info.Taken) })
	for _, p := range o.Photos {
		o.Retakes[p.ID] = p.Skipped
	}
	o.PerPlot = max(1, len(o.Photos)/max(1, len(o.plots)))
	return o
}

// Plots gives each photo's plot, which is empty for a retake. When the plots run out they
// start again, but only on a later day: that is another visit.
func (o *Order) Plots() []string {
	plots, taken, lastDay := make([]string, len(o.Photos)), 0, 0
	for i, p := range o.Photos {
		day := p.Info.Taken.Year()*1000 + p.Info.Taken.YearDay()
		if taken == len(o.plots)*o.PerPlot && day > lastDay {
			taken = 0
		}
		if !o.Retakes[p.ID] && taken < len(o.plots)*o.PerPlot {
			plots[i], taken, lastDay = o.plots[taken/o.PerPlot], taken+1, day
		}
	}
	return plots
}

// Apply gives the photos their plots and marks the retakes as skipped, as one step.
func (o *Order) Apply(s *session.Session) {
	plots := o.Plots()
	s.Do("matching photos to plots", func(c *session.Change) {
		for i, p := range o.Photos {
			c.Photo(p.ID, func(d *session.Draft) { d.Plot, d.Skipped = plots[i], o.Retakes[p.ID] })
		}
	})
}

// MatchByName gives plots to the photos without one whose paths name one.
func MatchByName(s *session.Session) (matched int) {
	s.Do("matching photos to plots", func(c *session.Change) {
		finder := newPlotFinder(PlotNames(c.State))
		for _, p := range c.State.Photos {
			if plot := finder.find(p.Name); p.Plot == "" && plot != "" {
				matched++
				c.Photo(p.ID, func(d *session.Draft) { d.Plot = plot })
			}
		}
	})
	return matched
}
