//go:build nowindow

package main

func openWindow(string) error {
	return wrong("this build of Earmark has no window; give a command")
}
