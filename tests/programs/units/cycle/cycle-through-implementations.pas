program CycleThroughImplementations;

uses Evens, Odds;

begin
  WriteLn(Ord(IsEven(10)), Ord(IsOdd(10)), Ord(IsOdd(7)));
end.
