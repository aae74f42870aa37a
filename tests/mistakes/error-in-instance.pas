program Mistake;
function Half<T>(X: T): T;
begin
  Result := X div 2
end;
begin
  WriteLn(Half(2.5))
end.
