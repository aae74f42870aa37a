// Blocks of every size keep their contents while others come, go and change size around them.
program Allocator;

const
  Slots = 500;

var
  Blocks: array[0..Slots - 1] of PChar;
  Sizes: array[0..Slots - 1] of Int;
  Faults: Int;

function RandomSize: Int;
begin
  Result := Random(2 shl Random(15));
  if Random(200) = 0 then
    Result := Random(3000000);
end;

procedure Verify(Slot, Count: Int);
begin
  var I := 0;
  while I < Count do
  begin
    if Blocks[Slot][I] <> (Slot and 255) then
      Inc(Faults);
    Inc(I, 1 + (Count - I) div 8);
  end;
end;

procedure Churn;
var
  Slot, Size: Int;
begin
  for var Step := 1 to 30000 do
  begin
    Slot := Random(Slots);
    Size := RandomSize();
    Verify(Slot, Sizes[Slot]);
    if Random(2) = 0 then
    begin
      FreeMem(Blocks[Slot]);
      Blocks[Slot] := GetMem(Size);
    end
    else
    begin
      Blocks[Slot] := ReallocMem(Blocks[Slot], Size);
      if Size < Sizes[Slot] then
        Sizes[Slot] := Size;
      Verify(Slot, Sizes[Slot]);
    end;
    if (Int(Blocks[Slot]) and 15) <> 0 then
      Inc(Faults);
    Sizes[Slot] := Size;
    FillByte(Blocks[Slot][0], Size, Slot);
  end;
  for var Block in Blocks do
    FreeMem(Block);
  WriteLn('faults: ', Faults);
end;

// Memory freed at one size must serve the next, so the addresses stay within about one batch.
procedure ReuseAcrossSizes;
const
  BatchBytes = 4000000;
var
  Batch: array of string;
  Pages: array of Boolean;
  Touched: Int;
begin
  SetLength(Pages, 1 shl 16);
  for var Step := 5 to 24 do
  begin
    SetLength(Batch, BatchBytes div (Step * 16));
    for var I := 0 to High(Batch) do
    begin
      Batch[I] := StringOfChar('x', Step * 16);
      Pages[(Int(Pointer(Batch[I])) shr 14) and High(Pages)] := True;
    end;
    Batch := nil;
  end;
  for var Used in Pages do
    Inc(Touched, Ord(Used));
  WriteLn('reused: ', Touched * 16384 < 5 * BatchBytes);
end;

procedure AskTooMuch;
var
  Numbers: array of Int;
  Text: string;
begin
  Numbers := [1, 2];
  try
    SetLength(Numbers, High(Int) div 4);
  except
    on E: EOutOfMemory do WriteLn(E.Message, ', and the array keeps ', Length(Numbers));
  end;
  Text := IntToStr(123);
  try
    SetLength(Text, High(Int));
  except
    on E: EOutOfMemory do WriteLn(E.Message, ', and the string keeps ', Text);
  end;
end;

begin
  ReuseAcrossSizes();
  Churn();
  AskTooMuch();
end.
