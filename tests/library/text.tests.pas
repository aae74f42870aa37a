unit Text.Tests;

interface

implementation

uses blaise.testing, Encoding.Base64, Math, Security.Crypto, StrUtils, SysUtils, Text.Regex, Uuid;

type
  TTextTests = class(TTestCase)
  published
    procedure IntegersMustFit;
    begin
      AssertEquals(Low(Integer), StrToInt('-2147483648'));
      AssertEquals(Low(Int64), StrToInt64('-9223372036854775808'));
      AssertEquals(-1, StrToInt('$FFFFFFFF'));
      for var Bad in ['', '-', '$', '1x', ' 1', '2147483648', '$100000000', '99999999999999999999'] do
        AssertEquals(Bad, 7, StrToIntDef(Bad, 7));
      AssertRaises('EConvertError', procedure begin StrToInt64('9223372036854775808') end);
      AssertEquals(12, match ParseInt('+12') of Some(Value): Value; None: 0 end);
      AssertNear(0.25, StrToFloat('2.5e-1'), 0);
      AssertRaises('EConvertError', procedure begin StrToFloat('1.5x') end);
    end;

    procedure NarrowNumbersMixWithLiterals;
    var
      Small: Byte;
      Large: Cardinal;
    begin
      Small := 200;
      Large := 4000000000;
      AssertEquals(300, Max(Small, 300));
      AssertEquals(-4, Min(Large, 1) - 5);
      var Five: Integer := 5;
      AssertEquals(5, EnsureRange(Int64(1) shl 32, Integer(0), Five));
      AssertEquals(5, Min(Five, High(Cardinal)));
      AssertEquals(1, CompareValue(Large, 1));
    end;

    procedure ExpandsFileNames;
    begin
      AssertEquals('/a/c', ExpandFileName('/a//./b/../c/'));
      AssertEquals('/', ExpandFileName('/../..'));
      AssertEquals(GetCurrentDir() + 'x', ExpandFileName('x'));
    end;

    procedure CutsAndJoins;
    begin
      AssertEquals('hi', RightStr('hi', 5));
      AssertEquals('', LeftStr('hi', -1));
      AssertEquals('hiX', StuffString('hi', 9, 2, 'X'));
      AssertEquals('-b--', ReplaceAll('aabaaaa', 'aa', '-'));
      AssertEquals('abcabcabc', DupeString('abc', 3));
      AssertEquals('a||b|', JoinList(SplitLines('a'#13#10#10'b'#10), '|'));
      AssertEquals('€𝄞', CodePointCopy('é€𝄞', 1, 9));
      AssertEquals('𝄞', CodePointToString(CodePointAt('é€𝄞', 2)));
      AssertEquals(-1, CodePointAt('é', 1));
    end;

    procedure DigestsMatchTheirStandards;
    begin
      AssertEquals('900150983cd24fb0d6963f7d28e17f72', Md5Hex('abc'));
      AssertEquals('a9993e364706816aba3e25717850c26c9cd0d89d', Sha1Hex('abc'));
      AssertEquals('ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad', Sha256Hex('abc'));
      AssertFalse(ConstantTimeEqual('ab', 'abc'));
    end;

    procedure Base64RefusesDamage;
    begin
      AssertEquals('fo', Base64Decode('Zm'#13#10'8'));
      for var Bad in ['Z', 'Zm9v=', 'Zg===', 'Zg==Zg==', 'Zm9*'] do
        AssertRaises('EConvertError', procedure begin Base64Decode(Bad) end);
    end;

    procedure UuidsAreRandomAndReadBack;
    begin
      var Fresh := TUuid.RandomUuid();
      AssertTrue(TRegex.IsMatch(Fresh.ToString(),
        '^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$'));
      AssertTrue(Fresh = TUuid.Parse(UpperCase(Fresh.ToString())));
      AssertTrue(Fresh = TUuid.FromBytes(Fresh.ToBytes()));
      AssertTrue(Fresh <> TUuid.RandomUuid());
    end;

    procedure RegexIsLinearOnHardPatterns;
    begin
      var Text := DupeString('a', 50000);
      for var Pattern in ['(a+)+b', '(a*)*b', '(a|a)+b', '(a|aa)*?b', '.*.*.*b'] do
        AssertFalse(Pattern, TRegex.IsMatch(Text, Pattern));
      AssertEquals(Text, TRegex.Match(Text, '(a|b)*').Value);
      AssertEquals(Length(Text), TRegex.Create('a*c|a').Matches(Text).Count);
    end;

    procedure RegexGivesUpOnCostlyBackreferences;
    begin
      var Costly := TRegex.Create('(a+)+\1b');
      Costly.StepLimit := 100000;
      AssertRaises('ERegexComplexity', procedure begin Costly.IsMatch(DupeString('a', 60)) end);
    end;

    procedure RegexLooksAround;
    begin
      AssertEquals('1,234,567', TRegex.Replace('1234567', '(?<=\d)(?=(\d{3})+$)', ','));
      AssertEquals('x', TRegex.Match('éy€x', '(?<=[€a]{1,3})\w').Value);
      AssertEquals('<the> cat', TRegex.Replace('the the cat', '\b(\w+) \1\b', '<$1>'));
      AssertTrue(TRegex.IsMatch('b', '^(?>(a*)*)b'));
      AssertFalse(TRegex.IsMatch('aab', 'a++ab'));
    end;

    procedure RegexRefusesBadPatterns;
    begin
      for var Bad in ['(', 'a**', '[b-a]', '\p', '\2(a)', '((a{1000}){1000}){1000}', DupeString('(', 9999)] do
        AssertRaises('ERegexSyntaxError', procedure begin TRegex.Create(Bad) end);
    end;
  end;

initialization
  RegisterTest(TTextTests);
end.
