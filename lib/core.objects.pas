// Making, testing and destroying objects.
unit Core.Objects;

interface

const
  // The count while Destroy runs, so that using Self there cannot reach zero again.
  DyingCount = 1 shl 29;

type
  PAttributeEntry = ^TAttributeEntry;
  TAttributeEntry = record
    AttributeClass, Factory: Pointer;
  end;

  PMethodEntry = ^TMethodEntry;
  TMethodEntry = record
    Name, Address: Pointer;
    Attributes: PAttributeEntry;
    // A string, or nil, with a letter for each parameter: i (an ordinal that fits an Integer), I (any
    // other), b, s or ? (anything else). A function has one more ?.
    Signature: Pointer;
  end;

  PInterfaceEntry = ^TInterfaceEntry;
  TInterfaceEntry = record
    Identity, Methods: Pointer;
  end;

  // Ancestors lie before a class table, and virtual methods after it.
  PClassTable = ^TClassTable;
  TClassTable = record
    Size: Int;
    ReleaseFields, DestroyCode, Name: Pointer;
    Depth: Int;
    Interfaces: PInterfaceEntry;
    Methods: PMethodEntry;
    Attributes: PAttributeEntry;
  end;

var
  // Set once a thread has been started: TThread, and the code of its function(Obj, DestroyCode): Boolean,
  // which does what Destroying does for other objects.
  ThreadClass, DestroyThreadCode: Pointer;

// An object with count 1 and its class set. Size is the table's; the caller zeroes bytes 8 to Size.
[Allocates] function NewObject(Table: Pointer; Size: Int): Pointer; inline;
// An object with count 1 and zeroed fields.
[Allocates] function NewInstance(Table: Pointer): Pointer;
// The drop routine of objects, interfaces and closure environments.
[NoRaise] [NoInline] procedure DropObject(Obj: Pointer);
// Takes the place of DropObject for a new object that only a Pointer refers to, which then lives for good.
[NoRaise] [NoInline] procedure SpareObject(Obj: Pointer);
// Releases the fields of an object whose Destroy has run, and frees it.
[NoRaise] procedure FreeObject(Obj: Pointer); inline;
// The body of the drop routine of an array with counted elements.
[NoRaise] [NoInline] procedure DropElements(Elements, ReleaseCode: Pointer);

// Both are False for nil.
[NoRaise] function IsInstance(Obj, Table: Pointer): Boolean; inline;
[NoRaise] function ClassInherits(Table, Ancestor: Pointer): Boolean; inline;
// The object's method table for an interface; nil if it has none or is nil.
[NoRaise] [Allocates] function FindInterface(Obj, Identity: Pointer): Pointer;
[NoRaise] function NameOfClass(Table: Pointer): string;
[NoRaise] function AncestorAt(Table: Pointer; Depth: Int): PClassTable; inline;

implementation

uses
  Core.Intrinsics, Core.State, Core.Bytes, Core.Memory, Core.Weak, Core.Fatal;

const
  DeepestDrop = 1000;

type
  // A block whose drop was put off. ReleaseCode is nil for an object.
  PQueuedDrop = ^TQueuedDrop;
  TQueuedDrop = record
    Next: PQueuedDrop;
    Block, ReleaseCode: Pointer;
  end;

threadvar
  // Lets a long list be dropped when memory has run out.
  SpareDrop: TQueuedDrop;

function NewObject(Table: Pointer; Size: Int): Pointer;
begin
  Result := NewBlock((Size + 15) and -8, KindObject);
  PPointer(Result)^ := Table;
end;

function NewInstance(Table: Pointer): Pointer;
begin
  Result := NewObject(Table, PClassTable(Table)^.Size);
  FillBytes(Result + 8, PClassTable(Table)^.Size - 8, 0);
end;

// False if Destroy stored Self somewhere, so that the object must live on.
[NoRaise] function Destroying(Obj, Code: Pointer): Boolean; inline;
begin
  PInt32(Obj - 8)^ := DyingCount;
  CallCode1(Code, Obj);
  Result := (AtomicLoad32(Obj - 8) = DyingCount) or (AtomicAdd32(Obj - 8, -DyingCount) <= DyingCount);
end;

// Whether the object is to be freed.
[NoRaise] [NoInline] function RunDestroy(Obj, Code: Pointer): Boolean;
var
  Pending, Trace: Pointer;
begin
  Pending := ThisThread()^.Pending;
  Trace := ThisThread()^.Trace;
  ThisThread()^.Pending := nil;
  if IsInstance(Obj, ThreadClass) then
    Result := Byte(Int(CallCode2(DestroyThreadCode, Obj, Int(Code)))) <> 0
  else
    Result := Destroying(Obj, Code);
  if ThisThread()^.Pending <> nil then
    DieOfException('Exception in a destructor');
  ThisThread()^.Pending := Pending;
  ThisThread()^.Trace := Trace;
end;

