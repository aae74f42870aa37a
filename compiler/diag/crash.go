package diag

import "runtime/debug"

// Crash is a panic inside the compiler, with the routine that it was working on.
type Crash struct {
	Routine string
	Cause   any
	Stack   []byte
}

// Blame, if deferred, makes a panic name the routine being compiled. The innermost name is kept.
func Blame(routine string) {
	if cause := recover(); cause != nil {
		panic(CrashOf(cause, routine))
	}
}

// CrashOf describes what recover returned. It must be called before the deferred function returns.
func CrashOf(cause any, routine string) *Crash {
	if crash, ok := cause.(*Crash); ok {
		return crash
	}
	return &Crash{routine, cause, debug.Stack()}
}
