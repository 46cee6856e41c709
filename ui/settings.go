package ui

import (
	"slices"

	"fyne.io/fyne/v2"

	"github.com/earmark/earmark/ui/kit"
)

const recentKept = 6

// settings are what the window remembers between launches. A damaged file reads as empty.
type settings struct{ fyne.Preferences }

func (s settings) theme() kit.Theme {
	return kit.Theme(s.StringWithFallback("theme", string(kit.Themes[0])))
}

func (s settings) setTheme(t kit.Theme) { s.SetString("theme", string(t)) }

func (s settings) recent() []string { return slices.Clone(s.StringList("recent")) }

func (s settings) addRecent(folder string) {
	list := slices.Insert(slices.DeleteFunc(s.recent(), func(other string) bool { return other == folder }), 0, folder)
	s.SetStringList("recent", list[:min(len(list), recentKept)])
}
