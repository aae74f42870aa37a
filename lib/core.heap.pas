// The allocator's back: chunks of any size, cut from segments or mapped alone. A freed chunk joins
// its free neighbours and waits in a bin for its size. Callers hold the allocator's lock.
unit Core.Heap;

interface

const
  ChunkUsed = 1;
  // The chunk is a page of small blocks.
  ChunkPage = 2;
  // The chunk has a mapping of its own, which starts out zeroed.
  ChunkMapped = 4;
  // The chunk is free, and the kernel has its pages.
  ChunkReturned = 8;
  ChunkHeader = 16;

type
  PChunk = ^TChunk;
  TChunk = record
    // The size of the chunk before this one; 0 for the first.
    Before: Int;
    SizeAndFlags: Int;
    // Only while it is free.
    Next, Previous: PChunk;
  end;

  // A segment or a lone chunk. Chunks follow it, and one of size 0 ends a segment.
  PMapping = ^TMapping;
  TMapping = record
    Next, Previous: PMapping;
    // Puts the elements of a lone array at the start of a cache line.
    Padding: array[0..1] of Int;
  end;

var
  Mappings: PMapping;
  BytesInUse: Int;

[NoRaise] function ChunkSize(Chunk: PChunk): Int; inline;
// From 0 to 63: four for each power of two from 512 up.
[NoRaise] function BinOf(Size: Int): Int; inline;
// Size counts the header and is a multiple of 16, and Alignment is a power of two. Gives nil if there is no memory.
[NoRaise] function TakeChunk(Size, Alignment: Int): PChunk;
[NoRaise] procedure GiveChunk(Chunk: PChunk);
// Changes a chunk's size without copying, or gives nil.
[NoRaise] function ResizeChunk(Chunk: PChunk; Size: Int): PChunk;

implementation

uses
  Core.Intrinsics, Core.Linux;

const
  Megabyte = 1 shl 20;
  SegmentSize = 64 * Megabyte;
  // Below these sizes, rounding up to huge pages would waste too large a share.
  HugeHeap = 8 * Megabyte;
  HugeChunk = 4 * Megabyte;
  SmallestChunk = 32;
  SmallestRemainder = 256;
  LastBin = 63;
  TriesPerBin = 4;
  // The largest page size of any supported kernel.
  KernelPage = 65536;
  AdviseDontNeed = 4;
  AdviseHugePages = 14;
  RemapMayMove = 1;

var
  Bins: array[0..LastBin] of PChunk;
  FilledBins: UInt64;
  HasSegment: Boolean;
  // Chunks this large are mapped alone. It rises as they are freed, so a loop stops paying for page faults.
  MapThreshold: Int = Megabyte;

function ChunkSize(Chunk: PChunk): Int;
begin
  Result := Chunk^.SizeAndFlags and -16;
end;

[NoRaise] function ChunkAt(Chunk: PChunk; Offset: Int): PChunk; inline;
begin
  Result := PChunk(Pointer(Chunk) + Offset);
end;

function BinOf(Size: Int): Int;
var
  Log: Int;
begin
  Log := 63 - LeadingZeros(UInt64(Size));
  Result := (Log - 9) * 4 + ((Size shr (Log - 2)) and 3) + 1;
  if Result < 0 then
    Result := 0
  else if Result > LastBin then
    Result := LastBin;
end;

[NoRaise] procedure SetSize(Chunk: PChunk; Size, Flags: Int); inline;
begin
  Chunk^.SizeAndFlags := Size or Flags;
  ChunkAt(Chunk, Size)^.Before := Size;
end;

[NoRaise] procedure Enbin(Chunk: PChunk; Size, Flags: Int);
var
  Bin: Int;
begin
  SetSize(Chunk, Size, Flags);
  Bin := BinOf(Size);
  Chunk^.Previous := nil;
  Chunk^.Next := Bins[Bin];
  if Chunk^.Next <> nil then
    Chunk^.Next^.Previous := Chunk;
  Bins[Bin] := Chunk;
  FilledBins := FilledBins or (UInt64(1) shl Bin);
end;

[NoRaise] procedure Unbin(Chunk: PChunk);
var
  Bin: Int;
