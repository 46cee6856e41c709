package priority

import "golang.org/x/sys/windows"

var setThreadPriority = windows.NewLazySystemDLL("kernel32.dll").NewProc("SetThreadPriority")

func lowerThread() {
	const lowest = ^uintptr(1) // THREAD_PRIORITY_LOWEST, -2
	_, _, _ = setThreadPriority.Call(uintptr(windows.CurrentThread()), lowest)
}
