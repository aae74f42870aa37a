// Integers of any size, in decimal limbs. Those under 10^18 need no memory of their own.
unit Internal.BigInts;

interface

const
  SmallDigits = 18;

type
  // Nine digits each, least significant first, with no leading zero.
  TLimbs = array of UInt32;

  TBigInt = record
    // The value; or if there are limbs, the sign.
    Small: Int;
    // The limbs' bytes. A dictionary compares a string by its content, as it does not an array.
    Large: string;
    static function FromInt(Value: Int): TBigInt;
    static function FromDigits(const Digits: string): TBigInt;
    // The digits, with no sign.
    function Digits: string;
    function Sign: Int;
    function LastDigit: Int;
    function Negated: TBigInt;
    function Magnitude: TBigInt;
    function Plus(const Other: TBigInt): TBigInt;
    function Times(const Other: TBigInt): TBigInt;
    // The value times 10^Places.
    function Shifted(Places: Int): TBigInt;
    function Compare(const Other: TBigInt): Int;
    // Divides magnitudes. Divisor is not 0.
    function Divided(const Divisor: TBigInt; out Remainder: TBigInt): TBigInt;
  end;

implementation

uses Core.Bytes, Core.Intrinsics, Core.Strings, Math, StrUtils;

const
  LimbDigits = 9;
  Base = 1000000000;
  SmallLimit = Base * Base;
  Powers: array[0..SmallDigits] of Int = (1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000,
    Base, 10 * Base, 100 * Base, 1000 * Base, 10000 * Base, 100000 * Base, 1000000 * Base, 10000000 * Base,
    100000000 * Base, SmallLimit);

function LimbAt(const Limbs: TLimbs; Index: Int): Int;
begin
  if Index < Length(Limbs) then Result := Limbs[Index];
end;

function LimbsOfSmall(Value: UInt64): TLimbs;
begin
  while Value > 0 do
  begin
    Result := Result + [UInt32(Value mod Base)];
    Value := Value div Base;
  end;
end;

function LimbsOf(const Value: TBigInt): TLimbs;
begin
  if Value.Large = '' then Exit(LimbsOfSmall(UInt64(Abs(Value.Small))));
  SetLength(Result, Length(Value.Large) div SizeOf(UInt32));
  MoveBytes(PChar(Value.Large), @Result[0], Length(Value.Large));
end;

// Limbs may have leading zeros.
function FromLimbs(Limbs: TLimbs; Sign: Int): TBigInt;
begin
  var Count := Length(Limbs);
  while (Count > 0) and (Limbs[Count - 1] = 0) do Dec(Count);
  Result.Small := Sign;
  if Count <= 2 then
    Result.Small := Sign * (LimbAt(Limbs, 0) + Base * LimbAt(Limbs, 1))
  else
    Result.Large := StringFromBytes(@Limbs[0], Count * SizeOf(UInt32));
end;

function CompareLimbs(const A, B: TLimbs): Int;
begin
  for var I := Max(High(A), High(B)) downto 0 do
    if LimbAt(A, I) <> LimbAt(B, I) then Exit(CompareValue(LimbAt(A, I), LimbAt(B, I)));
end;

// A + Direction * B, where Direction is 1 or -1 and A is not less than B.
function AddLimbs(const A, B: TLimbs; Direction: Int): TLimbs;
begin
  SetLength(Result, Length(A) + 1);
  var Carry := 0;
  for var I := 0 to High(A) do
  begin
    var Sum: Int := A[I] + Direction * LimbAt(B, I) + Carry;
    Carry := Ord(Sum >= Base) - Ord(Sum < 0);
    Result[I] := Sum - Carry * Base;
  end;
  Result[Length(A)] := Carry;
end;

