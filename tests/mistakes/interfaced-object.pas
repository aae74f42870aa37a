program Mistake;
type
  IShow = interface end;
  TShow = class(TInterfacedObject, IShow) end;
begin
end.
