// The operations on strings that compiled code calls. Any argument may be the string being changed.
unit Core.Strings;

interface

// A string with count 1 whose bytes are not yet set. Count is positive.
[Allocates] function NewString(Count: Int): string;
function StringFromBytes(Bytes: Pointer; Count: Int): string;
// string(P).
function StringFromPChar(Text: PChar): string;
// Chr, which never allocates.
[NoRaise] function StringFromByte(Value: Int): string;
[NoRaise] [NoInline] procedure DropString(S: Pointer);

function Concat2(const A, B: string): string;
function Concat(const Parts: array of string): string;
// S := S + Tail, in place if S is not shared.
procedure Append(var S: string; const Tail: string);
// S := S + Parts[0] + Parts[1] + ...
procedure AppendAll(var S: string; const Parts: array of string);
// S := S + Chr(Value).
procedure AppendByte(var S: string; Value: Int); inline;
// Bytes must not lie within S.
procedure AppendBytes(var S: string; Bytes: Pointer; Count: Int);

[NoRaise] function StringsEqual(const A, B: string): Boolean; inline;
// Negative, zero or positive.
[NoRaise] function CompareStrings(const A, B: string): Int;

// Precedes S[I] := X, and gives the address of S's bytes. S is not nil.
function Unshare(var S: string): Pointer; inline;
procedure SetStringLength(var S: string; Count: Int);
function CopyString(const S: string; Index, Count: Int): string;
procedure DeleteString(var S: string; Index, Count: Int);
procedure InsertString(const Source: string; var S: string; Index: Int);

// The code point at Index, which is in range, with its size in bytes from bit 32 up.
// A malformed byte gives U+FFFD and size 1.
[NoRaise] function DecodeCodePoint(const S: string; Index: Int): Int; inline;

implementation

end.
