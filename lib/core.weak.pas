// Weak references. All those to one object share a counted cell, which its death empties.
unit Core.Weak;

interface

// The object's cell, owned; nil for nil.
function WeakCell(Obj: Pointer): Pointer;
// The cell's object, owned; nil if the cell is nil or the object is dead.
[NoRaise] function WeakTarget(Cell: Pointer): Pointer;
[NoRaise] procedure DropWeakCell(Cell: Pointer);
// Empties the cell of an object whose count has reached zero.
[NoRaise] procedure ClearWeak(Obj: Pointer);

implementation

uses
  Core.Intrinsics, Core.State, Core.Bytes, Core.Memory, Core.Objects;

const
  FirstBucketCount = 64;

type
  PCell = ^TCell;
  TCell = record
    Target: Pointer;
    Next: PCell;
  end;

var
  // A chained hash table from object to cell. It holds one count of each cell.
  Buckets: Pointer;
  BucketCount, CellCount: Int;
  CellLock: TMutex;

// The link that points, or would point, at the object's cell.
[NoRaise] function LinkTo(Obj: Pointer): PPointer;
begin
  Result := PPointer(Buckets + 8 * (Int(HashInt(UInt64(Obj))) and (BucketCount - 1)));
  while (Result^ <> nil) and (PCell(Result^)^.Target <> Obj) do
    Result := PPointer(@PCell(Result^)^.Next);
end;

procedure GrowTable;
var
  Old: Pointer;
  OldCount, Count, I: Int;
  Cell, Next: PCell;
begin
  Old := Buckets;
  OldCount := BucketCount;
  Count := 2 * OldCount;
  if Count = 0 then
    Count := FirstBucketCount;
  Buckets := AllocateRaw(8 * Count, KindInternal);
  BucketCount := Count;
  FillBytes(Buckets, 8 * Count, 0);
  for I := 0 to OldCount - 1 do
  begin
    Cell := PCell(PPointer(Old + 8 * I)^);
    while Cell <> nil do
    begin
      Next := Cell^.Next;
      Cell^.Next := nil;
      LinkTo(Cell^.Target)^ := Cell;
      Cell := Next;
    end;
  end;
  FreeRaw(Old);
end;

function AddCell(Obj: Pointer): Pointer;
begin
  if CellCount >= BucketCount then
    GrowTable();
  Result := NewBlock(8 + SizeOf(TCell), KindInternal);
  PCell(Result)^.Target := Obj;
  PCell(Result)^.Next := nil;
  LinkTo(Obj)^ := Result;
  Inc(CellCount);
  PUInt32(Obj - 4)^ := ShapeOf(Obj) or WeaklyReferenced;
end;

[NoRaise] function IsAlive(Count: Int): Boolean; inline;
begin
  Result := (Count > 0) and (Count < DyingCount);
end;

function WeakCell(Obj: Pointer): Pointer;
begin
  if (Obj = nil) or not IsAlive(PInt32(Obj - 8)^) then
    Exit(nil);
  Lock(CellLock);
  try
    if (ShapeOf(Obj) and WeaklyReferenced) <> 0 then
      Result := LinkTo(Obj)^
    else
      Result := AddCell(Obj);
    Retain(Result);
  finally
    Unlock(CellLock);
  end;
end;

// Another thread may have taken the count to zero, and be waiting for the lock to clear the cell.
[NoRaise] [NoInline] function SharedTarget(Cell: PCell): Pointer;
var
  Count: Int;
begin
  Lock(CellLock);
  Result := Cell^.Target;
  while Result <> nil do
  begin
    Count := AtomicLoad32(Result - 8);
    if Count = 0 then
      Result := nil
    else if AtomicCompare32(Result - 8, Count, Count + 1) = Count then
      Break;
  end;
  Unlock(CellLock);
end;

function WeakTarget(Cell: Pointer): Pointer;
begin
  if Cell = nil then
    Exit(nil);
  if ImageHas(ImageThreaded) then
    Exit(SharedTarget(PCell(Cell)));
  Result := PCell(Cell)^.Target;
  Retain(Result);
end;

procedure DropWeakCell(Cell: Pointer);
begin
  FreeBlock(Cell);
end;

procedure ClearWeak(Obj: Pointer);
var
  Link: PPointer;
  Cell: PCell;
begin
  Lock(CellLock);
  Link := LinkTo(Obj);
  Cell := PCell(Link^);
  Link^ := Cell^.Next;
  Cell^.Target := nil;
  Dec(CellCount);
  PUInt32(Obj - 4)^ := ShapeOf(Obj) xor WeaklyReferenced;
  Unlock(CellLock);
  Release(Cell, @DropWeakCell);
end;

end.
