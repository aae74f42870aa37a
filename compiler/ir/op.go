package ir

// Op is an operation.
type Op uint8

// Operands are written a, b, c. Nothing traps: lowering guards what the language checks.
const (
	Invalid Op = iota

	// Floating values belong to no block; a back end makes them where it needs them.

	Const       // Aux is the integer, or the float's bits in its own width
	Addr        // address of symbol Aux; for a thread variable, in the current thread's block
	SlotAddr    // address of Func.Slots[Aux]
	ThreadBlock // address of the current thread's block

	Param // parameter number Aux, at the head of the entry block
	Phi
	Copy

	// Add, Sub, Mul, Div, Neg, Abs and the signed comparisons also take floats.

	Add
	Sub
	Mul
	Div // b is not zero, and not -1 when a is the lowest integer
	Rem
	UDiv
	URem
	MulHigh
	UMulHigh
	And
	Or
	Xor
	Shl // shift counts are taken modulo 64
	Shr
	Sar
	Neg
	Not
	Abs
	Extend // the low bits of a, extended as Mem says
	LeadingZeros
	TrailingZeros // both counts are undefined for zero
	ByteSwap
	Sqrt

	// Comparisons give 0 or 1. With a NaN, only Ne is true.

	Eq
	Ne
	Lt
	Le
	ULt
	ULe
	Select // b if a is not zero, else c

	IntToFloat   // signed
	FloatToInt   // signed, toward zero; undefined out of range
	RoundToInt   // signed, to nearest even; undefined out of range
	FloatToFloat // F32 to F64 or back
	Bitcast      // I64 to or from F64, or its zero-extended low half to or from F32

	// On vectors, lane by lane: Add, Sub, And, Or and Xor take any; Mul any but I8x16 and I64x2; Div
	// and Sqrt floats. Shl and Shr take 16-bit integers or wider, and Sar 16 or 32; their count is a
	// Const below the width. Eq and the signed Lt take integers up to 32 bits, and give a lane of ones
	// or zeros. A vector Const has Aux in both halves.

	Pack  // the vector whose low half is the integer a, and whose high half is b
	Half  // the low (Aux 0) or high (Aux 1) 64 bits of the vector a, as an integer
	Widen // the lanes in the low (Aux 0) or high (Aux 1) half of a, each a Mem, extended to twice the width

	// Load, Store, Move and Zero keep an Alias in Aux's high half, the first two an offset in its low half.

	Load  // from a + offset, at any alignment
	Store // b to a + offset
	Move  // c bytes from b to a; c is a Const, and the areas are the same or disjoint
	Zero  // b bytes at a; b is a Const
	// MatchBytes sets bit n when byte n of the 16 at a equals the low byte of b.
	MatchBytes

	// These three accept nil, and rely on the header that CountOffset and LengthOffset describe.

	Length  // of the string or dynamic array a; 0 for nil
	Retain  // adds one to a's count
	Release // takes one from a's count, and at zero calls symbol Aux with a, which does not raise

	// Atomic operations are sequentially consistent and give the old value. Mem is MemFull or MemI32.

	AtomicLoad
	AtomicAdd     // b to the integer at a
	AtomicSwap    // b with the integer at a
	AtomicCompare // stores c at a if b is there

	// Call has the callee, then the arguments, and Func.Calls[Aux]. Its value is the first result.
	Call
	Result  // result number Aux (from 1) of the call a, directly after it
	Syscall // the number, then up to six arguments
	// SpawnThread is clone(2) with flags, stack top, parent and child id addresses, then a routine
	// that never returns and its one argument, which the new thread calls on the new stack.
	SpawnThread
	SetThreadBlock // makes a the ThreadBlock
	ReturnAddress  // of the current routine, which is never inlined; 0 where a back end cannot tell

	// GetVar and SetVar read and write variable number Aux. They last only until Editor.PlacePhis.
	GetVar
	SetVar

	// Terminators.

	Jump
	If     // to successor 0 if a is not zero, else to successor 1
	Switch // on a through Func.Tables[Aux]; successor 0 is the default
	// IfRaised ends the block of the call a and its results: to successor 0 if the call left an
	// exception pending, else to successor 1. Finishing rewrites it, so back ends never meet it.
	IfRaised
	Return // the results
	// Unwind leaves the routine with an exception pending. Finishing rewrites it too.
	Unwind
	Unreachable

	opCount
)

// The layout that compiled code and the runtime share.
const (
	// CountOffset locates the 32-bit count of every counted block, from the pointer to it.
	CountOffset = -8
	// LengthOffset locates the 64-bit length of a string or dynamic array.
	LengthOffset = -16
	// PendingOffset locates the pending exception in the thread block.
	PendingOffset = 0
)

const variadic = -1

type opTraits uint8

