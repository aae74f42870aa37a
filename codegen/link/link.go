// Package link joins units into a program: an executable, an object for a C linker, or one IR
// module for the back ends that write text.
//
// It works on symbols rather than sections. What the linker adds itself, from the entry stub to the
// trace table, is made of ordinary symbols too, so one routine places them and one patches them.
package link

import (
	"errors"
	"fmt"

	"blaise/codegen/obj"
)

// Options say what to make.
type Options struct {
	Arch obj.Arch
	// Static refuses a program that needs C, and Dynamic loads the C library even if it needs none.
	Static, Dynamic bool
	// LeakReport makes the program report at exit what it leaked.
	LeakReport bool
	// LibPaths are searched for C libraries before the host's folders.
	LibPaths []string
	// OutputDir is the folder of the executable, from which it finds libraries in relative LibPaths.
	OutputDir string
}

// product is what kind of thing is being linked, which decides how it starts.
type product uint8

const (
	executable product = iota
	// cProgram is entered through main, by the start-up code that a C compiler adds.
	cProgram
	cObject
)

// The runtime's entry points.
const (
	startName        = "Core.Start.Start"
	startLibraryName = "Core.Start.StartLibrary"
	stopLibraryName  = "Core.Start.StopLibrary"
	mainName         = "main"
)

// Executable links units, which are in initialisation order with the program last.
func Executable(units []*obj.Unit, options Options) ([]byte, error) {
	g, err := resolve(units, options, executable)
	if err != nil {
		return nil, err
	}
	return writeExecutable(g)
}

// CObject links units into an object for a C linker. It publishes the symbols of the last unit that
// have a C name, and initialises itself before main runs.
func CObject(units []*obj.Unit, options Options) ([]byte, error) {
	g, err := resolve(units, options, cObject)
	if err != nil {
		return nil, err
	}
	return writeCObject(g)
}

// resolve finds what the program is made of. C entries only count in a program with C in it, so it
// first assumes there is none, and starts again if it meets some.
func resolve(units []*obj.Unit, options Options, kind product) (*graph, error) {
	if len(units) == 0 {
		return nil, errors.New("there is nothing to link")
	}
	for _, unit := range units {
		if unit.Arch != options.Arch {
			return nil, fmt.Errorf("unit %s was compiled for %s, not %s", unit.Name, unit.Arch, options.Arch)
		}
	}
	g := newGraph(units, options, kind, options.Dynamic || kind != executable)
	if g.reach(); g.needsC != "" {
		if options.Static {
			return nil, fmt.Errorf("the program cannot be linked with --static: %s", g.needsC)
		}
		g = newGraph(units, options, kind, true)
		g.reach()
	}
	return g, errors.Join(g.faults...)
}
