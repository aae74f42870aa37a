// Operations that the compiler turns into instructions.
unit Core.Intrinsics;

interface

// The kernel's result: -4095..-1 is a negated error number.
[Intrinsic] function Syscall(Number: Int; A: Int = 0; B: Int = 0; C: Int = 0; D: Int = 0; E: Int = 0;
  F: Int = 0): Int; external;
// clone(2). The new thread calls Code with Argument, and Code never returns.
[Intrinsic] function SpawnThread(Flags: Int; StackTop, ParentId, ChildId, Code, Argument: Pointer): Int; external;
[Intrinsic] function ThreadBlock: Pointer; external;
[Intrinsic] procedure SetThreadBlock(Block: Pointer); external;
// The linker's description of the program, symbol blaise.image.
[Intrinsic] function Image: Pointer; external;
[Intrinsic] function ReturnAddress: Pointer; external;

// The routine's own address, not its C entry. The argument is written @Name.
[Intrinsic] function CodeAddress(Routine: Pointer): Pointer; external;
// Calls Code with the other arguments. An exception stays pending, and the caller does not unwind.
[Intrinsic] function CallCode0(Code: Pointer): Pointer; external;
[Intrinsic] function CallCode1(Code, A: Pointer): Pointer; external;
[Intrinsic] function CallCode2(Code, A: Pointer; B: Int): Pointer; external;

// Adds one to the count of a block, or does nothing for nil.
[Intrinsic] procedure Retain(Block: Pointer); external;
// Takes one from the count of a block, and at zero calls Drop, which is written @Name.
[Intrinsic] procedure Release(Block, Drop: Pointer); external;

// Each gives the old value.
[Intrinsic] function AtomicLoad32(Place: Pointer): Int32; external;
[Intrinsic] function AtomicAdd32(Place: Pointer; Amount: Int32): Int32; external;
[Intrinsic] function AtomicSwap32(Place: Pointer; Value: Int32): Int32; external;
[Intrinsic] function AtomicCompare32(Place: Pointer; Expected, Value: Int32): Int32; external;
[Intrinsic] function AtomicLoad(Place: Pointer): Int; external;
[Intrinsic] function AtomicAdd(Place: Pointer; Amount: Int): Int; external;
[Intrinsic] function AtomicSwap(Place: Pointer; Value: Int): Int; external;
[Intrinsic] function AtomicCompare(Place: Pointer; Expected, Value: Int): Int; external;

// Bit n is set when byte n of the 16 at Bytes equals Value.
[Intrinsic] function MatchBytes(Bytes: Pointer; Value: Int): Int; external;
[Intrinsic] function UMulHigh(A, B: UInt64): UInt64; external;
// Both counts are undefined for zero.
[Intrinsic] function LeadingZeros(Bits: UInt64): Int; external;
[Intrinsic] function TrailingZeros(Bits: UInt64): Int; external;
[Intrinsic] function ByteSwap(Bits: UInt64): UInt64; external;

[Intrinsic] function DoubleToBits(X: Double): UInt64; external;
[Intrinsic] function BitsToDouble(Bits: UInt64): Double; external;
// Trunc and Round with no range check.
[Intrinsic] function FloatToInt(X: Double): Int; external;
[Intrinsic] function RoundToInt(X: Double): Int; external;

implementation

end.
