package ir

// DebugTypeID indexes Module.DebugTypes; entry 0 is "no type".
type DebugTypeID int32

// DebugKind is the shape of a DebugType.
type DebugKind uint8

// The shapes that a debugger is told about.
const (
	DebugVoid DebugKind = iota
	DebugSigned
	DebugUnsigned
	DebugBoolean
	DebugFloat
	DebugEnum
	DebugPointer
	DebugString
	DebugArray
	DebugDynamicArray
	DebugOpenArray // the first element's address, then the highest index
	DebugSet
	DebugSymbol // an address that is shown with its symbol: that of a routine or a class table
	DebugClass  // Elem is the instance
	DebugRecord // also the instance that a class reference points to; Elem is its parent
)

// DebugType describes a source type.
type DebugType struct {
	Kind      DebugKind
	Name      string
	Size      int64
	Elem      DebugTypeID
	Low, High int64
	Members   []DebugMember
}

// DebugMember is a field at offset Value, or an enumeration's member with that ordinal.
type DebugMember struct {
	Name  string
	Type  DebugTypeID
	Value int64
}

// DebugVar is a source variable. Under -g a local lives in a slot, which the optimiser leaves alone.
type DebugVar struct {
	Name    string
	Type    DebugTypeID
	Slot    int32
	IsParam bool
	// Line is that of the declaration, counted like a Site's. It tells apart variables of one name.
	Line int32
	// Indirect says that the slot holds the variable's address.
	Indirect bool
}

// ClassSuffix ends the symbol of a class table, by which a debugger shows an object's class.
const ClassSuffix = "$class"
