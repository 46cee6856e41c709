package main

import (
	"os"

	"golang.org/x/sys/windows"
)

// joinConsole prints to the terminal that started the program, if one did. The program is
// built with no console of its own, so that a double click opens none.
func joinConsole() {
	const parent = uintptr(^uint32(0))
	var lacking []**os.File
	for _, stream := range []**os.File{&os.Stdout, &os.Stderr} {
		if _, err := windows.GetFileType(windows.Handle((*stream).Fd())); err != nil { // else it is redirected
			lacking = append(lacking, stream)
		}
	}
	if len(lacking) == 0 {
		return
	}
	_, _, _ = windows.NewLazySystemDLL("kernel32.dll").NewProc("AttachConsole").Call(parent)
	if console, err := os.OpenFile("CONOUT$", os.O_RDWR, 0); err == nil {
		for _, stream := range lacking {
			*stream = console
		}
	}
}
