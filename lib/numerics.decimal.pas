// Exact decimal numbers of any size, for money and other quantities that must not pick up binary errors.
// Only division and RoundTo lose digits, and both are told how to round.
unit Numerics.Decimal;

interface

uses Internal.BigInts;

const
  // The largest scale, and the negative of the smallest.
  MaxDecimalScale = 100000000;

type
  // The ancestor of this unit's exceptions.
  EDecimalError = class(Exception);
  // The text or float is not a decimal number.
  EDecimalParse = class(EDecimalError);
  // A scale is out of range, or a number does not fit in an Int64.
  EDecimalOverflow = class(EDecimalError);
  // rmUnnecessary would have lost a digit.
  EDecimalRounding = class(EDecimalError);

  // Away from zero, towards it, up, down; to the nearest with ties away from zero, towards it or to an
  // even digit; or not at all.
  TRoundingMode = (rmUp, rmDown, rmCeiling, rmFloor, rmHalfUp, rmHalfDown, rmHalfEven, rmUnnecessary);

  // A rule for rounding.
  IRoundingStrategy = interface
    // Whether to move a number that has been cut short one last place away from zero.
    // DiscardedCompareHalf is -1, 0 or 1 as the part cut off is under, at or over half a place.
    function RoundIncrement(Negative: Boolean; LastKeptDigit, DiscardedCompareHalf: Integer;
      AnyDiscarded: Boolean): Boolean;
  end;

  // A rounding mode as a rule.
  TStandardRounding = class(IRoundingStrategy)
  private
    FMode: TRoundingMode;
  public
    constructor Create(Mode: TRoundingMode);
    function RoundIncrement(Negative: Boolean; LastKeptDigit, DiscardedCompareHalf: Integer;
      AnyDiscarded: Boolean): Boolean;
  end;

  // An integer divided by 10^Scale; 0 at first. Comparisons ignore the scale, so 2.0 = 2.00, but a
  // dictionary does not: use StripTrailingZeros on keys.
  TDecimal = record
  private
    FUnscaled: TBigInt;
    FScale: Int;
    function Quotient(const Divisor: TDecimal; NewScale: Int; Mode: TRoundingMode;
      const Strategy: IRoundingStrategy): TDecimal;
  public
    // The number of digits after the point. It is negative after rounding to tens or more.
    function Scale: Integer;
    // Whether the number is 0.
    function IsZero: Boolean;
    // -1, 0 or 1.
    function Sign: Integer;
    // The exact sum or difference, with the larger scale.
    function Add(const Other: TDecimal): TDecimal;
    function Subtract(const Other: TDecimal): TDecimal;
    // The exact product, with the sum of the scales.
    function Multiply(const Other: TDecimal): TDecimal;
    // The number with the opposite sign.
    function Negate: TDecimal;
    // The number with no sign.
    function Abs: TDecimal;
    // The quotient, rounded to NewScale. A divisor of 0 raises EDivByZero.
    function Divide(const Divisor: TDecimal; NewScale: Int; Mode: TRoundingMode): TDecimal; overload;
    function Divide(const Divisor: TDecimal; NewScale: Int; const Strategy: IRoundingStrategy): TDecimal; overload;
    // The number rounded, or padded with zeros, to NewScale.
    function RoundTo(NewScale: Int; Mode: TRoundingMode): TDecimal; overload;
    function RoundTo(NewScale: Int; const Strategy: IRoundingStrategy): TDecimal; overload;
    function SetScale(NewScale: Int; Mode: TRoundingMode): TDecimal;
    // The same number with no zeros at the end of its fraction.
    function StripTrailingZeros: TDecimal;
    // -1, 0 or 1 as the number is less than, equal to or greater than Other.
    function Compare(const Other: TDecimal): Integer;
    // Whether Compare gives 0.
    function Equals(const Other: TDecimal): Boolean;
    // The same for equal numbers.
    function GetHashCode: Integer;
    // The digits, with Scale of them after the point and never an exponent.
    function ToString: string;
    function ToPlainString: string;
    // The nearest float.
    function ToDouble: Double;
    // The number without its fraction.
    function ToInt64: Int64;
    // The operators + - * = <> < > <= >= and negation.
    class operator Add(const A, B: TDecimal): TDecimal;
    class operator Subtract(const A, B: TDecimal): TDecimal;
    class operator Multiply(const A, B: TDecimal): TDecimal;
    class operator Negative(const A: TDecimal): TDecimal;
    class operator Equal(const A, B: TDecimal): Boolean;
    class operator NotEqual(const A, B: TDecimal): Boolean;
    class operator LessThan(const A, B: TDecimal): Boolean;
    class operator GreaterThan(const A, B: TDecimal): Boolean;
    class operator LessThanOrEqual(const A, B: TDecimal): Boolean;
    class operator GreaterThanOrEqual(const A, B: TDecimal): Boolean;
  end;

