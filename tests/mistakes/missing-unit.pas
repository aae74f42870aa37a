program Mistake;
var L: TStringList;
begin
  WriteLn(Max(1, 2))
end.