// The product has as many limbs as the two together.
function MultiplyLimbs(const A, B: TLimbs): TLimbs;
begin
  SetLength(Result, Length(A) + Length(B));
  for var I := 0 to High(A) do
  begin
    var Factor: UInt64 := A[I];
    if Factor = 0 then Continue;
    var Carry: UInt64 := 0;
    for var J := 0 to High(B) do
    begin
      var Sum: UInt64 := Factor * B[J] + Result[I + J] + Carry;
      Carry := Sum div Base;
      Result[I + J] := Sum - Carry * Base;
    end;
    Result[I + Length(B)] := Carry;
  end;
end;

function DivideByLimb(const A: TLimbs; Divisor: Int; out Remainder: Int): TLimbs;
begin
  SetLength(Result, Length(A));
  Remainder := 0;
  for var I := High(A) downto 0 do
  begin
    var Part: Int := Remainder * Base + A[I];
    Result[I] := Part div Divisor;
    Remainder := Part mod Divisor;
  end;
end;

// Adds Factor * B, which may be negative, to the limbs of A from Offset, and gives the carry out of them.
function Accumulate(var A: TLimbs; Offset: Int; const B: TLimbs; Factor: Int): Int;
begin
  for var I := 0 to High(B) do
  begin
    // The bias keeps the sum positive, so that the division rounds down.
    var Sum := UInt64(A[Offset + I] + Factor * B[I] + Result + SmallLimit);
    A[Offset + I] := Sum mod Base;
    Result := Int(Sum div Base) - Base;
  end;
end;

// Long division, by Knuth's algorithm D. B has at least two limbs, and A at least as many.
function DivideLimbs(const A, B: TLimbs; out Remainder: TLimbs): TLimbs;
var
  Unused: Int;
begin
  var Last := High(B);
  var Scale: Int := Base div (B[Last] + 1);
  var Rest := MultiplyLimbs([UInt32(Scale)], A);
  var Divisor := MultiplyLimbs([UInt32(Scale)], B);
  // Leaving out the divisor's low zeros makes rounding, which divides by a power of ten, linear.
  var Zeros := 0;
  while Divisor[Zeros] = 0 do Inc(Zeros);
  var Upper := Copy(Divisor, Zeros, Length(Divisor));
  SetLength(Result, Length(A) - Last);
  for var I := High(Result) downto 0 do
  begin
    // The guess is at most two too high.
    var Guess: Int := Min((Int(Rest[I + Last + 1]) * Base + Rest[I + Last]) div Divisor[Last], Base - 1);
    var Owed := Accumulate(Rest, I + Zeros, Upper, -Guess);
    while Owed < 0 do
    begin
      Inc(Owed, Accumulate(Rest, I + Zeros, Upper, 1));
      Dec(Guess);
    end;
    Result[I] := Guess;
  end;
  Remainder := DivideByLimb(Rest, Scale, Unused);
end;

static function TBigInt.FromInt(Value: Int): TBigInt;
begin
  Result.Small := Value;
  if (Value >= SmallLimit) or (Value <= -SmallLimit) then Result := FromLimbs(LimbsOf(Result), Result.Sign());
end;

static function TBigInt.FromDigits(const Digits: string): TBigInt;
var
  Parsed: TLimbs;
begin
  if Length(Digits) <= SmallDigits then
  begin
    for var I := 0 to High(Digits) do Result.Small := 10 * Result.Small + (Digits[I] - Ord('0'));
    Exit;
  end;
  SetLength(Parsed, (Length(Digits) + LimbDigits - 1) div LimbDigits);
  for var I := 0 to High(Digits) do
  begin
    var Index := (High(Digits) - I) div LimbDigits;
    Parsed[Index] := 10 * Parsed[Index] + (Digits[I] - Ord('0'));
  end;
  Result := FromLimbs(Parsed, 1);
end;

function TBigInt.Digits: string;
begin
  if Large = '' then Exit(IntToStr(Abs(Small)));
  var Limbs := LimbsOf(Self);
  Result := IntToStr(Limbs[High(Limbs)]);
  for var I := High(Limbs) - 1 downto 0 do Result := Result + PadLeft(IntToStr(Limbs[I]), LimbDigits, Ord('0'));
