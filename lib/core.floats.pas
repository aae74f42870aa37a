// Exact conversion between Doubles and decimal text. Printing rounds halves away from zero, and
// parsing gives the nearest Double. Both have a short way for ordinary numbers, and otherwise
// work on the full decimal expansion of a Double.
unit Core.Floats;

interface

const
  DoubleDigits = 15;
  SingleDigits = 7;

// C's %f, %e and %g. An exponent has at least ExponentWidth digits.
function FixedText(X: Double; Decimals: Int): string;
function ExponentText(X: Double; Decimals: Int): string;
function GeneralText(X: Double; Precision: Int; ExponentWidth: Int = 1): string;
// The first of 15, 16 and 17 digits that reads back as X.
function RoundTripText(X: Double): string;

// Reads a number, inf or nan from text that ends with a NUL or another byte that cannot continue it.
// Gives the number of bytes used, or 0 if there is no number.
[NoRaise] function ScanDouble(Text: PChar; var Value: Double): Int;

implementation

uses
  Core.Intrinsics, Core.Bytes, Core.Strings, Core.Digits, Core.Pairs;

const
  // No Double, nor the point halfway between two, has more significant digits.
  MostDigits = 776;
  LimbBase = 100000000;
  Zero = 48;
  LeastExponent = -1074;
  LastExactPower = 22;
  ExactPowers: array[0..LastExactPower] of Double = (1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12,
    1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22);

type
  // 0.Digits * 10^Point, with no zero at either end of Digits.
  TDecimal = record
    Count, Point: Int;
    Digits: array[0..MostDigits + 15] of Byte;
  end;

// Gives Mantissa, where the magnitude of X is Mantissa * 2^Exponent.
[NoRaise] function Unpack(X: Double; var Exponent: Int): Int; inline;
begin
  Result := BitsOf(X) and MantissaMask;
  Exponent := (BitsOf(X) shr MantissaBits) and $7FF;
  if Exponent > 0 then
  begin
    Inc(Result, MantissaMask + 1);
    Dec(Exponent);
  end;
  Inc(Exponent, LeastExponent);
end;

[NoRaise] procedure TrimZeros(var Number: TDecimal);
begin
  while (Number.Count > 0) and (Number.Digits[Number.Count - 1] = Zero) do
    Dec(Number.Count);
  if Number.Count = 0 then
    Number.Point := 1;
end;

// N is in 0..27.
[NoRaise] function FiveTo(N: Int): UInt64; inline;
begin
  if N <= High(PowersOfTen) then
    Exit(PowersOfTen[N] shr N);
  Result := (PowersOfTen[19] shr 19) * (PowersOfTen[N - 19] shr (N - 19));
end;

// Every digit of Mantissa * 2^Exponent, which for a negative Exponent are those of Mantissa * 5^-Exponent.
[NoRaise] procedure Expand(Mantissa, Exponent: Int; var Number: TDecimal);
var
  Limbs: array[0..MostDigits div 8] of UInt32;
  Used, Remaining, Step, I: Int;
  Carry, Factor: UInt64;
begin
  Carry := UInt64(Mantissa);
  Remaining := Abs(Exponent);
  while True do
  begin
    while (Carry > 0) or (Used = 0) do
    begin
      Limbs[Used] := Carry mod LimbBase;
      Carry := Carry div LimbBase;
      Inc(Used);
    end;
    if Remaining = 0 then
      Break;
    Step := 15;
    if Exponent > 0 then
      Step := 36;
    if Step > Remaining then
      Step := Remaining;
    Dec(Remaining, Step);
    if Exponent > 0 then
      Factor := UInt64(1) shl Step
    else
      Factor := FiveTo(Step);
    for I := 0 to Used - 1 do
    begin
      Carry := Carry + UInt64(Limbs[I]) * Factor;
      Limbs[I] := Carry mod LimbBase;
      Carry := Carry div LimbBase;
    end;
  end;
  Number.Count := PutInt(@Number.Digits, Limbs[Used - 1]);
  for I := Used - 2 downto 0 do
  begin
    PutEightDigits(@Number.Digits[Number.Count], Limbs[I]);
    Inc(Number.Count, 8);
  end;
  Number.Point := Number.Count;
  if Exponent < 0 then
    Inc(Number.Point, Exponent);
  TrimZeros(Number);
end;

[NoRaise] procedure KeepDigits(var Number: TDecimal; Count: Int);
var
  RoundsUp: Boolean;
