{ Edit distance, common subsequence and knapsack: stresses tables in dynamic arrays. }
program tables;
{$mode delphi}{$H+}

uses
  Math;

var
  Seed: Int64 = 42;

function NextRandom(Limit: Integer): Integer;
begin
  Seed := (Seed * 1103515245 + 12345) and $7FFFFFFF;
  Result := Integer((Seed * Limit) shr 31);
end;

function RandomText(Count: Integer): string;
var
  I: Integer;
begin
  Result := '';
  for I := 1 to Count do Result := Result + Chr(Ord('a') + NextRandom(4));
end;

function CommonLength(const A, B: string): Integer;
var
  Table: array of array of Integer;
  I, J: Integer;
begin
  SetLength(Table, Length(A) + 1);
  for I := 0 to Length(A) do SetLength(Table[I], Length(B) + 1);
  for I := 1 to Length(A) do
    for J := 1 to Length(B) do
      if A[I] = B[J] then
        Table[I][J] := Table[I - 1][J - 1] + 1
      else
        Table[I][J] := Max(Table[I - 1][J], Table[I][J - 1]);
  Result := Table[Length(A)][Length(B)];
end;

function Distance(const A, B: string): Integer;
var
  Above, Row, Held: array of Integer;
  I, J, Cost: Integer;
begin
  SetLength(Above, Length(B) + 1);
  SetLength(Row, Length(B) + 1);
  for J := 0 to Length(B) do Above[J] := J;
  for I := 1 to Length(A) do
  begin
    Row[0] := I;
    for J := 1 to Length(B) do
    begin
      if A[I] = B[J] then Cost := 0 else Cost := 1;
      Row[J] := Min(Min(Row[J - 1] + 1, Above[J] + 1), Above[J - 1] + Cost);
    end;
    Held := Above;
    Above := Row;
    Row := Held;
  end;
  Result := Above[Length(B)];
end;

function Knapsack(Items, Capacity: Integer): Integer;
var
  Best: array of Integer;
  I, Room, Weight, Value: Integer;
begin
  SetLength(Best, Capacity + 1);
  for I := 1 to Items do
  begin
    Weight := 1 + NextRandom(200);
    Value := NextRandom(1000);
    for Room := Capacity downto Weight do
      if Best[Room - Weight] + Value > Best[Room] then Best[Room] := Best[Room - Weight] + Value;
  end;
  Result := Best[Capacity];
end;

procedure Run;
var
  A, B: string;
  I: Integer;
begin
  for I := 1 to 8 do
  begin
    A := RandomText(1000);
    B := RandomText(1000);
    WriteLn(CommonLength(A, B), ' ', Distance(A, B), ' ', Knapsack(300, 10000));
  end;
end;

begin
  Run();
end.
