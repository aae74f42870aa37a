program Mistake;
var N: Integer;
begin
  N = 1
end.
