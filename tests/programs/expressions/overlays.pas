// Memory that is seen as two types: through a cast argument or a pointer, and as a variant's alternatives.
program Overlays;

type
  TSix = record A, B, C, D, E, F: Int end;
  TOtherSix = record P, Q, R, S, T, U: Int end;
  TRaw = array[0..47] of Byte;
  THalves = record Low, High: Integer end;
  TItem = variant Text(S: string); Number(N: Int) end;

var Six: TSix; Wide: Int64; Item: TItem; Halves: ^THalves;

[NoInline] procedure Bump(var R: TOtherSix); begin R.P := R.P + 6 end;
[NoInline] procedure Clear(var Raw: TRaw); begin for var I := 0 to High(Raw) do Raw[I] := 0 end;
[NoInline] procedure Step(var N: Integer); begin Inc(N) end;
function FirstByte(const Raw: TRaw): Int; begin Result := Raw[ParamCount()] end;

[NoInline] function Total(Times: Int): Int;
begin
  for var I := 1 to Times do
    Result := Result + match Item of Text(S): Length(S); Number(N): N end
end;

begin
  Six.A := 4;
  Bump(TOtherSix(Six));
  WriteLn(Six.A);
  Six.A := 9;
  Clear(TRaw(Six));
  WriteLn(Six.A);
  Six.A := 3;
  WriteLn(FirstByte(TRaw(Six)));
  Wide := 1;
  Step(THalves(Wide).High);
  WriteLn(Wide);
  Halves := Pointer(@Wide);
  Wide := 2;
  Step(Halves^.Low);
  WriteLn(Wide);
  Item := Number(5);
  WriteLn(Total(30))
end.