begin
  if Count >= Number.Count then
    Exit;
  RoundsUp := (Count >= 0) and (Number.Digits[Count] >= Zero + 5);
  if RoundsUp then
  begin
    while (Count > 0) and (Number.Digits[Count - 1] = Zero + 9) do
      Dec(Count);
    if Count = 0 then
    begin
      Count := 1;
      Number.Digits[0] := Zero;
      Inc(Number.Point);
    end;
    Inc(Number.Digits[Count - 1]);
  end
  else if Count < 0 then
    Count := 0;
  Number.Count := Count;
  TrimZeros(Number);
end;

// Mantissa * 2^Exponent * 10^Decimals, rounded; or -1 if 128 bits are not enough to tell.
[NoRaise] function Scaled(Mantissa, Exponent, Decimals: Int): Int;
var
  Upper, Lower: UInt64;
  Shift: Int;
begin
  // One more bit is kept, to round by.
  Shift := -(Exponent + Decimals) - 1;
  if (Decimals < 0) or (Decimals > 27) or (Shift < 1) or (Shift > 127) then
    Exit(-1);
  Upper := UMulHigh(UInt64(Mantissa), FiveTo(Decimals));
  Lower := UInt64(Mantissa) * FiveTo(Decimals);
  if Shift >= 64 then
    Lower := Upper shr (Shift - 64)
  else if (Upper shr (Shift - 1)) = 0 then
    Lower := (Lower shr Shift) or (Upper shl (64 - Shift))
  else
    Exit(-1);
  Result := Int((Lower + 1) shr 1);
end;

[NoRaise] procedure SetScaled(var Number: TDecimal; Value, Decimals: Int);
begin
  Number.Count := PutUInt(@Number.Digits, UInt64(Value));
  Number.Point := Number.Count - Decimals;
  TrimZeros(Number);
end;

[NoRaise] procedure RoundToDecimals(X: Double; Decimals: Int; var Number: TDecimal);
var
  Mantissa, Exponent, Value: Int;
begin
  Mantissa := Unpack(X, Exponent);
  if Mantissa > 0 then
    Value := Scaled(Mantissa, Exponent, Decimals);
  if Value >= 0 then
    SetScaled(Number, Value, Decimals)
  else
  begin
    Expand(Mantissa, Exponent, Number);
    KeepDigits(Number, Number.Point + Decimals);
  end;
end;

[NoRaise] procedure RoundToDigits(X: Double; Count: Int; var Number: TDecimal);
const
  // The logarithm of 2, times 2^18.
  DigitsPerBit = 78913;
var
  Mantissa, Exponent, Decimals, Value: Int;
begin
  Mantissa := Unpack(X, Exponent);
  // Right, or one too many.
  Decimals := Count - 1 - (((Exponent + MantissaBits) * DigitsPerBit) sar 18);
  if Mantissa > 0 then
    Value := -1;
  if (Mantissa > 0) and (Count <= 17) then
  begin
    Value := Scaled(Mantissa, Exponent, Decimals);
    if Value >= Int(PowersOfTen[Count]) then
    begin
      Dec(Decimals);
      Value := Scaled(Mantissa, Exponent, Decimals);
    end;
  end;
  if Value >= 0 then
    SetScaled(Number, Value, Decimals)
  else
  begin
    Expand(Mantissa, Exponent, Number);
    KeepDigits(Number, Count);
  end;
end;

// Writes Count digits from number First on, where those outside the number are zeros.
[NoRaise] function PutDigits(Target: Pointer; const Number: TDecimal; First, Count: Int): Pointer;
var
  Last: Int;
begin
  Result := Target + Count;
  Last := First + Count;
  if (First < 0) or (Last > Number.Count) then
    FillBytes(Target, Count, Zero);
  if First < 0 then
  begin
    Target := Target - First;
    First := 0;
  end;
  if Last > Number.Count then
    Last := Number.Count;
  MoveBytes(Pointer(@Number.Digits) + First, Target, Last - First);
end;

// The sign of X, then the digits with the point after the first Point of them.
function Lay(X: Double; const Number: TDecimal; Point, Decimals: Int): string;
var
  SignLength, Whole: Int;
  Cursor: Pointer;
begin
  SignLength := BitsOf(X) shr 63;
  Whole := Point;
  if Whole < 1 then
    Whole := 1;
  if Decimals < 0 then
    Decimals := 0;
  Result := NewString(SignLength + Whole + Ord(Decimals > 0) + Decimals);
  PByte(Pointer(Result))^ := Ord('-');
  Cursor := PutDigits(Pointer(Result) + SignLength, Number, Point - Whole, Whole);
  if Decimals > 0 then
  begin
    PByte(Cursor)^ := Ord('.');
    PutDigits(Cursor + 1, Number, Point, Decimals);
  end;
