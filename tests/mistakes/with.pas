program Mistake;
var P: record X: Integer end;
begin
  with P do X := 1
end.
