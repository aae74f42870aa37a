{ Solving sudokus and sorting by merges: stresses nested routines and arrays passed by reference. }
program puzzles;

type
  TBoard = array[0..8, 0..8] of Integer;
  TNumbers = array of Integer;

var
  Seed: Int64 = 42;

function NextRandom(Limit: Integer): Integer;
begin
  Seed := (Seed * 1103515245 + 12345) and $7FFFFFFF;
  Result := Integer((Seed * Limit) shr 31);
end;

function Solve(var Board: TBoard): Integer;
var
  Tries: Integer;

  function Fits(Row, Column, Digit: Integer): Boolean;
  var
    I: Integer;
  begin
    for I := 0 to 8 do
      if (Board[Row, I] = Digit) or (Board[I, Column] = Digit) or
        (Board[Row div 3 * 3 + I div 3, Column div 3 * 3 + I mod 3] = Digit) then Exit(False);
    Result := True;
  end;

  function Fill(Cell: Integer): Boolean;
  var
    Digit: Integer;
  begin
    if Cell = 81 then Exit(True);
    if Board[Cell div 9, Cell mod 9] <> 0 then Exit(Fill(Cell + 1));
    for Digit := 1 to 9 do
      if Fits(Cell div 9, Cell mod 9, Digit) then
      begin
        Inc(Tries);
        Board[Cell div 9, Cell mod 9] := Digit;
        if Fill(Cell + 1) then Exit(True);
        Board[Cell div 9, Cell mod 9] := 0;
      end;
    Result := False;
  end;

begin
  Tries := 0;
  Fill(0);
  Result := Tries;
end;

procedure MergeSort(var Items, Scratch: TNumbers; First, Last: Integer);
var
  Middle, I, J, K: Integer;
begin
  if First >= Last then Exit;
  Middle := (First + Last) div 2;
  MergeSort(Items, Scratch, First, Middle);
  MergeSort(Items, Scratch, Middle + 1, Last);
  I := First;
  J := Middle + 1;
  for K := First to Last do
    if (J > Last) or ((I <= Middle) and (Items[I] <= Items[J])) then
    begin
      Scratch[K] := Items[I];
      Inc(I);
    end
    else
    begin
      Scratch[K] := Items[J];
      Inc(J);
    end;
  for K := First to Last do Items[K] := Scratch[K];
end;

procedure Run;
const
  Puzzle = '800000000003600000070090200050007000000045700000100030001000068008500010090000400';
var
  Board: TBoard;
  Digits: string;
  Items, Scratch: TNumbers;
  Pass, I: Integer;
begin
  Digits := Puzzle;
  SetLength(Items, 100000);
  SetLength(Scratch, 100000);
  for Pass := 1 to 5 do
  begin
    for I := 0 to 80 do Board[I div 9, I mod 9] := Digits[I] - Ord('0');
    for I := 0 to High(Items) do Items[I] := NextRandom(1000000);
    MergeSort(Items, Scratch, 0, High(Items));
    WriteLn(Solve(Board), ' ', Items[5000]);
  end;
end;

begin
  Run();
end.
