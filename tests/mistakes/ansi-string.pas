program Mistake;
var S: AnsiString;
begin
end.
