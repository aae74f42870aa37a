program Mistake;
begin
  if True then WriteLn(1);
  else WriteLn(2)
end.