procedure FreeObject(Obj: Pointer);
begin
  var Code := PClassTable(PPointer(Obj)^)^.ReleaseFields;
  if Code <> nil then
    CallCode1(Code, Obj);
  FreeBlock(Obj);
end;

[NoRaise] procedure FinishObject(Obj: Pointer); inline;
begin
  var Code := PClassTable(PPointer(Obj)^)^.DestroyCode;
  if (Code = nil) or RunDestroy(Obj, Code) then
    FreeObject(Obj);
end;

[NoRaise] procedure FinishElements(Elements, ReleaseCode: Pointer); inline;
begin
  CallCode2(ReleaseCode, Elements, PInt(Elements - 16)^);
  FreeSequence(Elements);
end;

[NoRaise] function NewQueuedDrop: PQueuedDrop;
var
  Pending: Pointer;
begin
  if SpareDrop.Block = nil then
    Exit(@SpareDrop);
  Pending := ThisThread()^.Pending;
  ThisThread()^.Pending := nil;
  try
    Result := PQueuedDrop(AllocateRaw(SizeOf(TQueuedDrop)));
  except
    DieOfMemory();
  end;
  ThisThread()^.Pending := Pending;
end;

[NoRaise] [NoInline] [Cold] procedure QueueDrop(Block, ReleaseCode: Pointer);
var
  Entry: PQueuedDrop;
begin
  Entry := NewQueuedDrop();
  Entry^.Block := Block;
  Entry^.ReleaseCode := ReleaseCode;
  Entry^.Next := PQueuedDrop(ThisThread()^.DropQueue);
  ThisThread()^.DropQueue := Entry;
end;

[NoRaise] [NoInline] [Cold] procedure DrainQueue;
var
  Entry: PQueuedDrop;
  Drop: TQueuedDrop;
begin
  while ThisThread()^.DropQueue <> nil do
  begin
    Entry := PQueuedDrop(ThisThread()^.DropQueue);
    Drop := Entry^;
    ThisThread()^.DropQueue := Drop.Next;
    Entry^.Block := nil;
    if Entry <> @SpareDrop then
      FreeRaw(Entry);
    if Drop.ReleaseCode = nil then
      FinishObject(Drop.Block)
    else
      FinishElements(Drop.Block, Drop.ReleaseCode);
  end;
end;

[NoRaise] procedure LeaveDrop(Depth: Int); inline;
begin
  if (Depth = 0) and (ThisThread()^.DropQueue <> nil) then
    DrainQueue();
  ThisThread()^.DropDepth := Depth;
end;

procedure SpareObject(Obj: Pointer);
begin
  PInt32(Obj - 8)^ := 1;
end;

procedure DropObject(Obj: Pointer);
var
  Depth: Int;
begin
  if (ShapeOf(Obj) and WeaklyReferenced) <> 0 then
    ClearWeak(Obj);
  Depth := ThisThread()^.DropDepth;
  if Depth >= DeepestDrop then
  begin
    QueueDrop(Obj, nil);
    Exit;
  end;
  ThisThread()^.DropDepth := Depth + 1;
  FinishObject(Obj);
  LeaveDrop(Depth);
end;

procedure DropElements(Elements, ReleaseCode: Pointer);
var
  Depth: Int;
begin
  Depth := ThisThread()^.DropDepth;
  if Depth >= DeepestDrop then
  begin
    QueueDrop(Elements, ReleaseCode);
    Exit;
  end;
  ThisThread()^.DropDepth := Depth + 1;
  FinishElements(Elements, ReleaseCode);
  LeaveDrop(Depth);
end;

function AncestorAt(Table: Pointer; Depth: Int): PClassTable;
begin
  Result := PClassTable(PPointer(Table - 8 - 8 * Depth)^);
end;

[NoRaise] function Descends(Table, Ancestor: Pointer): Boolean; inline;
var
  Depth: Int;
begin
  if Table = Ancestor then
    Exit(True);
  Depth := PClassTable(Ancestor)^.Depth;
  Result := (PClassTable(Table)^.Depth > Depth) and (Pointer(AncestorAt(Table, Depth)) = Ancestor);
end;

function IsInstance(Obj, Table: Pointer): Boolean;
begin
  Result := (Obj <> nil) and (Table <> nil) and Descends(PPointer(Obj)^, Table);
end;

function ClassInherits(Table, Ancestor: Pointer): Boolean;
begin
  Result := (Table <> nil) and (Ancestor <> nil) and Descends(Table, Ancestor);
end;

function FindInterface(Obj, Identity: Pointer): Pointer;
var
  Entry: PInterfaceEntry;
begin
  if Obj = nil then
    Exit(nil);
  Entry := PClassTable(PPointer(Obj)^)^.Interfaces;
  if Entry <> nil then
    while Entry^.Identity <> nil do
    begin
      if Entry^.Identity = Identity then
        Exit(Entry^.Methods);
      Inc(Entry, SizeOf(TInterfaceEntry));
    end;
end;

function NameOfClass(Table: Pointer): string;
begin
  if Table <> nil then
    Result := string(PClassTable(Table)^.Name);
end;

end.
