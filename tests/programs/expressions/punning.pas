{ Memory that is passed through a cast pointer is the same memory, whatever types the two sides give it. }
program Punning;
type
  THeader = record
    Size: Integer;
    [NoInline] procedure Grow(); begin Size := Size + 256 end;
  end;
  PHeader = ^THeader;
var Bytes: array of Byte;

[NoInline] procedure Bump(var N: Integer); begin N := N + 1 end;
[NoInline] function SizeIn(const H: THeader): Integer; begin Result := H.Size end;
procedure Clear(var H: THeader); begin H.Size := 0 end;

procedure Run(Buffer: Pointer);
var Total: Integer; P: PInteger;
begin
  P := Buffer;
  for var I := 1 to 3 do
  begin
    Bytes[0] := 10 * I;
    Bump(P^);
    PHeader(Buffer)^.Grow();
    Total := Total + Bytes[0] + Bytes[1] + SizeIn(PHeader(Buffer)^);
    Bytes[0] := 7;
    Clear(PHeader(Buffer)^);
    Total := Total + Bytes[0]
  end;
  WriteLn(Total)
end;

begin
  SetLength(Bytes, 4);
  Run(@Bytes[0])
end.
