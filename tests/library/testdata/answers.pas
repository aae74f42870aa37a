// Answers the questions of library_differential_test.go. A line is a topic and its arguments in
// hexadecimal, with spaces between. The answer is in hexadecimal too, or ! if the library refuses.
program Answers;

uses
  DateUtils, Encoding.Base64, Generics.Collections, Json.Reader, Json.Types, Numerics.Decimal, Security.Crypto,
  StrUtils, SysUtils, Text.Regex;

function FromHex(const Digits: string): string;
begin
  for var I := 0 to Length(Digits) div 2 - 1 do Result := Result + Chr(StrToInt('$' + Copy(Digits, 2 * I, 2)));
end;

function AllGroups(const Pattern, Flags, Subject: string): string;
var
  Options: TRegexOptions;
begin
  for var Option := Low(TRegexOption) to High(TRegexOption) do
    if ContainsStr(Flags, Copy('ims', Ord(Option), 1)) then Include(Options, Option);
  var Previous := -1;
  for var Found in TRegex.Create(Pattern, Options).Matches(Subject) do
  begin
    // Go leaves out an empty match that touches the one before.
    if (Found.Length > 0) or (Found.Index <> Previous) then
      for var I := 0 to Found.GroupCount() - 1 do
        Result := Result + Format('%d+%d ', [Found.Group(I).Index, Found.Group(I).Length]);
    Previous := Found.Index + Found.Length;
  end;
end;

function Arithmetic(const A, B: TDecimal; Scale: Int): string;
begin
  Result := Format('%s %s %s %d', [(A + B).ToString(), (A - B).ToString(), (A * B).ToString(), A.Compare(B)]);
  for var Mode := rmUp to rmHalfEven do Result := Result + ' ' + A.Divide(B, Scale, Mode).ToString();
end;

function Calendar(const Text: string; Days: Int): string;
begin
  var Moment := ParseInstant(Text);
  var Date := Moment.ToUtcDateTime().Date;
  Result := Format('%d %s %d %s %d', [Moment.Nanoseconds, Moment.ToStringOffset(MakeOffset(-3, 30)),
    Date.DayOfWeek() mod 7, DateAddDays(Date, Days).ToString(), SystemOffset(Moment).TotalSeconds]);
end;

function Answer(const Topic: string; Given: TList<string>): string;
begin
  case Topic of
    'json': Result := GetJSON(Given[0]).FormatJSON(1);
    'float': Result := TJSONNumber.CreateFloat(GetJSON(Given[0]).AsFloat).AsString;
    'regex': Result := AllGroups(Given[0], Given[1], Given[2]);
    'digest':
      Result := JoinStr(' ', [Md5Hex(Given[0]), Sha1Hex(Given[0]), Sha256Hex(Given[0]),
        HmacSha256Hex(Given[1], Given[0])]);
    'encode': Result := Base64Encode(Given[0]);
    'decode': Result := Base64Decode(Given[0]);
    'decimal': Result := Arithmetic(DecFromStr(Given[0]), DecFromStr(Given[1]), StrToInt(Given[2]));
    'date': Result := Calendar(Given[0], StrToInt(Given[1]));
  end;
end;

procedure AnswerLine;
var
  Line: string;
begin
  ReadLn(Line);
  var Fields := SplitChar(Line, Ord(' '));
  var Topic := Fields.First();
  Fields.Delete(0);
  try
    for var Value: Byte in Answer(Topic, Fields.Map<string>(Field -> FromHex(Field))) do Write(IntToHex(Value, 2));
  except
    // These two would be faults of the library.
    on E: ERangeError do raise;
    on E: EAccessViolation do raise;
    on E: Exception do Write('!');
  end;
  WriteLn();
end;

begin
  while not Eof() do AnswerLine();
end.
