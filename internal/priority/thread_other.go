//go:build !linux && !windows

package priority

func lowerThread() {}
