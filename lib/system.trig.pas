// Trigonometry, in radians. Results are within one unit in the last place, for arguments of any size.
unit System.Trig;

interface

[NoRaise] [Allocates] function Sin(X: Double): Double; overload;
[NoRaise] [Allocates] function Sin(X: Single): Single; overload;
[NoRaise] [Allocates] function Cos(X: Double): Double; overload;
[NoRaise] [Allocates] function Cos(X: Single): Single; overload;
[NoRaise] [Allocates] function Tan(X: Double): Double; overload;
[NoRaise] [Allocates] function Tan(X: Single): Single; overload;
[NoRaise] [Allocates] function ArcSin(X: Double): Double; overload;
[NoRaise] [Allocates] function ArcSin(X: Single): Single; overload;
[NoRaise] [Allocates] function ArcCos(X: Double): Double; overload;
[NoRaise] [Allocates] function ArcCos(X: Single): Single; overload;
[NoRaise] [Allocates] function ArcTan(X: Double): Double; overload;
[NoRaise] [Allocates] function ArcTan(X: Single): Single; overload;
// The angle of the point (X, Y), from -Pi to Pi.
[NoRaise] [Allocates] function ArcTan2(Y, X: Double): Double; overload;
[NoRaise] [Allocates] function ArcTan2(Y, X: Single): Single; overload;

implementation

uses
  Core.Intrinsics, Core.Pairs;

const
  HalfPiHi = 1.5707963267948966;
  HalfPiLo = 6.123233995736766e-17;
  // Pi/2 again, in parts of 33, 33 and 53 bits, so that multiples of the first two are exact.
  HalfPi1 = 1.5707963267341256;
  HalfPi2 = 6.077100506303966e-11;
  HalfPi3 = 2.0222662487959506e-21;
  TwoOverPi = 0.6366197723675814;
  // The binary expansion of 2/Pi, whose point follows the first word.
  TwoOverPiBits: array[0..20] of UInt64 = (0,
    $A2F9836E4E441529, $FC2757D1F534DDC0, $DB6295993C439041, $FE5163ABDEBBC561, $B7246E3A424DD2E0,
    $06492EEA09D1921C, $FE1DEB1CB129A73E, $E88235F52EBB4484, $E99C7026B45F7E41, $3991D639835339F4,
    $9C845F8BBDF9283B, $1FF897FFDE05980F, $EF2F118B5A0A6D1F, $6D367ECF27CB09B7, $4F463F669E5FEA2D,
    $7527BAC7EBE5F17B, $3D0739F78A5292EA, $6BFB5FB11F8D5D08, $56033046FC7B6BAB, $F0CFBC209AF4361D);
  // The arc tangents of 0/8 to 8/8.
  EighthsHi: array[0..8] of Double = (0.0, 0.12435499454676144, 0.24497866312686414, 0.35877067027057225,
    0.4636476090008061, 0.5585993153435624, 0.6435011087932844, 0.7188299996216245, 0.7853981633974483);
  EighthsLo: array[0..8] of Double = (0.0, -3.1253241424539383e-18, 1.0698755618734451e-17, -2.4623815582638635e-17,
    2.2698777452961687e-17, -5.4556305485916264e-18, 1.5834785051444286e-17, -2.1478388444456983e-17,
    3.061616997868383e-17);
  // Below this, X^3 is nothing beside X.
  Tiny = 1e-9;

type
  // Quarters * Pi/2 + Rest, where Rest is within about Pi/4.
  TAngle = record
    Quarters: Int;
    Rest: TPair;
  end;

[NoRaise] function TwoOverPiFrom(Bit: Int): UInt64;
begin
  Result := (TwoOverPiBits[Bit shr 6] shl (Bit and 63)) or
    ((TwoOverPiBits[Bit shr 6 + 1] shr 1) shr (63 - (Bit and 63)));
end;

// Payne and Hanek's method: multiplies X by just those 192 bits of 2/Pi that give neither whole turns nor dust.
[NoRaise] [NoInline] function ReduceExactly(X: Double): TAngle;
const
  Lower32 = $FFFFFFFF;
var
  Bit, Upper, Lower: Int;
  Mantissa, First, Second, Carried: UInt64;
  Fraction: TPair;
