program MisspeltKeyword;

prodecure Greet();
begin
  WriteLn('hello')
end;

begin
  Greet()
end.
