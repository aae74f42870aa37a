// The allocator's front. Small blocks of one size are cut from a page, and each thread pushes and pops
// its own lists of them with no bookkeeping. Only when the heap is about to grow does a sweep sort
// the free blocks by page, so that empty pages can serve other sizes.
//
// Routines here take and give the address of a block's contents, unless they say Block.
unit Core.Memory;

interface

uses
  Core.State, Core.Heap;

const
  // The low bits of a shape.
  KindRaw = 0;
  KindString = 1;
  KindArray = 2;
  KindObject = 3;
  KindMask = 3;
  WeaklyReferenced = 4;
  // The runtime's own raw memory, which is never reported as a leak.
  KindInternal = 4;

  PageSize = 16384;

type
  PFreeBlock = ^TFreeBlock;
  TFreeBlock = record
    // Only the head of a shared list has a NextList.
    Next, NextList: PFreeBlock;
  end;

  // Its size puts contents after an 8-byte header on a multiple of 16.
  PPage = ^TPage;
  TPage = record
    Tag: array[0..1] of Int;
    BlockSize: Int32;
    // These three are used during a sweep.
    FreeCount: Int32;
    FreeBlocks: PFreeBlock;
    Next: PPage;
  end;

var
  // Lists that belong to no thread, by size div 8.
  SharedLists: array[0..SmallLimit div 8] of PFreeBlock;

[NoRaise] function ShapeOf(Memory: Pointer): Int; inline;
[NoRaise] function IsUnique(Memory: Pointer): Boolean; inline;

// Objects and raw memory have an 8-byte header. Size counts it, and is a multiple of 8 from 16 up.
function NewBlock(Size, Kind: Int): Pointer; inline;
[NoRaise] procedure FreeBlock(Memory: Pointer); inline;

// Strings and arrays have a 16-byte header, whose length the caller sets.
function NewSequence(Bytes, Kind: Int): Pointer; inline;
[Allocates] function NewZeroedSequence(Bytes, Kind: Int): Pointer;
[NoRaise] procedure FreeSequence(Memory: Pointer); inline;
// Whether the contents can grow to Bytes where they are. It may say no for a block of over 4 GiB.
[NoRaise] function HasRoom(Memory: Pointer; Bytes: Int): Boolean; inline;
// Makes an unshared sequence suit Bytes, keeping its length and first Kept bytes. Growth leaves room for more.
function ResizeSequence(Memory: Pointer; Kept, Bytes: Int): Pointer;
// 0 for nil.
[NoRaise] function SequenceCapacity(Memory: Pointer): Int;
// Zeroes from First to Limit in a block that has just been made, or grown from OldCapacity.
[NoRaise] procedure ZeroNew(Memory: Pointer; First, Limit, OldCapacity: Int); inline;

function AllocateRaw(Size: Int; Kind: Int = KindRaw): Pointer;
// New: Size zeroed bytes.
[Allocates] function AllocateZeroed(Size: Int): Pointer;
function ReallocateRaw(Memory: Pointer; Size: Int): Pointer;
// Dispose, once the target's fields are released. Accepts nil.
[NoRaise] procedure FreeRaw(Memory: Pointer);

// Hands the thread's lists to the other threads.
[NoRaise] [NoInline] procedure ShareLists;

implementation

uses
  Core.Bytes, Core.Errors;

const
  LargeHeader = ChunkHeader + 16;
  LargestShape = $FFFFFFF8;
  LargestBlock = 1 shl 47;
  // A thread that frees what others allocate shares its lists this often.
  ShareInterval = 256 * 1024;
  FirstSweep = 512 * 1024;

var
  HeapLock: TMutex;
  SweepAt: Int = FirstSweep;

function ShapeOf(Memory: Pointer): Int;
begin
  Result := PUInt32(Memory - 4)^;
end;

function IsUnique(Memory: Pointer): Boolean;
begin
  Result := PInt32(Memory - 8)^ = 1;
end;

[NoRaise] procedure SetHeader(Memory: Pointer; Shape: Int); inline;
begin
  PInt(Memory - 8)^ := (Shape shl 32) or 1;
end;

[NoRaise] procedure ShareList(List: PFreeBlock; Index: Int); inline;
begin
  List^.NextList := SharedLists[Index];
  SharedLists[Index] := List;
end;

[NoRaise] procedure MoveListsToShared;
var
  Index: Int;
