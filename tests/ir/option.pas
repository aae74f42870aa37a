{ A small variant travels in registers, and match is a comparison: nothing touches memory. }
program Options;
[NoInline] function Half(N: Int): TOption<Int>;
begin
  if N % 2 = 0 then Result := Some(N div 2)
end;

[NoInline] function Divide(A, B: Int): TResult<Int, Byte>;
begin
  if B < 1 then Result := Err(1) else Result := Ok(A + B)
end;

begin
  Halt(match Half(ParamCount()) of Some(N): N; None: match Divide(1, ParamCount()) of Ok(N): N; Err(E): E end end)
end.
// IR: func @Options.Half\(i64\)\(u8, i64\)
// IR: func @Options.Divide\(i64, i64\)\(u8, u8, i64\)
// NO IR: store|slot
