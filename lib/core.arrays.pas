// The operations on dynamic arrays that compiled code calls. Size is an element's. RetainCode and
// ReleaseCode take the address of an element and a count, and are nil for plain elements.
unit Core.Arrays;

interface

// Count zeroed elements, owned; nil if Count is under 1.
[Allocates] function NewArray(Count, Size: Int): Pointer;
// The drop routine of an array of plain elements.
[NoRaise] [NoInline] procedure DropArray(Elements: Pointer);

procedure SetArrayLength(var Elements: Pointer; Count, Size: Int; RetainCode, ReleaseCode: Pointer);
// Index and Count are clamped as for strings. The result is owned.
function CopyArray(Elements: Pointer; Index, Count, Size: Int; RetainCode: Pointer): Pointer;
// A + B, owned.
function ConcatArrays(A, B: Pointer; Size: Int; RetainCode: Pointer): Pointer;
// Inserts copies of the Count elements at Source, which may lie in the array. Index is clamped,
// so High(Int) appends, in place if the array is not shared.
procedure InsertElements(Source: Pointer; Count: Int; var Elements: Pointer; Index, Size: Int;
  RetainCode, ReleaseCode: Pointer);
procedure DeleteElements(var Elements: Pointer; Index, Count, Size: Int; RetainCode, ReleaseCode: Pointer);

implementation

end.
