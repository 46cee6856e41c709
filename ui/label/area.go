package label

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/earmark/earmark/annotation"
	"github.com/earmark/earmark/internal/session"
	"github.com/earmark/earmark/internal/sheet"
	"github.com/earmark/earmark/ui/editor"
	"github.com/earmark/earmark/ui/kit"
)

// areaKind is a way of giving a sample's area. Its one or two measures give that in m².
type areaKind struct {
	title    string
	shape    annotation.Shape
	measures []string
	area     func(a, b float64) float64
}

func product(a, b float64) float64 { return a * b }

var areaKinds = []areaKind{
	{"A frame, marked by its four corners", annotation.Corners, []string{"Length, m", "Width, m"}, product},
	{"A ring", annotation.Ring, []string{"Diameter, m"}, func(d, _ float64) float64 { return math.Pi * d * d / 4 }},
	{"The whole photo", "", []string{"Area, m²"}, product},
	{"A length of row (the whole photo, or its outline)", "", []string{"Row length, m", "Row spacing, m"}, product},
	{"None: counts without densities", "", nil, func(_, _ float64) float64 { return 0 }},
}

// SetArea gives photos an area. A marked outline is copied to all that are chosen, as for a fixed rig.
func (s *Screen) SetArea() {
	photo := s.Photo()
	if photo == nil {
		return
	}
	index, now := max(0, slices.IndexFunc(areaKinds, func(k areaKind) bool { return k.shape == photo.Quadrat.Shape })), photo.Quadrat
	if now.Area == 0 {
		index = 0
	}
	entries, form := [2]*kit.Entry{kit.NewEntry(), kit.NewEntry()}, container.NewStack()
	which, change := s.choosePhotos()
	var d *kit.Dialog
	var kinds *widget.Select
	arrange := func() {
		kind, area := areaKinds[index], cmp.Or(now.Area, s.state.Practice.Area, editor.UsualArea)
		items := []*widget.FormItem{widget.NewFormItem("Counted in", kinds)}
		for i, measure := range kind.measures {
			value := math.Sqrt(area / kind.area(1, 1))
			if kind.shape == "" && len(kind.measures) == 1 {
				value = area
			}
			entries[i].SetText(strconv.FormatFloat(value, 'g', 5, 64))
			items = append(items, widget.NewFormItem(measure, entries[i]))
		}
		// A form cannot change its rows once it is shown.
		if form.Objects = []fyne.CanvasObject{widget.NewForm(append(items, which)...)}; d != nil {
			form.Refresh()
			d.Reflow()
		}
	}
	kinds = kit.Then(kit.Index(&index, areaKinds, func(k areaKind) string { return k.title }), arrange)
	arrange()
	about := kit.Paragraph("A photo with no outline yet is marked next, with four clicks, and then each photo after it. " +
		"For a fixed rig, mark one photo, then come back here and choose all.")
	d = s.host.Ask("Area", "Apply", container.NewVBox(form, about), func() error {
		measures := [2]float64{1, 1}
		for i := range areaKinds[index].measures {
			if measures[i], _ = sheet.Amount(entries[i].Text); !(measures[i] > 0) {
				return errors.New("each measure must be a number above zero")
			}
		}
		s.applyArea(areaKinds[index], areaKinds[index].area(measures[0], measures[1]), change)
		return nil
	})
}

func (s *Screen) applyArea(kind areaKind, area float64, change func(string, func(*session.Draft))) {
	quadrat := s.Photo().Quadrat
	if kind.shape != "" {
		practice := s.state.Practice
		practice.Shape, practice.Area = kind.shape, area
		s.session.SetPractice(practice)
	}
	if kind.shape != "" && quadrat.Shape != kind.shape {
		s.StoreTally()
		s.Editor.Tool, s.Editor.Marks = editor.Mark, nil
		s.ToFront()
		return
	}
	change("setting the area", func(d *session.Draft) {
		switch {
		case kind.shape != "":
			d.SetQuadrat(annotation.Quadrat{Shape: quadrat.Shape, Points: quadrat.Points, Area: area})
		case len(kind.measures) == 2:
			d.Quadrat.Area = area
		default:
			d.SetQuadrat(annotation.Quadrat{Area: area})
		}
	})
}
