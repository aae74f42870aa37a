program Mistake;
var S: string; N: Integer;
begin
  WriteLn(S.Length, N.ToString())
end.
