// Package types holds the types, symbols and constants that sema resolves and lowering reads.
//
// Each compilation has its own, apart from the predeclared types, so nothing here is locked.
// Structured types are resolved on demand: their accessors call back into sema the first time.
package types

import (
	"fmt"
	"math"
	"strings"

	"blaise/compiler/source"
)

// Type is a resolved type. An alias is the type that it names.
type Type interface {
	// String is the type as a message shows it.
	String() string
}

// Naming is what a declared type is called. Both fields are empty for an anonymous type.
type Naming struct {
	// Name is the name in messages and in ClassName, with any generic arguments.
	Name string
	// LinkName is unique in the program, and the same in every unit.
	LinkName string
}

// Names gives access to the naming of any type that embeds it.
func (n *Naming) Names() *Naming { return n }

// Named is a type that a declaration can name.
type Named interface {
	Type
	Names() *Naming
}

func (n *Naming) or(spell func() string) string {
	if n.Name != "" {
		return n.Name
	}
	return spell()
}

// Special is a type that no variable has.
type Special struct{ name string }

// Integer is a built-in integer type.
type Integer struct {
	Name   string
	Bytes  int64
	Signed bool
}

// Float is an IEEE 754 type.
type Float struct {
	Name  string
	Bytes int64
}

// BooleanType is the type of Boolean.
type BooleanType struct{}

// StringType is the type of String.
type StringType struct{}

// The predeclared types.
var (
	// Invalid is the type of something whose error has been reported. It never reaches lowering.
	Invalid = &Special{"an invalid type"}
	// Void is the type of a procedure call.
	Void = &Special{"no value"}
	// Nil is the type of nil until it is converted. It never reaches lowering.
	Nil = &Special{"nil"}

	Int8   = &Integer{"Int8", 1, true}
	Byte   = &Integer{"Byte", 1, false}
	Int16  = &Integer{"SmallInt", 2, true}
	UInt16 = &Integer{"Word", 2, false}
	Int32  = &Integer{"Integer", 4, true}
	UInt32 = &Integer{"Cardinal", 4, false}
	Int64  = &Integer{"Int64", 8, true}
	UInt64 = &Integer{"UInt64", 8, false}

	Single  = &Float{"Single", 4}
	Double  = &Float{"Double", 8}
	Boolean = &BooleanType{}
	String  = &StringType{}

	RawPointer = &Pointer{Naming: Naming{"Pointer", "Pointer"}}
	PChar      = &Pointer{Naming: Naming{"PChar", "PChar"}, elem: Byte}
)

func (t *Special) String() string   { return t.name }
func (t *Integer) String() string   { return t.Name }
func (t *Float) String() string     { return t.Name }
func (*BooleanType) String() string { return "Boolean" }
func (*StringType) String() string  { return "string" }

// Enum is an enumeration, stored as an Int32.
type Enum struct {
	Naming
	Members   []*Const
	Low, High int64
}

func (t *Enum) String() string {
	return t.or(func() string { return "(" + join(t.Members, func(m *Const) string { return m.Name.String() }) + ")" })
}

// Subrange is a range of Base, which is an Integer, an Enum or Boolean.
type Subrange struct {
	Naming
	Base      Type
	Low, High int64
}

func (t *Subrange) String() string {
	return t.or(func() string { return fmt.Sprintf("%d..%d", t.Low, t.High) })
}

// Pointer is RawPointer, PChar or ^T.
type Pointer struct {
	Naming
	// Resolve finds the target, which may be declared later.
	Resolve func() Type
	elem    Type
}

// PointerTo returns the type ^elem.
func PointerTo(elem Type) *Pointer { return &Pointer{elem: elem} }

// Elem returns the target type, or nil for RawPointer.
func (t *Pointer) Elem() Type { return force(&t.elem, &t.Resolve) }

func (t *Pointer) String() string { return t.or(func() string { return "^" + t.Elem().String() }) }

// Array is a static array.
type Array struct {
	Naming
	Elem      Type
	Low, High int64
	// Index is the declared index type, which Low and High give back.
	Index Type
}

// Len returns the number of elements.
func (t *Array) Len() int64 { return t.High - t.Low + 1 }

func (t *Array) String() string {
	return t.or(func() string { return fmt.Sprintf("array[%d..%d] of %s", t.Low, t.High, t.Elem) })
}

// DynArray is a dynamic array.
type DynArray struct {
	Naming
	// Resolve finds the element type, which may contain this one.
	Resolve func() Type
	elem    Type
}

// DynArrayOf returns the type array of elem.
func DynArrayOf(elem Type) *DynArray { return &DynArray{elem: elem} }

// Elem returns the element type.
func (t *DynArray) Elem() Type { return force(&t.elem, &t.Resolve) }

