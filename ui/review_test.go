package ui

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"github.com/earmark/earmark/annotation"
	"github.com/earmark/earmark/internal/testkit"
)

func TestAnErrorIsFoundTaggedAndPutRight(t *testing.T) {
	w := newWindow(t)
	w.openNew(testkit.Demo(t), "Wheat")
	ear := w.boxes()[0].Centre()
	w.drag(ear, ear, desktop.MouseButtonSecondary)
	w.key(fyne.KeySpace)
	w.press("Review")
	w.waitFor("1 error")
	w.key(fyne.KeyRight)
	w.key(fyne.Key2)
	testkit.Equal(t, "cause", w.work.session.State().Photos[0].Causes[0].Tag, "leaf")
	w.choose("missed")
	w.waitFor("no such errors")
	w.choose("false")
	w.waitFor("1 error")

	w.key(fyne.KeyRight)
	w.key(fyne.KeyReturn)
	w.settle()
	editor := w.work.label.Editor
	if at := editor.ToPhoto(editor.Middle()); !editor.Both || !annotation.Around(ear, 4, 4).Contains(at) {
		t.Fatalf("the photo opened at %v, not at %v with both sets of boxes", at, ear)
	}
	w.drag(ear, ear, desktop.MouseButtonPrimary)
	w.press("Review")
	w.waitFor("0 errors")

	w.press("Side by side")
	w.press("Run another")
	w.choose("Standard NMS")
	w.press("Run it")
	w.waitFor("began as those of B's model")
	testkit.Equal(t, "the session's suppression", w.work.session.State().CurrentRun().NMS, "")
}

func TestPhotosCheckedWorstFirstAreMarkedInTheFigures(t *testing.T) {
	w := newWindow(t)
	w.openNew(testkit.Demo(t), "Wheat")
	w.press("Review")
	w.press("Check next")
	w.press("Check the worst first")
	w.settle()
	w.key(fyne.KeyG)
	find(w, func(c *widget.Check) bool { return c.Text == "busy background" }).SetChecked(true)
	w.press("Apply")
	w.waitFor("busy background")
	w.key(fyne.KeySpace)
	for _, view := range [][]string{{"Counts"}, {"Review", "Conditions"}} {
		for _, button := range view {
			w.press(button)
		}
		w.waitFor("rest on 1 photo picked as the model's likely worst")
	}
}
