// Reading JSON, as RFC 8259 defines it. A leading byte-order mark is skipped, a lone surrogate becomes
// U+FFFD, and bytes are not checked for being UTF-8.
unit Json.Parser;

// Every scan stops at the NUL that ends the text.
{$R-}

interface

uses Internal.Text, Json.Types;

const
  // How deep arrays and objects may be nested.
  MaxJSONDepth = 1000;

type
  // The text is not JSON. The message gives the line and column.
  EJSONParseError = class(Exception);

  // Parses one document.
  TJSONParser = class
  private
    FText: string;
    FNext: PChar;
    FDepth: Int;
    FNames: TNameCache;
    function Offset: Int;
    [NoReturn] [Cold] procedure Fail(const Fault: string);
    [NoReturn] [Cold] procedure Expected(const Wanted: string);
    function Peek: Int; inline;
    function Opens(Closer: Int): Boolean;
    function Continues(Closer: Int): Boolean; inline;
    procedure ParseWord(const Spelling: string);
    function ParseDigits(From: PChar): PChar;
    function ParseNumber: TJSONData;
    function ParseHex: Int;
    function ParseEscape: Int;
    function ParseString: string;
    function ParseName: string;
    function ParseArray: TJSONData;
    function ParseObject: TJSONData;
    function ParseValue: TJSONData;
  public
    constructor Create(const Text: string);
    // The document's value.
    function Parse: TJSONData;
  end;

implementation

uses Core.Input, Core.Strings, StrUtils;

constructor TJSONParser.Create(const Text: string);
begin
  FText := Text;
  if Text = '' then FText := ' ';
end;

function TJSONParser.Offset: Int;
begin
  Result := Int(FNext) - Int(PChar(FText));
end;

procedure TJSONParser.Fail(const Fault: string);
begin
  raise EJSONParseError.Create('Invalid JSON at ' + PlaceIn(FText, Offset()) + ': ' + Fault);
end;

