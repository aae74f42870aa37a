{ Placing queens and touring a board: stresses recursion over global state. }
program queens;

const
  Size = 11;
  Side = 5;
  StepX: array[0..7] of Integer = (1, 2, 2, 1, -1, -2, -2, -1);
  StepY: array[0..7] of Integer = (2, 1, -1, -2, -2, -1, 1, 2);

var
  Columns: array[0..Size - 1] of Boolean;
  Rising, Falling: array[0..2 * Size] of Boolean;
  Board: array[0..Side - 1, 0..Side - 1] of Integer;
  Solutions, Tours: Integer;

procedure Place(Row: Integer);
var
  Column: Integer;
begin
  if Row = Size then
  begin
    Inc(Solutions);
    Exit;
  end;
  for Column := 0 to Size - 1 do
    if not Columns[Column] and not Rising[Row + Column] and not Falling[Row - Column + Size] then
    begin
      Columns[Column] := True;
      Rising[Row + Column] := True;
      Falling[Row - Column + Size] := True;
      Place(Row + 1);
      Columns[Column] := False;
      Rising[Row + Column] := False;
      Falling[Row - Column + Size] := False;
    end;
end;

procedure Visit(X, Y, Move: Integer);
var
  I, NextX, NextY: Integer;
begin
  Board[X, Y] := Move;
  if Move = Side * Side then
    Inc(Tours);
  for I := 0 to 7 do
  begin
    NextX := X + StepX[I];
    NextY := Y + StepY[I];
    if (NextX >= 0) and (NextX < Side) and (NextY >= 0) and (NextY < Side) and (Board[NextX, NextY] = 0) then
      Visit(NextX, NextY, Move + 1);
  end;
  Board[X, Y] := 0;
end;

function Fibonacci(N: Integer): Int64;
begin
  if N < 2 then
    Result := N
  else
    Result := Fibonacci(N - 1) + Fibonacci(N - 2);
end;

begin
  Place(0);
  Visit(0, 0, 1);
  WriteLn(Solutions, ' ', Tours, ' ', Fibonacci(34));
end.
