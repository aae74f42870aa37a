package types

// MaxSize is the size of the largest type.
const MaxSize = 1 << 31

// PointerSize is the size of an address on every target.
const PointerSize = 8

// SizeOf returns the bytes that a variable of type t takes, padding included.
func SizeOf(t Type) int64 {
	switch t := t.(type) {
	case *Integer, *BooleanType, *Enum, *Subrange:
		return Storage(t).Bytes
	case *Float:
		return t.Bytes
	case *Array:
		return t.Len() * SizeOf(t.Elem)
	case *Set:
		if t.High < 32 {
			return 4
		}
		return (t.High/64 + 1) * 8
	case *Record:
		return t.Layout().Size
	case *Variant:
		return t.Layout().Size
	case *Interface, *OpenArray:
		return 2 * PointerSize
	case *Proc:
		if t.Kind != Plain {
			return 2 * PointerSize
		}
	}
	return PointerSize
}

// AlignOf returns the alignment of t.
func AlignOf(t Type) int64 {
	switch t := t.(type) {
	case *Array:
		return AlignOf(t.Elem)
	case *Record:
		return t.Layout().Align
	case *Variant:
		return t.Layout().Align
	}
	return min(SizeOf(t), PointerSize)
}

// IsManaged reports whether copying or dropping a value of type t changes a count.
func IsManaged(t Type) bool {
	switch t := t.(type) {
	case *StringType, *DynArray, *Class, *Interface:
		return true
	case *Proc:
		return t.Kind == Closure
	case *Array:
		return IsManaged(t.Elem)
	case *Record:
		return t.Layout().Managed
	case *Variant:
		return t.Layout().Managed
	}
	return false
}

// Place gives the fields their offsets from start on, and grows the layout to hold them.
func (l *Layout) Place(fields []*Field, start int64, packed bool) {
	l.Align = max(l.Align, 1)
	end := start
	for _, f := range fields {
		align, managed := AlignOf(f.Type), IsManaged(f.Type)
		if packed && !managed {
			align = 1
		}
		f.Offset = roundUp(end, align)
		end = f.Offset + SizeOf(f.Type)
		l.Align = max(l.Align, align)
		l.Managed = l.Managed || managed && f.Ownership != Unretained
	}
	l.Size = roundUp(max(l.Size, end), l.Align)
}

func roundUp(n, align int64) int64 { return (n + align - 1) / align * align }
