// Package merge brings another copy's work into a session. The two journals say which copy
// has gone on from the other, photo by photo; where both have changed one, a person chooses.
package merge

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/earmark/earmark/annotation"
	"github.com/earmark/earmark/internal/photo"
	"github.com/earmark/earmark/internal/session"
	"github.com/earmark/earmark/internal/words"
	"github.com/earmark/earmark/storage"
)

// Pair is one photo in both copies.
type Pair struct {
	Mine   *session.Photo
	Theirs *storage.Photo
	// TakeTheirs is the choice, where there is one to make.
	TakeTheirs bool
	verdicts   [len(facets)]verdict
}

// Plan is what a merge would do.
type Plan struct {
	Name string
	// Taken are the photos that only the other copy has changed, and Disputed those that both have.
	Taken, Disputed []*Pair
	Notes           words.Notes

	theirs  *storage.Contents
	ids     map[session.ID]session.ID // of their photos, in this session
	plots   []storage.Plot
	samples []storage.Sample
	counts  []storage.ManualCount
}

// Prepare reads another copy, given as its folder or its database, and changes nothing.
func Prepare(s *session.Session, path string) (*Plan, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, storage.FileName)
	}
	theirs, theirSteps, err := read(path)
	if errors.Is(err, storage.ErrDamaged) {
		err = errors.New("it is damaged, or is not an Earmark session")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot merge %s: %w", path, err)
	}
	mine, mySteps, err := s.History()
	if err != nil {
		return nil, err
	}
	p := &Plan{Name: filepath.Base(path), theirs: theirs, ids: map[session.ID]session.ID{}}
	if p.pairPhotos(mine, changesByPhoto(mySteps), changesByPhoto(theirSteps)); len(p.ids) == 0 {
		return nil, fmt.Errorf("cannot merge %s: it has none of this folder's photos", path)
	}
	p.pairTrial(mine, mySteps, theirSteps)
	return p, nil
}

func read(path string) (*storage.Contents, []*storage.Step, error) {
	db, err := storage.OpenCopy(path)
	if err != nil {
		return nil, nil, err
	}
	defer db.Close()
	contents, err := db.Load()
	if err = cmp.Or(db.Check(), err); err != nil {
		return nil, nil, err
	}
	steps, err := db.Steps(contents.Settings.Done)
	return contents, steps, err
}

// finder knows a photo by its ID or, for copies that were made before it had one, by its
// name and size or its content.
func finder(state *session.State) func(*storage.Photo) *session.Photo {
	byFile, byHash := map[photo.Entry]*session.Photo{}, map[string]*session.Photo{}
	for _, p := range state.Photos {
		byFile[photo.Entry{Name: p.Name, Size: p.Size}], byHash[p.Hash] = p, p
	}
	delete(byHash, "")
	return func(theirs *storage.Photo) *session.Photo {
		p := cmp.Or(state.Find(theirs.ID), byFile[photo.Entry{Name: theirs.Name, Size: theirs.Size}], byHash[theirs.Hash])
		if p == nil || theirs.Changed || p.Size != theirs.Size || p.Hash != theirs.Hash && p.Hash != "" && theirs.Hash != "" {
			return nil
		}
		return p
	}
}

func (p *Plan) pairPhotos(mine *session.State, myChanges, theirChanges map[session.ID][]storage.PhotoChange) {
	find, paired := finder(mine), map[session.ID]bool{}
	var absent []string
	slices.SortFunc(p.theirs.Photos, func(a, b *storage.Photo) int { return photo.Compare(a.Name, b.Name) })
	for _, theirs := range p.theirs.Photos {
		pair := &Pair{Mine: find(theirs), Theirs: theirs}
		if pair.Mine == nil || paired[pair.Mine.ID] {
			if theirs.Edited {
				absent = append(absent, theirs.Name)
			}
			continue
		}
		p.ids[theirs.ID], paired[pair.Mine.ID] = pair.Mine.ID, theirs.Edited
		a, b := pastsOf(&pair.Mine.Photo, myChanges[pair.Mine.ID]), pastsOf(theirs, theirChanges[theirs.ID])
		for i := range facets {
			pair.verdicts[i] = decide(a[i], b[i])
		}
		switch slices.Max(pair.verdicts[:]) {
		case take:
			p.Taken = append(p.Taken, pair)
		case ask:
			p.Disputed = append(p.Disputed, pair)
		case keep:
		}
	}
	p.Notes.Photos(absent, "left out the work on %s that this folder does not have; copy them here, and merge again")
}