begin
  if Chunk^.Next <> nil then
    Chunk^.Next^.Previous := Chunk^.Previous;
  if Chunk^.Previous <> nil then
    Chunk^.Previous^.Next := Chunk^.Next
  else
  begin
    Bin := BinOf(ChunkSize(Chunk));
    Bins[Bin] := Chunk^.Next;
    if Chunk^.Next = nil then
      FilledBins := FilledBins xor (UInt64(1) shl Bin);
  end;
end;

// Uses Size of the Available bytes at Chunk, and bins the rest with RestFlags.
[NoRaise] procedure Occupy(Chunk: PChunk; Size, Available, RestFlags: Int);
begin
  if Available - Size < SmallestRemainder then
    Size := Available
  else
    Enbin(ChunkAt(Chunk, Size), Available - Size, RestFlags);
  SetSize(Chunk, Size, ChunkUsed);
  Inc(BytesInUse, Size);
end;

[NoRaise] function TakeFromBins(Size, Alignment: Int): PChunk;
var
  Candidates: UInt64;
  Tries, Lead, Available, Flags: Int;
begin
  Candidates := FilledBins and (High(UInt64) shl BinOf(Size));
  while Candidates <> 0 do
  begin
    Result := Bins[TrailingZeros(Candidates)];
    Tries := TriesPerBin;
    while (Result <> nil) and (Tries > 0) do
    begin
      Lead := -Int(Result) and (Alignment - 1);
      if (Lead > 0) and (Lead < SmallestChunk) then
        Inc(Lead, Alignment);
      Available := ChunkSize(Result) - Lead;
      if Available >= Size then
      begin
        Flags := Result^.SizeAndFlags and ChunkReturned;
        Unbin(Result);
        if Lead > 0 then
          Enbin(Result, Lead, Flags);
        Result := ChunkAt(Result, Lead);
        Occupy(Result, Size, Available, Flags);
        Exit;
      end;
      Result := Result^.Next;
      Dec(Tries);
    end;
    Candidates := Candidates and (Candidates - 1);
  end;
  Result := nil;
end;

// Hands the pages of large free chunks back, before asking the kernel for others.
[NoRaise] procedure ReturnFreeChunks;
var
  Bin, First, Last: Int;
  Chunk: PChunk;
begin
  for Bin := BinOf(4 * KernelPage) to LastBin do
  begin
    Chunk := Bins[Bin];
    while Chunk <> nil do
    begin
      if (Chunk^.SizeAndFlags and ChunkReturned) = 0 then
      begin
        First := (Int(Chunk) + SizeOf(TChunk) + KernelPage - 1) and -KernelPage;
        Last := (Int(Chunk) + ChunkSize(Chunk)) and -KernelPage;
        Syscall(SysMadvise, First, Last - First, AdviseDontNeed);
        Chunk^.SizeAndFlags := Chunk^.SizeAndFlags or ChunkReturned;
      end;
      Chunk := Chunk^.Next;
    end;
  end;
end;

// Lists a new mapping, and gives its first chunk.
[NoRaise] function Enlist(Mapping: PMapping): PChunk;
begin
  Mapping^.Previous := nil;
  Mapping^.Next := Mappings;
  if Mappings <> nil then
    Mappings^.Previous := Mapping;
  Mappings := Mapping;
  Result := PChunk(Pointer(Mapping) + SizeOf(TMapping));
end;

// Takes a lone chunk's mapping off the list, and gives it.
[NoRaise] function Unlist(Chunk: PChunk): PMapping;
begin
  Dec(BytesInUse, ChunkSize(Chunk));
  Result := PMapping(Pointer(Chunk) - SizeOf(TMapping));
  if Result^.Next <> nil then
    Result^.Next^.Previous := Result^.Previous;
  if Result^.Previous <> nil then
    Result^.Previous^.Next := Result^.Next
  else
    Mappings := Result^.Next;
end;

[NoRaise] function MappingSize(Size: Int): Int; inline;
begin
  Result := (Size + SizeOf(TMapping) + KernelPage - 1) and -KernelPage;
end;

[NoRaise] function LoneChunk(Mapping: Pointer; Size: Int): PChunk;
begin
  if Mapping = nil then
    Exit(nil);
  if Size >= HugeChunk then
    Syscall(SysMadvise, Int(Mapping), Size, AdviseHugePages);
  Result := Enlist(PMapping(Mapping));
  Result^.SizeAndFlags := (Size - SizeOf(TMapping)) or ChunkUsed or ChunkMapped;
  Inc(BytesInUse, ChunkSize(Result));
end;

