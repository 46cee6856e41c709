//go:build !nowindow

package main

import "github.com/earmark/earmark/ui"

func openWindow(folder string) error { return ui.Run(folder, version) }