begin
  if X - X <> 0 then
  begin
    Result.Rest := Pair(X - X);
    Exit;
  end;
  Mantissa := UInt64((BitsOf(X) and MantissaMask) + MantissaMask + 1);
  Bit := (BitsOf(Abs(X)) shr MantissaBits) - ExponentBias - MantissaBits + 62;
  Carried := UMulHigh(Mantissa, TwoOverPiFrom(Bit + 128));
  Second := Mantissa * TwoOverPiFrom(Bit + 64) + Carried;
  First := Mantissa * TwoOverPiFrom(Bit) + UMulHigh(Mantissa, TwoOverPiFrom(Bit + 64)) + UInt64(Ord(Second < Carried));
  Upper := Int((First shl 2) or (Second shr 62));
  Lower := Int(Second shl 2);
  Fraction := Sum((Upper sar 32) * TwoTo(-32), (Upper and Lower32) * TwoTo(-64));
  Fraction := Plus(Fraction, Sum((Lower shr 32) * TwoTo(-96), (Lower and Lower32) * TwoTo(-128)));
  Result.Quarters := Int(First shr 62) + (Upper shr 63);
  Result.Rest := Times(Fraction, Pair(HalfPiHi, HalfPiLo));
  if X < 0 then
  begin
    Result.Quarters := -Result.Quarters;
    Result.Rest := Negated(Result.Rest);
  end;
end;

[NoRaise] function Reduce(X: Double): TAngle; inline;
const
  ExactMultiples = 1e6;
var
  Head: TPair;
begin
  if Abs(X) < ExactMultiples then
  begin
    Result.Quarters := RoundToInt(X * TwoOverPi);
    Head := Sum(X - Result.Quarters * HalfPi1, -Result.Quarters * HalfPi2);
    Result.Rest := QuickSum(Head.Hi, Head.Lo - Result.Quarters * HalfPi3);
    if (Abs(Head.Hi) > Tiny) or (Result.Quarters = 0) then
      Exit;
  end;
  Result := ReduceExactly(X);
end;

// With Z = R^2, Sin(R) is R + R Z (-1/6 + Z SinTail(Z)).
[NoRaise] function SinTail(Z: Double): Double; inline;
begin
  Result := ((1 / 120 - Z * (1 / 5040)) + (Z * Z) * (1 / 362880 - Z * (1 / 39916800))) +
    ((Z * Z) * (Z * Z)) * ((1 / 6227020800 - Z * (1 / 1307674368000)) + (Z * Z) * (1 / 355687428096000));
end;

// Cos(R) is 1 + Z (-1/2 + Z CosTail(Z)).
[NoRaise] function CosTail(Z: Double): Double; inline;
begin
  Result := ((1 / 24 - Z * (1 / 720)) + (Z * Z) * (1 / 40320 - Z * (1 / 3628800))) +
    ((Z * Z) * (Z * Z)) * ((1 / 479001600 - Z * (1 / 87178291200)) + (Z * Z) * (1 / 20922789888000));
end;

// The sine of X plus some quarter turns.
[NoRaise] function ShiftedSin(X: Double; Quarters: Int): Double;
var
  Angle: TAngle;
  R, Z: Double;
  Lead: TPair;
begin
  Angle := Reduce(X);
  Inc(Quarters, Angle.Quarters);
  R := Angle.Rest.Hi;
  Z := R * R;
  Lead := QuickSum(1, -0.5 * Z);
  if Odd(Quarters) then
    Result := Lead.Hi + (Lead.Lo + ((Z * Z) * CosTail(Z) - R * Angle.Rest.Lo))
  else
    Result := R + ((R * Z) * (Z * SinTail(Z) - 1 / 6) + Angle.Rest.Lo * Lead.Hi);
  Result := FromBits(BitsOf(Result) xor ((Quarters and 2) shl 62));
end;

function Sin(X: Double): Double;
begin
  if Abs(X) < Tiny then
    Exit(X);
  Result := ShiftedSin(X, 0);
end;

function Cos(X: Double): Double;
begin
  Result := ShiftedSin(X, 1);
end;

function Tan(X: Double): Double;
var
  Angle: TAngle;
  Z, Sine, Cosine: TPair;
begin
  if Abs(X) < Tiny then
    Exit(X);
  Angle := Reduce(X);
  Z := Times(Angle.Rest, Angle.Rest);
  Sine := Plus(Angle.Rest, Times(Times(Angle.Rest, Z), QuickSum(-1 / 6, Z.Hi * SinTail(Z.Hi))));
  Cosine := Plus(Pair(1), Times(Z, QuickSum(-0.5, Z.Hi * CosTail(Z.Hi))));
  if Odd(Angle.Quarters) then
    Result := -Over(Cosine, Sine).Hi
  else
    Result := Over(Sine, Cosine).Hi;
end;

// A + B * Factor, where Factor has so few bits that its product with most of B is exact.
[NoRaise] function AddMultiple(const A, B: TPair; Factor: Double): TPair; inline;
var
  Most: Double;
