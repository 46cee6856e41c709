package kit

import (
	"context"
	"errors"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/storage"
	"fyne.io/fyne/v2/widget"
)

const dialogWidth = 520

// Dialog is a question whose answer can be refused, which leaves it open.
type Dialog struct {
	*dialog.CustomDialog
	OK      *widget.Button
	problem *widget.Label
}

// Ask shows content above Cancel and a button that calls accept. If that fails, the reason
// is shown and the dialog stays. With no accept there is only a Close button.
func (h Host) Ask(title, verb string, content fyne.CanvasObject, accept func() error) *Dialog {
	d := &Dialog{problem: Paragraph("")}
	d.problem.Importance, d.problem.Hidden = widget.DangerImportance, true
	d.OK = Primary(verb, nil, func() {
		if err := accept(); err != nil {
			d.Refuse(err)
		} else {
			d.Hide()
		}
	})
	buttons := container.NewHBox(layout.NewSpacer(), widget.NewButton("Cancel", func() { d.Hide() }), d.OK)
	if accept == nil {
		buttons.Objects[1] = widget.NewButton("Close", func() { d.Hide() })
		d.OK.Hide()
	}
	body := container.NewBorder(nil, container.NewVBox(d.problem, buttons), nil, nil, content)
	width := max(dialogWidth, content.MinSize().Width)
	body.Resize(fyne.NewSize(width, 0)) // so that wrapped text knows its height
	d.CustomDialog = dialog.NewCustomWithoutButtons(title, Wide(width, body), h.Window)
	d.Show()
	return d
}

// Refuse shows why the answer will not do.
func (d *Dialog) Refuse(err error) {
	d.problem.SetText(Sentence(err.Error()))
	d.problem.Show()
	d.Refresh()
}

// Type gives an entry the keyboard, with Enter to accept.
func (h Host) Type(d *Dialog, entry *widget.Entry) {
	entry.OnSubmitted = func(string) { d.OK.OnTapped() }
	h.Window.Canvas().Focus(entry)
}

// Notes lists notes, one paragraph each.
func Notes(notes []string) *widget.Label {
	lines := make([]string, len(notes))
	for i, note := range notes {
		lines[i] = "•  " + Sentence(note)
	}
	label := Paragraph(strings.Join(lines, "\n"))
	label.Hidden = len(notes) == 0
	return label
}

// Report says how work ended: in the status bar, or in a dialog if there is more to say.
func (h Host) Report(title, outcome string, notes []string) {
	if h.Tell(outcome); len(notes) > 0 {
		h.Ask(title, "", container.NewVBox(Paragraph(Sentence(outcome)), Notes(notes)), nil)
	}
}

// Work runs a function away from the window, behind a dialog that can cancel it. If it
// succeeds, what it returns is run on the window's goroutine.
func (h Host) Work(title string, work func(ctx context.Context, progress func(done, total int)) (then func(), err error)) {
	ctx, cancel := context.WithCancel(context.Background())
	bar, busy := widget.NewProgressBar(), widget.NewProgressBarInfinite()
	bar.Hide()
	d := dialog.NewCustomWithoutButtons(title, Wide(dialogWidth*0.7, container.NewStack(bar, busy)), h.Window)
	d.SetButtons([]fyne.CanvasObject{widget.NewButton("Cancel", cancel)})
	d.Show()
	go func() {
		defer cancel()
		then, err := work(ctx, func(done, total int) {
			if done*100/total != (done-1)*100/total {
				h.Post(func() { busy.Hide(); bar.Show(); bar.SetValue(float64(done) / float64(total)) })
			}
		})
		h.Post(func() {
			busy.Stop()
			switch d.Hide(); {
			case errors.Is(err, context.Canceled):
				h.Tell("Cancelled")
			case err != nil:
				h.Ask("That did not work", "", Paragraph(Sentence(err.Error())), nil)
			default:
				then()
			}
		})
	}()
}

// ChooseFolder asks for a folder, starting from another.
func (h Host) ChooseFolder(start string, chosen func(path string)) {
	h.browse(dialog.NewFolderOpen(func(folder fyne.ListableURI, err error) {
		if err != nil {
			h.Fail(err)
		} else if folder != nil {
			chosen(folder.Path())
		}
	}, h.Window), start)
}

// ChooseFile asks for a file that exists. Fyne's save dialog is never used: it empties the
// chosen file before anything can be written to it.
func (h Host) ChooseFile(start string, extensions []string, chosen func(path string)) {
	d := dialog.NewFileOpen(func(file fyne.URIReadCloser, err error) {
		if err != nil {
			h.Fail(err)
		} else if file != nil {
			_ = file.Close()
			chosen(file.URI().Path())
		}
	}, h.Window)
	d.SetFilter(storage.NewExtensionFileFilter(extensions))
	h.browse(d, start)
}

func (h Host) browse(d *dialog.FileDialog, start string) {
	if location, err := storage.ListerForURI(storage.NewFileURI(start)); err == nil && start != "" {
		d.SetLocation(location)
	}
	d.SetView(dialog.ListView) // the grid decodes a thumbnail of every photo
	d.Show()
	size := h.Window.Canvas().Size()
	d.Resize(fyne.NewSize(min(900, size.Width*0.9), min(600, size.Height*0.9)))
}
