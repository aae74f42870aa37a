program Mistake;
var Count: Integer;
begin
  Cuont := 1
end.
