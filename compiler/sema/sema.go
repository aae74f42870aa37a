// Package sema resolves names and checks one module against the interfaces of the units it uses.
//
// Declarations, imported ones too, are resolved on demand with cycle detection, so their order is
// free. Checking a body fills the derived fields of its statements with typed values.
package sema

import (
	"blaise/compiler/source"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

// Import is one compilation's view of a unit's .bif. It notes what was asked for, since that is
// what the compilation depends on. Sema writes to the trees, so no two compilations share them.
type Import interface {
	// Name is the unit's name as it declares it.
	Name() source.Name
	// LinkName starts the names of the unit's symbols. No other unit of the program has it.
	LinkName() string
	// Uses returns the units that the interface or, if private, the implementation uses, in
	// order. One that cannot be had, for a reason that has been reported, is nil.
	Uses(private bool) []Import
	// Lookup returns the top-level declarations of the interface or, if private, the stored ones
	// of the implementation that introduce a name, as their own or as a member of an enumeration
	// or variant inside them. Routines and methods have no bodies here, and a declaration is the
	// same node each time.
	Lookup(name source.Name, private bool) []ast.Decl
	// Bodies returns the stored bodies of the routines with a name, as out-of-line declarations.
	// The owner is the outermost type of a method, and otherwise the zero Name.
	Bodies(owner, name source.Name) []*ast.RoutineDecl
	// HasInitialization reports whether the unit runs code at start or exit, which is a reason to use it.
	HasInitialization() bool
	// Names lists the names that the interface introduces.
	Names() []source.Name
}

// Config is what a module is checked against.
type Config struct {
	// Self is the module's own interface. Sema asks it for Uses, and whether a private name is
	// stored, in which case importers may refer to its symbol.
	Self Import
	// Prelude lists the library's System units, whose names need no uses clause.
	Prelude []Import
	// Core returns one of the library's Core units by name, or nil.
	Core func(name string) Import
	// Index, if it is not nil, is filled for an editor.
	Index *Index
}

// Unit is a checked module. Its methods resolve and check more on demand, so they are not safe
// for concurrent use, and may add diagnostics.
type Unit struct {
	Module *ast.Module
	// Globals lists the module's own global, thread and static variables in declaration order.
	// Those of generic instances are Shared and are not listed.
	Globals []*types.Var
	// Routines lists the module's own routines and methods that have a body and are not generic.
	// Nested routines and anonymous methods are found from the bodies that use them.
	Routines []*types.Routine
	// Public lists the free routines of the interface.
	Public []*types.Routine
	// Classes lists the module's own classes that are not generic, local ones included.
	Classes []*types.Class
	// Init and Final are nil if the module has no such block.
	Init, Final *types.Routine

	checker *checker
}

// Body is a checked routine.
type Body struct {
	// Syntax has the statements or assembler, and the unchecked regions of this body and of those
	// around it. An expression lambda has been given a block.
	Syntax *ast.Body
	// Span is the whole declaration. Lines in traces are counted from its start.
	Span source.Span
	// Anchor names the source that the body came from: all instances of a generic share one.
	Anchor string
	// Unit is the LinkName of the unit that holds that source.
	Unit         string
	Self, Result *types.Var
	Params       []*types.Var
	// Locals is in declaration order, and has no block variables.
	Locals []*types.Var
	// AsmNames has the words of an assembler body that name something it can refer to.
	AsmNames []AsmName
}

// AsmName is a word, and the global variable or the routine that it names.
type AsmName struct {
	Word     string
	Variable *types.Var
	Routine  *types.Routine
}

// Anchor is a routine of this module, generic or not, that some Body.Anchor may name.
type Anchor struct {
	Key  string
	Span source.Span
}

// Anchors lists the module's anchors, so that the linker can place code that other units inlined
// or instantiated.
func (u *Unit) Anchors() []Anchor { return u.checker.anchors }

// Body returns a routine's checked body. It returns nil for an external or abstract routine, and
// for an Imported one whose body is not stored; a stored one is only there to be inlined.
func (u *Unit) Body(r *types.Routine) *Body { return u.checker.bodyOf(r) }

// Runtime returns the routine with a name in one of the library's System or Core units, or nil.
func (u *Unit) Runtime(unit, name string) *types.Routine { return u.checker.runtimeRoutine(unit, name) }

// RuntimeType is Runtime for a type.
func (u *Unit) RuntimeType(unit, name string) types.Type { return u.checker.runtimeType(unit, name) }

// ClassAttributes returns a Construct for each attribute of a class that is not Imported.
func (u *Unit) ClassAttributes(c *types.Class) []*ast.Construct { return u.checker.classAttributes(c) }

// MethodAttributes is ClassAttributes for a published method.
func (u *Unit) MethodAttributes(r *types.Routine) []*ast.Construct {
	return u.checker.methodAttributes(r)
}

// KnownClasses lists every class that checking has met so far, as candidates for a virtual or
// interface call.
func (u *Unit) KnownClasses() []*types.Class { return u.checker.knownClasses }
