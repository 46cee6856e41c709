package priority

import "syscall"

func lowerThread() {
	const nice = 15
	_ = syscall.Setpriority(syscall.PRIO_PROCESS, syscall.Gettid(), nice)
}
