unit Evens;

interface

function IsEven(N: Int): Boolean;

implementation

uses Odds;

function IsEven(N: Int): Boolean;
begin
  Result := (N = 0) or IsOdd(N - 1);
end;

initialization
  WriteLn('start Evens');
finalization
  WriteLn('stop Evens');
end.