// An integer, with scale 0.
function DecFromInt(Value: Int64): TDecimal;
function DecFromInt64(Value: Int64): TDecimal;
// Reads digits with an optional sign and point, such as -19.90, and keeps their scale.
function DecFromStr(const S: string): TDecimal;
// The shortest number that reads back as Value: 0.1 gives 0.1.
function DecFromFloat(Value: Double): TDecimal;
// Exactly what Value holds: 0.1 gives 0.1000000000000000055 and 36 more digits.
function DecFromFloatExact(Value: Double): TDecimal;
// Mode as a rule.
function StandardRounding(Mode: TRoundingMode): IRoundingStrategy;

implementation

uses Core.Floats, Core.Intrinsics, Internal.Text, Math, StrUtils, SysUtils;

function Increments(Mode: TRoundingMode; Negative: Boolean; LastKeptDigit, Half: Int; AnyDiscarded: Boolean): Boolean;
begin
  if not AnyDiscarded then Exit(False);
  case Mode of
    rmUp: Result := True;
    rmDown: Result := False;
    rmCeiling: Result := not Negative;
    rmFloor: Result := Negative;
    rmHalfUp: Result := Half >= 0;
    rmHalfDown: Result := Half > 0;
    rmHalfEven: Result := (Half > 0) or ((Half = 0) and Odd(LastKeptDigit));
    rmUnnecessary: raise EDecimalRounding.Create('The result cannot be exact at this scale');
  end;
end;

constructor TStandardRounding.Create(Mode: TRoundingMode);
begin
  FMode := Mode;
end;

function TStandardRounding.RoundIncrement(Negative: Boolean; LastKeptDigit, DiscardedCompareHalf: Integer;
  AnyDiscarded: Boolean): Boolean;
begin
  Result := Increments(FMode, Negative, LastKeptDigit, DiscardedCompareHalf, AnyDiscarded);
end;

function StandardRounding(Mode: TRoundingMode): IRoundingStrategy;
begin
  Result := TStandardRounding.Create(Mode);
end;

procedure CheckScale(Scale: Int);
begin
  if (Scale > MaxDecimalScale) or (Scale < -MaxDecimalScale) then
    raise EDecimalOverflow.Create('The scale ' + IntToStr(Scale) + ' is out of range');
end;

function Decimal(const Unscaled: TBigInt; Scale: Int): TDecimal;
begin
  Result.FUnscaled := Unscaled;
  Result.FScale := Scale;
end;

function TDecimal.Scale: Integer;
begin
  Result := FScale;
end;

function TDecimal.IsZero: Boolean;
begin
  Result := Sign() = 0;
end;

function TDecimal.Sign: Integer;
begin
  Result := FUnscaled.Sign();
end;

function TDecimal.Add(const Other: TDecimal): TDecimal;
begin
  when
    FScale = Other.FScale: Result := Decimal(FUnscaled.Plus(Other.FUnscaled), FScale);
    FScale > Other.FScale: Result := Decimal(FUnscaled.Plus(Other.FUnscaled.Shifted(FScale - Other.FScale)), FScale);
  else
    Result := Other.Add(Self);
  end;
end;

function TDecimal.Subtract(const Other: TDecimal): TDecimal;
begin
  Result := Add(Other.Negate());
end;

function TDecimal.Multiply(const Other: TDecimal): TDecimal;
begin
  CheckScale(FScale + Other.FScale);
  Result := Decimal(FUnscaled.Times(Other.FUnscaled), FScale + Other.FScale);
end;

function TDecimal.Negate: TDecimal;
begin
  Result := Decimal(FUnscaled.Negated(), FScale);
end;

