program Mistake;
uses Contnrs;
procedure Work();
var Spare: Integer;
begin
end;
begin
end.
