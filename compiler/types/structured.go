package types

import "blaise/compiler/source"

// Field is a field of a record or class, or a part of a variant's payload.
type Field struct {
	Object
	Type Type
	// Offset counts from the start of the record or variant, or from where an object reference points.
	Offset    int64
	Ownership Ownership
}

// Layout is where the fields of a record, class or variant lie.
type Layout struct {
	// Fields is in declaration order. It has no inherited fields, and none for a variant.
	Fields      []*Field
	Size, Align int64
	// Managed says that some field, not counting inherited ones, is counted or weak.
	Managed bool
}

// Shape gives a structured type its layout on demand.
type Shape struct {
	ResolveLayout func() *Layout
	layout        *Layout
}

// Layout returns the type's layout.
func (s *Shape) Layout() *Layout { return force(&s.layout, &s.ResolveLayout) }

// Record is a record type.
type Record struct {
	Naming
	Shape
	Packed bool
}

func (t *Record) String() string { return t.or(func() string { return "record" }) }

// Variant is a Byte tag (a Word past 256 alternatives) at offset 0, then one alternative's payload.
type Variant struct {
	Naming
	Shape
	// Alternatives have their payloads once Layout has been called.
	Alternatives []*Alternative
}

func (t *Variant) String() string { return t.or(func() string { return "variant" }) }

// TagType returns the type of the tag.
func (t *Variant) TagType() *Integer {
	if len(t.Alternatives) > 256 {
		return UInt16
	}
	return Byte
}

// Alternative is one form of a variant.
type Alternative struct {
	Object
	Variant *Variant
	Tag     int64
	Payload []*Field
}

// Class is a reference to an object, whose first 8 bytes point to its class table. Its Layout is
// the object's, with inherited fields counted in Size.
type Class struct {
	Naming
	Shape
	// Linkage says which units emit the class table.
	Linkage Linkage
	// ResolveParent and ResolveTable fill in the rest on demand.
	ResolveParent func() *Class
	ResolveTable  func() *ClassTable
	parent        *Class
	table         *ClassTable
}

func (t *Class) String() string { return t.Name }

// Parent returns the parent class, which is nil for TObject.
func (t *Class) Parent() *Class { return force(&t.parent, &t.ResolveParent) }

// Table returns what the class's run-time table holds.
func (t *Class) Table() *ClassTable { return force(&t.table, &t.ResolveTable) }

// DescendsFrom reports whether t is ancestor or one of its descendants.
func (t *Class) DescendsFrom(ancestor *Class) bool {
	for t != nil && t != ancestor {
		t = t.Parent()
	}
	return t != nil
}

// ClassTable is the run-time description of a class.
type ClassTable struct {
	// Virtuals is indexed by Routine.Slot, inherited slots included. Slot 0 is the most derived Destroy.
	// Constructors have slots too, for calls through a metaclass.
	Virtuals []*Routine
	// Interfaces lists all that the class implements, through its ancestors and theirs too.
	Interfaces []Implementation
	// Published lists the class's own published methods.
	Published []*Routine
}

// Implementation gives a class's method for each slot of an interface, overrides applied.
type Implementation struct {
	Interface *Interface
	Methods   []*Routine
}

// Interface is an object, then a method table. An ancestor's table is a prefix of it. Every unit
// that needs an interface's run-time identity defines it as a shared symbol.
type Interface struct {
	Naming
	ResolveParent  func() *Interface
	ResolveMethods func() []*Routine
	parent         *Interface
	methods        []*Routine
}

func (t *Interface) String() string { return t.Name }

// Parent returns the parent interface, or nil.
func (t *Interface) Parent() *Interface { return force(&t.parent, &t.ResolveParent) }

// Methods is indexed by Routine.Slot, inherited methods included.
func (t *Interface) Methods() []*Routine {
	if t.methods == nil {
		t.methods = t.ResolveMethods()
	}
	return t.methods
}

// DescendsFrom reports whether t is ancestor or one of its descendants.
func (t *Interface) DescendsFrom(ancestor *Interface) bool {
	for t != nil && t != ancestor {
		t = t.Parent()
	}
	return t != nil
}

// Object is what every symbol has.
type Object struct {
	Name source.Name
	// Span is where the name is declared.
	Span source.Span
	// Owner is the record, class, interface or variant of a member, and otherwise nil.
	Owner Type
}

// Declared gives access to the object of any symbol.
func (o *Object) Declared() *Object { return o }
