package ir

// Alias is what the language guarantees about the memory that an access touches: a kind of scalar
// in the low four bits, and above them the innermost place that holds it.
type Alias uint32

// The kinds. With no place, a kind is an access through a reference, such as a var parameter,
// which may reach that kind of scalar in any place.
const (
	AliasAny      Alias = iota // through a raw pointer, or a whole aggregate
	AliasConstant              // never written while it can be read: method tables, constants
	AliasLength                // the length in a string's or array's header
	AliasRuntime               // the thread block and the allocator's lists
	Alias8
	Alias16
	Alias32
	Alias64 // integers and uncounted pointers
	AliasF32
	AliasF64
	AliasCounted // references to counted blocks
	AliasData    // what a Move or Zero writes, when that is a record or array with no references in it

	aliasKindBits = 4
)

// PlaceElement is the place of every array element and string byte. Lowering numbers fields and
// global variables from PlaceElement+1.
const PlaceElement = 1

// In returns the kind a, narrowed to a place.
func (a Alias) In(place uint32) Alias { return a.Kind() | Alias(place<<aliasKindBits) }

// Kind returns a without its place.
func (a Alias) Kind() Alias { return a & (1<<aliasKindBits - 1) }

// Overlaps reports whether accesses tagged a and b can touch the same bytes. Accesses from one
// base address are judged by their offsets instead, so that a cast variable still works.
func (a Alias) Overlaps(b Alias) bool {
	switch {
	case a == AliasConstant || b == AliasConstant:
		return false
	case a == AliasAny || b == AliasAny:
		return true
	case a == AliasData || b == AliasData:
		return a.isData() && b.isData()
	}
	return a == b || a == b.Kind() || b == a.Kind()
}

func (a Alias) isData() bool { return a.Kind() >= Alias8 && a.Kind() != AliasCounted }

// Access packs the Aux of a memory instruction.
func Access(offset int32, alias Alias) int64 { return int64(alias)<<32 | int64(uint32(offset)) }

// Offset returns the displacement of a Load or Store.
func (i *Inst) Offset() int32 { return int32(i.Aux) }

// Alias returns the tag of a memory instruction.
func (i *Inst) Alias() Alias { return Alias(i.Aux >> 32) }
