{ The game of life and a blur: stresses two-dimensional arrays with neighbours. }
program grids;
{$mode delphi}{$H+}

const
  Width = 200;
  Height = 150;

type
  TGrid = array[0..Height - 1, 0..Width - 1] of Boolean;
  TImage = array of array of Byte;

var
  Cells, Next: TGrid;

var
  Seed: Int64 = 42;

function NextRandom(Limit: Integer): Integer;
begin
  Seed := (Seed * 1103515245 + 12345) and $7FFFFFFF;
  Result := Integer((Seed * Limit) shr 31);
end;

function Neighbours(const Grid: TGrid; X, Y: Integer): Integer;
var
  DX, DY: Integer;
begin
  Result := 0;
  for DY := -1 to 1 do
    for DX := -1 to 1 do
      if ((DX <> 0) or (DY <> 0)) and Grid[(Y + DY + Height) mod Height, (X + DX + Width) mod Width] then
        Inc(Result);
end;

procedure Blur(const Source: TImage; var Target: TImage);
var
  X, Y: Integer;
begin
  for Y := 1 to High(Source) - 1 do
    for X := 1 to High(Source[Y]) - 1 do
      Target[Y][X] := (4 * Source[Y][X] + Source[Y - 1][X] + Source[Y + 1][X] + Source[Y][X - 1] + Source[Y][X + 1]) div 8;
end;

procedure Run;
var
  A, B: TImage;
  X, Y, Step, Count: Integer;
begin
  SetLength(A, Height);
  SetLength(B, Height);
  for Y := 0 to Height - 1 do
  begin
    SetLength(A[Y], Width);
    SetLength(B[Y], Width);
    for X := 0 to Width - 1 do
    begin
      Cells[Y, X] := NextRandom(3) = 0;
      A[Y][X] := NextRandom(256);
    end;
  end;
  for Step := 1 to 60 do
  begin
    for Y := 0 to Height - 1 do
      for X := 0 to Width - 1 do
      begin
        Count := Neighbours(Cells, X, Y);
        Next[Y, X] := (Count = 3) or (Cells[Y, X] and (Count = 2));
      end;
    Cells := Next;
    for X := 1 to 4 do
    begin
      Blur(A, B);
      Blur(B, A);
    end;
  end;
  Count := 0;
  for Y := 0 to Height - 1 do
    for X := 0 to Width - 1 do Count := (Count * 3 + Ord(Cells[Y, X]) + A[Y][X]) and $FFFFFF;
  WriteLn(Count);
end;

begin
  Run();
end.
