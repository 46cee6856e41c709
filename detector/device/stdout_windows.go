package device

import (
	"os"

	"golang.org/x/sys/windows"
)

// takeStdout keeps standard output for replies, and sends what drivers print to standard error.
func takeStdout() *os.File {
	_ = windows.SetStdHandle(windows.STD_OUTPUT_HANDLE, windows.Handle(os.Stderr.Fd()))
	return os.Stdout
}
