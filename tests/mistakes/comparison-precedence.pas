program Mistake;
var A, B: Integer; Done: Boolean;
begin
  if Done and A > B then WriteLn(A)
end.
