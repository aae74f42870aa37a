program Mistake;
begin
  goto Done
end.