begin
  for Index := 0 to High(SharedLists) do
    if ThisThread()^.Lists[Index] <> nil then
    begin
      ShareList(PFreeBlock(ThisThread()^.Lists[Index]), Index);
      ThisThread()^.Lists[Index] := nil;
    end;
  for Index := 0 to LastSpareBin do
    if ThisThread()^.Spares[Index] <> nil then
    begin
      GiveChunk(PChunk(ThisThread()^.Spares[Index]));
      ThisThread()^.Spares[Index] := nil;
    end;
  ThisThread()^.Freed := 0;
end;

procedure ShareLists;
begin
  Lock(HeapLock);
  MoveListsToShared();
  Unlock(HeapLock);
end;

// Moves the shared blocks of one size to their pages, and gives those pages.
[NoRaise] function SortByPage(Index: Int): PPage;
var
  Block, Next: PFreeBlock;
  Page: PPage;
begin
  while SharedLists[Index] <> nil do
  begin
    Block := SharedLists[Index];
    SharedLists[Index] := Block^.NextList;
    repeat
      Next := Block^.Next;
      Page := PPage(Int(Block) and -PageSize);
      if Page^.FreeCount = 0 then
      begin
        Page^.FreeBlocks := nil;
        Page^.Next := Result;
        Result := Page;
      end;
      Inc(Page^.FreeCount);
      Block^.Next := Page^.FreeBlocks;
      Page^.FreeBlocks := Block;
      Block := Next;
    until Block = nil;
  end;
end;

[NoRaise] [NoInline] procedure Sweep;
var
  Index: Int;
  Page, Next: PPage;
begin
  MoveListsToShared();
  for Index := 0 to High(SharedLists) do
  begin
    Page := SortByPage(Index);
    while Page <> nil do
    begin
      Next := Page^.Next;
      if (Page^.FreeCount + 1) * Page^.BlockSize > PageSize - SizeOf(TPage) then
        GiveChunk(PChunk(Page))
      else
      begin
        Page^.FreeCount := 0;
        ShareList(Page^.FreeBlocks, Index);
      end;
      Page := Next;
    end;
  end;
end;

// Sweeps are an eighth of the heap apart, which bounds both their cost and the memory that idle lists hold.
[NoRaise] procedure SweepBeforeGrowing(Growth: Int);
var
  Next: Int;
begin
  if BytesInUse + Growth <= SweepAt then
    Exit;
  Sweep();
  Next := BytesInUse + Growth;
  Inc(Next, Next shr 3 + FirstSweep div 2);
  if Next > SweepAt then
    SweepAt := Next;
end;

function LockedTake(Size, Alignment, Flags: Int): PChunk;
var
  OldSweepAt: Int;
begin
  Lock(HeapLock);
  OldSweepAt := SweepAt;
  SweepBeforeGrowing(Size);
  Result := TakeChunk(Size, Alignment);
  if Result = nil then
  begin
    SweepAt := OldSweepAt;
    Sweep();
    Result := TakeChunk(Size, Alignment);
  end;
  if Result <> nil then
    Result^.SizeAndFlags := Result^.SizeAndFlags or Flags;
  Unlock(HeapLock);
  if Result = nil then
    RaiseOutOfMemory();
end;

// A list of free blocks, for a thread that has none of this size.
[NoInline] [Cold] [Allocates] function Refill(Size: Int): Pointer;
var
  Page: PPage;
  Block, Last: Pointer;
begin
  Lock(HeapLock);
  Result := SharedLists[Size shr 3];
  if Result <> nil then
    SharedLists[Size shr 3] := PFreeBlock(Result)^.NextList;
  Unlock(HeapLock);
  if Result <> nil then
    Exit;
  Page := PPage(LockedTake(PageSize, PageSize, ChunkPage));
  Page^.BlockSize := Size;
  Page^.FreeCount := 0;
  Result := Pointer(Page) + SizeOf(TPage);
  Last := Pointer(Page) + PageSize - 2 * Size;
  Block := Result;
  while Int(Block) <= Int(Last) do
  begin
    PPointer(Block)^ := Block + Size;
    Block := Block + Size;
  end;
  PPointer(Block)^ := nil;
end;

[NoRaise] function ListOf(Size: Int): PPointer; inline;
begin
  Result := PPointer(Pointer(@ThisThread()^.Lists) + Size);
end;

function PopBlock(Size: Int): Pointer; inline;
begin
  Result := ListOf(Size)^;
  if Result = nil then
    Result := Refill(Size);
  ListOf(Size)^ := PPointer(Result)^;
