package ui

import (
	"cmp"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/earmark/earmark/internal/words"
	"github.com/earmark/earmark/ui/kit"
)

const messageLasts = 6 * time.Second

// statusBar shows progress on the left and, on the right, a hint or a passing message.
type statusBar struct {
	post          func(func())
	left, right   *widget.Label
	hint, message string
	messages      int
}

func newStatusBar(post func(func())) *statusBar {
	b := &statusBar{post: post, left: kit.Line(""), right: kit.Line("")}
	b.right.Alignment = fyne.TextAlignTrailing
	return b
}

func (b *statusBar) tell(message string) {
	b.message, b.messages = words.Sentence(message), b.messages+1
	b.setHint(b.hint)
	mine := b.messages
	time.AfterFunc(messageLasts, func() {
		b.post(func() {
			if b.messages == mine {
				b.message = ""
				b.setHint(b.hint)
			}
		})
	})
}

func (b *statusBar) setHint(hint string) {
	b.hint, b.right.TextStyle.Bold = hint, b.message != ""
	kit.SetText(b.right, cmp.Or(b.message, hint))
}

// banners are messages across the top of the window that stay until they are dealt with.
// Each has a topic, and a newer one on a topic replaces the older.
type banners struct {
	content  *fyne.Container
	relayout func()
	shown    map[string]banner
}

type banner struct {
	text string
	row  fyne.CanvasObject
}

func newBanners() *banners { return &banners{content: container.NewVBox(), shown: map[string]banner{}} }

func (b *banners) show(topic, text string, actions ...kit.Command) {
	if b.shown[topic].text == text {
		return
	}
	b.hide(topic)
	buttons := container.NewHBox()
	for _, action := range actions {
		buttons.Add(kit.Primary(action.Title, nil, func() { b.hide(topic); action.Run() }))
	}
	buttons.Add(kit.Flat("", theme.CancelIcon(), func() { b.hide(topic) }))
	row := container.NewStack(kit.NewPlate(kit.ColourAlert),
		container.NewPadded(container.NewBorder(nil, nil, nil, container.NewCenter(buttons), kit.Paragraph(text))))
	row.Resize(fyne.NewSize(b.content.Size().Width, 0)) // so that the text knows its height
	b.shown[topic] = banner{text, row}
	b.content.Add(row)
	b.relayout()
}

func (b *banners) hide(topic string) {
	if old, ok := b.shown[topic]; ok {
		delete(b.shown, topic)
		b.content.Remove(old.row)
		b.relayout()
	}
}

func (b *banners) clear() {
	for topic := range b.shown {
		b.hide(topic)
	}
}
