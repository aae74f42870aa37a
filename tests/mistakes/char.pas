program Mistake;
var C: Char;
begin
  C := 65
end.