func (p *Plan) pairTrial(mine *session.State, mySteps, theirSteps []*storage.Step) {
	var disputed [3]int
	plots := func(now map[string]storage.Plot, steps []*storage.Step) records[string, storage.Plot] {
		return recordsOf(now, steps, func(c storage.TrialChange) []storage.Diff[storage.Plot] { return c.Plots }, func(r *storage.Plot) string { return r.Name })
	}
	samples := func(now map[session.ID]storage.Sample, steps []*storage.Step) records[session.ID, storage.Sample] {
		return recordsOf(now, steps, func(c storage.TrialChange) []storage.Diff[storage.Sample] { return c.Samples }, func(r *storage.Sample) session.ID { return r.ID })
	}
	counts := func(now map[session.ID]storage.ManualCount, steps []*storage.Step) records[session.ID, storage.ManualCount] {
		return recordsOf(now, steps, func(c storage.TrialChange) []storage.Diff[storage.ManualCount] { return c.Counts }, func(r *storage.ManualCount) session.ID { return r.ID })
	}
	for id, count := range p.theirs.Trial.Counts {
		count.Sample = cmp.Or(p.ids[count.Sample], count.Sample)
		if own, ok := mine.Counts[id]; ok && own.Ears == count.Ears {
			count.When = own.When // both imported the same sheet
		}
		p.theirs.Trial.Counts[id] = count
	}
	p.plots, disputed[0] = newer(plots(mine.Plots, mySteps), plots(p.theirs.Trial.Plots, theirSteps))
	p.samples, disputed[1] = newer(samples(mine.Samples, mySteps), samples(p.theirs.Trial.Samples, theirSteps))
	p.counts, disputed[2] = newer(counts(mine.Counts, mySteps), counts(p.theirs.Trial.Counts, theirSteps))
	for i, noun := range []string{"plot", "sample", "manual count"} {
		p.Notes.Tally(disputed[i], noun, "kept this session's values for %s that the other copy gives differently")
	}
}

// Empty reports whether the other copy has nothing that this one lacks.
func (p *Plan) Empty() bool {
	return len(p.Taken)+len(p.Disputed)+len(p.plots)+len(p.samples)+len(p.counts) == 0
}

// Summary says what is taken without asking.
func (p *Plan) Summary() string {
	var parts words.Notes
	parts.Tally(len(p.Taken), "photo", "work on %s")
	parts.Tally(len(p.plots), "plot", "%s")
	parts.Tally(len(p.counts), "manual count", "%s")
	return "taken from the other copy without asking: " + cmp.Or(strings.Join(parts, ", "), "nothing")
}

// Apply merges, as one step that can be undone. Photos edited since Prepare are left as they are.
func (p *Plan) Apply(s *session.Session) {
	s.Do("merging "+p.Name, func(c *session.Change) {
		labels := map[session.ID]session.ID{}
		for _, label := range p.theirs.Labels {
			if known := c.State.LabelNamed(label.Name); known != nil {
				labels[label.ID] = known.ID
			} else if labels[label.ID] = label.ID; c.State.LabelIndex(label.ID) < 0 {
				labels[label.ID] = c.AddLabel(annotation.Label{Name: label.Name, Counted: label.Counted})
			}
		}
		for _, pair := range slices.Concat(p.Taken, p.Disputed) {
			if now := c.State.Find(pair.Mine.ID); now.Work.Equal(pair.Mine.Work) && slices.Equal(now.Boxes, pair.Mine.Boxes) {
				c.Photo(now.ID, func(d *session.Draft) { p.takeOver(d, pair, labels) })
			}
		}
		p.applyTrial(c)
	})
}

func (p *Plan) applyTrial(c *session.Change) {
	for _, domain := range p.theirs.Domains {
		if !slices.ContainsFunc(c.State.Domains, func(d annotation.Domain) bool { return d.Name == domain.Name }) {
			c.Domain(domain)
		}
	}
	for _, plot := range p.plots {
		c.Plot(plot)
	}
	for _, sample := range p.samples {
		c.Sample(sample)
	}
	for _, count := range p.counts {
		c.Count(count)
	}
}

func (p *Plan) takeOver(d *session.Draft, pair *Pair, labels map[session.ID]session.ID) {
	theirs, verifiedIn := pair.Theirs.Work, d.Quadrat
	theirs.SameAs = p.ids[theirs.SameAs]
	for i, facet := range facets {
		if v := pair.verdicts[i]; v == keep || v == ask && !pair.TakeTheirs {
			continue
		}
		if i == 0 {
			boxes := slices.Clone(pair.Theirs.Boxes)
			for at := range boxes {
				boxes[at].Label = labels[boxes[at].Label]
			}
			d.Replace(boxes)
			d.FromRun, d.WorstFirst, verifiedIn = theirs.FromRun, theirs.WorstFirst, theirs.Quadrat
		}
		facet(&d.Work, theirs)
	}
	// The boxes and the quadrat may now be different people's.
	quadrat := d.Quadrat
	d.Quadrat = verifiedIn
	d.SetQuadrat(quadrat)
}

// Copies lists the other databases in a session's folder, such as a sync service leaves
// when two computers have changed one.
func Copies(folder string) (paths []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if name := entry.Name(); name != storage.FileName && strings.HasPrefix(name, "earmark") && filepath.Ext(name) == ".db" {
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	return paths
}