procedure TJSONParser.Expected(const Wanted: string);
begin
  when
    Offset() = Length(FText): Fail('expected ' + Wanted + ', but the text ends');
    FNext[0] in [33..126]: Fail('expected ' + Wanted + ', not ''' + Chr(FNext[0]) + '''');
  else
    Fail(Format('expected %s, not byte %d', [Wanted, FNext[0]]));
  end;
end;

// Skips white space, and gives the byte after it.
function TJSONParser.Peek: Int;
begin
  var Next := FNext;
  Result := Next[0];
  if Result > ' ' then Exit;
  while Next[0] in [9, 10, 13, 32] do Inc(Next);
  FNext := Next;
  Result := Next[0];
end;

// Passes an opening bracket, and tells whether an item follows.
function TJSONParser.Opens(Closer: Int): Boolean;
begin
  if FDepth = MaxJSONDepth then Fail(Format('values are nested over %d deep', [MaxJSONDepth]));
  Inc(FNext);
  Result := Peek() <> Closer;
  if Result then Inc(FDepth) else Inc(FNext);
end;

// Passes the comma or bracket after an item, and tells whether another follows.
function TJSONParser.Continues(Closer: Int): Boolean;
begin
  Result := Peek() = ',';
  if not Result then
  begin
    if FNext[0] <> Closer then Expected(''','' or ''' + Chr(Closer) + '''');
    Dec(FDepth);
  end;
  Inc(FNext);
end;

procedure TJSONParser.ParseWord(const Spelling: string);
begin
  for var I := 1 to High(Spelling) do
    if FNext[I] <> Spelling[I] then Expected('a value');
  Inc(FNext, Length(Spelling));
end;

// Where the digits at From end. There must be one.
function TJSONParser.ParseDigits(From: PChar): PChar;
begin
  Result := From;
  while IsDigit(Result[0]) do Inc(Result);
  FNext := Result;
  if Result = From then Expected('a digit');
end;

function TJSONParser.ParseNumber: TJSONData;
const
  SafeDigits = 18;
begin
  var Start := FNext;
  var Negative := Start[0] = '-';
  var Digits := Start + Ord(Negative);
  var Stop := ParseDigits(Digits);
  var Count := Int(Stop) - Int(Digits);
  if (Digits[0] = '0') and (Count > 1) then Fail('a number has a leading zero');
  if FNext[0] = '.' then ParseDigits(FNext + 1);
  if FNext[0] in ['e', 'E'] then ParseDigits(FNext + 1 + Ord(FNext[1] in ['+', '-']));
  if (FNext <> Stop) or (Count > SafeDigits) or (Negative and (Digits[0] = '0')) then
    Exit(TJSONNumber.CreateText(StringFromBytes(Start, Int(FNext) - Int(Start)), FNext = Stop));
  var Value := 0;
  for var I := 0 to Count - 1 do Value := 10 * Value + (Digits[I] - Ord('0'));
  if Negative then Value := -Value;
  Result := TJSONNumber.CreateInt(Value);
end;

function TJSONParser.ParseHex: Int;
begin
  for var I := 1 to 4 do
  begin
    if HexValue(FNext[0]) < 0 then Expected('a hexadecimal digit');
    Result := 16 * Result + HexValue(FNext[0]);
    Inc(FNext);
  end;
end;

// The code point that the escape after a backslash stands for.
function TJSONParser.ParseEscape: Int;
begin
  var Known := Pos(Chr(FNext[0]), '"\/bfnrtu');
  if Known < 0 then Expected('one of " \ / b f n r t u');
  Inc(FNext);
  if FNext[-1] <> 'u' then Exit(OrdAt('"\/'#8#12#10#13#9, Known));
  Result := ParseHex();
  if (Result < $D800) or (Result > $DFFF) then Exit;
  if (Result < $DC00) and (FNext[0] = '\') and (FNext[1] = 'u') then
  begin
    Inc(FNext, 2);
    var Second := ParseHex() - $DC00;
    if (Second >= 0) and (Second < $400) then Exit($10000 + (Result - $D800) * $400 + Second);
    Dec(FNext, 6);
  end;
  Result := $FFFD;
end;

// The number of bytes at Text that stand for themselves in a string.
function PlainRun(Text: PChar): Int; inline;
begin
  while (Text[Result] <> '"') and (Text[Result] <> '\') and (Text[Result] >= ' ') do Inc(Result);
end;

function TJSONParser.ParseString: string;
begin
  var Count := PlainRun(FNext + 1);
  Result := StringFromBytes(FNext + 1, Count);
  Inc(FNext, 1 + Count);
  while FNext[0] = '\' do
  begin
    Inc(FNext);
    Result := Result + CodePointToString(ParseEscape());
    Count := PlainRun(FNext);
    AppendBytes(Result, FNext, Count);
    Inc(FNext, Count);
  end;
  if FNext[0] <> '"' then Expected('the string''s closing quote');
  Inc(FNext);
end;

function TJSONParser.ParseName: string;
begin
  if Peek() <> '"' then Expected('a name in double quotes');
  var Start := FNext + 1;
  var Count := PlainRun(Start);
  if (Count = 0) or (Start[Count] <> '"') then Exit(ParseString());
  Result := FNames.Get(Start, Count);
  FNext := Start + Count + 1;
end;

function TJSONParser.ParseArray: TJSONData;
begin
  var Items := TJSONArray.Create();
  if Opens(Ord(']')) then
    repeat
      Items.Add(ParseValue());
    until not Continues(Ord(']'));
  Result := Items;
end;

function TJSONParser.ParseObject: TJSONData;
begin
  var Members := TJSONObject.Create();
  if Opens(Ord('}')) then
    repeat
      var Name := ParseName();
      if Peek() <> ':' then Expected(''':''');
      Inc(FNext);
      Members.Add(Name, ParseValue());
    until not Continues(Ord('}'));
  Result := Members;
end;

function TJSONParser.ParseValue: TJSONData;
begin
  case Peek() of
    '{': Result := ParseObject();
    '[': Result := ParseArray();
    '"': Result := TJSONString.Create(ParseString());
    '-', '0'..'9': Result := ParseNumber();
    't', 'f':
      begin
        Result := TJSONBoolean.Create(FNext[0] = 't');
        if FNext[0] = 't' then ParseWord('true') else ParseWord('false');
      end;
    'n':
      begin
        Result := TJSONNull.Create();
        ParseWord('null');
      end;
  else
    Expected('a value');
  end;
end;

function TJSONParser.Parse: TJSONData;
begin
  FNext := PChar(FText);
  FDepth := 0;
  if IsWideText(FText) then Fail(WideTextFault);
  if StartsStr(ByteOrderMark, FText) then Inc(FNext, Length(ByteOrderMark));
  Result := ParseValue();
  Peek();
  if Offset() < Length(FText) then Expected('the end of the text');
end;

end.