end;

[NoRaise] [NoInline] procedure CountFreed(Size: Int);
begin
  Inc(ThisThread()^.Freed, Size);
  if ThisThread()^.Freed > ShareInterval then
    ShareLists();
end;

[NoRaise] procedure PushBlock(Block: Pointer; Size: Int); inline;
begin
  PPointer(Block)^ := ListOf(Size)^;
  ListOf(Size)^ := Block;
  if ImageHas(ImageThreaded) then
    CountFreed(Size);
end;

[NoRaise] function ChunkOf(Memory: Pointer): PChunk; inline;
begin
  Result := PChunk(Memory - LargeHeader);
end;

[NoRaise] function ContentsOf(Chunk: PChunk; Kind: Int): Pointer;
var
  Size: Int;
begin
  Size := ChunkSize(Chunk) - ChunkHeader;
  if Size > LargestShape then
    Size := LargestShape;
  Result := Pointer(Chunk) + LargeHeader;
  SetHeader(Result, Size or Kind);
end;

function ChunkSizeFor(Bytes: Int): Int; inline;
begin
  if UInt64(Bytes) > LargestBlock then
    RaiseOutOfMemory();
  Result := (Bytes + LargeHeader + 15) and -16;
end;

// A spare of Size's own bin may be too small, but one of the next never is.
[NoRaise] function TakeSpare(Size: Int): PChunk;
begin
  for var Bin := BinOf(Size) to BinOf(Size) + 1 do
    if Bin <= LastSpareBin then
    begin
      Result := PChunk(ThisThread()^.Spares[Bin]);
      if (Result <> nil) and (ChunkSize(Result) >= Size) then
      begin
        ThisThread()^.Spares[Bin] := nil;
        Exit;
      end;
    end;
  Result := nil;
end;

// Gives the chunk that is left over, or nil.
[NoRaise] function KeepSpare(Chunk: PChunk): PChunk;
begin
  var Bin := BinOf(ChunkSize(Chunk));
  if (Bin > LastSpareBin) or ((Chunk^.SizeAndFlags and ChunkMapped) <> 0) then
    Exit(Chunk);
  Result := PChunk(ThisThread()^.Spares[Bin]);
  ThisThread()^.Spares[Bin] := Chunk;
end;

[NoInline] function NewLarge(Bytes, Kind: Int): Pointer;
var
  Chunk: PChunk;
begin
  if ImageHas(ImageThreaded) then
    Chunk := TakeSpare(ChunkSizeFor(Bytes));
  if Chunk = nil then
    Chunk := LockedTake(ChunkSizeFor(Bytes), 16, 0);
  Result := ContentsOf(Chunk, Kind);
end;

[NoRaise] [NoInline] procedure FreeLarge(Memory: Pointer);
begin
  var Chunk := ChunkOf(Memory);
  if ImageHas(ImageThreaded) then
    Chunk := KeepSpare(Chunk);
  if Chunk = nil then
    Exit;
  Lock(HeapLock);
  GiveChunk(Chunk);
  Unlock(HeapLock);
end;

[NoRaise] function IsLarge(Memory: Pointer): Boolean; inline;
begin
  Result := ShapeOf(Memory) >= SmallLimit + 8;
end;

[NoRaise] function Capacity(Memory: Pointer; SmallHeader: Int): Int;
begin
  if IsLarge(Memory) then
    Exit(ChunkSize(ChunkOf(Memory)) - LargeHeader);
  Result := (ShapeOf(Memory) and -8) - SmallHeader;
end;

// Resizes a large block to another large size without copying, or gives nil.
function ResizeLarge(Memory: Pointer; Bytes: Int): Pointer;
var
  Size, Kind: Int;
  Chunk: PChunk;
begin
  if not IsLarge(Memory) or (Bytes <= SmallLimit) then
    Exit(nil);
  Size := ChunkSizeFor(Bytes);
  Kind := ShapeOf(Memory) and 7;
  Lock(HeapLock);
  SweepBeforeGrowing(Size - ChunkSize(ChunkOf(Memory)));
  Chunk := ResizeChunk(ChunkOf(Memory), Size);
  Unlock(HeapLock);
  if Chunk <> nil then
    Result := ContentsOf(Chunk, Kind);
end;

function SequenceCapacity(Memory: Pointer): Int;
begin
  if Memory <> nil then
    Result := Capacity(Memory, 16);
