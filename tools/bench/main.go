// Command bench times blaise beside Free Pascal and gcc, and prints the tables of docs/performance.md.
//
// It runs from the repository's root. Rivals take turns within each round and the best time of each
// is kept, so that a noisy machine spoils no ratio.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
)

var (
	rounds   = flag.Int("rounds", 5, "how many times to run each command")
	only     = flag.String("only", "", "'programs' or 'compiler', to skip the other table")
	folder   = flag.String("programs", "tests/bench", "the `folder` of NAME.pas, NAME.pp, NAME.out and any NAME.c")
	lines    = flag.Int("lines", 100_000, "the size of the large program")
	seed     = flag.Int("seed", 1, "the seed of the large program")
	chartOut = flag.String("chart", "", "write a chart of the programs' speed to this SVG `file`")
)

// bench holds the compiler under test and a folder for all that is built.
type bench struct{ blaise, scratch string }

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal("bench: ", err)
	}
}

func run() error {
	for _, tool := range []string{"fpc", "gcc", "python3", "time"} {
		if _, err := exec.LookPath(tool); err != nil {
			return fmt.Errorf("%s is needed: %w", tool, err)
		}
	}
	scratch, err := os.MkdirTemp("", "blaise-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	b := bench{filepath.Join(scratch, "blaise"), scratch}
	if err := os.Setenv("BLAISE_CACHE", b.path("cache")); err != nil {
		return err
	}
	if _, err := measure("go", "build", "-o", b.blaise, "./tools/blaise"); err != nil {
		return err
	}
	if *only != "compiler" {
		if err := b.programs(); err != nil {
			return err
		}
	}
	if *only != "programs" {
		return b.compiler()
	}
	return nil
}

func (b bench) path(parts ...string) string {
	return filepath.Join(b.scratch, filepath.Join(parts...))
}
