// Loop shapes that random programs seldom make, each over every length round a vector's width.
program Lanes;

type
  TPoint = record X, Y: Double end;
  TShape = class
    function Step(const P: TPoint): TPoint; virtual; begin Result.X := P.X + 1; Result.Y := P.Y end;
  end;
  TRising = class(TShape)
    function Step(const P: TPoint): TPoint; override; begin Result.X := P.X; Result.Y := P.Y + 2 end;
  end;
  TGrid = array of array of Integer;

var Singles: array[0..39] of Single; Doubles: array[0..39] of Double; Words: array[0..39] of Word;
  Integers: array[0..199] of Integer; Total: Int;

procedure Note(N: Int); begin Total := (Total * 31 + N) mod 1000000007 end;

[NoInline] procedure Roots(Count: Int; Scale: Single);
begin
  for var I := 0 to Count - 1 do Doubles[I] := Sqrt(Doubles[I]) / 4;
  for var I := 0 to Count - 1 do Singles[I] := Singles[I] * Scale - Scale
end;

[NoInline] procedure Narrow(Count: Int);
var Least, Most: Word; Mixed: Word;
begin
  for var I := 0 to Count - 1 do Words[I] := Int8(Words[I]) - Byte(not Words[I]) * I;
  Least := High(Word);
  for var I := 0 to Count - 1 do if Words[I] < Least then Least := Words[I];
  for var I := 0 to Count - 1 do if Most <= Words[I] then Most := Words[I];
  for var I := 0 to Count - 1 do if Words[I] > 40000 then Mixed := Words[I] xor Mixed;
  Note(Least); Note(Most); Note(Mixed)
end;

[NoInline] procedure Column(Count, Width: Int);
begin
  for var I := 0 to Count - 1 do Note(Integers[Width * (Count - I)])
end;

[NoInline] procedure Walk(Shape: TShape; Count: Int);
var P: TPoint;
begin
  for var I := 1 to Count do P := Shape.Step(P);
  Note(Round(P.X * 100 + P.Y))
end;

// Row is out of range when no trip reads it.
[NoInline] procedure SomeTrips(const Grid: TGrid; Row, Count: Int);
var Sum: Int;
begin
  for var I := 0 to Count - 1 do
    if Integers[I] > 20 then Inc(Sum, Grid[Row][I]);
  Note(Sum)
end;

var Grid: TGrid;
begin
  SetLength(Grid, 2);
  SetLength(Grid[1], 40);
  for var Count := 0 to 40 do
  begin
    for var I := 0 to High(Integers) do Integers[I] := I;
    for var I := 0 to 39 do
    begin
      Singles[I] := I; Doubles[I] := I * I; Words[I] := I * 40503 + Count; Grid[1][I] := I * Count
    end;
    Roots(Count, 1.5);
    Narrow(Count);
    Column(Count, 4);
    Walk(TShape.Create(), Count);
    Walk(TRising.Create(), Count);
    if Count <= 21 then SomeTrips(Grid, 1 shl 30, Count) else SomeTrips(Grid, 1, Count);
    for var I := 0 to 39 do begin Note(Round(Singles[I] * 2 + Doubles[I] * 4)); Note(Words[I]) end;
    if Count mod 10 = 0 then WriteLn(Count, ' ', Total)
  end
end.