const (
	floating opTraits = 1 << iota
	pure
	commutative
	terminator
)

var opTable = [opCount]struct {
	name   string
	args   int8
	traits opTraits
}{
	Invalid:        {"invalid", 0, 0},
	Const:          {"const", 0, floating | pure},
	Addr:           {"addr", 0, floating | pure},
	SlotAddr:       {"slot", 0, floating | pure},
	ThreadBlock:    {"threadblock", 0, floating | pure},
	Param:          {"param", 0, 0},
	Phi:            {"phi", variadic, 0},
	Copy:           {"copy", 1, pure},
	Add:            {"add", 2, pure | commutative},
	Sub:            {"sub", 2, pure},
	Mul:            {"mul", 2, pure | commutative},
	Div:            {"div", 2, pure},
	Rem:            {"rem", 2, pure},
	UDiv:           {"udiv", 2, pure},
	URem:           {"urem", 2, pure},
	MulHigh:        {"mulhigh", 2, pure | commutative},
	UMulHigh:       {"umulhigh", 2, pure | commutative},
	And:            {"and", 2, pure | commutative},
	Or:             {"or", 2, pure | commutative},
	Xor:            {"xor", 2, pure | commutative},
	Shl:            {"shl", 2, pure},
	Shr:            {"shr", 2, pure},
	Sar:            {"sar", 2, pure},
	Neg:            {"neg", 1, pure},
	Not:            {"not", 1, pure},
	Abs:            {"abs", 1, pure},
	Extend:         {"extend", 1, pure},
	LeadingZeros:   {"leadingzeros", 1, pure},
	TrailingZeros:  {"trailingzeros", 1, pure},
	ByteSwap:       {"byteswap", 1, pure},
	Sqrt:           {"sqrt", 1, pure},
	Eq:             {"eq", 2, pure | commutative},
	Ne:             {"ne", 2, pure | commutative},
	Lt:             {"lt", 2, pure},
	Le:             {"le", 2, pure},
	ULt:            {"ult", 2, pure},
	ULe:            {"ule", 2, pure},
	Select:         {"select", 3, pure},
	IntToFloat:     {"inttofloat", 1, pure},
	FloatToInt:     {"floattoint", 1, pure},
	RoundToInt:     {"roundtoint", 1, pure},
	FloatToFloat:   {"floattofloat", 1, pure},
	Bitcast:        {"bitcast", 1, pure},
	Pack:           {"pack", 2, pure},
	Half:           {"half", 1, pure},
	Widen:          {"widen", 1, pure},
	Load:           {"load", 1, 0},
	Store:          {"store", 2, 0},
	Move:           {"move", 3, 0},
	Zero:           {"zero", 2, 0},
	MatchBytes:     {"matchbytes", 2, 0},
	Length:         {"length", 1, 0},
	Retain:         {"retain", 1, 0},
	Release:        {"release", 1, 0},
	AtomicLoad:     {"atomicload", 1, 0},
	AtomicAdd:      {"atomicadd", 2, 0},
	AtomicSwap:     {"atomicswap", 2, 0},
	AtomicCompare:  {"atomiccompare", 3, 0},
	Call:           {"call", variadic, 0},
	Result:         {"result", 1, 0},
	Syscall:        {"syscall", variadic, 0},
	SpawnThread:    {"spawnthread", variadic, 0},
	SetThreadBlock: {"setthreadblock", 1, 0},
	ReturnAddress:  {"returnaddress", 0, 0},
	GetVar:         {"getvar", 0, 0},
	SetVar:         {"setvar", 1, 0},
	Jump:           {"jump", 0, terminator},
	If:             {"if", 1, terminator},
	Switch:         {"switch", 1, terminator},
	IfRaised:       {"ifraised", 1, terminator},
	Return:         {"return", variadic, terminator},
	Unwind:         {"unwind", 0, terminator},
	Unreachable:    {"unreachable", 0, terminator},
}

func (op Op) String() string { return opTable[op].name }

// IsFloating reports whether values of op belong to no block.
func (op Op) IsFloating() bool { return opTable[op].traits&floating != 0 }

// IsPure reports whether op depends on its operands alone. A division is pure, but must stay
// below the test of its divisor.
func (op Op) IsPure() bool { return opTable[op].traits&pure != 0 }

// IsCommutative reports whether the two operands of op may be swapped.
func (op Op) IsCommutative() bool { return opTable[op].traits&commutative != 0 }

// IsTerminator reports whether op ends a block.
func (op Op) IsTerminator() bool { return opTable[op].traits&terminator != 0 }

// IsVariadic reports whether op keeps its operands in Func.Pool.
func (op Op) IsVariadic() bool { return opTable[op].args == variadic }

// IsComparison reports whether op is one of Eq to ULe.
func (op Op) IsComparison() bool { return op >= Eq && op <= ULe }
