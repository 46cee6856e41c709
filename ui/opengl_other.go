//go:build !windows

package ui

import (
	"fmt"
	"os"
)

func alertNoOpenGL() {
	fmt.Fprintln(os.Stderr, noOpenGL, "Install the driver, or Mesa's software one (libgl1-mesa-dri on Debian and Ubuntu).")
}
