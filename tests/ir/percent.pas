{ % is mod, so a constant divisor needs no division. }
program Percent;
[NoInline] function Digit(N: UInt64): UInt64; begin Result := N % 10 end;
// IR: func @Percent.Digit
// IR: umulhigh
// NO IR: urem
begin
  WriteLn(Digit(ParamCount()))
end.
