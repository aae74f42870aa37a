program Mistake;
var O: TObject;
begin
  O.Create()
end.
