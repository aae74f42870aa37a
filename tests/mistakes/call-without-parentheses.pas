program Mistake;
procedure Greet(); begin end;
begin
  Greet;
end.
