// The --debug report. It walks the heap at exit, so tracking costs a running program nothing.
unit Core.Leaks;

interface

// Lists the blocks that are still allocated, and says whether there are any. No other thread may be running.
[NoRaise] function ReportLeaks: Boolean;

implementation

uses
  Core.Heap, Core.Memory, Core.Objects, Core.Fatal;

const
  LastTally = 63;

type
  // Table is nil but for objects.
  TTally = record
    Kind, Count, Bytes: Int;
    Table: Pointer;
  end;

var
  Tallies: array[0..LastTally] of TTally;

[NoRaise] procedure CountBlock(Memory: Pointer);
var
  Shape, Kind, I: Int;
  Table: Pointer;
begin
  Shape := ShapeOf(Memory);
  if (Shape = 0) or ((Shape and 7) = KindInternal) then
    Exit;
  Kind := Shape and KindMask;
  if Kind = KindObject then
    Table := PPointer(Memory)^;
  while (I < LastTally) and (Tallies[I].Count > 0) and ((Tallies[I].Kind <> Kind) or (Tallies[I].Table <> Table)) do
    Inc(I);
  Tallies[I].Kind := Kind;
  Tallies[I].Table := Table;
  Inc(Tallies[I].Count);
  Inc(Tallies[I].Bytes, Shape and -8);
end;

// Empties the free lists, and wipes the headers of their blocks.
[NoRaise] procedure WipeFreeBlocks;
var
  Index: Int;
  Block, Next: PFreeBlock;
begin
  ShareLists();
  for Index := 0 to High(SharedLists) do
    while SharedLists[Index] <> nil do
    begin
      Block := SharedLists[Index];
      SharedLists[Index] := Block^.NextList;
      repeat
        Next := Block^.Next;
        Block^.Next := nil;
        Block^.NextList := nil;
        Block := Next;
      until Block = nil;
    end;
end;

[NoRaise] procedure CountPage(Page: PPage);
var
  Offset: Int;
  Block: Pointer;
begin
  Offset := SizeOf(TPage);
  while Offset + Page^.BlockSize <= PageSize do
  begin
    Block := Pointer(Page) + Offset;
    // A block starts with a shape, or with a length whose high half is zero.
    if ShapeOf(Block + 8) <> 0 then
      CountBlock(Block + 8)
    else
      CountBlock(Block + 16);
    Inc(Offset, Page^.BlockSize);
  end;
end;

[NoRaise] procedure CountMapping(Mapping: PMapping);
var
  Chunk: PChunk;
begin
  Chunk := PChunk(Pointer(Mapping) + SizeOf(TMapping));
  while ChunkSize(Chunk) > 0 do
  begin
    if (Chunk^.SizeAndFlags and ChunkPage) <> 0 then
      CountPage(PPage(Chunk))
    else if (Chunk^.SizeAndFlags and ChunkUsed) <> 0 then
      CountBlock(Pointer(Chunk) + ChunkHeader + 16);
    if (Chunk^.SizeAndFlags and ChunkMapped) <> 0 then
      Exit;
    Inc(Chunk, ChunkSize(Chunk));
  end;
end;

[NoRaise] function Describe(I: Int): string;
begin
  if I = LastTally then
    Exit('other');
  case Tallies[I].Kind of
    KindRaw: Result := 'GetMem or New';
    KindString: Result := 'string';
    KindArray: Result := 'dynamic array';
    KindObject: Result := NameOfClass(Tallies[I].Table);
  end;
  if Result = '' then
    Result := 'closure';
end;

function ReportLeaks: Boolean;
var
  Mapping: PMapping;
  I: Int;
begin
  WipeFreeBlocks();
  Mapping := Mappings;
  while Mapping <> nil do
  begin
    CountMapping(Mapping);
    Mapping := Mapping^.Next;
  end;
  Result := Tallies[0].Count > 0;
  if Result then
    Report('Memory leaked at exit:' + LineEnding);
  for I := 0 to LastTally do
    if Tallies[I].Count > 0 then
    begin
      Report('  ');
      ReportNumber(Tallies[I].Count);
      Report(' x ');
      Report(Describe(I));
      Report(', ');
      ReportNumber(Tallies[I].Bytes);
      Report(' bytes' + LineEnding);
    end;
end;

end.
