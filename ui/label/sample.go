package label

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/earmark/earmark/internal/counts"
	"github.com/earmark/earmark/internal/session"
	"github.com/earmark/earmark/internal/sheet"
	"github.com/earmark/earmark/storage"
	"github.com/earmark/earmark/ui/editor"
	"github.com/earmark/earmark/ui/kit"
)

// samplePanel is the photo's manual count and area.
type samplePanel struct {
	screen  *Screen
	content fyne.CanvasObject
	manual  *kit.CountEntry
	area    *widget.Button
	shownAt [2]any // the photo and the step that it was last worked out for
}

func newSamplePanel(s *Screen) *samplePanel {
	p := &samplePanel{screen: s, area: widget.NewButton("", s.SetArea)}
	p.manual = s.host.NewCountEntry(func(text string) error {
		defer s.edited()
		s.host.Release()
		return s.enterCount(text, "")
	})
	p.content = widget.NewForm(
		widget.NewFormItem("Manual", container.NewBorder(nil, nil, nil, kit.Flat("", theme.ListIcon(), s.showManualCounts), p.manual)),
		widget.NewFormItem("Area", p.area))
	return p
}

func (p *samplePanel) refresh() {
	state, photo := p.screen.state, p.screen.Photo()
	if now := [2]any{photo, state.Done}; photo == nil || now == p.shownAt {
		return
	}
	p.shownAt = [2]any{photo, state.Done}
	manual, area := "Type (M)", "Not set"
	if all := counts.Of(state, photo); len(all) == 1 {
		manual = sheet.Show(all[0].Ears)
	} else if len(all) > 1 {
		manual = fmt.Sprintf("%s (%d counts)", sheet.Show(counts.Mean(all, counts.Manual)), len(all))
	}
	if photo.Quadrat.Area > 0 {
		area = fmt.Sprintf("%.3g m²", photo.Quadrat.Area)
	}
	if photo.SameAs != (session.ID{}) {
		area += ", 2nd photo"
	}
	if p.manual.PlaceHolder != manual {
		p.manual.SetPlaceHolder(manual)
	}
	kit.SetButton(p.area, area, widget.MediumImportance)
}

func (s *Screen) enterCount(text string, place storage.Place) error {
	p := s.Photo()
	if p == nil {
		return nil
	}
	_, err := counts.Enter(s.session, []counts.Target{{ID: p.SampleID(), Counts: counts.Of(s.state, p)}}, text, place)
	return err
}

func (s *Screen) tallying() bool { return s.Editor.Tool == editor.Tally }

// StoreTally stores a tally in progress, so that leaving the photo never loses it.
func (s *Screen) StoreTally() {
	if n := len(s.Editor.Marks); s.tallying() && n > 0 {
		s.Editor.Marks = nil
		_ = s.enterCount(strconv.Itoa(n), storage.OnPhoto) // a whole number is always accepted
		s.host.Tell(fmt.Sprintf("Stored a manual count of %d", n))
	}
}

func (s *Screen) onMarked() {
	if s.list.neighbour(1) == s.current {
		s.Editor.Tool = editor.Select
		s.host.Tell("That was the last photo")
	}
	s.state = s.session.State()
	s.step(1)
}

// showManualCounts lists the sample's counts, and says who makes the next.
func (s *Screen) showManualCounts() {
	if s.Photo() == nil {
		return
	}
	rows, counter := container.NewVBox(), kit.NewCounter(s.session)
	for _, c := range counts.Of(s.state, s.Photo()) {
		var row fyne.CanvasObject
		row = container.NewBorder(nil, nil, kit.Heading(sheet.Show(c.Ears)), kit.Flat("", theme.DeleteIcon(), s.do(func() {
			s.session.Do("removing a manual count", func(change *session.Change) { change.RemoveCount(c.ID) })
			row.Hide()
		})), kit.Line(strings.Join([]string{cmp.Or(c.Who, "no name given"), string(c.Place), c.When}, "   ·   ")))
		rows.Add(row)
	}
	ears := kit.NewEntry()
	form := widget.NewForm(widget.NewFormItem("Ears", ears), widget.NewFormItem("Counted by", counter.Who), widget.NewFormItem("Where", counter.Place))
	about := kit.Paragraph("Counts by different people are averaged. To count on the photo with the boxes hidden, press T.")
	s.host.Type(s.host.Ask("Manual counts", "Add", container.NewVBox(rows, form, about), func() error {
		defer s.edited()
		return s.enterCount(ears.Text, "")
	}), ears)
}

// toggleSameSample makes the photo a second one of the sample before it, or a sample of its own again.
func (s *Screen) toggleSameSample() {
	if p, before := s.Photo(), s.state.Find(s.list.neighbour(-1)); p != nil && (before != p || p.SameAs != (session.ID{})) {
		s.session.Edit("changing the sample", p.ID, func(d *session.Draft) {
			if d.SameAs = (session.ID{}); p.SameAs == d.SameAs && before.SampleID() != p.ID {
				d.SameAs, d.Plot = before.SampleID(), before.Plot
			}
		})
	}
}
