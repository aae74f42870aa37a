program Mistake;
type IShow = interface
  ['{8B4F1A52-0000-4000-8000-000000000000}']
end;
begin
end.
