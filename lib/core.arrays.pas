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

uses
  Core.Intrinsics, Core.Bytes, Core.Memory, Core.Objects, Core.Errors;

[NoRaise] function CountOf(Elements: Pointer): Int; inline;
begin
  if Elements <> nil then
    Result := PInt(Elements - 16)^;
end;

function BytesFor(Count, Size: Int): Int; inline;
begin
  Result := Count * Size;
  if (UMulHigh(UInt64(Count), UInt64(Size)) <> 0) or (Result < 0) then
    RaiseOutOfMemory();
end;

// Retains or releases a run of elements.
[NoRaise] procedure Recount(Code, First: Pointer; Count: Int); inline;
begin
  if (Code <> nil) and (Count > 0) then
    CallCode2(Code, First, Count);
end;

[NoRaise] procedure CopyElements(Source, Target: Pointer; Count, Size: Int; RetainCode: Pointer);
begin
  MoveBytes(Source, Target, Count * Size);
  Recount(RetainCode, Target, Count);
end;

// Unlike a string, an array may have been written by a thread that has since let it go, so this
// load must come before those of the elements.
[NoRaise] function IsOnlyOurs(Elements: Pointer): Boolean; inline;
begin
  Result := AtomicLoad32(Elements - 8) = 1;
end;

// Stores Fresh in the variable before dropping its old array, whose destructors may look there.
[NoRaise] procedure Replace(var Elements: Pointer; Fresh, ReleaseCode: Pointer);
var
  Old: Pointer;
begin
  Old := Elements;
  Elements := Fresh;
  if (Old = nil) or (not IsOnlyOurs(Old) and (AtomicAdd32(Old - 8, -1) > 1)) then
    Exit;
  if ReleaseCode = nil then
    DropArray(Old)
  else
    DropElements(Old, ReleaseCode);
end;

// The elements are not yet set.
function Allocate(Count, Size: Int): Pointer;
begin
  Result := NewSequence(BytesFor(Count, Size), KindArray);
  PInt(Result - 16)^ := Count;
end;

function NewArray(Count, Size: Int): Pointer;
begin
  if Count <= 0 then
    Exit(nil);
  Result := NewZeroedSequence(BytesFor(Count, Size), KindArray);
  PInt(Result - 16)^ := Count;
end;

procedure DropArray(Elements: Pointer);
begin
  FreeSequence(Elements);
end;

// Makes the array unshared and Count long, which is no shorter. New elements are not yet set.
procedure Lengthen(var Elements: Pointer; Count, Size: Int; RetainCode, ReleaseCode: Pointer); inline;
var
  Fresh: Pointer;
begin
  if (Elements = nil) or not IsOnlyOurs(Elements) then
  begin
    Fresh := Allocate(Count, Size);
    CopyElements(Elements, Fresh, CountOf(Elements), Size, RetainCode);
    Replace(Elements, Fresh, ReleaseCode);
    Exit;
  end;
  if not HasRoom(Elements, BytesFor(Count, Size)) then
    Elements := ResizeSequence(Elements, CountOf(Elements) * Size, Count * Size);
  PInt(Elements - 16)^ := Count;
end;

procedure SetArrayLength(var Elements: Pointer; Count, Size: Int; RetainCode, ReleaseCode: Pointer);
var
  Kept, OldCapacity: Int;
begin
  Kept := CountOf(Elements);
  if Elements = nil then
    Elements := NewArray(Count, Size)
  else if Count <= 0 then
    Replace(Elements, nil, ReleaseCode)
  else if Count < Kept then
    DeleteElements(Elements, Count, Kept - Count, Size, RetainCode, ReleaseCode)
  else if IsUnique(Elements) and HasRoom(Elements, BytesFor(Count, Size)) then
  begin
    PInt(Elements - 16)^ := Count;
    FillBytes(Elements + Kept * Size, (Count - Kept) * Size, 0);
  end
  else
  begin
    OldCapacity := SequenceCapacity(Elements);
    Lengthen(Elements, Count, Size, RetainCode, ReleaseCode);
    ZeroNew(Elements, Kept * Size, Count * Size, OldCapacity);
  end;
