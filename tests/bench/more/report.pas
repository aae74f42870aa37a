{ Laying out a report: stresses Format, padding and lists of strings. }
program report;

uses
  SysUtils, Classes;

const
  Products: array[0..3] of string = ('bolt', 'washer', 'hinge', 'bracket');

var
  Seed: Int64 = 42;

function NextRandom(Limit: Integer): Integer;
begin
  Seed := (Seed * 1103515245 + 12345) and $7FFFFFFF;
  Result := Integer((Seed * Limit) shr 31);
end;

procedure Run;
var
  Lines: TStringList;
  Page, I, Quantity, Product: Integer;
  Price: Double;
  Sum: Int64;
begin
  Sum := 0;
  for Page := 1 to 100 do
  begin
    Lines := TStringList.Create();
    for I := 1 to 1000 do
    begin
      Product := NextRandom(4);
      Quantity := NextRandom(1000);
      Price := NextRandom(100000) / 4;
      Lines.Add(Format('%5d %-10s %6d x %10.2f', [I, Products[Product], Quantity, Price]));
    end;
    for I := 0 to Lines.Count - 1 do
      Sum := (Sum * 31 + Length(Trim(Lines[I])) + Pos('.', Lines[I])) and $FFFFFFF;
    Sum := Sum + Length(Lines.Text);
    Lines.Free();
  end;
  WriteLn(Sum);
end;

begin
  Run();
end.