function TDecimal.Abs: TDecimal;
begin
  Result := Decimal(FUnscaled.Magnitude(), FScale);
end;

// Rounds by Strategy, or by Mode if that is nil.
function TDecimal.Quotient(const Divisor: TDecimal; NewScale: Int; Mode: TRoundingMode;
  const Strategy: IRoundingStrategy): TDecimal;
var
  Rest: TBigInt;
  Increment: Boolean;
begin
  if Divisor.IsZero() then raise EDivByZero.Create('Division by zero');
  CheckScale(NewScale);
  var Shift := NewScale + Divisor.FScale - FScale;
  var Denominator := Divisor.FUnscaled.Magnitude().Shifted(Max(-Shift, 0));
  var Whole := FUnscaled.Shifted(Max(Shift, 0)).Divided(Denominator, Rest);
  var IsNegative := Sign() * Divisor.Sign() < 0;
  var Half := Rest.Plus(Rest).Compare(Denominator);
  if Strategy = nil then
    Increment := Increments(Mode, IsNegative, Whole.LastDigit(), Half, Rest.Sign() <> 0)
  else
    Increment := not IsZero() and Strategy.RoundIncrement(IsNegative, Whole.LastDigit(), Half, Rest.Sign() <> 0);
  if Increment then Whole := Whole.Plus(TBigInt.FromInt(1));
  if IsNegative then Whole := Whole.Negated();
  Result := Decimal(Whole, NewScale);
end;

function TDecimal.Divide(const Divisor: TDecimal; NewScale: Int; Mode: TRoundingMode): TDecimal;
begin
  Result := Quotient(Divisor, NewScale, Mode, nil);
end;

function TDecimal.Divide(const Divisor: TDecimal; NewScale: Int; const Strategy: IRoundingStrategy): TDecimal;
begin
  Result := Quotient(Divisor, NewScale, rmHalfEven, Strategy);
end;

function TDecimal.RoundTo(NewScale: Int; Mode: TRoundingMode): TDecimal;
begin
  if NewScale = FScale then Result := Self else Result := Divide(DecFromInt(1), NewScale, Mode);
end;

function TDecimal.RoundTo(NewScale: Int; const Strategy: IRoundingStrategy): TDecimal;
begin
  if NewScale >= FScale then Exit(RoundTo(NewScale, rmUnnecessary));
  Result := Divide(DecFromInt(1), NewScale, Strategy);
end;

function TDecimal.SetScale(NewScale: Int; Mode: TRoundingMode): TDecimal;
begin
  Result := RoundTo(NewScale, Mode);
end;

function TDecimal.StripTrailingZeros: TDecimal;
begin
  if IsZero() then Exit;
  var Digits := FUnscaled.Digits();
  var Zeros := 0;
  while (Zeros < FScale) and (Digits[High(Digits) - Zeros] = '0') do Inc(Zeros);
  Result := Decimal(TBigInt.FromDigits(LeftStr(Digits, Length(Digits) - Zeros)), FScale - Zeros);
  if Sign() < 0 then Result := Result.Negate();
end;

function TDecimal.Compare(const Other: TDecimal): Integer;
begin
  if FScale < Other.FScale then Exit(-Other.Compare(Self));
  Result := FUnscaled.Compare(Other.FUnscaled.Shifted(FScale - Other.FScale));
end;

function TDecimal.Equals(const Other: TDecimal): Boolean;
begin
  Result := Compare(Other) = 0;
end;

function TDecimal.GetHashCode: Integer;
begin
  for var Digit: Byte in StripTrailingZeros().ToString() do Result := 31 * Result + Digit;
end;

function TDecimal.ToString: string;
begin
  Result := FUnscaled.Digits();
  if FScale > 0 then
  begin
    Result := PadLeft(Result, FScale + 1, Ord('0'));
    Insert('.', Result, Length(Result) - FScale);
  end;
  if (FScale < 0) and not IsZero() then Result := Result + DupeString('0', -FScale);
  if Sign() < 0 then Result := '-' + Result;
end;

function TDecimal.ToPlainString: string;
begin
  Result := ToString();
end;

function TDecimal.ToDouble: Double;
begin
  Result := StrToDouble(ToString());
end;

