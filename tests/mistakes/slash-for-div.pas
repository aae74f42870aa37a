program Mistake;
var N: Integer;
begin
  N := N / 2
end.
