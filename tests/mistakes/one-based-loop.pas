program Mistake;
var S: string; I: Integer;
begin
  for I := 1 to Length(S) do WriteLn(S[I])
end.
