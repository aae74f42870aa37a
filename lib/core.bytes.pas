// Copying, filling, comparing, searching and hashing raw bytes.
unit Core.Bytes;

interface

// Move. The areas may overlap, and a Count under 1 does nothing.
[NoRaise] procedure MoveBytes(Source, Target: Pointer; Count: Int);
// FillByte.
[NoRaise] procedure FillBytes(Target: Pointer; Count, Value: Int);
[NoRaise] function BytesEqual(A, B: Pointer; Count: Int): Boolean;
// The difference of the first unequal bytes, or 0.
[NoRaise] function CompareBytes(A, B: Pointer; Count: Int): Int;
// The offset of the first Value, or -1.
[NoRaise] function FindByte(Bytes: Pointer; Count, Value: Int): Int;
// The offset of the first occurrence of Pattern, or -1.
[NoRaise] function FindBytes(Bytes: Pointer; Count: Int; Pattern: Pointer; PatternCount: Int): Int;
// The length of a C string; 0 for nil.
[NoRaise] function CLength(Text: PChar): Int;

// All 64 bits of a hash are well mixed.
[NoRaise] function HashBytes(Bytes: Pointer; Count: Int): UInt64;
[NoRaise] function HashString(const S: string): UInt64; inline;
[NoRaise] function HashInt(Value: UInt64): UInt64; inline;

implementation

uses
  Core.Intrinsics;

const
  PageSize = 4096;
  // Odd constants with balanced bits: the golden ratio, and the fractions of the roots of 2 and 3.
  MixA: UInt64 = $9E3779B97F4A7C15;
  MixB: UInt64 = $6A09E667F3BCC909;
  MixC: UInt64 = $BB67AE8584CAA73B;

type
  // Assigning one copies with vector instructions.
  P32Bytes = ^T32Bytes;
  T32Bytes = record
    Parts: array[0..3] of Int;
  end;

// Every load precedes every store, so overlap is harmless.
[NoRaise] procedure MoveEnds(Source, Target: Pointer; Count: Int); inline;
var
  A, B, C, D: Int;
begin
  A := PInt(Source)^;
  B := PInt(Source + 8)^;
  C := PInt(Source + Count - 16)^;
  D := PInt(Source + Count - 8)^;
  PInt(Target)^ := A;
  PInt(Target + 8)^ := B;
  PInt(Target + Count - 16)^ := C;
  PInt(Target + Count - 8)^ := D;
end;

[NoRaise] [NoInline] procedure MoveOverlapping(Source, Target: Pointer; Count: Int);
begin
  if Int(Target) < Int(Source) then
    while Count > 32 do
    begin
      MoveEnds(Source, Target, 32);
      Source := Source + 32;
      Target := Target + 32;
      Dec(Count, 32);
    end
  else
    while Count > 32 do
    begin
      Dec(Count, 32);
      MoveEnds(Source + Count, Target + Count, 32);
    end;
  MoveBytes(Source, Target, Count);
end;

[NoRaise] [NoInline] procedure MoveLong(Source, Target: Pointer; Count: Int);
var
  At: Int;
begin
  if Abs(Int(Target) - Int(Source)) < Count then
  begin
    MoveOverlapping(Source, Target, Count);
    Exit;
  end;
  P32Bytes(Target)^ := P32Bytes(Source)^;
  Dec(Count, 32);
  At := 32 - (Int(Target) and 15);
  while At < Count do
  begin
    P32Bytes(Target + At)^ := P32Bytes(Source + At)^;
    Inc(At, 32);
  end;
  P32Bytes(Target + Count)^ := P32Bytes(Source + Count)^;
end;

procedure MoveBytes(Source, Target: Pointer; Count: Int);
var
  A, B, C: Int;
begin
  if Count > 16 then
  begin
    if Count > 32 then
      MoveLong(Source, Target, Count)
    else
      MoveEnds(Source, Target, Count);
  end
  else if Count >= 4 then
  begin
    if Count >= 8 then
    begin
      A := PInt(Source)^;
      B := PInt(Source + Count - 8)^;
      PInt(Target)^ := A;
      PInt(Target + Count - 8)^ := B;
    end
    else
    begin
      A := PUInt32(Source)^;
      B := PUInt32(Source + Count - 4)^;
      PUInt32(Target)^ := A;
      PUInt32(Target + Count - 4)^ := B;
    end;
  end
  else if Count > 0 then
  begin
    A := PByte(Source)^;
    B := PByte(Source + (Count shr 1))^;
    C := PByte(Source + Count - 1)^;
    PByte(Target)^ := A;
    PByte(Target + (Count shr 1))^ := B;
    PByte(Target + Count - 1)^ := C;
  end;
end;

procedure FillBytes(Target: Pointer; Count, Value: Int);
var
  At: Int;
begin
  Value := (Value and 255) * $0101010101010101;
  if Count >= 16 then
  begin
    PInt(Target)^ := Value;
    PInt(Target + 8)^ := Value;
    At := 16;
    if Count >= 128 then
    begin
      PInt(Target + 16)^ := Value;
      PInt(Target + 24)^ := Value;
      At := 32;
      while At + 64 <= Count do
      begin
        P32Bytes(Target + At)^ := P32Bytes(Target)^;
        P32Bytes(Target + At + 32)^ := P32Bytes(Target)^;
        Inc(At, 64);
      end;
    end;
    while At + 16 < Count do
    begin
      PInt(Target + At)^ := Value;
      PInt(Target + At + 8)^ := Value;
      Inc(At, 16);
    end;
    PInt(Target + Count - 16)^ := Value;
    PInt(Target + Count - 8)^ := Value;
  end
  else if Count >= 8 then
  begin
    PInt(Target)^ := Value;
    PInt(Target + Count - 8)^ := Value;
  end
  else if Count >= 4 then
  begin
    PInt32(Target)^ := Value;
    PInt32(Target + Count - 4)^ := Value;
  end
  else if Count > 0 then
  begin
    PByte(Target)^ := Value;
    PByte(Target + (Count shr 1))^ := Value;
    PByte(Target + Count - 1)^ := Value;
  end;
