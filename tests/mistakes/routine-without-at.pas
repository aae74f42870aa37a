program Mistake;
type TTask = procedure;
procedure Work(); begin end;
var Task: TTask;
begin
  Task := Work
end.