func (t *DynArray) String() string {
	return t.or(func() string { return "array of " + t.Elem().String() })
}

// OpenArray is a parameter's view of an array: the first element's address, then the highest index.
type OpenArray struct{ Elem Type }

func (t *OpenArray) String() string { return "open array of " + t.Elem.String() }

// Set has bit n for ordinal n, from 0 to High.
type Set struct {
	Naming
	Base Type
	High int64
}

func (t *Set) String() string { return t.or(func() string { return "set of " + t.Base.String() }) }

// Metaclass is class of T.
type Metaclass struct {
	Naming
	Class *Class
}

func (t *Metaclass) String() string {
	return t.or(func() string { return "class of " + t.Class.String() })
}

// ProcKind says what a procedural value holds.
type ProcKind uint8

// A plain value is an address. The others are an address, then a receiver or a counted environment.
const (
	Plain ProcKind = iota
	Method
	Closure
)

// Proc is a procedural type.
type Proc struct {
	Naming
	Kind ProcKind
	// Resolve finds the signature, which may mention this type.
	Resolve func() *Signature
	sig     *Signature
}

// ProcOf returns a procedural type.
func ProcOf(kind ProcKind, sig *Signature) *Proc { return &Proc{Kind: kind, sig: sig} }

// Signature returns the parameters and result.
func (t *Proc) Signature() *Signature { return force(&t.sig, &t.Resolve) }

func (t *Proc) String() string {
	return t.or(func() string {
		text := t.Signature().Heading("")
		return [...]string{Plain: text, Method: text + " of object", Closure: "reference to " + text}[t.Kind]
	})
}

// Mode says how a parameter is passed.
type Mode uint8

// The modes. An out parameter is ByVar.
const (
	ByValue Mode = iota
	ByConst
	ByVar
)

// Param is one parameter of a signature.
type Param struct {
	Name source.Name
	Span source.Span
	Mode Mode
	Type Type
	// Default is nil if the argument is required.
	Default Constant
}

// Signature is the parameters and result of a routine, without Self.
type Signature struct {
	Params []Param
	// Result is Void for a procedure.
	Result Type
}

// Heading spells the signature as the heading of a routine with the given name, which may be empty.
func (s *Signature) Heading(name string) string {
	params := make([]string, len(s.Params))
	for i, p := range s.Params {
		params[i] = p.String()
	}
	text := strings.TrimRight(" "+name, " ") + "(" + strings.Join(params, "; ") + ")"
	if s.Result == Void {
		return "procedure" + text
	}
	return "function" + text + ": " + s.Result.String()
}

func (p Param) String() string {
	mode := [...]string{ByConst: "const ", ByVar: "var "}[p.Mode]
	return mode + p.Name.String() + ": " + strings.TrimPrefix(p.Type.String(), "open ")
}

// Underlying returns a subrange's base, and any other type itself.
func Underlying(t Type) Type {
	if s, ok := t.(*Subrange); ok {
		return s.Base
	}
	return t
}

// Storage returns the integer type that holds an ordinal type, or nil if t is not ordinal.
func Storage(t Type) *Integer {
	switch t := t.(type) {
	case *Integer:
		return t
	case *Subrange:
		return Storage(t.Base)
	case *Enum:
		return Int32
	case *BooleanType:
		return Byte
	}
	return nil
}

// Bounds returns the first and last value of an ordinal type. The last UInt64 is given as its bits.
func Bounds(t Type) (low, high int64) {
	switch t := t.(type) {
	case *Subrange:
		return t.Low, t.High
	case *Enum:
		return t.Low, t.High
	case *Integer:
		unused := 64 - 8*t.Bytes
		if t.Signed {
			return int64(math.MinInt64) >> unused, int64(math.MaxInt64) >> unused
		}
		return 0, int64(uint64(math.MaxUint64) >> unused)
	}
	return 0, 1
}

// Wrap cuts n to the type's width and extends it again.
func (t *Integer) Wrap(n int64) int64 {
	unused := 64 - 8*t.Bytes
	if t.Signed {
		return n << unused >> unused
	}
	return int64(uint64(n) << unused >> unused)
}

// Elem returns the element type of any kind of array, or nil.
func Elem(t Type) Type {
	switch t := t.(type) {
	case *Array:
		return t.Elem
	case *DynArray:
		return t.Elem()
	case *OpenArray:
		return t.Elem
	}
	return nil
}

func force[T comparable](value *T, resolve *func() T) T {
	var unset T
	if *value == unset && *resolve != nil {
		*value = (*resolve)()
	}
	return *value
}

func join[T any](items []T, spell func(T) string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = spell(item)
	}
	return strings.Join(parts, ", ")
}
