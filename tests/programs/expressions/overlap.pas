// A load that starts inside an earlier access sees none of the bits above that one's width.
program Overlap;

type
  PWhole = ^Integer;
  PHalf = ^SmallInt;

var
  Bytes: array[0..15] of Byte;

[NoInline] function AfterStore(P: Pointer; X: Int64): Int64;
begin
  Result := PWhole(P + 2)^;
  PWhole(P)^ := X;
  Result := Result + PWhole(P + 2)^;
end;

[NoInline] function AfterLoad(P: Pointer): Int64;
begin
  Result := PHalf(P + 4)^;
  Result := Result + PHalf(P + 2)^;
  Result := Result + PHalf(P + 3)^;
end;

begin
  WriteLn(AfterStore(@Bytes, ParamCount() - 1), ' ', AfterLoad(@Bytes));
end.
