package label

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/earmark/earmark/internal/counts"
	"github.com/earmark/earmark/internal/overlay"
	"github.com/earmark/earmark/internal/session"
	"github.com/earmark/earmark/internal/words"
	"github.com/earmark/earmark/storage"
	"github.com/earmark/earmark/ui/kit"
)

// editLabels renames and adds labels, and says which are counted.
func (s *Screen) editLabels() {
	var labels []*session.Label
	rows := container.NewVBox()
	add := func(label session.Label) *kit.Entry {
		name, counted := kit.NewEntry(), widget.NewCheck("Counted as ears", func(on bool) { label.Counted = on })
		name.Text, name.PlaceHolder, name.OnChanged = label.Name, "Name, such as weed", func(text string) { label.Name = strings.TrimSpace(text) }
		counted.Checked = label.Counted
		swatch := &canvas.Rectangle{FillColor: overlay.Colour(overlay.Model, len(labels)), StrokeColor: overlay.Ink, StrokeWidth: 1}
		swatch.SetMinSize(fyne.NewSquareSize(18))
		rows.Add(container.NewBorder(nil, nil, container.NewCenter(swatch), counted, name))
		labels = append(labels, &label)
		return name
	}
	for _, label := range s.state.Labels {
		add(label)
	}
	scroll := container.NewVScroll(rows)
	scroll.SetMinSize(fyne.NewSize(0, 200))
	more := kit.Flat("Add a label", theme.ContentAddIcon(), func() {
		s.host.Window.Canvas().Focus(add(session.Label{}))
		scroll.ScrollToBottom()
	})
	s.host.Ask("Labels", "Apply", container.NewBorder(nil, container.NewHBox(more), nil, nil, scroll), func() error {
		var edited []session.Label
		for _, label := range labels {
			if label.Name != "" || label.ID != (session.ID{}) {
				edited = append(edited, *label)
			}
		}
		defer s.edited()
		return s.session.SetLabels(edited)
	})
}

func (s *Screen) setDomain() {
	var known []string
	for _, d := range s.state.Domains {
		known = append(known, d.Name)
	}
	s.setText("Domain", "A place and season, such as Uppsala_2027", known, func(w *storage.Work) *string { return &w.Domain })
}

func (s *Screen) setPlot() {
	s.setText("Plot", "Its id in the plot sheet", counts.PlotNames(s.state), func(w *storage.Work) *string { return &w.Plot })
}

// setText gives a text to this photo or to all that the list shows.
func (s *Screen) setText(what, example string, known []string, field func(*storage.Work) *string) {
	if s.Photo() == nil {
		return
	}
	for _, p := range s.state.Photos {
		known = append(known, *field(&p.Work))
	}
	slices.Sort(known)
	entry := widget.NewSelectEntry(slices.DeleteFunc(slices.Compact(known), func(name string) bool { return name == "" }))
	entry.Text, entry.PlaceHolder = *field(&s.Photo().Work), example
	which, change := s.choosePhotos()
	d := s.host.Ask("Set "+strings.ToLower(what), "Set", widget.NewForm(widget.NewFormItem(what, entry), which), func() error {
		change("setting the "+strings.ToLower(what), func(d *session.Draft) { *field(&d.Work) = strings.TrimSpace(entry.Text) })
		return nil
	})
	entry.OnSubmitted = func(string) { d.OK.OnTapped() }
	s.host.Window.Canvas().Focus(entry)
}

// choosePhotos offers this photo or the listed ones, which the list's filter selects, and
// gives a function that changes those chosen in one step.
func (s *Screen) choosePhotos() (*widget.FormItem, func(title string, edit func(*session.Draft))) {
	const one = "This photo"
	which := widget.NewRadioGroup([]string{one, fmt.Sprintf("The %s in the list (filter it to choose them)", words.Count(len(s.Listed()), "photo"))}, nil)
	which.Selected, which.Required = one, true
	return widget.NewFormItem("For", which), func(title string, edit func(*session.Draft)) {
		photos := s.Listed()
		if which.Selected == one {
			photos = []*session.Photo{s.Photo()}
		}
		s.session.Do(title, func(c *session.Change) {
			for _, p := range photos {
				c.Photo(p.ID, edit)
			}
		})
		s.edited()
	}
}
