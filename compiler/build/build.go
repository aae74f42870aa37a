// Package build finds a program's units, compiles those that the cache lacks, and links them.
//
// Loading gives every unit its .bif: from the cache, from an object, or by parsing. After that the
// units no longer depend on each other's progress, so all of them compile at once.
package build

import (
	"bytes"
	"cmp"
	"context"

	"blaise/codegen/link"
	"blaise/codegen/native"
	"blaise/codegen/obj"
	"blaise/codegen/qbe"
	"blaise/compiler/atomicfile"
	"blaise/compiler/cache"
	"blaise/compiler/diag"
	"blaise/compiler/ir"
	"blaise/compiler/outline"
	"blaise/gen/ast"
)

// Product is what a build makes.
type Product uint8

// The products. Trees and IR leave out the library's units.
const (
	Executable Product = iota
	// Diagnostics is only the errors and warnings.
	Diagnostics
	// Object is the main file alone, with its .bif.
	Object
	CObject
	TreeText
	IRText
	QBEText
	AssemblyText
)

// Backend turns IR into an executable.
type Backend uint8

// The back ends.
const (
	Native Backend = iota
	QBE
)

// Flags are the options that change a unit's object.
type Flags struct {
	NoOptimise, NoChecks, DebugInfo bool
}

// Options say how to build. The zero Options make an optimised x86-64 program with no cache.
type Options struct {
	link.Options
	Flags
	Backend Backend
	// Syntax names the assembler of AssemblyText.
	Syntax string
	// Defines are the conditional symbols of every unit but the library's.
	Defines   []string
	UnitPaths []string
	// Elsewhere, if set, is given the main file, and lists more folders for a unit that is not even in the library.
	Elsewhere func(main string) []string
	// Unsaved has texts that stand in for the files at their paths, which need not exist.
	Unsaved map[string][]byte

	Cache *cache.Cache
	// Workers is the most units to work on at once; 0 means one for each processor.
	Workers int
	// Verify checks the IR between passes.
	Verify bool
	// Compiling, if set, is told of each unit that is not taken from the cache, one call at a time.
	Compiling func(Progress)
}

// Progress says that work on a unit starts, and that it is the Number-th of Total.
type Progress struct {
	Unit          string
	Number, Total int
}

// Result is the outcome of a build, which failed if there is an error among the diagnostics.
type Result struct {
	Output      []byte
	Diagnostics diag.List
	// Inputs lists the files that the output depends on, the library's aside.
	Inputs []string
	// Interfaces has the .bif of each unit that is not in the library, by its name in lower case.
	Interfaces map[string][]byte
}

// Failed reports whether there were errors.
func (r *Result) Failed() bool { return r.Diagnostics.ErrorCount() > 0 }

// Build makes a product from the program or unit at path.
func Build(ctx context.Context, path string, product Product, options Options) *Result {
	p := newProgram(product, options)
	p.loadSource(path)
	return p.make(ctx)
}

// Link joins the objects of a program and its units, and adds the library.
func Link(ctx context.Context, objects []string, options Options) *Result {
	p := newProgram(Executable, options)
	p.loadObjects(objects)
	return p.make(ctx)
}

func (p *program) make(ctx context.Context) *Result {
	if p.main != nil && p.main.File != nil && p.product != TreeText {
		p.compileAll()
		p.Cache.Trim()
	}
	var output []byte
	if !p.hasErrors() {
		guard(&p.diags, "the program", func(phase *string) (err error) {
			*phase = "linking"
			output, err = p.join(ctx)
			return p.placeLinkErrors(err)
		})
	}
	result := p.report()
	if !result.Failed() {
		result.Output = output
	}
	return result
}

// join makes the product from the compiled units.
func (p *program) join(ctx context.Context) ([]byte, error) {
	switch {
	case p.product == Diagnostics:
		return nil, nil
	case p.product == Object:
		return p.main.object.data, nil
	case p.product == TreeText || p.product == IRText:
		return p.describe()
	case p.product == AssemblyText:
		whole, err := link.Merge(p.modules(), p.Options.Options)
		if err != nil {
			return nil, err
		}
		return native.Print(targets[p.Arch], cmp.Or(p.Syntax, "gas"), whole, p.nativeOptions())
	case p.product == CObject:
		return link.CObject(p.linkables(), p.Options.Options)
	case p.stage == encoded:
		return link.Executable(p.linkables(), p.Options.Options)
	}
	translated, err := qbe.Translate(p.modules(), qbe.Options{Options: p.Options.Options, Debug: p.DebugInfo})
	if err != nil {
		return nil, err
	}
	if p.product == QBEText {
		return translated.Text(), nil
	}
	defer atomicfile.Hold()()
	return translated.Build(ctx)
}

func (p *program) describe() ([]byte, error) {
	var text bytes.Buffer
	trees := outline.NewWriter(&text)
	for _, u := range p.order {
		switch {
		case u.origin != fromSource:
		case p.product == TreeText:
			ast.Dump(trees, "", u.tree)
		default:
			text.WriteString(u.module.String())
		}
	}
	err := trees.Flush()
	return text.Bytes(), err
}

func (p *program) linkables() []*obj.Unit {
	units := make([]*obj.Unit, len(p.order))
	for i, u := range p.order {
		units[i] = u.linkable
	}
	return units
}

func (p *program) modules() []*ir.Module {
	modules := make([]*ir.Module, len(p.order))
	for i, u := range p.order {
		modules[i] = u.module
	}
	return modules
}
