program Mistake;
var Grid: array of array of Integer;
begin
  SetLength(Grid, 2, 3)
end.
