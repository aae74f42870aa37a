// Arithmetic on unevaluated sums of two Doubles, which carry about 106 bits.
unit Core.Pairs;

interface

const
  MantissaBits = 52;
  ExponentBias = 1023;
  MantissaMask = (1 shl MantissaBits) - 1;
  InfinityBits = $7FF0000000000000;
  NaNBits = $7FF8000000000000;

type
  // Lo is at most half a unit in the last place of Hi.
  TPair = record
    Hi, Lo: Double;
  end;

[NoRaise] function BitsOf(X: Double): Int; inline;
[NoRaise] function FromBits(Bits: Int): Double; inline;
[NoRaise] function WithSignOf(Magnitude, X: Double): Double; inline;
// N is in -1022..1023.
[NoRaise] function TwoTo(N: Int): Double; inline;

[NoRaise] function Pair(Hi: Double; Lo: Double = 0): TPair; inline;
// These three are exact. QuickSum needs A to be zero, or no smaller than B.
[NoRaise] function QuickSum(A, B: Double): TPair; inline;
[NoRaise] function Sum(A, B: Double): TPair; inline;
[NoRaise] function Product(A, B: Double): TPair; inline;

[NoRaise] function Negated(const A: TPair): TPair; inline;
[NoRaise] function Plus(const A, B: TPair): TPair; inline;
[NoRaise] function Times(const A, B: TPair): TPair; inline;
[NoRaise] function Over(const A, B: TPair): TPair;

implementation

uses
  Core.Intrinsics;

function BitsOf(X: Double): Int;
begin
  Result := Int(DoubleToBits(X));
end;

function FromBits(Bits: Int): Double;
begin
  Result := BitsToDouble(UInt64(Bits));
end;

function WithSignOf(Magnitude, X: Double): Double;
begin
  Result := FromBits(BitsOf(Magnitude) or (BitsOf(X) and Low(Int)));
end;

function TwoTo(N: Int): Double;
begin
  Result := FromBits((N + ExponentBias) shl MantissaBits);
end;

function Pair(Hi: Double; Lo: Double): TPair;
begin
  Result.Hi := Hi;
  Result.Lo := Lo;
end;

function QuickSum(A, B: Double): TPair;
begin
  Result := Pair(A + B, B - ((A + B) - A));
end;

function Sum(A, B: Double): TPair;
var
  FromB: Double;
begin
  FromB := (A + B) - A;
  Result := Pair(A + B, (A - ((A + B) - FromB)) + (B - FromB));
end;

// X rounded to 26 bits, so that products of the halves are exact.
[NoRaise] function UpperHalf(X: Double): Double; inline;
const
  Splitter = 134217729.0;
begin
  Result := X * Splitter - (X * Splitter - X);
end;

function Product(A, B: Double): TPair;
var
  A1, A2, B1, B2: Double;
begin
  A1 := UpperHalf(A);
  A2 := A - A1;
  B1 := UpperHalf(B);
  B2 := B - B1;
  Result := Pair(A * B, (((A1 * B1 - A * B) + A1 * B2) + A2 * B1) + A2 * B2);
end;

function Negated(const A: TPair): TPair;
begin
  Result := Pair(-A.Hi, -A.Lo);
end;

function Plus(const A, B: TPair): TPair;
var
  Head: TPair;
begin
  Head := Sum(A.Hi, B.Hi);
  Result := QuickSum(Head.Hi, Head.Lo + (A.Lo + B.Lo));
end;

function Times(const A, B: TPair): TPair;
var
  Head: TPair;
begin
  Head := Product(A.Hi, B.Hi);
  Result := QuickSum(Head.Hi, Head.Lo + (A.Hi * B.Lo + A.Lo * B.Hi));
end;

function Over(const A, B: TPair): TPair;
var
  Quotient: Double;
  Back: TPair;
begin
  Quotient := A.Hi / B.Hi;
  Back := Product(Quotient, B.Hi);
  Result := QuickSum(Quotient, ((((A.Hi - Back.Hi) - Back.Lo) + A.Lo) - Quotient * B.Lo) / B.Hi);
end;

end.
