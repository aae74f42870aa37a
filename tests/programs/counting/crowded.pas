// A routine with many counted variables or temporaries keeps them in memory, and releases them all the same.
program Crowded;

type
  TItem = class
    Number: Int;
    constructor Create(N: Int); begin Number := N end;
    destructor Destroy(); override; begin Write(Number, ' ') end;
  end;

function S(N: Int): string;
begin
  if N < 0 then raise Exception.Create('negative');
  Result := IntToStr(N)
end;

procedure Variables(Last: Int);
var
  First: TItem;
  A0, A1, A2, A3, A4, A5, A6, A7, A8, A9, B0, B1, B2, B3, B4, B5, B6, B7, B8, B9: string;
  C0, C1, C2, C3, C4, C5, C6, C7, C8, C9, D0, D1, D2, D3, D4, D5, D6, D7, D8, D9: string;
  Second: TItem;
begin
  Second := TItem.Create(2);
  First := TItem.Create(1);
  for var Pass := 3 to 4 do
  begin
    var Third := TItem.Create(Pass);
    var Text: string;
    Text := Text + S(Pass);
    D9 := D9 + Text
  end;
  A0 := S(0) + S(1) + S(2) + S(3) + S(4) + S(5) + S(6) + S(7) + S(8) + S(9) + D9 +
    S(0) + S(1) + S(2) + S(3) + S(4) + S(5) + S(6) + S(7) + S(8) + S(9) + '-' +
    S(0) + S(1) + S(2) + S(3) + S(4) + S(5) + S(6) + S(7) + S(8) + S(9) + S(Last) + '.';
  WriteLn(A0)
end;

begin
  Variables(7);
  try Variables(-1) except on E: Exception do WriteLn(E.Message) end
end.
