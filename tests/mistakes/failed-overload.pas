program Mistake;
procedure Show(N: Integer); overload; begin end;
procedure Show(S: string); overload; begin end;
begin
  Show(2.5)
end.
