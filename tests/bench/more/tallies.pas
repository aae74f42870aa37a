{ Tallies, a cache and bit sets: stresses dictionaries with integer keys, and sets. }
program tallies;

uses
  Generics.Collections;

type
  TBytes = set of Byte;
  TColour = (Red, Green, Blue, Cyan, Magenta, Yellow, Black, White);
  TColours = set of TColour;

var
  Seed: Int64 = 42;

function NextRandom(Limit: Integer): Integer;
begin
  Seed := (Seed * 1103515245 + 12345) and $7FFFFFFF;
  Result := Integer((Seed * Limit) shr 31);
end;

function Tally(Count: Integer): Int64;
var
  Totals: TDictionary<Integer, Integer>;
  I, Key, Total: Integer;
begin
  Totals := TDictionary<Integer, Integer>.Create();
  for I := 1 to Count do
  begin
    Key := NextRandom(30000) * 16;
    if not Totals.TryGetValue(Key, Total) then Total := 0;
    Totals.AddOrSetValue(Key, Total + 1);
    if I mod 4 = 0 then Totals.Remove(NextRandom(30000) * 16);
  end;
  Result := Totals.Count;
  for Total in Totals.Values do Inc(Result, Total * Total);
end;

function Overlaps(Count: Integer): Int64;
var
  A, B, Both: TBytes;
  Colours: TColours;
  Colour: TColour;
  I, J: Integer;
  Member: Byte;
begin
  Result := 0;
  for I := 1 to Count do
  begin
    A := [];
    B := [];
    Colours := [];
    for J := 1 to 30 do
    begin
      Include(A, NextRandom(256));
      B := B + [NextRandom(256)];
    end;
    Both := A * B + (A - B) * [10..20];
    for Member in Both do
    begin
      Inc(Result, Member);
      Include(Colours, TColour(Member and 7));
    end;
    for Colour := Red to White do
      if Colour in Colours - [Blue] then Inc(Result);
  end;
end;

begin
  WriteLn(Tally(1000000), ' ', Overlaps(60000));
end.