function TDecimal.ToInt64: Int64;
begin
  var Whole := RoundTo(0, rmDown);
  if Whole.FUnscaled.Large = '' then Exit(Whole.FUnscaled.Small);
  if not TryStrToInt64(Whole.ToString(), Result) then
    raise EDecimalOverflow.Create(Quoted(ToString()) + ' does not fit in an Int64');
end;

class operator TDecimal.Add(const A, B: TDecimal): TDecimal;
begin
  Result := A.Add(B);
end;

class operator TDecimal.Subtract(const A, B: TDecimal): TDecimal;
begin
  Result := A.Subtract(B);
end;

class operator TDecimal.Multiply(const A, B: TDecimal): TDecimal;
begin
  Result := A.Multiply(B);
end;

class operator TDecimal.Negative(const A: TDecimal): TDecimal;
begin
  Result := A.Negate();
end;

class operator TDecimal.Equal(const A, B: TDecimal): Boolean;
begin
  Result := A.Compare(B) = 0;
end;

class operator TDecimal.NotEqual(const A, B: TDecimal): Boolean;
begin
  Result := A.Compare(B) <> 0;
end;

class operator TDecimal.LessThan(const A, B: TDecimal): Boolean;
begin
  Result := A.Compare(B) < 0;
end;

class operator TDecimal.GreaterThan(const A, B: TDecimal): Boolean;
begin
  Result := A.Compare(B) > 0;
end;

class operator TDecimal.LessThanOrEqual(const A, B: TDecimal): Boolean;
begin
  Result := A.Compare(B) <= 0;
end;

class operator TDecimal.GreaterThanOrEqual(const A, B: TDecimal): Boolean;
begin
  Result := A.Compare(B) >= 0;
end;

function DecFromInt(Value: Int64): TDecimal;
begin
  Result := Decimal(TBigInt.FromInt(Value), 0);
end;

function DecFromInt64(Value: Int64): TDecimal;
begin
  Result := DecFromInt(Value);
end;

function DecFromStr(const S: string): TDecimal;
var
  Digits: string;
  HasPoint: Boolean;
begin
  for var I := Ord(OrdAt(S, 0) in ['+', '-']) to High(S) do
    when
      IsDigit(S[I]):
        begin
          Digits := Digits + Chr(S[I]);
          Inc(Result.FScale, Ord(HasPoint));
        end;
      (S[I] = '.') and not HasPoint: HasPoint := True;
    else
      raise EDecimalParse.Create(Format('%s is not a decimal number: see offset %d', [Quoted(S), I]));
    end;
  if Digits = '' then raise EDecimalParse.Create(Quoted(S) + ' is not a decimal number: it has no digits');
  CheckScale(Result.FScale);
  Result.FUnscaled := TBigInt.FromDigits(Digits);
  if S[0] = '-' then Result := Result.Negate();
end;

procedure CheckFinite(Value: Double);
begin
  if IsNaN(Value) or IsInfinite(Value) then raise EDecimalParse.Create(DoubleToStr(Value) + ' is not a decimal number');
end;

function DecFromFloat(Value: Double): TDecimal;
begin
  CheckFinite(Value);
  var Text := RoundTripText(Value);
  var Exponent := Pos('e', Text);
  if Exponent < 0 then Exit(DecFromStr(Text));
  Result := DecFromStr(LeftStr(Text, Exponent));
  Dec(Result.FScale, StrToInt(Copy(Text, Exponent + 1, Length(Text))));
  Result := Result.RoundTo(Max(Result.FScale, 0), rmUnnecessary);
end;

function DecFromFloatExact(Value: Double): TDecimal;
const
  Hidden = 1 shl 52;
begin
  CheckFinite(Value);
  var Bits := Int(DoubleToBits(Value));
  var Exponent: Int := (Bits shr 52) and $7FF;
  Result := DecFromInt((Bits and (Hidden - 1)) + Hidden * Ord(Exponent > 0));
  Exponent := Max(Exponent, 1) - 1075;
  var Factor := DecFromInt(2);
  if Exponent < 0 then Factor := DecFromStr('0.5');
  var Left := Abs(Exponent);
  while Left > 0 do
  begin
    if Odd(Left) then Result := Result * Factor;
    Factor := Factor * Factor;
    Left := Left shr 1;
  end;
  if Bits < 0 then Result := -Result;
  Result := Result.StripTrailingZeros();
end;

end.
