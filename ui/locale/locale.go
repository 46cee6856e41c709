// Package locale is imported for its effect. Fyne reads the locale as it loads, and logs an
// error on every command if that is "C", as it is on servers. Go initialises this package
// first because it needs nothing but package os.
package locale

import "os"

func init() {
	for _, name := range []string{"LC_ALL", "LC_MESSAGES", "LANG"} {
		switch os.Getenv(name) {
		case "":
		case "C", "POSIX", "C.UTF-8", "C.utf8":
			_ = os.Setenv(name, "en_US.UTF-8")
			return
		default:
			return
		}
	}
	_ = os.Setenv("LANG", "en_US.UTF-8")
}
