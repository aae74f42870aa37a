// Copying, filling, comparing, searching and hashing raw bytes.
unit Core.Bytes;

interface

// Move. The areas may overlap, and a Count under 1 does nothing.
[NoRaise] procedure MoveBytes(Source, Target: Pointer; Count: Int);
// FillByte.
[NoRaise] procedure FillBytes(Target: Pointer; Count, Value: Int);
[NoRaise] [Allocates] function BytesEqual(A, B: Pointer; Count: Int): Boolean;
// The difference of the first unequal bytes, or 0.
[NoRaise] [Allocates] function CompareBytes(A, B: Pointer; Count: Int): Int;
// The offset of the first Value, or -1.
[NoRaise] [Allocates] function FindByte(Bytes: Pointer; Count, Value: Int): Int;
// The offset of the first occurrence of Pattern, or -1.
[NoRaise] [Allocates] function FindBytes(Bytes: Pointer; Count: Int; Pattern: Pointer; PatternCount: Int): Int;
// The length of a C string; 0 for nil.
[NoRaise] [Allocates] function CLength(Text: PChar): Int;

// Short text has unpredictable lengths, so it is quicker to read 16 bytes and mask them than to branch.
// This says whether Count is 1 to 16, and those 16 bytes all lie in one page.
[NoRaise] function IsShort(Bytes: Pointer; Count: Int): Boolean; inline;
// The eight bytes at Offset 0 or 8 of short text, with zeros after its end.
[NoRaise] function ShortWord(Bytes: Pointer; Count, Offset: Int): Int; inline;

var
  // Chosen at random as the program starts, so that nobody can prepare keys that collide.
  HashSeed: UInt64;

// All 64 bits of a hash are well mixed.
[NoRaise] [Allocates] function HashBytes(Bytes: Pointer; Count: Int): UInt64;
[NoRaise] function HashString(const S: string): UInt64; inline;
[NoRaise] function HashInt(Value: UInt64): UInt64; inline;

implementation

uses
  Core.Intrinsics;

const
  PageSize = 4096;
  // The golden ratio's fraction: odd, with balanced bits.
  Mixer: UInt64 = $9E3779B97F4A7C15;
  // Sixteen bytes of ones, and sixteen of zeros.
  SixteenOnes: array[0..3] of Int = (-1, -1, 0, 0);

type
  // Assigning one copies with vector instructions.
  P32Bytes = ^T32Bytes;
  T32Bytes = record
    Parts: array[0..3] of Int;
  end;

[NoRaise] function CanRead16(Bytes: Pointer): Boolean; inline;
begin
  Result := (Int(Bytes) and (PageSize - 1)) <= PageSize - 16;
end;

function IsShort(Bytes: Pointer; Count: Int): Boolean;
begin
  Result := (UInt64(Count - 1) < 16) and CanRead16(Bytes);
end;

function ShortWord(Bytes: Pointer; Count, Offset: Int): Int;
begin
  Result := PInt(Bytes + Offset)^ and PInt(Pointer(@SixteenOnes) + (16 + Offset) - Count)^;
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

// The index of the first byte that differs, or at least Count.
[NoRaise] function Mismatch(A, B: Pointer; Count: Int): Int; inline;
var
  Difference: Int;
begin
  while (Result + 8 <= Count) or ((Result < Count) and CanRead16(A + Result) and CanRead16(B + Result)) do
  begin
    Difference := PInt(A + Result)^ xor PInt(B + Result)^;
    if Difference <> 0 then
      Exit(Result + TrailingZeros(UInt64(Difference)) shr 3);
    Inc(Result, 8);
  end;
  while (Result < Count) and (PByte(A + Result)^ = PByte(B + Result)^) do
    Inc(Result);
end;

function BytesEqual(A, B: Pointer; Count: Int): Boolean;
begin
  if IsShort(A, Count) and CanRead16(B) then
    Exit(((ShortWord(A, Count, 0) xor ShortWord(B, Count, 0)) or
      (ShortWord(A, Count, 8) xor ShortWord(B, Count, 8))) = 0);
  Result := Mismatch(A, B, Count) >= Count;
end;

function CompareBytes(A, B: Pointer; Count: Int): Int;
var
  At: Int;
begin
  At := Mismatch(A, B, Count);
  if At < Count then
    Result := PByte(A + At)^ - PByte(B + At)^;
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

// Rabin and Karp's search from From on, whose rolling hash takes the same time on repetitive text as on any other.
[NoRaise] [NoInline] function FindByHash(Bytes: Pointer; From, Places: Int; Pattern: Pointer; PatternCount: Int): Int;
var
  Wanted, Rolling, Weight: UInt64;
begin
  Weight := 1;
  for var I := 0 to PatternCount - 1 do
  begin
    Wanted := Wanted * Mixer + UInt64(PByte(Pattern + I)^);
    Rolling := Rolling * Mixer + UInt64(PByte(Bytes + From + I)^);
    Weight := Weight * Mixer;
  end;
  Result := From;
  while (Rolling <> Wanted) or not BytesEqual(Bytes + Result, Pattern, PatternCount) do
  begin
    if Result + 1 = Places then
      Exit(-1);
    Rolling := Rolling * Mixer + UInt64(PByte(Bytes + Result + PatternCount)^) - Weight * UInt64(PByte(Bytes + Result)^);
    Inc(Result);
  end;
end;

// Tries 16 places at a time, comparing in full only where the first and last bytes both match.
function FindBytes(Bytes: Pointer; Count: Int; Pattern: Pointer; PatternCount: Int): Int;
const
  // How many bytes may be compared in vain for each one that is passed.
  Patience = 32;
var
  At, Places, First, Last, Hits, Step, Wasted: Int;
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
    if CanRead16(Ends + At) or (At + 16 <= Places) then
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
      Inc(Wasted, PatternCount);
      if Wasted > Patience * (At + PatternCount) then
        Exit(FindByHash(Bytes, Result, Places, Pattern, PatternCount));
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

[NoRaise] function Absorb(State: UInt64; First, Second: Int): UInt64; inline;
begin
  Result := Fold(UInt64(First) xor HashSeed, UInt64(Second) xor State);
end;

[NoRaise] [NoInline] function AbsorbAll(State: UInt64; Bytes: Pointer; Count: Int): UInt64;
var
  Padded: array[0..1] of Int;
begin
  if Count <= 16 then
  begin
    MoveBytes(Bytes, @Padded, Count);
    Exit(Absorb(State, Padded[0], Padded[1]));
  end;
  repeat
    State := Absorb(State, PInt(Bytes)^, PInt(Bytes + 8)^);
    Bytes := Bytes + 16;
    Dec(Count, 16);
  until Count <= 16;
  Result := Absorb(State, PInt(Bytes + Count - 16)^, PInt(Bytes + Count - 8)^);
end;

function HashBytes(Bytes: Pointer; Count: Int): UInt64;
begin
  Result := (HashSeed + UInt64(Count)) * Mixer;
  if IsShort(Bytes, Count) then
    Result := Absorb(Result, ShortWord(Bytes, Count, 0), ShortWord(Bytes, Count, 8))
  else
    Result := AbsorbAll(Result, Bytes, Count);
  Result := Fold(Result, Mixer);
end;

function HashString(const S: string): UInt64;
begin
  Result := HashBytes(Pointer(S), Length(S));
end;

function HashInt(Value: UInt64): UInt64;
begin
  Result := Fold(Value xor HashSeed, Mixer) * Mixer;
end;

end.
