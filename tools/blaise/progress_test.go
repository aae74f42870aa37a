package main

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"blaise/compiler/build"
)

func TestProgress(t *testing.T) {
	for length, want := range map[time.Duration]string{
		quietTime / 2: "",
		quietTime * 2: eraseLine + "[1/2] Large" + eraseLine + "[2/2] Small" + eraseLine,
	} {
		synctest.Test(t, func(t *testing.T) {
			var terminal strings.Builder
			p := newProgress(&terminal)
			p.show(build.Progress{Unit: "Large", Number: 1, Total: 2})
			time.Sleep(length)
			p.show(build.Progress{Unit: "Small", Number: 2, Total: 2})
			p.erase()
			time.Sleep(quietTime)
			if terminal.String() != want {
				t.Errorf("a build of %v shows %q, want %q", length, terminal.String(), want)
			}
		})
	}
}
