// Exponentials, logarithms and random numbers. Results are within one unit in the last place, and
// the same on every target. Each function reduces its argument exactly, and sums a Taylor series.
unit System.Math;

interface

var
  // The state of Random, which gives the same numbers in every run until this is set.
  RandSeed: Int64;

[NoRaise] function IsNaN(X: Double): Boolean; inline;
[NoRaise] function IsInfinite(X: Double): Boolean; inline;
// X without its whole part.
[NoRaise] [Allocates] function Frac(X: Double): Double;

[NoRaise] [Allocates] function Exp(X: Double): Double;
[NoRaise] [Allocates] function Ln(X: Double): Double;
[NoRaise] [Allocates] function Log2(X: Double): Double;
[NoRaise] [Allocates] function Log10(X: Double): Double;
[NoRaise] [Allocates] function Power(X, Y: Double): Double;

[NoRaise] [Allocates] function Sinh(X: Double): Double; overload;
[NoRaise] [Allocates] function Sinh(X: Single): Single; overload;
[NoRaise] [Allocates] function Cosh(X: Double): Double; overload;
[NoRaise] [Allocates] function Cosh(X: Single): Single; overload;
[NoRaise] [Allocates] function Tanh(X: Double): Double; overload;
[NoRaise] [Allocates] function Tanh(X: Single): Single; overload;

// From 0 up to, but not including, 1 or Limit. Threads may share them. Not for secrets.
[NoRaise] function Random: Double; overload;
[NoRaise] function Random(Limit: Int): Int; overload;
// Seeds Random from the kernel.
[NoRaise] procedure Randomize;

implementation

uses
  Core.Intrinsics, Core.Linux, Core.Pairs, Core.State;

const
  // Ln2Hi has 32 bits, so its multiples are exact.
  Ln2Hi = 0.6931471803691238;
  Ln2Lo = 1.9082149292705877e-10;
  Log2EHi = 1.4426950408889634;
  Log2ELo = 2.0355273740931033e-17;
  Log10EHi = 0.4342944819032518;
  Log10ELo = 1.098319650216765e-17;
  ThirdLo = 1.850371707708594e-17;
  FifthLo = -1.1102230246251566e-17;
  // Every Double from here up is a whole number.
  AllWhole = 4503599627370496.0;
  // Beyond this, Exp is zero or infinite.
  ExpLimit = 750.0;
  // Beyond this, Exp(-X) is nothing beside Exp(X).
  Lopsided = 25.0;
  // Below this, X^3 is nothing beside X.
  Tiny = 1e-9;

function IsNaN(X: Double): Boolean;
begin
  Result := X <> X;
end;

function IsInfinite(X: Double): Boolean;
begin
  Result := BitsOf(Abs(X)) = InfinityBits;
end;

function Frac(X: Double): Double;
begin
  if Abs(X) < AllWhole then
    Exit(X - FloatToInt(X));
  Result := X - X;
end;

// X * 2^N, in two steps so that N may be out of a Double's range.
[NoRaise] function Scale(X: Double; N: Int): Double; inline;
begin
  Result := X * TwoTo(N sar 1) * TwoTo(N - (N sar 1));
end;

// (Exp(R) - 1 - R - R^2/2) / R^3, for R within Ln(2)/2.
[NoRaise] function ExpTail(R: Double): Double; inline;
var
  R2, R4: Double;
begin
  R2 := R * R;
  R4 := R2 * R2;
  Result := ((1 / 6 + R * (1 / 24)) + R2 * (1 / 120 + R * (1 / 720))) +
    R4 * (((1 / 5040 + R * (1 / 40320)) + R2 * (1 / 362880 + R * (1 / 3628800))) +
    R4 * ((1 / 39916800 + R * (1 / 479001600)) + R2 * (1 / 6227020800 + R * (1 / 87178291200))));
end;

// Exp(X + Extra) * 2^Shift, where Extra is tiny.
[NoRaise] function ExpOfSum(X, Extra: Double; Shift: Int): Double; inline;
var
  N: Int;
  Head, Tail, R: Double;
  Lead: TPair;
begin
  if not (Abs(X) < ExpLimit) then
  begin
    if X < 0 then
      Exit(0);
    Exit(X * FromBits(InfinityBits));
  end;
  N := RoundToInt(X * Log2EHi);
  Head := X - N * Ln2Hi;
  Tail := Extra - N * Ln2Lo;
  R := Head + Tail;
  Lead := QuickSum(1, Head);
  Result := Scale(Lead.Hi + ((Lead.Lo + Tail) + R * R * (0.5 + R * ExpTail(R))), N + Shift);