// Adds a segment with room for Needed bytes: a smaller one than usual if address space is short.
[NoRaise] function AddSegment(Needed: Int): Boolean;
var
  Size, Ordinary: Int;
  Segment: Pointer;
  Chunk: PChunk;
begin
  Size := SegmentSize;
  Segment := MapMemory(Size);
  if Segment = nil then
  begin
    Size := MappingSize(Needed + Megabyte);
    Segment := MapMemory(Size);
    if Segment = nil then
      Exit(False);
  end;
  if not HasSegment then
    Ordinary := HugeHeap;
  HasSegment := True;
  // The end marker is written now, and should not cost a huge page.
  if Size > Ordinary + KernelPage then
    Syscall(SysMadvise, Int(Segment) + Ordinary, Size - Ordinary - KernelPage, AdviseHugePages);
  Chunk := Enlist(PMapping(Segment));
  Dec(Size, SizeOf(TMapping) + ChunkHeader);
  ChunkAt(Chunk, Size)^.SizeAndFlags := ChunkUsed;
  Enbin(Chunk, Size, ChunkReturned);
  Result := True;
end;

function TakeChunk(Size, Alignment: Int): PChunk;
begin
  if Size >= MapThreshold then
  begin
    ReturnFreeChunks();
    Exit(LoneChunk(MapMemory(MappingSize(Size)), MappingSize(Size)));
  end;
  Result := TakeFromBins(Size, Alignment);
  if Result = nil then
  begin
    ReturnFreeChunks();
    if AddSegment(Size) then
      Result := TakeFromBins(Size, Alignment);
  end;
end;

// The size of the chunk after this one, which leaves its bin, if it is free; otherwise 0.
[NoRaise] function AbsorbNext(Chunk: PChunk): Int;
var
  Next: PChunk;
begin
  Next := ChunkAt(Chunk, ChunkSize(Chunk));
  if (Next^.SizeAndFlags and ChunkUsed) = 0 then
  begin
    Unbin(Next);
    Result := ChunkSize(Next);
  end;
end;

procedure GiveChunk(Chunk: PChunk);
var
  Size: Int;
  Previous: PChunk;
begin
  Size := ChunkSize(Chunk);
  if (Chunk^.SizeAndFlags and ChunkMapped) <> 0 then
  begin
    if (Size >= MapThreshold) and (Size < SegmentSize div 4) then
      MapThreshold := Size + 1;
    Syscall(SysMunmap, Int(Unlist(Chunk)), MappingSize(Size));
    Exit;
  end;
  Dec(BytesInUse, Size);
  Inc(Size, AbsorbNext(Chunk));
  Previous := ChunkAt(Chunk, -Chunk^.Before);
  if (Previous^.SizeAndFlags and ChunkUsed) = 0 then
  begin
    Unbin(Previous);
    Inc(Size, ChunkSize(Previous));
    Chunk := Previous;
  end;
  Enbin(Chunk, Size, 0);
end;

[NoRaise] function Remap(Chunk: PChunk; Size: Int): PChunk;
var
  OldSize, Address: Int;
  Mapping: PMapping;
begin
  ReturnFreeChunks();
  OldSize := MappingSize(ChunkSize(Chunk));
  Mapping := Unlist(Chunk);
  Address := Syscall(SysMremap, Int(Mapping), OldSize, MappingSize(Size), RemapMayMove);
  if Address > 0 then
    Exit(LoneChunk(Pointer(Address), MappingSize(Size)));
  LoneChunk(Mapping, OldSize);
  Result := nil;
end;

function ResizeChunk(Chunk: PChunk; Size: Int): PChunk;
var
  OldSize: Int;
  Next: PChunk;
begin
  if (Chunk^.SizeAndFlags and ChunkMapped) <> 0 then
  begin
    if Size < KernelPage then
      Exit(nil);
    Exit(Remap(Chunk, Size));
  end;
  OldSize := ChunkSize(Chunk);
  Next := ChunkAt(Chunk, OldSize);
  if (Size > OldSize) and (((Next^.SizeAndFlags and ChunkUsed) <> 0) or (OldSize + ChunkSize(Next) < Size) or
    (Size >= MapThreshold)) then
    Exit(nil);
  Dec(BytesInUse, OldSize);
  Occupy(Chunk, Size, OldSize + AbsorbNext(Chunk), 0);
  Result := Chunk;
end;

end.
