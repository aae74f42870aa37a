// Amounts of money. Each is held exactly, with as many decimals as its currency has. A result that has
// more is rounded by the mode or rule given, and otherwise half to even.
unit Numerics.Money;

interface

uses Numerics.Decimal;

type
  // The ancestor of this unit's exceptions.
  EMoneyError = class(Exception);
  // Two currencies met in one sum or comparison.
  EMoneyMismatch = class(EMoneyError);

  // An amount in one currency.
  TMoney = record
  private
    FAmount: TDecimal;
    FCurrency: string;
    function WithAmount(const NewAmount: TDecimal): TMoney;
    procedure CheckCurrency(const Other: TMoney; const Action: string);
  public
    // The amount as a number.
    function Amount: TDecimal;
    // The ISO 4217 code, in upper case.
    function CurrencyCode: string;
    // Whether the amount is 0.
    function IsZero: Boolean;
    // -1, 0 or 1.
    function Sign: Integer;
    // The sum, which never needs rounding.
    function Add(const Other: TMoney; Mode: TRoundingMode = rmHalfEven): TMoney; overload;
    function Add(const Other: TMoney; const Strategy: IRoundingStrategy): TMoney; overload;
    // The difference, which never needs rounding.
    function Subtract(const Other: TMoney; Mode: TRoundingMode = rmHalfEven): TMoney; overload;
    function Subtract(const Other: TMoney; const Strategy: IRoundingStrategy): TMoney; overload;
    // The amount with the opposite sign.
    function Negate: TMoney;
    // The amount times a rate or a quantity.
    function Multiply(const Factor: TDecimal; Mode: TRoundingMode = rmHalfEven): TMoney; overload;
    function Multiply(const Factor: TDecimal; const Strategy: IRoundingStrategy): TMoney; overload;
    function MultiplyInt(Quantity: Int64): TMoney;
    // -1, 0 or 1 as the amount is less than, equal to or greater than Other.
    function Compare(const Other: TMoney): Integer;
    // Whether both currency and amount are the same.
    function Equals(const Other: TMoney): Boolean;
    // Such as 19.90.
    function AmountString: string;
    // Such as 19.90 USD.
    function ToString: string;
    // The operators + - = <> < > <= >= and negation.
    class operator Add(const A, B: TMoney): TMoney;
    class operator Subtract(const A, B: TMoney): TMoney;
    class operator Negative(const A: TMoney): TMoney;
    class operator Equal(const A, B: TMoney): Boolean;
    class operator NotEqual(const A, B: TMoney): Boolean;
    class operator LessThan(const A, B: TMoney): Boolean;
    class operator GreaterThan(const A, B: TMoney): Boolean;
    class operator LessThanOrEqual(const A, B: TMoney): Boolean;
    class operator GreaterThanOrEqual(const A, B: TMoney): Boolean;
  end;

// An amount from text that DecFromStr reads. The currency's code may be in either case.
function MoneyFromStr(const Amount, Currency: string; Mode: TRoundingMode = rmHalfEven): TMoney; overload;
function MoneyFromStr(const Amount, Currency: string; const Strategy: IRoundingStrategy): TMoney; overload;
// An amount from a number.
function MoneyFromDecimal(const Amount: TDecimal; const Currency: string;
  Mode: TRoundingMode = rmHalfEven): TMoney; overload;
function MoneyFromDecimal(const Amount: TDecimal; const Currency: string;
  const Strategy: IRoundingStrategy): TMoney; overload;
// So many whole units, such as dollars.
function MoneyFromInt(Amount: Int64; const Currency: string): TMoney;
// No money.
function MoneyZero(const Currency: string): TMoney;
// The number of decimals in a currency's amounts; 2 for an unknown code.
function CurrencyScale(const Currency: string): Integer;

implementation

function CurrencyScale(const Currency: string): Integer;
begin
  case UpperCase(Currency) of
    'BIF', 'CLP', 'DJF', 'GNF', 'ISK', 'JPY', 'KMF', 'KRW', 'PYG', 'RWF', 'UGX', 'UYI', 'VND', 'VUV', 'XAF', 'XOF',
      'XPF': Result := 0;
    'BHD', 'IQD', 'JOD', 'KWD', 'LYD', 'OMR', 'TND': Result := 3;
    'CLF', 'UYW': Result := 4;
  else
    Result := 2;
  end;
end;

function MoneyFromDecimal(const Amount: TDecimal; const Currency: string; Mode: TRoundingMode): TMoney;
begin
  Result.FAmount := Amount.RoundTo(CurrencyScale(Currency), Mode);
  Result.FCurrency := UpperCase(Currency);
end;

function MoneyFromDecimal(const Amount: TDecimal; const Currency: string; const Strategy: IRoundingStrategy): TMoney;
begin
  Result := MoneyFromDecimal(Amount.RoundTo(CurrencyScale(Currency), Strategy), Currency);
