package main

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// memoryFile returns a file that is in no folder, so that nothing is left to remove.
func memoryFile(data []byte) (*os.File, error) {
	const name = "blaise-run"
	fd, err := unix.MemfdCreate(name, unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	f := os.NewFile(uintptr(fd), name)
	if _, err := f.Write(data); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// become replaces this process by an executable.
func become(executable []byte, args []string) error {
	f, err := memoryFile(executable)
	if err != nil {
		return err
	}
	defer f.Close()
	return syscall.Exec(fmt.Sprint("/proc/self/fd/", f.Fd()), args, os.Environ())
}

// start runs an executable as a child that does not outlive this process, with a file as its descriptor 3.
func start(executable []byte, args []string, third *os.File) (*exec.Cmd, error) {
	f, err := memoryFile(executable)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	child := &exec.Cmd{
		Path: "/proc/self/fd/4", Args: args, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, ExtraFiles: []*os.File{third, f},
		SysProcAttr: &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL},
	}
	return child, child.Start()
}
