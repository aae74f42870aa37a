package types

// Linkage says which units define a routine, a global variable or a class table.
type Linkage uint8

const (
	// Local things are defined by this module, and no other can name them.
	Local Linkage = iota
	// Exported things are defined by this module for others.
	Exported
	// Imported things are defined by another unit.
	Imported
	// Shared things belong to a generic instance, and are defined by every unit that needs them.
	Shared
)

// Ownership says whether a reference counts.
type Ownership uint8

// The attributes [Weak] and [Unretained] choose the last two.
const (
	Strong Ownership = iota
	Weak
	Unretained
)

// VarKind says where a variable lives.
type VarKind uint8

// The kinds of variable.
const (
	GlobalVar VarKind = iota // static members too
	ThreadVar
	LocalVar
	// BlockVar is declared by a statement, a loop, a handler or a match arm. It is a new variable
	// each time that its declaration runs.
	BlockVar
	ParamVar
	SelfVar // ByVar in a record's method
	ResultVar
)

// Var is a variable or parameter. The facts about its use are complete for a local once the
// outermost routine around it is checked, and for a Local global once the module is.
type Var struct {
	Object
	Type      Type
	Kind      VarKind
	Mode      Mode
	Ownership Ownership
	// Routine owns the variable; it is nil for globals and thread variables.
	Routine *Routine
	// Init is the starting value of a global, thread or local variable, or nil for zero.
	Init     Constant
	LinkName string
	Linkage  Linkage

	// Read says that some expression names it other than as a target.
	Read bool
	// Written says that it, or a part of it that is not behind a reference, is assigned or passed by reference.
	Written bool
	// ByReference says that it or such a part is a var argument, an open array or a record method's receiver.
	ByReference bool
	// Escapes says that @ is applied to it or to such a part.
	Escapes bool
	// NonLocal says that a routine other than its owner names it. For a global, that is any
	// routine but the module's initialisation.
	NonLocal bool
	// Captured says that an anonymous method reaches it, so it may outlive its routine.
	Captured bool

	// Index is free for lowering to use.
	Index int32
}

// Const is a named constant or a member of an enumeration.
type Const struct {
	Object
	Type  Type
	Value Constant
	// Untyped marks a number that takes the type of its partner.
	Untyped bool
}

// RoutineKind says what a routine is for.
type RoutineKind uint8

// A static method or an operator is a FreeRoutine with an Owner.
const (
	FreeRoutine RoutineKind = iota
	InstanceMethod
	Constructor
	AnonymousMethod
	// ModuleBlock is an initialisation, a finalisation or a main block.
	ModuleBlock
)

// RoutineFlags are a routine's directives and built-in attributes.
type RoutineFlags uint32

// The flags. From Intrinsic on, they are attributes for the runtime's own use.
const (
	Virtual RoutineFlags = 1 << iota
	Override
	Abstract
	Overload
	Inline
	Varargs
	NoStackFrame
	External
	// WeakSelf marks an anonymous method that does not keep Self alive.
	WeakSelf
	Intrinsic
	NoRaise
	NoInline
	NoReturn
	Cold
	Allocates
	StartsThreads
	Optional
)

// Routine is a routine, a method, an anonymous method or an instance of a generic one.
type Routine struct {
	Object
	Kind  RoutineKind
	Flags RoutineFlags
	Sig   *Signature
	// FullName is the name in traces and messages, such as TBag<Integer>.Put.
	FullName string
	// LinkName is the C symbol of an External routine.
	LinkName string
	Linkage  Linkage
	// Library is the library of an External routine; CName is the argument of [CName].
	Library, CName string
	// Slot is the place of a virtual method or constructor in ClassTable.Virtuals, once its
	// owner's Table has been called, or that of an interface's method. Otherwise it is -1.
	Slot int

	// Outer is the routine around a nested routine or an anonymous method.
	Outer *Routine
	// Reaches lists, in a fixed order, the variables of routines around this one that it needs:
	// for itself, for the routines inside it, and for the nested routines that it calls.
	Reaches []*Var
}

// Is reports whether the routine has any of the flags.
func (r *Routine) Is(flags RoutineFlags) bool { return r.Flags&flags != 0 }