end;

// Pages that the kernel has just mapped are left untouched, so they cost nothing until they are used.
procedure ZeroNew(Memory: Pointer; First, Limit, OldCapacity: Int);
begin
  if IsLarge(Memory) and ((ChunkOf(Memory)^.SizeAndFlags and ChunkMapped) <> 0) and (Limit > OldCapacity) then
    Limit := OldCapacity;
  FillBytes(Memory + First, Limit - First, 0);
end;

function NewBlock(Size, Kind: Int): Pointer;
begin
  if Size > SmallLimit then
    Exit(NewLarge(Size - 8, Kind));
  Result := PopBlock(Size) + 8;
  SetHeader(Result, Size or Kind);
end;

[NoRaise] procedure FreeWithHeader(Memory: Pointer; SmallHeader: Int); inline;
var
  Size: Int;
begin
  Size := ShapeOf(Memory) and -8;
  if Size <= SmallLimit then
    PushBlock(Memory - SmallHeader, Size)
  else
    FreeLarge(Memory);
end;

procedure FreeBlock(Memory: Pointer);
begin
  FreeWithHeader(Memory, 8);
end;

function NewSequence(Bytes, Kind: Int): Pointer;
var
  Size: Int;
begin
  if UInt64(Bytes) > SmallLimit - 16 then
    Exit(NewLarge(Bytes, Kind));
  Size := (Bytes + 31) and -16;
  Result := PopBlock(Size) + 16;
  SetHeader(Result, Size + Kind);
end;

function NewZeroedSequence(Bytes, Kind: Int): Pointer;
begin
  Result := NewSequence(Bytes, Kind);
  ZeroNew(Result, 0, (Bytes + 15) and -16, 0);
end;

procedure FreeSequence(Memory: Pointer);
begin
  FreeWithHeader(Memory, 16);
end;

function HasRoom(Memory: Pointer; Bytes: Int): Boolean;
begin
  Result := Bytes <= (ShapeOf(Memory) and -8) - 16;
end;

// The capacity that should hold Bytes next: the same, unless that is too small or mostly waste.
[NoRaise] function NextCapacity(Old, Bytes: Int): Int; inline;
begin
  Result := Old;
  if Bytes > Old then
  begin
    // Large blocks often grow where they are, so they need less to spare.
    Inc(Result, Old shr (1 + Ord(Old > SmallLimit)) + 16);
    if Result < Bytes then
      Result := Bytes;
  end
  else if Bytes + 64 < Old shr 1 then
    Result := Bytes;
end;

function ResizeSequence(Memory: Pointer; Kept, Bytes: Int): Pointer;
var
  Old: Int;
begin
  if Bytes < 0 then
    RaiseOutOfMemory();
  Old := Capacity(Memory, 16);
  Bytes := NextCapacity(Old, Bytes);
  if Bytes = Old then
    Exit(Memory);
  if Old > SmallLimit then
    Result := ResizeLarge(Memory, Bytes);
  if Result <> nil then
    Exit;
  Result := NewSequence(Bytes, ShapeOf(Memory) and KindMask);
  PInt(Result - 16)^ := PInt(Memory - 16)^;
  MoveBytes(Memory, Result, Kept);
  FreeSequence(Memory);
end;

function AllocateRaw(Size: Int; Kind: Int): Pointer;
begin
  if UInt64(Size) > SmallLimit - 8 then
    Exit(NewLarge(Size, Kind));
  Result := NewBlock((Size + 23) and -16, Kind);
end;

function AllocateZeroed(Size: Int): Pointer;
begin
  Result := AllocateRaw(Size);
  ZeroNew(Result, 0, Size, 0);
end;

function ReallocateRaw(Memory: Pointer; Size: Int): Pointer;
var
  Old: Int;
begin
  if Memory = nil then
    Exit(AllocateRaw(Size));
  Old := Capacity(Memory, 8);
  Size := NextCapacity(Old, Size);
  if Size = Old then
    Exit(Memory);
  Result := ResizeLarge(Memory, Size);
  if Result <> nil then
    Exit;
  Result := AllocateRaw(Size, ShapeOf(Memory) and 7);
  if Old > Size then
    Old := Size;
  MoveBytes(Memory, Result, Old);
  FreeRaw(Memory);
end;

procedure FreeRaw(Memory: Pointer);
begin
  if Memory <> nil then
    FreeBlock(Memory);
end;

end.
