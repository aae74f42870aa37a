unit Quantities.Tests;

interface

implementation

uses blaise.testing, DateUtils, Generics.Collections, Numerics.Decimal, Numerics.Money;

type
  TQuantityTests = class(TTestCase)
  published
    procedure DecimalsFromFloats;
    begin
      AssertEquals('0.30000000000000004', DecFromFloat(0.1 + 0.2).ToString());
      AssertEquals('0.00000015', DecFromFloat(1.5e-7).ToString());
      AssertEquals('-100000000000000000000', DecFromFloat(-1e20).ToString());
      AssertEquals('0.1000000000000000055511151231257827021181583404541015625', DecFromFloatExact(0.1).ToString());
    end;

    procedure DecimalsRefuse;
    begin
      for var Bad in ['', '-', '.', '1.2.3', '1e3'] do
        AssertRaises('EDecimalParse', procedure begin DecFromStr(Bad) end);
    end;

    procedure DecimalLimits;
    begin
      AssertEquals(Low(Int64), DecFromInt(Low(Int64)).ToInt64());
      AssertRaises('EDecimalOverflow', procedure begin DecFromStr('9223372036854775808').ToInt64() end);
      AssertRaises('EDecimalRounding', procedure begin DecFromStr('1.5').RoundTo(0, rmUnnecessary) end);
      AssertRaises('EDivByZero', procedure begin DecFromInt(1).Divide(DecFromInt(0), 2, rmUp) end);
      AssertEquals('1200', DecFromInt(1250).RoundTo(-2, rmHalfEven).ToString());
    end;

    procedure LongDecimalsAreKeys;
    begin
      var Long := DecFromStr('12345678901234567890.5');
      AssertTrue(TSet<TDecimal>.From([Long]).Contains(Long + Long - Long));
    end;

    procedure MoneyIsOrdered;
    begin
      var Price := MoneyFromInt(1, 'EUR');
      AssertTrue((-Price <= Price) and (Price >= Price) and not (-Price >= Price));
    end;

    procedure MoneyKeepsItsCurrency;
    begin
      AssertEquals('1.00 USD', MoneyFromStr('1.005', 'usd').ToString());
      AssertEquals('1.01 USD', MoneyFromStr('1.005', 'USD', rmHalfUp).ToString());
      AssertEquals('33 JPY', MoneyFromInt(100, 'JPY').Multiply(DecFromStr('0.333')).ToString());
      AssertEquals('0.300 KWD', (MoneyFromStr('0.1', 'KWD') + MoneyFromStr('0.2', 'KWD')).ToString());
      AssertRaises('EMoneyMismatch', procedure begin MoneyZero('USD').Add(MoneyZero('EUR')) end);
    end;

    procedure DatesMustExist;
    begin
      AssertRaises('EDateTimeError', procedure begin MakeDate(2025, 2, 29) end);
      AssertRaises('EDateTimeError', procedure begin ParseDate('2025-01-01x') end);
      AssertRaises('EDateTimeError', procedure begin ParseTime('24:00:00') end);
      AssertRaises('EDateTimeError', procedure begin ParseInstant('2300-01-01T00:00:00Z') end);
      AssertEquals('2024-02-29', DateAddMonths(MakeDate(2025, 1, 31), -11).ToString());
    end;

    procedure DurationsReadBack;
    begin
      AssertEquals('-PT36H5S', ParseDuration('-P1DT12H5S').ToString());
      AssertEquals(1500, ParseDuration('PT1.5S').TotalMilliseconds());
      AssertRaises('EDateTimeError', procedure begin ParseDuration('P') end);
      AssertRaises('EDateTimeError', procedure begin ParseDuration('P99999999999999999999D') end);
    end;
  end;

initialization
  RegisterTest(TQuantityTests);
end.
