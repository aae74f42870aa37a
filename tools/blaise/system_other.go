//go:build !linux

package main

import "errors"

func become([]byte, []string) error { return errors.New("the programs that Blaise makes need Linux") }