end;

function TBigInt.Sign: Int;
begin
  Result := CompareValue(Small, 0);
end;

function TBigInt.LastDigit: Int;
begin
  if Large = '' then Result := Abs(Small) mod 10 else Result := PUInt32(PChar(Large))^ mod 10;
end;

function TBigInt.Negated: TBigInt;
begin
  Result.Small := -Small;
  Result.Large := Large;
end;

function TBigInt.Magnitude: TBigInt;
begin
  Result.Small := Abs(Small);
  Result.Large := Large;
end;

function LargeSum(const A, B: TBigInt): TBigInt;
begin
  var Left := LimbsOf(A);
  var Right := LimbsOf(B);
  var Direction := A.Sign() * B.Sign();
  if CompareLimbs(Left, Right) < 0 then Exit(FromLimbs(AddLimbs(Right, Left, Direction), B.Sign()));
  Result := FromLimbs(AddLimbs(Left, Right, Direction), A.Sign());
end;

function TBigInt.Plus(const Other: TBigInt): TBigInt;
begin
  if (Large = '') and (Other.Large = '') and (Abs(Small + Other.Small) < SmallLimit) then
    Result.Small := Small + Other.Small
  else
    Result := LargeSum(Self, Other);
end;

function LargeProduct(const A, B: TBigInt): TBigInt;
begin
  Result := FromLimbs(MultiplyLimbs(LimbsOf(B), LimbsOf(A)), A.Sign() * B.Sign());
end;

function TBigInt.Times(const Other: TBigInt): TBigInt;
begin
  var A := UInt64(Abs(Small));
  var B := UInt64(Abs(Other.Small));
  if (Large = '') and (Other.Large = '') and (UMulHigh(A, B) = 0) and (A * B < SmallLimit) then
    Result.Small := Small * Other.Small
  else
    Result := LargeProduct(Self, Other);
end;

function TBigInt.Shifted(Places: Int): TBigInt;
var
  Power: TBigInt;
  Limbs: TLimbs;
begin
  if (Places = 0) or (Small = 0) then Exit(Self);
  if Places < SmallDigits then
    Power.Small := Powers[Places]
  else
  begin
    SetLength(Limbs, Places div LimbDigits + 1);
    Limbs[High(Limbs)] := Powers[Places mod LimbDigits];
    Power := FromLimbs(Limbs, 1);
  end;
  Result := Times(Power);
end;

function TBigInt.Compare(const Other: TBigInt): Int;
begin
  if (Large = '') and (Other.Large = '') then Exit(CompareValue(Small, Other.Small));
  if Sign() <> Other.Sign() then Exit(CompareValue(Sign(), Other.Sign()));
  Result := Sign() * CompareLimbs(LimbsOf(Self), LimbsOf(Other));
end;

function LargeQuotient(const A, B: TLimbs; out Remainder: TBigInt): TBigInt;
var
  Rest: TLimbs;
  Left: Int;
begin
  when
    Length(A) < Length(B): Rest := A;
    Length(B) > 1: Result := FromLimbs(DivideLimbs(A, B, Rest), 1);
  else
    begin
      Result := FromLimbs(DivideByLimb(A, B[0], Left), 1);
      Rest := [UInt32(Left)];
    end;
  end;
  Remainder := FromLimbs(Rest, 1);
end;

function TBigInt.Divided(const Divisor: TBigInt; out Remainder: TBigInt): TBigInt;
begin
  if (Large <> '') or (Divisor.Large <> '') then Exit(LargeQuotient(LimbsOf(Self), LimbsOf(Divisor), Remainder));
  Result.Small := Abs(Small) div Abs(Divisor.Small);
  Remainder.Small := Abs(Small) - Result.Small * Abs(Divisor.Small);
  Remainder.Large := '';
end;

end.
