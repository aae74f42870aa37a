program Hello;
begin
  for var Name in ['world', 'Blaise'] do
    WriteLn('Hello, ', Name, '!')
end.
