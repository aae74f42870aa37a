// Command randprog generates random programs, and checks that the compiler makes them print what
// a model of each, written in Go, says that they should. docs/contributing.md describes its use.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
)

var (
	firstSeed  = flag.Uint64("seed", 1, "the first seed")
	count      = flag.Int("n", 1000, "how many programs to check")
	setupNames = flag.String("setups", "optimised,O0,no-checks", "the builds to check, of optimised, O0, no-checks, qbe and cross")
	verify     = flag.Bool("verify", true, "verify the IR between passes")
	reduces    = flag.Bool("reduce", true, "reduce each program that goes wrong")
	mostFaults = flag.Int("faults", 1, "stop after this many faults")
	keep       = flag.String("keep", "randprog-faults", "the folder for programs that go wrong")
	prints     = flag.Bool("print", false, "only print the first seed's program")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	debug.SetGCPercent(800)
	if *prints {
		p, _ := next(*firstSeed)
		fmt.Print(p.unit, p.main)
	} else if err := run(strings.Split(*setupNames, ",")); err != nil {
		log.Fatal(err)
	}
}

// next returns the first program from a seed on that does not run for too long.
func next(seed uint64) (*program, uint64) {
	for ; ; seed++ {
		if p := generate(seed, nil); p != nil {
			return p, seed
		}
	}
}

func run(names []string) error {
	for _, name := range names {
		if _, known := setups[name]; !known {
			return fmt.Errorf("%q is not a setup", name)
		}
	}
	folder, err := os.MkdirTemp("", "randprog-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	c := newChecker(folder, *verify)
	checked, failingChecks, faults := 0, 0, 0
	for seed := *firstSeed; checked < *count && faults < *mostFaults; seed++ {
		var p *program
		p, seed = next(seed)
		setup, err := c.check(p, names...)
		if found := new(fault); errors.As(err, &found) {
			faults++
			err = c.report(p, seed, setup, found)
		}
		if err != nil {
			return err
		}
		if checked++; p.failsCheck {
			failingChecks++
		}
		if checked%250 == 0 || checked == *count || faults == *mostFaults {
			log.Printf("to seed %d: %d programs (%d raise from a check), %d faults", seed, checked, failingChecks, faults)
		}
	}
	if faults > 0 {
		return fmt.Errorf("the programs that went wrong are in %s", *keep)
	}
	return nil
}

func (c *checker) report(p *program, seed uint64, setup string, found *fault) error {
	if *reduces {
		p, found = c.reduce(seed, setup, found)
	}
	log.Printf("seed %d, %s: %.700s", seed, setup, found)
	return p.write(filepath.Join(*keep, fmt.Sprint(seed)))
}
