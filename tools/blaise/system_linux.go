package main

import (
	"fmt"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// become replaces this process by an executable. That lives in memory, so nothing is left to remove.
func become(executable []byte, args []string) error {
	const name = "blaise-run"
	fd, err := unix.MemfdCreate(name, unix.MFD_CLOEXEC)
	if err != nil {
		return err
	}
	f := os.NewFile(uintptr(fd), name)
	defer f.Close()
	if _, err := f.Write(executable); err != nil {
		return err
	}
	return syscall.Exec(fmt.Sprint("/proc/self/fd/", fd), args, os.Environ())
}
