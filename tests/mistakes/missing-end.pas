program MissingEnd;

procedure Greet(Loud: Boolean);
begin
  if Loud then
  begin
    WriteLn('HELLO');
end;

begin
  Greet(True)
end.