end;

function LayWithExponent(X: Double; const Number: TDecimal; Decimals, ExponentWidth: Int): string;
const
  Marks: array[Boolean] of string = ('e+', 'e-');
var
  Exponent: string;
begin
  Exponent := IntToStr(Abs(Number.Point - 1));
  Result := Lay(X, Number, 1, Decimals) + Marks[Number.Point < 1] +
    StringOfChar(Zero, ExponentWidth - Length(Exponent)) + Exponent;
end;

[NoRaise] function IsFinite(X: Double): Boolean; inline;
begin
  Result := (BitsOf(X) and InfinityBits) <> InfinityBits;
end;

function SpecialText(X: Double): string;
begin
  if X > 0 then
    Result := 'inf'
  else if X < 0 then
    Result := '-inf'
  else
    Result := 'nan';
end;

function FixedText(X: Double; Decimals: Int): string;
var
  Number: TDecimal;
begin
  if not IsFinite(X) then
    Exit(SpecialText(X));
  RoundToDecimals(X, Decimals, Number);
  Result := Lay(X, Number, Number.Point, Decimals);
end;

function ExponentText(X: Double; Decimals: Int): string;
var
  Number: TDecimal;
begin
  if not IsFinite(X) then
    Exit(SpecialText(X));
  RoundToDigits(X, Decimals + 1, Number);
  Result := LayWithExponent(X, Number, Decimals, 2);
end;

function GeneralText(X: Double; Precision: Int; ExponentWidth: Int): string;
var
  Number: TDecimal;
begin
  if not IsFinite(X) then
    Exit(SpecialText(X));
  if Precision < 1 then
    Precision := 1;
  RoundToDigits(X, Precision, Number);
  if (Number.Point < -3) or (Number.Point > Precision) then
    Exit(LayWithExponent(X, Number, Number.Count - 1, ExponentWidth));
  Result := Lay(X, Number, Number.Point, Number.Count - Number.Point);
end;

function RoundTripText(X: Double): string;
var
  Precision: Int;
begin
  for Precision := DoubleDigits to DoubleDigits + 1 do
  begin
    Result := GeneralText(X, Precision);
    if StrToDouble(Result) = X then
      Exit;
  end;
  Result := GeneralText(X, DoubleDigits + 2);
end;

// Whether Number rounds to a Double above the one with these bits.
[NoRaise] function RoundsAbove(const Number: TDecimal; Bits: Int): Boolean;
var
  Halfway: TDecimal;
  Mantissa, Exponent, Order: Int;
begin
  Mantissa := Unpack(FromBits(Bits), Exponent);
  Expand(2 * Mantissa + 1, Exponent - 1, Halfway);
  Order := Number.Point - Halfway.Point;
  if Order = 0 then
    if Number.Count < Halfway.Count then
      Order := CompareBytes(@Number.Digits, @Halfway.Digits, Number.Count)
    else
      Order := CompareBytes(@Number.Digits, @Halfway.Digits, Halfway.Count);
  if Order = 0 then
    Order := Number.Count - Halfway.Count;
  Result := (Order > 0) or ((Order = 0) and Odd(Bits));
end;

// Estimates Leading * 10^Exponent, and steps to the Double nearest to 0.Digits * 10^Point.
[NoRaise] [NoInline] function Nearest(Digits: PChar; Size, Point, Leading, Exponent: Int): Double;
var
  Number: TDecimal;
  Bits, I, Step: Int;
begin
  if Point > 310 then
    Exit(FromBits(InfinityBits));
  if Point < -330 then
    Exit(0);
  // One digit beyond the most that matter stands for all the others.
  for I := 0 to Size - 1 do
    if (Digits[I] <> '.') and (Number.Count <= MostDigits) then
    begin
      Number.Digits[Number.Count] := Digits[I];
      Inc(Number.Count);
    end
    else if Digits[I] > '0' then
      Number.Digits[MostDigits] := Digits[I];
  Number.Point := Point;
  TrimZeros(Number);
  Result := Leading;
  while Exponent <> 0 do
  begin
    Step := (Abs(Exponent) - 1) mod LastExactPower + 1;
    if Exponent > 0 then
    begin
      Result := Result * ExactPowers[Step];
      Dec(Exponent, Step);
    end
    else
    begin
      Result := Result / ExactPowers[Step];
      Inc(Exponent, Step);
    end;
  end;
  Bits := BitsOf(Result);
  while (Bits < InfinityBits) and RoundsAbove(Number, Bits) do
    Inc(Bits);
  while (Bits > 0) and not RoundsAbove(Number, Bits - 1) do
    Dec(Bits);
  Result := FromBits(Bits);