end;

// A number that holds each of 0 to 7 bytes, some perhaps twice, with earlier ones first in lower bits.
[NoRaise] function LoadShort(Bytes: Pointer; Count: Int): Int; inline;
begin
  if Count >= 4 then
    Result := Int(PUInt32(Bytes)^) or (Int(PUInt32(Bytes + Count - 4)^) shl 32)
  else if Count > 0 then
    Result := Int(PByte(Bytes)^) or (Int(PByte(Bytes + (Count shr 1))^) shl 8) or (Int(PByte(Bytes + Count - 1)^) shl 16);
end;

function BytesEqual(A, B: Pointer; Count: Int): Boolean;
var
  At: Int;
begin
  if Count < 8 then
    Exit(LoadShort(A, Count) = LoadShort(B, Count));
  Dec(Count, 8);
  while At < Count do
  begin
    if PInt(A + At)^ <> PInt(B + At)^ then
      Exit(False);
    Inc(At, 8);
  end;
  Result := PInt(A + Count)^ = PInt(B + Count)^;
end;

function CompareBytes(A, B: Pointer; Count: Int): Int;
var
  At, X, Y, Shift: Int;
begin
  if Count < 8 then
  begin
    X := LoadShort(A, Count);
    Y := LoadShort(B, Count);
  end
  else
  begin
    Dec(Count, 8);
    while (At < Count) and (PInt(A + At)^ = PInt(B + At)^) do
      Inc(At, 8);
    if At > Count then
      At := Count;
    X := PInt(A + At)^;
    Y := PInt(B + At)^;
  end;
  if X <> Y then
  begin
    Shift := TrailingZeros(UInt64(X xor Y)) and 56;
    Result := ((X shr Shift) and 255) - ((Y shr Shift) and 255);
  end;
end;

// Aligned loads may stray outside the bytes, but never into another page.
function FindByte(Bytes: Pointer; Count, Value: Int): Int;
var
  At, Hits: Int;
begin
  if Count <= 0 then
    Exit(-1);
  At := -(Int(Bytes) and 15);
  Hits := MatchBytes(Bytes + At, Value) and (Int(-1) shl (-At));
  while Hits = 0 do
  begin
    Inc(At, 16);
    if At >= Count then
      Exit(-1);
    Hits := MatchBytes(Bytes + At, Value);
  end;
  Result := At + TrailingZeros(UInt64(Hits));
  if Result >= Count then
    Result := -1;
end;

// Tries 16 places at a time, comparing in full only where the first and last bytes both match.
function FindBytes(Bytes: Pointer; Count: Int; Pattern: Pointer; PatternCount: Int): Int;
var
  At, Places, First, Last, Hits, Step: Int;
  Ends: Pointer;
begin
  if PatternCount = 1 then
    Exit(FindByte(Bytes, Count, PByte(Pattern)^));
  if PatternCount <= 0 then
    Exit(0);
  Places := Count - PatternCount + 1;
  Ends := Bytes + PatternCount - 1;
  First := PByte(Pattern)^;
  Last := PByte(Pattern + PatternCount - 1)^;
  while At < Places do
  begin
    if ((Int(Ends + At) and (PageSize - 1)) <= PageSize - 16) or (At + 16 <= Places) then
    begin
      Hits := MatchBytes(Bytes + At, First) and MatchBytes(Ends + At, Last);
      Step := 16;
    end
    else
    begin
      Hits := 1;
      Step := 1;
    end;
    while Hits <> 0 do
    begin
      Result := At + TrailingZeros(UInt64(Hits));
      if Result >= Places then
        Exit(-1);
      if BytesEqual(Bytes + Result, Pattern, PatternCount) then
        Exit;
      Hits := Hits and (Hits - 1);
    end;
    Inc(At, Step);
  end;
  Result := -1;
end;

function CLength(Text: PChar): Int;
begin
  if Text <> nil then
    Result := FindByte(Pointer(Text), High(Int), 0);
end;

// Both halves of the 128-bit product.
[NoRaise] function Fold(A, B: UInt64): UInt64; inline;
begin
  Result := UMulHigh(A, B) xor (A * B);
end;

function HashBytes(Bytes: Pointer; Count: Int): UInt64;
var
  At: Int;
begin
  Result := MixB + UInt64(Count);
  if Count < 8 then
    Result := Fold(UInt64(LoadShort(Bytes, Count)) xor MixC, Result)
  else
  begin
    while At + 16 < Count do
    begin
      Result := Fold(PUInt64(Bytes + At)^ xor MixC, PUInt64(Bytes + At + 8)^ xor Result);
      Inc(At, 16);
    end;
    if At > Count - 8 then
      At := Count - 8;
    Result := Fold(PUInt64(Bytes + At)^ xor MixC, PUInt64(Bytes + Count - 8)^ xor Result);
  end;
  Result := Fold(Result, MixA);
end;

function HashString(const S: string): UInt64;
begin
  Result := HashBytes(Pointer(S), Length(S));
end;

function HashInt(Value: UInt64): UInt64;
begin
  Result := Fold(Value xor MixC, MixA);
end;

end.
