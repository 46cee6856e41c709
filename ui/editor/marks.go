package editor

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/earmark/earmark/annotation"
	"github.com/earmark/earmark/internal/overlay"
	"github.com/earmark/earmark/internal/session"
)

// UsualArea is a 0.5 m x 0.5 m frame, in m².
const UsualArea = 0.25

func (e *Editor) marking() bool { return e.Tool == Mark || e.Tool == Tally }

// mark adds a point, or with another button removes the nearest.
func (e *Editor) mark(at annotation.Point, button Button) {
	distance := func(p annotation.Point) float64 { return math.Hypot(p.X-at.X, p.Y-at.Y) }
	nearest := -1
	for i, p := range e.Marks {
		if nearest < 0 || distance(p) < distance(e.Marks[nearest]) {
			nearest = i
		}
	}
	switch {
	case e.photo == nil:
	case button != Main && nearest >= 0:
		e.Marks = slices.Delete(e.Marks, nearest, nearest+1)
	case button != Main, e.Tool == Tally && (!e.frame.Contains(at) || !e.photo.Quadrat.Contains(at)):
	case nearest >= 0 && distance(e.Marks[nearest]) < e.units(leastSide): // a double click
	default:
		e.Marks = append(e.Marks, e.clamp(at))
	}
	if e.Tool != Mark || len(e.Marks) < 4 {
		return
	}
	practice := e.state.Practice
	quadrat := annotation.Marked(cmp.Or(practice.Shape, annotation.Corners), [4]annotation.Point(e.Marks), cmp.Or(practice.Area, UsualArea))
	e.Marks = nil
	e.session.Edit("marking the quadrat", e.photo.ID, func(d *session.Draft) { d.SetQuadrat(quadrat) })
	if e.Sync(); e.OnMarked != nil {
		e.OnMarked()
	}
}

// drawMarks dims what lies outside the quadrat, and draws its outline and the marks.
func (e *Editor) drawMarks(pen overlay.Pen) {
	shown := func(points []annotation.Point) (placed []annotation.Point) {
		for _, p := range points {
			placed = append(placed, e.ToCanvas(annotation.Around(p, 0, 0)).Centre())
		}
		return placed
	}
	if q, photo := e.photo.Quadrat, e.place(e.frame); q.Shape != "" && (e.Tool != Mark || len(e.Marks) == 0) {
		pen.Outside(q, e.Origin, e.Scale, func(r image.Rectangle) { pen.Tint(r.Intersect(photo), overlay.Ink, 125) })
		outline := shown(q.Outline())
		pen.Path(append(outline, outline[0]), overlay.Yellow)
	}
	marks := shown(e.Marks)
	if e.Tool == Mark && e.pointer != nil {
		pen.Path(append(slices.Clip(marks), *e.pointer), overlay.Yellow)
	}
	for _, p := range marks {
		pen.Dot(p, overlay.Yellow)
	}
}