end;

function CopyArray(Elements: Pointer; Index, Count, Size: Int; RetainCode: Pointer): Pointer;
begin
  if Index < 0 then
    Index := 0;
  if (Count < 0) or (Count > CountOf(Elements) - Index) then
    Count := CountOf(Elements) - Index;
  if Count <= 0 then
    Exit(nil);
  Result := Allocate(Count, Size);
  CopyElements(Elements + Index * Size, Result, Count, Size, RetainCode);
end;

function ConcatArrays(A, B: Pointer; Size: Int; RetainCode: Pointer): Pointer;
begin
  if CountOf(A) + CountOf(B) = 0 then
    Exit(nil);
  Result := Allocate(CountOf(A) + CountOf(B), Size);
  CopyElements(A, Result, CountOf(A), Size, RetainCode);
  CopyElements(B, Result + CountOf(A) * Size, CountOf(B), Size, RetainCode);
end;

// Inserts elements of the array itself, which a second count keeps where they are.
[NoInline] procedure InsertOwn(Source: Pointer; Count: Int; var Elements: Pointer; Index, Size: Int;
  RetainCode, ReleaseCode: Pointer);
var
  Old: Pointer;
begin
  Old := Elements;
  Retain(Old);
  try
    Lengthen(Elements, CountOf(Old), Size, RetainCode, ReleaseCode);
    InsertElements(Source, Count, Elements, Index, Size, RetainCode, ReleaseCode);
  finally
    Replace(Old, nil, ReleaseCode);
  end;
end;

procedure InsertElements(Source: Pointer; Count: Int; var Elements: Pointer; Index, Size: Int;
  RetainCode, ReleaseCode: Pointer);
var
  Kept: Int;
begin
  Kept := CountOf(Elements);
  if Count <= 0 then
    Exit;
  if UInt64(Int(Source) - Int(Elements)) < UInt64(Kept * Size) then
  begin
    InsertOwn(Source, Count, Elements, Index, Size, RetainCode, ReleaseCode);
    Exit;
  end;
  if Index < 0 then
    Index := 0;
  Lengthen(Elements, Kept + Count, Size, RetainCode, ReleaseCode);
  if Index < Kept then
    MoveBytes(Elements + Index * Size, Elements + (Index + Count) * Size, (Kept - Index) * Size)
  else
    Index := Kept;
  CopyElements(Source, Elements + Index * Size, Count, Size, RetainCode);
end;

procedure DeleteElements(var Elements: Pointer; Index, Count, Size: Int; RetainCode, ReleaseCode: Pointer);
var
  Rest: Int;
  Fresh, Removed: Pointer;
begin
  Rest := CountOf(Elements) - Index;
  if (Index < 0) or (Rest <= 0) or (Count <= 0) then
    Exit;
  if Count > Rest then
    Count := Rest;
  Dec(Rest, Count);
  if Index + Rest = 0 then
    Replace(Elements, nil, ReleaseCode)
  else if not IsOnlyOurs(Elements) then
  begin
    Fresh := Allocate(Index + Rest, Size);
    CopyElements(Elements, Fresh, Index, Size, RetainCode);
    CopyElements(Elements + (Index + Count) * Size, Fresh + Index * Size, Rest, Size, RetainCode);
    Replace(Elements, Fresh, ReleaseCode);
  end
  else
  begin
    // Destructors run last, when the array is whole again.
    if ReleaseCode <> nil then
      Removed := CopyArray(Elements, Index, Count, Size, nil);
    MoveBytes(Elements + (Index + Count) * Size, Elements + Index * Size, Rest * Size);
    PInt(Elements - 16)^ := Index + Rest;
    Elements := ResizeSequence(Elements, (Index + Rest) * Size, (Index + Rest) * Size);
    Replace(Removed, nil, ReleaseCode);
  end;
end;

end.
