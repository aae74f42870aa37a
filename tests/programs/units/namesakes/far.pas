unit Far;
interface
const Step = 2;
var Value: Integer = Step * 10;
function Name(): string;
implementation
function Name(): string; begin Result := 'far' end;
end.
