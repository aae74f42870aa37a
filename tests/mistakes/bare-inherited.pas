program Mistake;
type TChild = class
  constructor Create();
  begin
    inherited;
  end;
end;
begin
end.
