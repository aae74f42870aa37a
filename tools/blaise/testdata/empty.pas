program Empty;

uses SysUtils;

begin
end.
