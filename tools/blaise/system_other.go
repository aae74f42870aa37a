//go:build !linux

package main

import (
	"errors"
	"os"
	"os/exec"
)

var errNotLinux = errors.New("programs run only on Linux")

func memoryFile([]byte) (*os.File, error) { return nil, errNotLinux }

func become([]byte, []string) error { return errNotLinux }

func start([]byte, []string, *os.File) (*exec.Cmd, error) { return nil, errNotLinux }
