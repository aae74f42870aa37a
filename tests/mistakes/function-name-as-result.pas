program Mistake;
function Twice(N: Integer): Integer;
begin
  Twice := 2 * N
end;
begin
end.
