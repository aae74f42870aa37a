// Moving, filling, comparing and searching agree with plain loops, at every small size and offset.
program Bytes;

const
  Size = 400;

var
  Actual, Expected: array[0..Size - 1] of Byte;
  Faults: Int;

procedure Reset;
begin
  for var I := 0 to Size - 1 do
    Actual[I] := I * 7 + I div 256;
  Expected := Actual;
end;

procedure Compare;
begin
  for var I := 0 to Size - 1 do
    if Actual[I] <> Expected[I] then
      Inc(Faults);
end;

procedure Report(const Topic: string);
begin
  WriteLn(Topic, ' faults: ', Faults);
  Faults := 0;
end;

function SlowPos(const Sub, S: string): Int;
begin
  for var I := 0 to Length(S) - Length(Sub) do
  begin
    var J := 0;
    while (J < Length(Sub)) and (S[I + J] = Sub[J]) do
      Inc(J);
    if J = Length(Sub) then
      Exit(I);
  end;
  Result := -1;
end;

function SlowCompare(const A, B: string): Int;
begin
  for var I := 0 to High(A) do
    if (I < Length(B)) and (A[I] <> B[I]) then
      Exit(A[I] - B[I]);
  Result := Length(A) - Length(B);
end;

function RandomText(Count: Int): string;
begin
  for var I := 1 to Count do
    Result := Result + Chr(Ord('a') + Random(2) * 100);
end;

procedure Run;
const
  Targets: array of Int = (0, 63, 92, 99, 100, 101, 108, 133, 250);
var
  A, B: string;
begin
  for var Count := 0 to 140 do
    for var Target in Targets do
    begin
      Reset();
      for var I := 0 to Count - 1 do
        Expected[Target + I] := Actual[100 + I];
      Move(Actual[100], Actual[Target], Count);
      Compare();
    end;
  Report('move');
  for var Count := 0 to 300 do
  begin
    Reset();
    for var I := 0 to Count - 1 do
      Expected[3 + I] := 200;
    FillByte(Actual[3], Count, 200);
    Compare();
  end;
  Report('fill');
  for var Trial := 1 to 20000 do
  begin
    A := RandomText(Random(70));
    B := RandomText(Random(11));
    if Pos(B, A) <> SlowPos(B, A) then
      Inc(Faults);
  end;
  B := StringOfChar('a', 100000) + 'baaa';
  A := StringOfChar('a', 3000000);
  if (Pos(B, A) <> -1) or (Pos(B, A + B) <> Length(A)) then
    Inc(Faults);
  Report('search');
  for var Trial := 1 to 20000 do
  begin
    A := RandomText(Random(30));
    B := Copy(A, 0, Random(35)) + RandomText(Random(4));
    if (CompareStr(A, B) <> SlowCompare(A, B)) or ((A = B) <> (SlowCompare(A, B) = 0)) then
      Inc(Faults);
  end;
  Report('compare');
end;

begin
  Run();
end.
