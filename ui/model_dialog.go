package ui

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/earmark/earmark/detector"
	"github.com/earmark/earmark/detector/device"
	"github.com/earmark/earmark/internal/sheet"
	"github.com/earmark/earmark/storage"
	"github.com/earmark/earmark/ui/kit"
)

const bundled = "The wheat model in Earmark"

// configure shows what is in use and why, and lets it be changed.
func (m *modelControl) configure() {
	settings, choice := m.settings, m.choice
	file := kit.Line(bundled)
	setFile := func(path string) {
		if settings.Model = path; path == "" {
			file.SetText(bundled)
		} else {
			file.SetText(filepath.Base(path))
		}
	}
	setFile(settings.Model)
	files := container.NewBorder(nil, nil, nil, container.NewHBox(
		widget.NewButton("Choose .onnx…", func() { m.ChooseFile(m.session.State().Folder, []string{".onnx"}, setFile) }),
		widget.NewButton("Built-in", func() { setFile("") })), file)
	earSize := widget.NewEntry()
	if earSize.PlaceHolder = "Automatic"; settings.EarSize > 0 {
		earSize.Text = fmt.Sprintf("%.0f", settings.EarSize)
	}
	form := widget.NewForm(
		widget.NewFormItem("Model", files),
		widget.NewFormItem("Duplicates", kit.Choice(&settings.NMS,
			[]detector.Suppression{"", detector.Progressive, detector.Standard}, "As the model prefers", "Progressive-NMS", "Standard NMS")),
		&widget.FormItem{Text: "Ear size", Widget: earSize, HintText: "The side of a typical ear's box, in the photo's pixels"},
		widget.NewFormItem("Device", kit.Choice(&choice, []device.Choice{device.Auto, device.CPU, device.GPU}, "The fastest", "CPU", "GPU")),
	)
	now := "No model is loaded."
	if m.name != "" {
		now = fmt.Sprintf("In use: %s.\nOn the %s: %s.", m.description, m.device.Name(), m.device.Reason)
	}
	m.Ask("Model", "Detect", container.NewVBox(form, widget.NewSeparator(), kit.Paragraph(now+"\nPhotos that you have edited or verified keep their boxes.")), func() (err error) {
		if settings.EarSize, err = sheet.Number(cmp.Or(strings.TrimSpace(earSize.Text), "0")); err == nil {
			err = detector.CheckEarSize(settings.EarSize)
		}
		if err == nil {
			m.choice = choice
			m.use(settings)
		}
		return err
	})
}

// sizeFromBox takes the ear size from the selected box, or else from the last one drawn.
func (m *modelControl) sizeFromBox() {
	boxes := m.label.Editor.Selection()
	if all := m.label.Editor.Boxes(); len(boxes) == 0 && len(all) > 0 && all[len(all)-1].Origin == storage.Drawn {
		boxes = all[len(all)-1:]
	}
	if len(boxes) != 1 {
		m.Fail(errors.New("first draw (W) or select one box around a typical ear"))
		return
	}
	settings := m.settings
	settings.EarSize = max(detector.MinEarSize, math.Round(boxes[0].Size()))
	m.Tell(fmt.Sprintf("Detecting again for ears of %.0f px", settings.EarSize))
	m.use(settings)
}

func (m *modelControl) changeCrop() {
	m.askCrop(m.session.State().Crop, func(crop string) {
		m.session.SetCrop(crop)
		m.banners.hide("model")
		m.resume()
	}, func() {})
}
