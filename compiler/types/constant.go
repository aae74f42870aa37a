package types

// Constant is a value known at compile time. Its type is kept beside it.
type Constant interface{ constant() }

type (
	// IntConst is an ordinal or an address; a UInt64 is given as its bits.
	IntConst int64
	// FloatConst is a float, already rounded if its type is Single.
	FloatConst float64
	// StringConst is a string.
	StringConst string
	// SetConst has bit n%64 of word n/64 for ordinal n.
	SetConst [4]uint64
	// ZeroConst is nil, or the zero value of a type that is not a number, a string or a set.
	ZeroConst struct{}
	// ClassConst is a class as a metaclass value or a Pointer.
	ClassConst struct{ Class *Class }
	// RoutineConst is a free routine as a plain procedural value or a Pointer. It appears only in
	// the initial values of variables and inside an AggregateConst.
	RoutineConst struct{ Routine *Routine }
)

// AggregateConst is a static array, a record or a variant.
type AggregateConst struct {
	// Alternative is set for a variant, whose Items are the payload.
	Alternative *Alternative
	// Items has each element or field in order; nil stands for zero.
	Items []Constant
	// Bytes replaces Items in an array of bytes that was embedded from a file.
	Bytes string
	// LinkName is set for the whole value of a unit-level constant, so that units share one copy.
	LinkName string
}

func (IntConst) constant()        {}
func (FloatConst) constant()      {}
func (StringConst) constant()     {}
func (SetConst) constant()        {}
func (ZeroConst) constant()       {}
func (ClassConst) constant()      {}
func (RoutineConst) constant()    {}
func (*AggregateConst) constant() {}

// Has reports whether ordinal n is in the set.
func (s SetConst) Has(n int64) bool { return n >= 0 && n < 256 && s[n/64]>>(n%64)&1 != 0 }

// Parts calls visit with the type, the offset and the value of each part of a constant of type t.
func (c *AggregateConst) Parts(t Type, visit func(t Type, offset int64, value Constant)) {
	var fields []*Field
	switch t := t.(type) {
	case *Record:
		fields = t.Layout().Fields
	case *Variant:
		fields = c.Alternative.Payload
		visit(t.TagType(), 0, IntConst(c.Alternative.Tag))
	}
	for i, item := range c.Items {
		if fields != nil {
			visit(fields[i].Type, fields[i].Offset, item)
		} else {
			visit(Elem(t), int64(i)*SizeOf(Elem(t)), item)
		}
	}
}
