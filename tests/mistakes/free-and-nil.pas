program Mistake;
var O: TObject;
begin
  FreeAndNil(O)
end.