end;

// Leading * 10^Exponent, or -1 if that is too near a tie to tell with pairs.
[NoRaise] function QuickValue(Leading, Exponent: Int): Double;
const
  Doubt = 1e-9;
var
  Value: TPair;
begin
  if Abs(Exponent) > LastExactPower then
    Exit(-1);
  Result := Leading;
  if Leading <= 2 * MantissaMask then
  begin
    if Exponent < 0 then
      Exit(Result / ExactPowers[-Exponent]);
    Exit(Result * ExactPowers[Exponent]);
  end;
  Value := Pair(Result, Leading - FloatToInt(Result));
  if Exponent < 0 then
    Value := Over(Value, Pair(ExactPowers[-Exponent]))
  else
    Value := Times(Value, Pair(ExactPowers[Exponent]));
  Result := Value.Hi;
  if Result + Value.Lo * (1 + Doubt) <> Result then
    Result := -1;
end;

[NoRaise] function IsDigit(Code: Int): Boolean; inline;
begin
  Result := UInt64(Code - Zero) < 10;
end;

// The length of the exponent at Text, if there is one.
[NoRaise] function ScanExponent(Text: PChar; var Exponent: Int): Int;
const
  FarOutOfRange = 1 shl 48;
begin
  if (Text[0] or 32) <> Ord('e') then
    Exit(0);
  Result := 1 + Ord((Text[1] = '-') or (Text[1] = '+'));
  if not IsDigit(Text[Result]) then
    Exit(0);
  while IsDigit(Text[Result]) do
  begin
    if Exponent < FarOutOfRange then
      Exponent := Exponent * 10 + (Text[Result] - Zero);
    Inc(Result);
  end;
  if Text[1] = '-' then
    Exponent := -Exponent;
end;

[NoRaise] function StartsWith(Text: PChar; const Lower: string): Boolean;
var
  I: Int;
begin
  for I := 0 to High(Lower) do
    if (Text[I] or 32) <> Lower[I] then
      Exit(False);
  Result := True;
end;

[NoRaise] function ScanSpecial(Text: PChar; var Value: Double): Int;
begin
  if StartsWith(Text, 'nan') then
    Value := FromBits(NaNBits)
  else if StartsWith(Text, 'inf') then
    Value := FromBits(InfinityBits)
  else
    Exit(0);
  Result := 3;
  if StartsWith(Text, 'infinity') then
    Result := 8;
end;

[NoRaise] function ScanMagnitude(Text: PChar; var Value: Double): Int;
const
  LeadingDigits = 18;
var
  // First and Significant count from the first digit that is not zero.
  First, Significant, Decimals, Size, Leading, Exponent, Point: Int;
  HasPoint: Boolean;
begin
  while True do
  begin
    if IsDigit(Text[Size]) then
    begin
      if Significant < LeadingDigits then
        Leading := Leading * 10 + (Text[Size] - Zero);
      if Leading = 0 then
        First := Size + 1
      else
        Inc(Significant);
      Inc(Decimals, Ord(HasPoint));
    end
    else if (Text[Size] = '.') and not HasPoint then
      HasPoint := True
    else
      Break;
    Inc(Size);
  end;
  if Size = Ord(HasPoint) then
    Exit(ScanSpecial(Text, Value));
  Result := Size + ScanExponent(Text + Size, Exponent);
  if Leading = 0 then
    Exit;
  Dec(Exponent, Decimals);
  Point := Significant + Exponent;
  if Significant > LeadingDigits then
    Exponent := Point - LeadingDigits
  else
    Value := QuickValue(Leading, Exponent);
  if Value <= 0 then
    Value := Nearest(Text + First, Size - First, Point, Leading, Exponent);
end;

function ScanDouble(Text: PChar; var Value: Double): Int;
var
  SignLength: Int;
begin
  Value := 0;
  if Text = nil then
    Exit(0);
  SignLength := Ord((Text[0] = '-') or (Text[0] = '+'));
  Result := ScanMagnitude(Text + SignLength, Value);
  if Result = 0 then
    Exit;
  Inc(Result, SignLength);
  if Text[0] = '-' then
    Value := -Value;
end;

end.