begin
  Most := FromBits(BitsOf(B.Hi) and -16);
  Result := Plus(A, Pair(Most * Factor, ((B.Hi - Most) + B.Lo) * Factor));
end;

// The arc tangent of a slope from 0 to 1, as that of the nearest eighth plus that of a slope under 1/16.
[NoRaise] function GentleAngle(const Rise, Run: TPair): TPair;
var
  Eighths: Int;
  Near, Z: Double;
  Rest: TPair;
begin
  Eighths := RoundToInt(8 * Rise.Hi / Run.Hi);
  Near := Eighths * 0.125;
  Rest := Over(AddMultiple(Rise, Run, -Near), AddMultiple(Run, Rise, Near));
  Z := Rest.Hi * Rest.Hi;
  Rest.Lo := Rest.Lo - (Rest.Hi * Z) * (((1 / 3 - Z * (1 / 5)) + (Z * Z) * (1 / 7 - Z * (1 / 9))) +
    ((Z * Z) * (Z * Z)) * ((1 / 11 - Z * (1 / 13)) + (Z * Z) * (1 / 15)));
  Result := Plus(Pair(EighthsHi[Eighths], EighthsLo[Eighths]), Rest);
end;

// The angle of a point with a Rise and Run that are not negative, and of moderate size. Leftward mirrors it.
[NoRaise] function AngleOf(const Rise, Run: TPair; Leftward: Boolean): Double;
var
  Angle: TPair;
begin
  if Rise.Hi <= Run.Hi then
    Angle := GentleAngle(Rise, Run)
  else
    Angle := Plus(Pair(HalfPiHi, HalfPiLo), Negated(GentleAngle(Run, Rise)));
  if Leftward then
    Angle := Plus(Pair(2 * HalfPiHi, 2 * HalfPiLo), Negated(Angle));
  Result := Angle.Hi;
end;

// Sqrt(1 - X^2).
[NoRaise] function OtherSide(X: Double): TPair;
var
  Square, Back: TPair;
  Root: Double;
begin
  Square := Times(Sum(1, X), Sum(1, -X));
  Root := Sqrt(Square.Hi);
  if Root = 0 then
    Exit(Pair(0));
  Back := Product(Root, Root);
  Result := QuickSum(Root, (((Square.Hi - Back.Hi) - Back.Lo) + Square.Lo) / (2 * Root));
end;

function ArcSin(X: Double): Double;
begin
  if not (Abs(X) <= 1) then
    Exit(FromBits(NaNBits));
  if Abs(X) < Tiny then
    Exit(X);
  Result := WithSignOf(AngleOf(Pair(Abs(X)), OtherSide(X), False), X);
end;

function ArcCos(X: Double): Double;
begin
  if not (Abs(X) <= 1) then
    Exit(FromBits(NaNBits));
  Result := AngleOf(OtherSide(X), Pair(Abs(X)), X < 0);
end;

function ArcTan(X: Double): Double;
begin
  Result := ArcTan2(X, Double(1));
end;

function ArcTan2(Y, X: Double): Double;
const
  Vast = 1e150;
  Negligible = 1e-20;
var
  Rise, Run, Larger, Factor: Double;
begin
  if IsNaN(X) or IsNaN(Y) then
    Exit(X + Y);
  Rise := Abs(Y);
  Run := Abs(X);
  Larger := Rise;
  if Larger < Run then
    Larger := Run;
  if IsInfinite(Larger) or (Larger = 0) then
  begin
    Rise := Ord(IsInfinite(Y));
    Run := Ord(IsInfinite(X) or (Larger = 0));
  end
  else if (X > 0) and (Rise < Negligible * Run) then
    Exit(Y / X)
  else if (Larger > Vast) or (Larger < 1 / Vast) then
  begin
    Factor := TwoTo(600 - 1200 * Ord(Larger > Vast));
    Rise := Rise * Factor;
    Run := Run * Factor;
  end;
  Result := WithSignOf(AngleOf(Pair(Rise), Pair(Run), BitsOf(X) < 0), Y);
end;

function Sin(X: Single): Single;
begin
  Result := Sin(Double(X));
end;

function Cos(X: Single): Single;
begin
  Result := Cos(Double(X));
end;

function Tan(X: Single): Single;
begin
  Result := Tan(Double(X));
end;

function ArcSin(X: Single): Single;
begin
  Result := ArcSin(Double(X));
end;

function ArcCos(X: Single): Single;
begin
  Result := ArcCos(Double(X));
end;

function ArcTan(X: Single): Single;
begin
  Result := ArcTan(Double(X));
end;

function ArcTan2(Y, X: Single): Single;
begin
  Result := ArcTan2(Double(Y), Double(X));
end;

end.