end;

function MoneyFromStr(const Amount, Currency: string; Mode: TRoundingMode): TMoney;
begin
  Result := MoneyFromDecimal(DecFromStr(Amount), Currency, Mode);
end;

function MoneyFromStr(const Amount, Currency: string; const Strategy: IRoundingStrategy): TMoney;
begin
  Result := MoneyFromDecimal(DecFromStr(Amount), Currency, Strategy);
end;

function MoneyFromInt(Amount: Int64; const Currency: string): TMoney;
begin
  Result := MoneyFromDecimal(DecFromInt(Amount), Currency);
end;

function MoneyZero(const Currency: string): TMoney;
begin
  Result := MoneyFromInt(0, Currency);
end;

function TMoney.WithAmount(const NewAmount: TDecimal): TMoney;
begin
  Result.FAmount := NewAmount;
  Result.FCurrency := FCurrency;
end;

procedure TMoney.CheckCurrency(const Other: TMoney; const Action: string);
begin
  if FCurrency <> Other.FCurrency then
    raise EMoneyMismatch.Create('Cannot ' + Action + ' ' + ToString() + ' and ' + Other.ToString());
end;

function TMoney.Amount: TDecimal;
begin
  Result := FAmount;
end;

function TMoney.CurrencyCode: string;
begin
  Result := FCurrency;
end;

function TMoney.IsZero: Boolean;
begin
  Result := FAmount.IsZero();
end;

function TMoney.Sign: Integer;
begin
  Result := FAmount.Sign();
end;

function TMoney.Add(const Other: TMoney; Mode: TRoundingMode): TMoney;
begin
  CheckCurrency(Other, 'add');
  Result := WithAmount(FAmount + Other.FAmount);
end;

function TMoney.Add(const Other: TMoney; const Strategy: IRoundingStrategy): TMoney;
begin
  Result := Add(Other);
end;

function TMoney.Subtract(const Other: TMoney; Mode: TRoundingMode): TMoney;
begin
  CheckCurrency(Other, 'subtract');
  Result := WithAmount(FAmount - Other.FAmount);
end;

function TMoney.Subtract(const Other: TMoney; const Strategy: IRoundingStrategy): TMoney;
begin
  Result := Subtract(Other);
end;

function TMoney.Negate: TMoney;
begin
  Result := WithAmount(-FAmount);
end;

function TMoney.Multiply(const Factor: TDecimal; Mode: TRoundingMode): TMoney;
begin
  Result := WithAmount(FAmount.Multiply(Factor).RoundTo(FAmount.Scale(), Mode));
end;

function TMoney.Multiply(const Factor: TDecimal; const Strategy: IRoundingStrategy): TMoney;
begin
  Result := WithAmount(FAmount.Multiply(Factor).RoundTo(FAmount.Scale(), Strategy));
end;

function TMoney.MultiplyInt(Quantity: Int64): TMoney;
begin
  Result := WithAmount(FAmount * DecFromInt(Quantity));
end;

function TMoney.Compare(const Other: TMoney): Integer;
begin
  CheckCurrency(Other, 'compare');
  Result := FAmount.Compare(Other.FAmount);
end;

function TMoney.Equals(const Other: TMoney): Boolean;
begin
  Result := (FCurrency = Other.FCurrency) and (FAmount = Other.FAmount);
end;

function TMoney.AmountString: string;
begin
  Result := FAmount.ToString();
end;

function TMoney.ToString: string;
begin
  Result := AmountString() + ' ' + FCurrency;
end;

class operator TMoney.Add(const A, B: TMoney): TMoney;
begin
  Result := A.Add(B);
end;

class operator TMoney.Subtract(const A, B: TMoney): TMoney;
begin
  Result := A.Subtract(B);
end;

class operator TMoney.Negative(const A: TMoney): TMoney;
begin
  Result := A.Negate();
end;

class operator TMoney.Equal(const A, B: TMoney): Boolean;
begin
  Result := A.Equals(B);
end;

class operator TMoney.NotEqual(const A, B: TMoney): Boolean;
begin
  Result := not A.Equals(B);
end;

class operator TMoney.LessThan(const A, B: TMoney): Boolean;
begin
  Result := A.Compare(B) < 0;
end;

class operator TMoney.GreaterThan(const A, B: TMoney): Boolean;
begin
  Result := A.Compare(B) > 0;
end;

class operator TMoney.LessThanOrEqual(const A, B: TMoney): Boolean;
begin
  Result := A.Compare(B) <= 0;
end;

class operator TMoney.GreaterThanOrEqual(const A, B: TMoney): Boolean;
begin
  Result := A.Compare(B) >= 0;
end;

end.
