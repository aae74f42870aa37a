package build

import (
	"cmp"
	"crypto/sha256"
	"runtime"
	"slices"
	"strings"
	"sync"

	"blaise/codegen/obj"
	"blaise/compiler/cache"
	"blaise/compiler/diag"
	"blaise/compiler/iface"
	"blaise/compiler/ir"
	"blaise/compiler/syntax"
	"blaise/gen/ast"
)

// stage is how far units are taken.
type stage uint8

const (
	parsed stage = iota
	checked
	// finished is IR that is ready for a back end that writes text. It is never cached.
	finished
	encoded
)

func stageOf(product Product, backend Backend) stage {
	switch {
	case product == TreeText:
		return parsed
	case product == Diagnostics:
		return checked
	case product == Object || product == CObject || product == Executable && backend == Native:
		return encoded
	}
	return finished
}

// program is the state of one build.
type program struct {
	Options
	product Product
	stage   stage
	finder  finder
	diags   diag.List

	// loading counts the units being loaded, and slots limits how many are at work.
	loading sync.WaitGroup
	slots   chan struct{}
	lock    sync.Mutex
	byPlace map[place]*unit

	main    *unit
	runtime []*unit
	// units has every unit that was looked at, and order the usable ones as they initialise.
	units, order []*unit
	byLinkName   map[string]*unit
	// incomplete says that some unit is missing or has a syntax error, so nothing can be lowered.
	incomplete bool
	gaps       []gap

	// session is set when an editor is asking.
	session *Session

	encoders encoderPool
}

// unit is a unit, or the program's own module. It is usable if it has a File.
type unit struct {
	iface.Unit
	place
	diags diag.List
	// uses parallels the uses clauses, interface first.
	uses []use

	text []byte
	// sum is the hash of a user's source, and key that of the cache entry last looked for.
	sum [sha256.Size]byte
	key cache.Key
	// tree is nil until the source is parsed, and again once it is compiled.
	tree *ast.Module
	// includes lists the other files that the source reads.
	includes []include
	// damage is what syntax errors have done to the tree.
	damage syntax.Damage

	object   *object
	module   *ir.Module
	linkable *obj.Unit
}

// use is one name in a uses clause.
type use struct {
	name    *ast.Ident
	private bool
	// unit is nil if it cannot be had.
	unit *unit
}

// gap is a missing import of an object. It is an error only if a compilation looks at it.
type gap struct {
	*use
	user *unit
}

func newProgram(product Product, options Options) *program {
	options.Workers = cmp.Or(options.Workers, runtime.GOMAXPROCS(0))
	defines := make([]string, len(options.Defines))
	for i, symbol := range options.Defines {
		defines[i] = strings.ToUpper(symbol)
	}
	slices.Sort(defines)
	options.Defines = slices.Compact(defines)
	return &program{
		Options: options, product: product, stage: stageOf(product, options.Backend),
		slots: make(chan struct{}, options.Workers), byPlace: map[place]*unit{}, byLinkName: map[string]*unit{},
	}
}

// spawn runs a job in a group once a worker is free.
func (p *program) spawn(group *sync.WaitGroup, job func()) {
	group.Go(func() {
		p.slots <- struct{}{}
		defer func() { <-p.slots }()
		job()
	})
}

// links reports whether the product has every unit's code in it.
func (p *program) links() bool {
	return p.product == Executable || p.product == CObject || p.product == QBEText || p.product == AssemblyText
}

func (p *program) hasErrors() bool {
	return p.diags.ErrorCount() > 0 || slices.ContainsFunc(p.units, func(u *unit) bool { return u.diags.ErrorCount() > 0 })
}
