unit Odds;

interface

function IsOdd(N: Int): Boolean;

implementation

uses Evens;

function IsOdd(N: Int): Boolean;
begin
  Result := (N <> 0) and IsEven(N - 1);
end;

initialization
  WriteLn('start Odds');
finalization
  WriteLn('stop Odds');
end.
