package ui

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/earmark/earmark/annotation"
	"github.com/earmark/earmark/internal/session"
	"github.com/earmark/earmark/internal/words"
	"github.com/earmark/earmark/ui/counts"
	"github.com/earmark/earmark/ui/kit"
	"github.com/earmark/earmark/ui/label"
)

// Changes made in the background are shown together after a pause, since every repaint
// takes time from detection. The pause is longer once the photo on screen has its boxes.
const (
	showSoon  = 30 * time.Millisecond
	showLater = 400 * time.Millisecond
)

// workspace is the window around an open session.
type workspace struct {
	*App
	session *session.Session
	content fyne.CanvasObject
	label   *label.Screen
	counts  *counts.Screen
	tabs    [2]*widget.Button // Label and Counts
	views   *fyne.Container
	model   *modelControl
	title   *widget.Label

	life       context.Context
	end        context.CancelFunc
	background sync.WaitGroup
	due        atomic.Bool
	unhurried  atomic.Bool
	labels     []session.Label // that the menus were made for
}

func newWorkspace(a *App, s *session.Session) *workspace {
	w := &workspace{App: a, session: s, title: kit.Line(""), labels: s.State().Labels}
	w.life, w.end = context.WithCancel(context.Background())
	w.model = newModelControl(w)
	w.label = label.New(a.Host, s, w.model, w.refresh)
	w.title.TextStyle.Bold = true
	w.label.ToFront = func() { w.showCounts(false) }
	w.counts = counts.New(a.Host, s, w)
	w.views = container.NewStack(w.label.Content)
	w.tabs = [2]*widget.Button{kit.Flat("Label", nil, func() { w.showCounts(false) }), kit.Flat("Counts", nil, func() { w.showCounts(true) })}
	top := container.NewBorder(nil, nil, container.NewHBox(w.tabs[0], w.tabs[1], widget.NewSeparator()),
		container.NewHBox(w.model.about, w.model.toggle, kit.Primary("Export", theme.UploadIcon(), w.export)), w.title)
	bottom := container.NewGridWithColumns(2, a.status.left, a.status.right)
	w.content = container.NewBorder(container.NewVBox(top, widget.NewSeparator()), container.NewVBox(widget.NewSeparator(), bottom), nil, nil, w.views)
	return w
}

func (w *workspace) start() {
	w.session.OnChange(w.schedule)
	w.label.Start()
	w.model.resume()
	w.background.Go(func() { w.session.CheckPhotos(w.life, func(p *session.Photo) bool { return p.Edited || p.Plot != "" }) })
	var notes words.Notes
	notes.Photos(w.session.State().Missing, "the folder no longer has %s that you worked on; the boxes are kept in case they come back")
	notes.Tally(len(w.session.Unreadable), "subfolder", "%s could not be read")
	for _, note := range notes {
		w.banners.show(note, words.Sentence(note))
	}
	if w.session.Fresh {
		w.offerImport()
	}
	w.refresh()
}

// stop ends the background work, and returns a function that waits for it.
func (w *workspace) stop() (wait func()) {
	w.end()
	w.session.OnChange(nil)
	loading := w.label.Close()
	return func() {
		loading()
		w.background.Wait()
	}
}

// post runs a function on the window's goroutine, unless the session has been closed by then.
func (w *workspace) post(f func()) {
	w.Post(func() {
		if w.life.Err() == nil {
			f()
		}
	})
}

// schedule has the window refreshed soon. It may be called from any goroutine.
func (w *workspace) schedule() {
	if !w.due.CompareAndSwap(false, true) {
		return
	}
	pause := showSoon
	if w.unhurried.Load() {
		pause = showLater
	}
	time.AfterFunc(pause, func() {
		w.due.Store(false)
		w.post(w.refresh)
	})
}

func (w *workspace) refresh() {
	if w.life.Err() != nil {
		return
	}
	state := w.session.State()
	w.label.Refresh(state)
	w.model.refresh(state)
	photo := w.label.Photo()
	w.unhurried.Store(w.model.Pending() && photo != nil && photo.Result != nil)
	title, hint := describe(photo), w.label.Hint()
	if w.counting() {
		title, hint = "", counts.Hint
		w.counts.Refresh(state)
	}
	kit.SetPressed(w.tabs[0], !w.counting())
	kit.SetPressed(w.tabs[1], w.counting())
	kit.SetText(w.title, title)
	kit.SetText(w.status.left, w.progress(state))
	w.status.setHint(hint)
	if state.SaveError != nil {
		w.banners.show("save", words.Sentence(state.SaveError.Error())+" Your edits are kept in this window, and saving is tried again by itself.")
	} else {
		w.banners.hide("save")
	}
	if !slices.Equal(w.labels, state.Labels) {
		w.labels = state.Labels
		w.bindings.Set(w.menus())
	}
}

func describe(photo *session.Photo) string {
	if photo == nil {
		return ""
	}
	parts := []string{photo.Name, "plot " + photo.Plot, photo.Domain}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" || part == "plot " }), "   ·   ")
}

func (w *workspace) counting() bool { return w.views.Objects[0] == w.counts.Content }

// showCounts changes the view. The Label view's keys go with it.
func (w *workspace) showCounts(show bool) {
	w.label.StoreTally()
	if w.views.Objects[0] = w.label.Content; show {
		w.views.Objects[0] = w.counts.Content
	}
	w.views.Refresh()
	w.Release()
	w.bindings.Set(w.menus())
	w.refresh()
}

// OpenPhoto implements counts.Window.
func (w *workspace) OpenPhoto(id session.ID) {
	w.showCounts(false)
	w.label.Show(id)
}

// SetArea implements counts.Window.
func (w *workspace) SetArea() { w.label.SetArea() }

// Changed implements counts.Window.
func (w *workspace) Changed() { w.refresh() }

func (w *workspace) progress(state *session.State) string {
	verified, unreadable := 0, 0
	for _, p := range state.Photos {
		if p.Status() == annotation.Verified {
			verified++
		}
		if p.Problem != "" {
			unreadable++
		}
	}
	parts := words.Notes{fmt.Sprintf("%d of %d verified", verified, len(state.Photos))}
	if text := w.model.progress(); text != "" {
		parts = append(parts, text)
	}
	parts.Tally(unreadable, "photo", "%s cannot be read")
	switch {
	case state.SaveError != nil:
		parts = append(parts, "NOT SAVED")
	case state.Unsaved:
		parts = append(parts, "saving")
	default:
		parts = append(parts, "saved")
	}
	return strings.Join(parts, "   ·   ")
}
