package counts

import (
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/earmark/earmark/internal/sheet"
	"github.com/earmark/earmark/ui/kit"
)

const widestColumn = 240

// table shows a page, with one whole row selected.
type table struct {
	widget *widget.Table
	page   sheet.Page
	row    int
	widths []float32
}

func newTable(onSelected func()) *table {
	t := &table{}
	cell := func() fyne.CanvasObject {
		return container.NewStack(kit.NewPlate(theme.ColorNameSelection), kit.Line(""))
	}
	t.widget = widget.NewTable(func() (int, int) { return len(t.page.Rows), len(t.page.Header) }, cell, t.fill)
	t.widget.ShowHeaderRow, t.widget.CreateHeader, t.widget.UpdateHeader = true, cell, t.fill
	t.widget.OnSelected = func(id widget.TableCellID) {
		t.widget.UnselectAll()
		t.moveTo(id.Row)
		onSelected()
	}
	return t
}

func (t *table) fill(id widget.TableCellID, object fyne.CanvasObject) {
	stack, _ := object.(*fyne.Container)
	label, _ := stack.Objects[1].(*widget.Label)
	if id.Col < 0 || id.Col >= len(t.page.Header) || id.Row >= len(t.page.Rows) || len(t.page.Rows) == 0 {
		return
	}
	value := t.page.Rows[max(0, id.Row)][id.Col]
	label.Text, label.Alignment, label.TextStyle.Bold = sheet.Show(value), fyne.TextAlignLeading, id.Row < 0
	if _, isNumber := value.(float64); isNumber {
		label.Alignment = fyne.TextAlignTrailing
	}
	if id.Row < 0 {
		label.Text = t.page.Header[id.Col]
	}
	kit.SetVisible(stack.Objects[0], id.Row == t.row)
	label.Refresh()
}

func (t *table) moveTo(row int) {
	t.row = max(0, min(row, len(t.page.Rows)-1))
	t.widget.ScrollTo(widget.TableCellID{Row: t.row})
	t.widget.Refresh()
}

func (t *table) show(page sheet.Page) {
	t.page, t.row = page, max(0, min(t.row, len(page.Rows)-1))
	widths := make([]float32, len(page.Header))
	for i, title := range page.Header {
		longest := ""
		for _, row := range page.Rows {
			if text, ok := row[i].(string); ok && utf8.RuneCountInString(text) > utf8.RuneCountInString(longest) {
				longest = text
			}
		}
		measure := func(text string) float32 {
			return fyne.MeasureText(text, theme.TextSize(), fyne.TextStyle{Bold: true}).Width
		}
		widths[i] = min(widestColumn, max(measure(title), measure(longest), measure("0.000"))+2*theme.InnerPadding()+2)
	}
	for i, width := range widths {
		if i >= len(t.widths) || t.widths[i] != width {
			t.widget.SetColumnWidth(i, width)
		}
	}
	t.widths = widths
	t.widget.Refresh()
}
