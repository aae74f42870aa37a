// Copying, filling, comparing, searching and hashing raw bytes.
unit Core.Bytes;

interface

// Move. The areas may overlap, and a Count under 1 does nothing.
[NoRaise] procedure MoveBytes(Source, Target: Pointer; Count: Int);
// FillByte.
[NoRaise] procedure FillBytes(Target: Pointer; Count, Value: Int);
[NoRaise] function BytesEqual(A, B: Pointer; Count: Int): Boolean;
// The difference of the first unequal bytes, or 0.
[NoRaise] function CompareBytes(A, B: Pointer; Count: Int): Int;
// The offset of the first Value, or -1.
[NoRaise] function FindByte(Bytes: Pointer; Count, Value: Int): Int;
// The offset of the first occurrence of Pattern, or -1.
[NoRaise] function FindBytes(Bytes: Pointer; Count: Int; Pattern: Pointer; PatternCount: Int): Int;
// The length of a C string; 0 for nil.
[NoRaise] function CLength(Text: PChar): Int;

// All 64 bits of a hash are well mixed.
[NoRaise] function HashBytes(Bytes: Pointer; Count: Int): UInt64;
[NoRaise] function HashString(const S: string): UInt64; inline;
[NoRaise] function HashInt(Value: UInt64): UInt64; inline;

implementation

end.
