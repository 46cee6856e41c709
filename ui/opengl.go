package ui

import (
	"bytes"
	"os"
)

const noOpenGL = "Earmark cannot open its window, because it needs OpenGL 2.1 and this computer's graphics driver does not offer it."

// watchedLog is Fyne's log while it starts. Without OpenGL, Fyne logs one line and carries on with no
// window, which after a double click would show nothing at all.
type watchedLog struct{}

func (watchedLog) Write(line []byte) (int, error) {
	if bytes.Contains(line, []byte("window creation error")) || bytes.Contains(line, []byte("WGL:")) {
		alertNoOpenGL()
		os.Exit(1)
	}
	return os.Stderr.Write(line)
}