end;

function Exp(X: Double): Double;
begin
  Result := ExpOfSum(X, 0, 0);
end;

// Exp(X) - 1, for X from 0 to Lopsided.
[NoRaise] function Growth(X: Double): TPair;
var
  N: Int;
  R: TPair;
begin
  N := RoundToInt(X * Log2EHi);
  R := Sum(X - N * Ln2Hi, -N * Ln2Lo);
  R := Plus(R, Times(Times(R, R), QuickSum(0.5, R.Hi * ExpTail(R.Hi))));
  Result := Plus(Pair(R.Hi * TwoTo(N), R.Lo * TwoTo(N)), Sum(TwoTo(N), -1));
end;

// Half of Exp(X), for an X so large that it is both Sinh and Cosh.
[NoRaise] function HalfExp(X: Double): Double;
begin
  Result := ExpOfSum(X, 0, -1);
end;

function Sinh(X: Double): Double;
var
  G: TPair;
begin
  if Abs(X) < Tiny then
    Exit(X);
  if not (Abs(X) < Lopsided) then
    Exit(WithSignOf(HalfExp(Abs(X)), X));
  G := Growth(Abs(X));
  Result := WithSignOf(0.5 * Plus(G, Over(G, Plus(G, Pair(1)))).Hi, X);
end;

function Cosh(X: Double): Double;
var
  E: TPair;
begin
  if not (Abs(X) < Lopsided) then
    Exit(HalfExp(Abs(X)));
  E := Plus(Growth(Abs(X)), Pair(1));
  Result := 0.5 * Plus(E, Over(Pair(1), E)).Hi;
end;

function Tanh(X: Double): Double;
const
  // From here on the result is so near to 1 that plain Doubles find the gap well enough.
  Level = 1.25;
var
  G: TPair;
begin
  if not (Abs(X) >= Tiny) then
    Exit(X);
  if Abs(X) > Level then
    Exit(WithSignOf(1 - 2 / (Exp(2 * Abs(X)) + 1), X));
  G := Growth(2 * Abs(X));
  Result := WithSignOf(Over(G, Plus(G, Pair(2))).Hi, X);
end;

function Sinh(X: Single): Single;
begin
  Result := Sinh(Double(X));
end;

function Cosh(X: Single): Single;
begin
  Result := Cosh(Double(X));
end;

function Tanh(X: Single): Single;
begin
  Result := Tanh(Double(X));
end;

[NoRaise] function HasLogarithm(X: Double): Boolean; inline;
begin
  Result := UInt64(BitsOf(X) - 1) < InfinityBits - 1;
end;

[NoRaise] function SpecialLogarithm(X: Double): Double;
begin
  if X = 0 then
    Exit(-FromBits(InfinityBits));
  if X < 0 then
    Exit(FromBits(NaNBits));
  Result := X;
end;

// Gives F, where X is (1 + F) * 2^N and 1 + F is within a factor of Sqrt(2) of 1.
[NoRaise] function Decompose(X: Double; var N: Int): Double; inline;
const
  RootHalfBits = $3FE6A09E667F3BCD;
var
  Bits, Boost: Int;
begin
  if BitsOf(X) <= MantissaMask then
  begin
    Boost := MantissaBits;
    X := X * AllWhole;
  end;
  Bits := BitsOf(X) - RootHalfBits;
  N := (Bits sar MantissaBits) - Boost;
  Result := FromBits((Bits and MantissaMask) + RootHalfBits) - 1;
end;

// With S = F / (2 + F) and Z = S^2, Ln(1 + F) is 2S (1 + Z/3 + Z^2/5 + Z^3 LnTail(Z)).
[NoRaise] function LnTail(Z: Double): Double; inline;
var
  Z2, Z4: Double;
begin
  Z2 := Z * Z;
  Z4 := Z2 * Z2;
  Result := ((1 / 7 + Z * (1 / 9)) + Z2 * (1 / 11 + Z * (1 / 13))) +
    Z4 * (((1 / 15 + Z * (1 / 17)) + Z2 * (1 / 19 + Z * (1 / 21))) + Z4 * (1 / 23 + Z * (1 / 25)));
end;

// Ln(1 + F) - (F - F^2/2). Since 2S = F - F^2/2 + S F^2/2, the leading terms can come from the exact F.
[NoRaise] function LnRest(F: Double): Double; inline;
var
  S, Z: Double;
