{ Quicksort of records and heapsort of strings: stresses copies of counted values. }
program sorts;
{$mode delphi}{$H+}

uses
  SysUtils;

type
  TPerson = record
    Name: string;
    Age: Integer;
    Score: Double;
  end;
  TPeople = array of TPerson;
  TNames = array of string;

var
  Seed: Int64 = 42;

function NextRandom(Limit: Integer): Integer;
begin
  Seed := (Seed * 1103515245 + 12345) and $7FFFFFFF;
  Result := Integer((Seed * Limit) shr 31);
end;

procedure QuickSort(var People: TPeople; Left, Right: Integer);
var
  I, J: Integer;
  Pivot, Held: TPerson;
begin
  I := Left;
  J := Right;
  Pivot := People[(Left + Right) div 2];
  repeat
    while People[I].Score < Pivot.Score do Inc(I);
    while People[J].Score > Pivot.Score do Dec(J);
    if I <= J then
    begin
      Held := People[I];
      People[I] := People[J];
      People[J] := Held;
      Inc(I);
      Dec(J);
    end;
  until I > J;
  if Left < J then QuickSort(People, Left, J);
  if I < Right then QuickSort(People, I, Right);
end;

procedure Swap(var A, B: string);
var
  Held: string;
begin
  Held := A;
  A := B;
  B := Held;
end;

procedure SiftDown(var Names: TNames; Root, Count: Integer);
var
  Child: Integer;
begin
  while 2 * Root + 1 < Count do
  begin
    Child := 2 * Root + 1;
    if (Child + 1 < Count) and (Names[Child] < Names[Child + 1]) then Inc(Child);
    if Names[Root] >= Names[Child] then Exit;
    Swap(Names[Root], Names[Child]);
    Root := Child;
  end;
end;

procedure Run;
const
  Count = 20000;
var
  People: TPeople;
  Names: TNames;
  I, Pass: Integer;
  Sum: Int64;
begin
  SetLength(People, Count);
  SetLength(Names, Count);
  Sum := 0;
  for Pass := 1 to 8 do
  begin
    for I := 0 to Count - 1 do
    begin
      People[I].Name := 'user' + IntToStr(NextRandom(1000000));
      People[I].Age := NextRandom(90);
      People[I].Score := NextRandom(1000000) / 8;
      Names[I] := People[I].Name;
    end;
    QuickSort(People, 0, Count - 1);
    for I := Count div 2 downto 0 do SiftDown(Names, I, Count);
    for I := Count - 1 downto 1 do
    begin
      Swap(Names[0], Names[I]);
      SiftDown(Names, 0, I);
    end;
    for I := 0 to Count - 1 do Sum := (Sum * 31 + People[I].Age + Length(Names[I])) and $FFFFFFF;
  end;
  WriteLn(Sum);
end;

begin
  Run();
end.
