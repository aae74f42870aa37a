unit Near;
interface
const Step = 1;
var Value: Integer = Step * 10;
function Name(): string;
implementation
function Name(): string; begin Result := 'near' end;
end.
