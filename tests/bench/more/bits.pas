{ Checksums, long multiplication and Collatz chains: stresses integer and bit arithmetic. }
program bits;

var
  Table: array[0..255] of Cardinal;
  Data: array of Byte;

var
  Seed: Int64 = 42;

function NextRandom(Limit: Integer): Integer;
begin
  Seed := (Seed * 1103515245 + 12345) and $7FFFFFFF;
  Result := Integer((Seed * Limit) shr 31);
end;

function Crc(const Bytes: array of Byte): Cardinal;
var
  I: Integer;
begin
  Result := $FFFFFFFF;
  for I := 0 to High(Bytes) do Result := Table[(Result xor Bytes[I]) and 255] xor (Result shr 8);
end;

function Rotate(X: Cardinal; N: Integer): Cardinal;
begin
  Result := (X shr N) or (X shl (32 - N));
end;

function Mix(Rounds: Integer): Cardinal;
var
  W: array[0..63] of Cardinal;
  I, Pass: Integer;
begin
  for I := 0 to 63 do W[I] := I;
  for Pass := 1 to Rounds do
  begin
    for I := 16 to 63 do
      W[I] := W[I - 16] + (Rotate(W[I - 15], 7) xor Rotate(W[I - 15], 18) xor (W[I - 15] shr 3)) + W[I - 7] +
        (Rotate(W[I - 2], 17) xor Rotate(W[I - 2], 19) xor (W[I - 2] shr 10));
    for I := 0 to 15 do W[I] := W[I + 48];
  end;
  Result := W[0];
end;

function FactorialDigits(N: Integer): Integer;
var
  Limbs: array of Integer;
  I, K: Integer;
  Carry: Int64;
begin
  SetLength(Limbs, 1);
  Limbs[0] := 1;
  for K := 2 to N do
  begin
    Carry := 0;
    for I := 0 to High(Limbs) do
    begin
      Carry := Carry + Int64(Limbs[I]) * K;
      Limbs[I] := Carry mod 1000000;
      Carry := Carry div 1000000;
    end;
    if Carry > 0 then
    begin
      SetLength(Limbs, Length(Limbs) + 1);
      Limbs[High(Limbs)] := Carry;
    end;
  end;
  Result := Length(Limbs);
end;

function Chain(N: Int64): Integer;
begin
  Result := 0;
  while N <> 1 do
  begin
    if N mod 2 = 0 then N := N div 2 else N := 3 * N + 1;
    Inc(Result);
  end;
end;

function Gcd(A, B: Integer): Integer;
begin
  if B = 0 then Result := A else Result := Gcd(B, A mod B);
end;

procedure Run;
var
  I, Bit: Integer;
  C: Cardinal;
  Sum: Int64;
begin
  for I := 0 to 255 do
  begin
    C := I;
    for Bit := 1 to 8 do
      if C and 1 = 1 then C := $EDB88320 xor (C shr 1) else C := C shr 1;
    Table[I] := C;
  end;
  SetLength(Data, 1000000);
  for I := 0 to High(Data) do Data[I] := NextRandom(256);
  Sum := 0;
  for I := 1 to 8 do Sum := Sum + Crc(Data);
  for I := 1 to 30000 do Sum := Sum + Chain(I);
  for I := 1 to 300000 do Sum := Sum + Gcd(I, 832040);
  WriteLn(Sum, ' ', Mix(100000), ' ', FactorialDigits(4000));
end;

begin
  Run();
end.