begin
  S := F / (2 + F);
  Z := S * S;
  Result := S * ((0.5 * F * F + Z * (2 / 3 + Z * (2 / 5))) + 2 * Z * (Z * Z) * LnTail(Z));
end;

function Ln(X: Double): Double;
var
  N: Int;
  F: Double;
  Lead: TPair;
begin
  if not HasLogarithm(X) then
    Exit(SpecialLogarithm(X));
  F := Decompose(X, N);
  Lead := QuickSum(N * Ln2Hi, F);
  Result := Lead.Hi + ((Lead.Lo + N * Ln2Lo + LnRest(F)) - 0.5 * F * F);
end;

// Good to about 68 bits, since Power multiplies the error by up to 750.
[NoRaise] function PreciseLn(X: Double): TPair;
var
  N: Int;
  F: Double;
  S, Z, Series: TPair;
begin
  F := Decompose(X, N);
  S := Over(Pair(F), QuickSum(2, F));
  Z := Times(S, S);
  Series := QuickSum(1 / 5, FifthLo + Z.Hi * LnTail(Z.Hi));
  Series := Plus(Pair(1 / 3, ThirdLo), Times(Z, Series));
  Series := Plus(S, Times(Times(S, Z), Series));
  Result := Plus(QuickSum(N * Ln2Hi, N * Ln2Lo), Pair(2 * Series.Hi, 2 * Series.Lo));
end;

[NoRaise] function ScaledLn(X: Double; const Factor: TPair): Double;
var
  N: Int;
  F, Rest: Double;
  HalfSquare, Lead, Head: TPair;
begin
  if not HasLogarithm(X) then
    Exit(SpecialLogarithm(X));
  F := Decompose(X, N);
  HalfSquare := Product(F, 0.5 * F);
  Lead := QuickSum(F, -HalfSquare.Hi);
  Rest := (Lead.Lo - HalfSquare.Lo) + N * Ln2Lo;
  Lead := QuickSum(N * Ln2Hi, Lead.Hi);
  Head := Product(Lead.Hi, Factor.Hi);
  Result := Head.Hi + ((Head.Lo + Lead.Hi * Factor.Lo) + ((Rest + Lead.Lo) + LnRest(F)) * Factor.Hi);
end;

function Log2(X: Double): Double;
begin
  Result := ScaledLn(X, Pair(Log2EHi, Log2ELo));
end;

function Log10(X: Double): Double;
begin
  Result := ScaledLn(X, Pair(Log10EHi, Log10ELo));
end;

[NoRaise] function PositivePower(X, Y: Double): Double;
const
  // Times any logarithm but that of 1, this is far past ExpLimit.
  Vast = 1e30;
var
  Logarithm: TPair;
begin
  if X = 1 then
    Exit(1);
  if not HasLogarithm(X) or not (Abs(Y) < Vast) then
    Exit(Exp(Y * Ln(X)));
  Logarithm := Times(PreciseLn(X), Pair(Y));
  Result := ExpOfSum(Logarithm.Hi, Logarithm.Lo, 0);
end;

function Power(X, Y: Double): Double;
begin
  if Y = 0 then
    Exit(1);
  if Y = 1 then
    Exit(X);
  if Y = 2 then
    Exit(X * X);
  if (X < 0) and not IsInfinite(X) and not IsInfinite(Y) and (Frac(Y) <> 0) then
    Exit(FromBits(NaNBits));
  Result := PositivePower(Abs(X), Y);
  if (BitsOf(X) < 0) and (Abs(Frac(Y / 2)) = 0.5) then
    Result := -Result;
end;

// SplitMix64.
[NoRaise] function RandomBits: UInt64; inline;
const
  Step = Int64($9E3779B97F4A7C15);
begin
  if ImageHas(ImageThreaded) then
    Result := UInt64(AtomicAdd(@RandSeed, Step) + Step)
  else
  begin
    Inc(RandSeed, Step);
    Result := UInt64(RandSeed);
  end;
  Result := (Result xor (Result shr 30)) * $BF58476D1CE4E5B9;
  Result := (Result xor (Result shr 27)) * $94D049BB133111EB;
  Result := Result xor (Result shr 31);
end;

function Random: Double;
begin
  Result := Int(RandomBits() shr 11) * (0.5 / AllWhole);
end;

function Random(Limit: Int): Int;
begin
  if Limit > 0 then
    Result := Int(UMulHigh(RandomBits(), UInt64(Limit)));
end;

procedure Randomize;
begin
  RandSeed := Int64(KernelRandom());
end;

end.
