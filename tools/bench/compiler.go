package main

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"time"
)

// trial is one row of the compiler's table.
type trial struct {
	name        string
	fpc, blaise rival
}

func (b bench) compiler() error {
	big, hello := b.path("big", "main.pas"), b.path("hello.pas")
	if _, err := measure("python3", "tools/bench/bigprog", b.path("big"), "--lines", strconv.Itoa(*lines), "--seed", strconv.Itoa(*seed)); err != nil {
		return err
	}
	if err := os.WriteFile(hello, []byte("program Hello;\nbegin\n  WriteLn('Hello')\nend.\n"), 0o644); err != nil {
		return err
	}
	fpc := func(prepare func() error, source string) rival {
		return rival{prepare, []string{"fpc", "-O2", "-Mdelphi", "-FU" + b.path("units"), "-o" + b.path("by-fpc"), source}}
	}
	blaise := func(prepare func() error, source string, flags ...string) rival {
		return rival{prepare, append([]string{b.blaise, "build", source, "-o", b.path("by-blaise")}, flags...)}
	}
	noUnits, noCache, edit := b.empty("units"), b.empty("cache"), b.bodyEditor()
	fmt.Println("| Build | `fpc -O2` | `blaise` | Speed over fpc | Peak memory |")
	fmt.Println("|---|--:|--:|--:|--:|")
	size := strconv.Itoa(*lines) + " lines"
	for _, t := range []trial{
		{size + ", `-O0`, empty cache", fpc(noUnits, big), blaise(noCache, big, "-O0")},
		{size + ", optimised, empty cache", fpc(noUnits, big), blaise(noCache, big)},
		{"The same after editing one body", fpc(edit, big), blaise(nil, big)},
		{"Hello world, empty cache", fpc(nil, hello), blaise(noCache, hello)},
		{"Hello world, warm cache", fpc(nil, hello), blaise(b.touch(hello), hello)},
	} {
		best, err := race(t.fpc, t.blaise)
		if err != nil {
			return err
		}
		if err := b.compareOutputs(); err != nil {
			return err
		}
		fmt.Printf("| %s | %.0f ms | %.0f ms | %.2fx | %.0f MB |\n", t.name, 1000*best[0].seconds, 1000*best[1].seconds,
			best[0].seconds/best[1].seconds, best[1].megabytes)
	}
	return b.commands(hello, big)
}

func (b bench) compareOutputs() error {
	theirs, err := measure(b.path("by-fpc"))
	if err != nil {
		return err
	}
	ours, err := measure(b.path("by-blaise"))
	if err == nil && !bytes.Equal(ours.output, theirs.output) {
		err = fmt.Errorf("the program printed %q, but Free Pascal's build printed %q", ours.output, theirs.output)
	}
	return err
}

func (b bench) empty(folder string) func() error {
	return func() error {
		if err := os.RemoveAll(b.path(folder)); err != nil {
			return err
		}
		return os.Mkdir(b.path(folder), 0o755)
	}
}

// touch changes a file, so that it is compiled again while the library stays cached.
func (b bench) touch(path string) func() error {
	return func() error { return rewrite(path, "begin\n", "begin\n\n") }
}

// bodyEditor adds a statement to a routine of the unit that the others depend on most.
func (b bench) bodyEditor() func() error {
	path, stamp := b.path("big", "u0.pas"), time.Now()
	return func() error {
		if err := rewrite(path, "  X := A;\n", "  X := A;\n  X := (X + 1) and 8191;\n"); err != nil {
			return err
		}
		// Free Pascal sees an edit only by the file's time, in whole seconds.
		stamp = stamp.Add(2 * time.Second)
		return os.Chtimes(path, stamp, stamp)
	}
}

func rewrite(path, old, replacement string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return os.WriteFile(path, bytes.Replace(text, []byte(old), []byte(replacement), 1), 0o644)
}
