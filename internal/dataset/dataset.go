// Package dataset turns verified photos into training, validation and test sets.
package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/earmark/earmark/annotation"
	"github.com/earmark/earmark/annotation/formats"
	"github.com/earmark/earmark/annotation/formats/yolo"
	"github.com/earmark/earmark/internal/output"
	"github.com/earmark/earmark/internal/session"
	"github.com/earmark/earmark/internal/transfer"
	"github.com/earmark/earmark/internal/words"
)

// MinPatch is the smallest side of patch that can be asked for.
const MinPatch = 64

// Formats are those that hold boxes.
var Formats = slices.DeleteFunc(slices.Clone(formats.All), func(f formats.Format) bool { return !f.Has(formats.HoldsBoxes) })

// Options say what dataset to make.
type Options struct {
	Format formats.Format
	Seed   uint64
	Patch  int // side in pixels, or zero for whole photos
	// Progress, if set, hears of each photo written.
	Progress func(done, total int)
}

// Write makes a dataset in a folder.
func Write(ctx context.Context, state *session.State, target string, options Options) (*Summary, error) {
	set, notes, err := transfer.Collect(state, false)
	if err != nil {
		return nil, err
	}
	if target, err = filepath.Abs(target); err != nil {
		return nil, err
	}
	b := &builder{Options: options, source: set, target: target, summary: &Summary{Notes: notes}, taken: map[string]bool{}}
	err = output.Folder(target, func(folder string) error {
		b.folder = folder
		return b.fill(ctx, split(groups(state, set), options.Seed))
	})
	return b.summary, err
}

type builder struct {
	Options
	source         *annotation.Set
	folder, target string // where it is being written, and where it will be
	summary        *Summary
	taken          map[string]bool // names of photos written
	done           int
}

func (b *builder) fill(ctx context.Context, parts [len(partNames)][]int) error {
	for _, p := range b.source.Photos {
		b.taken[strings.ToLower(p.Name)] = true
	}
	for i, members := range parts {
		photos := partNames[i]
		if b.Format.Name == "yolo" {
			photos = filepath.Join(formats.YOLOPhotos, photos)
		}
		part := &annotation.Set{Folder: filepath.Join(b.target, photos), Labels: b.source.Labels, Domains: b.source.Domains}
		for _, at := range members {
			written, err := b.writePhoto(b.source.Photos[at], filepath.Join(b.folder, photos))
			if bad, ok := errors.AsType[unreadable](err); ok {
				b.summary.Failures = append(b.summary.Failures, bad)
			} else if err = cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			if part.Photos, b.done = append(part.Photos, written...), b.done+1; b.Progress != nil {
				b.Progress(b.done, len(b.source.Photos))
			}
		}
		if err := b.writeLabels(ctx, partNames[i], part); err != nil {
			return err
		}
	}
	if len(parts[2]) == 0 {
		b.summary.Notes.Add("there are too few separate plots or photos to fill all three sets")
	}
	return output.Put(filepath.Join(b.folder, "summary.txt"), []byte(b.summary.String()))
}

func (b *builder) writeLabels(ctx context.Context, name string, part *annotation.Set) error {
	fitted, notes, err := b.Format.Fit(part)
	if err != nil {
		return err
	}
	for _, note := range notes {
		b.summary.Notes.Add("%s: %s", name, note)
	}
	b.summary.add(name, fitted)
	switch {
	case b.Format.Name == "yolo":
		photos := func(i int) string { return formats.YOLOPhotos + "/" + partNames[i] }
		return cmp.Or(transfer.WriteYOLONames(fitted, yolo.Config{Train: photos(0), Val: photos(1), Test: photos(2)}, b.folder),
			transfer.WriteEach(ctx, fitted, b.Format, filepath.Join(b.folder, formats.YOLOLabels, name)))
	case b.Format.IsFolder():
		return transfer.WriteEach(ctx, fitted, b.Format, filepath.Join(b.folder, name))
	default:
		return output.Create(filepath.Join(b.folder, name+b.Format.Extension), func(w io.Writer) error { return b.Format.WriteFile(w, fitted) })
	}
}

// Summary describes a dataset.
type Summary struct {
	Parts    []Part
	Notes    words.Notes
	Failures []error // photos that could not be read, and were left out
}

// Part is one of the three sets.
type Part struct {
	Name                 string
	Photos, Empty, Boxes int
	// Sizes are the 5th, 50th and 95th percentiles of the root of box area.
	Sizes [3]float64
}

func (s *Summary) add(name string, set *annotation.Set) {
	part := Part{Name: name, Photos: len(set.Photos), Boxes: set.BoxCount()}
	var sizes []float64
	for _, p := range set.Photos {
		if len(p.Boxes) == 0 {
			part.Empty++
		}
		for _, box := range p.Boxes {
			sizes = append(sizes, box.Size())
		}
	}
	slices.Sort(sizes)
	for i, percent := range []int{5, 50, 95} {
		if len(sizes) > 0 {
			part.Sizes[i] = sizes[len(sizes)*percent/100]
		}
	}
	s.Parts = append(s.Parts, part)
}

func (s *Summary) String() string {
	text := fmt.Sprintf("%-6s %7s %7s %8s   %s\n", "set", "photos", "empty", "boxes", "box size in px (5%, median, 95%)")
	for _, p := range s.Parts {
		text += fmt.Sprintf("%-6s %7d %7d %8d   %.0f, %.0f, %.0f\n", p.Name, p.Photos, p.Empty, p.Boxes, p.Sizes[0], p.Sizes[1], p.Sizes[2])
	}
	return text
}
