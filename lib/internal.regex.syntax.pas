// Parses a regular expression into a tree.
unit Internal.Regex.Syntax;

interface

const
  Unbounded = -1;
  MaxRepeat = 1000;
  MaxGroupDepth = 250;

type
  TBytes256 = set of Byte;

  // A set of characters. One that is not ASCII is a member if Others is set or it is in Exceptions, but not both.
  TCharClass = record
    Ascii: TBytes256;
    Others: Boolean;
    Exceptions: string;
  end;

  TAnchor = (anTextStart, anTextEnd, anLineStart, anLineEnd, anWordEdge, anNoWordEdge);
  TNodeKind = (nkByte, nkClass, nkAnchor, nkReference, nkSequence, nkChoice, nkRepeat, nkCapture, nkAtomic,
    nkAhead, nkBehind);

  TRegexNode = class
    Kind: TNodeKind;
    // The byte, the anchor or the group's number.
    Value: Int;
    Members: TCharClass;
    Least, Most: Int;
    Lazy, Negated: Boolean;
    Parts: array of TRegexNode;
    constructor Create(AKind: TNodeKind; AValue: Int = 0; Part: TRegexNode = nil);
  end;

  // Raises the error for a fault at a position of the pattern.
  TRefuse = procedure(const Pattern, Fault: string; Position: Int);

  TRegexParser = record
  private
    FNext, FDepth: Int;
    function Peek(Ahead: Int = 0): Int;
    function Accept(const Text: string): Boolean;
    procedure Fail(const Fault: string);
    function TakeCharacter: string;
    function Literal(const Character: string): TRegexNode;
    function ClassNode(Members: TCharClass; Negated: Boolean): TRegexNode;
    function ParseShorthand(var Members: TCharClass): Boolean;
    function ParseCharacter: string;
    function ParseClass: TRegexNode;
    function ParseGroup: TRegexNode;
    function ParseEscape: TRegexNode;
    function ParseAtom: TRegexNode;
    function ParseNumber: Int;
    function ParseBounds(out Least, Most: Int): Boolean;
    function ParseRepeat: TRegexNode;
    function ParseChoice: TRegexNode;
  public
    Pattern: string;
    IgnoreCase, MultiLine, DotMatchesNewLine: Boolean;
    Refuse: TRefuse;
    // What Parse found. LastReference is the highest group that a backreference names.
    GroupCount, LastReference: Int;
    function Parse: TRegexNode;
  end;

const
  WordBytes: TBytes256 = ['0'..'9', 'A'..'Z', '_', 'a'..'z'];

// Where the character at Start ends. One that is not ASCII takes all the continuation bytes after it.
function CharacterEnd(Text: PChar; Start: Int): Int; inline;

implementation

uses Internal.Text, Math, StrUtils;

const
  AsciiBytes: TBytes256 = [0..127];
  DigitBytes: TBytes256 = ['0'..'9'];
  SpaceBytes: TBytes256 = [9..13, 32];

function CharacterEnd(Text: PChar; Start: Int): Int;
begin
  Result := Start + 1;
  if Text[Start] >= $80 then
    while (Text[Result] and $C0) = $80 do Inc(Result);
end;

constructor TRegexNode.Create(AKind: TNodeKind; AValue: Int; Part: TRegexNode);
begin
  Kind := AKind;
  Value := AValue;
  if Part <> nil then Parts := [Part];
end;

// A byte of the pattern, or -1 after its end.
function TRegexParser.Peek(Ahead: Int): Int;
begin
  if FNext + Ahead < Length(Pattern) then Result := Pattern[FNext + Ahead] else Result := -1;
end;

function TRegexParser.Accept(const Text: string): Boolean;
begin
  Result := HasAt(Pattern, FNext, Text);
  if Result then Inc(FNext, Length(Text));
end;

procedure TRegexParser.Fail(const Fault: string);
begin
  Refuse(Pattern, Fault, FNext);
end;

function TRegexParser.TakeCharacter: string;
begin
  Result := Copy(Pattern, FNext, CharacterEnd(PChar(Pattern), FNext) - FNext);
  Inc(FNext, Length(Result));
end;

function TRegexParser.Literal(const Character: string): TRegexNode;
var
  Members: TCharClass;
begin
  if IgnoreCase and (UpperCase(Character) <> LowerCase(Character)) then
  begin
    Include(Members.Ascii, Character[0]);
    Exit(ClassNode(Members, False));
  end;
  if Length(Character) = 1 then Exit(TRegexNode.Create(nkByte, Character[0]));
  Result := TRegexNode.Create(nkSequence);
  for var I := 0 to High(Character) do Result.Parts := Result.Parts + [TRegexNode.Create(nkByte, Character[I])];
end;

function TRegexParser.ClassNode(Members: TCharClass; Negated: Boolean): TRegexNode;
begin
  if IgnoreCase then
    for var Upper := Ord('A') to Ord('Z') do
      if (Upper in Members.Ascii) or ((Upper + 32) in Members.Ascii) then
      begin
        Include(Members.Ascii, Upper);
        Include(Members.Ascii, Upper + 32);
      end;
  if Members.Others then Members.Exceptions := '';
  if Negated then
  begin
    Members.Ascii := AsciiBytes - Members.Ascii;
    Members.Others := not Members.Others;
  end;
  Result := TRegexNode.Create(nkClass);
  Result.Members := Members;
end;

// Adds the members of \d, \W or the like, if that is next.
function TRegexParser.ParseShorthand(var Members: TCharClass): Boolean;
var
  Bytes: TBytes256;
begin
  if Peek() <> '\' then Exit;
  case Peek(1) of
    'd', 'D': Bytes := DigitBytes;
    's', 'S': Bytes := SpaceBytes;
    'w', 'W': Bytes := WordBytes;
  else
    Exit;
  end;
  if Peek(1) < 'a' then
  begin
    Bytes := AsciiBytes - Bytes;
    Members.Others := True;
  end;
  Members.Ascii := Members.Ascii + Bytes;
  Inc(FNext, 2);
  Result := True;
end;

// One character, which may be written with a backslash.
function TRegexParser.ParseCharacter: string;
begin
  if not Accept('\') then Exit(TakeCharacter());
  if Peek() < 0 then Fail('the pattern ends with a backslash');
  if (Peek() = 'x') and (HexValue(Peek(1)) >= 0) and (HexValue(Peek(2)) >= 0) then
  begin
    Inc(FNext, 3);
    Exit(CodePointToString(16 * HexValue(Peek(-2)) + HexValue(Peek(-1))));
  end;
  Result := TakeCharacter();
  var Control := Pos(Result, '0btnvfr');
  when
    Control >= 0: Result := Copy(#0#8#9#10#11#12#13, Control, 1);
    (Result[0] in WordBytes) and (Result <> '_'): Fail('\' + Result + ' is not a known escape');
  end;
end;

function TRegexParser.ParseClass: TRegexNode;
var
  Members: TCharClass;
begin
  var Negated := Accept('^');
  repeat
    if Peek() < 0 then Fail('a [ is not closed');
    if ParseShorthand(Members) then Continue;
    var First := ParseCharacter();
    var Last := First;
    if (Peek() = '-') and (Peek(1) >= 0) and (Peek(1) <> ']') then
    begin
      Inc(FNext);
      Last := ParseCharacter();
      if Max(First[0], Last[0]) >= $80 then Fail('the ends of a range must be ASCII');
      if Last < First then Fail('the range runs backwards');
    end;
    if First[0] >= $80 then
      Members.Exceptions := Members.Exceptions + First
    else
      for var Member := First[0] to Last[0] do Include(Members.Ascii, Member);
  until Accept(']');
  Result := ClassNode(Members, Negated);
end;

function TRegexParser.ParseGroup: TRegexNode;
begin
  if FDepth = MaxGroupDepth then Fail(Format('groups are nested over %d deep', [MaxGroupDepth]));
  when
    Accept('?:'): Result := TRegexNode.Create(nkSequence);
    Accept('?>'): Result := TRegexNode.Create(nkAtomic);
    Accept('?=') or Accept('?!'): Result := TRegexNode.Create(nkAhead);
    Accept('?<=') or Accept('?<!'): Result := TRegexNode.Create(nkBehind);
    Accept('?'): Fail('(? must be followed by :, >, =, !, <= or <!');
  else
    begin
      Inc(GroupCount);
      Result := TRegexNode.Create(nkCapture, GroupCount);
    end;
  end;
  Result.Negated := Peek(-1) = '!';
  Inc(FDepth);
  Result.Parts := [ParseChoice()];
  Dec(FDepth);
  if not Accept(')') then Fail('a ( is not closed');
end;

function AnchorNode(Anchor: TAnchor): TRegexNode;
begin
  Result := TRegexNode.Create(nkAnchor, Ord(Anchor));
end;

function TRegexParser.ParseEscape: TRegexNode;
var
  Members: TCharClass;
begin
  when
    Accept('\A'): Result := AnchorNode(anTextStart);
    Accept('\z'): Result := AnchorNode(anTextEnd);
    Accept('\b'): Result := AnchorNode(anWordEdge);
    Accept('\B'): Result := AnchorNode(anNoWordEdge);
    ParseShorthand(Members): Result := ClassNode(Members, False);
    Peek(1) in ['1'..'9']:
      begin
        Result := TRegexNode.Create(nkReference, Peek(1) - Ord('0'));
        LastReference := Max(LastReference, Result.Value);
        Inc(FNext, 2);
      end;
  else
    Result := Literal(ParseCharacter());
  end;
end;

function TRegexParser.ParseAtom: TRegexNode;
var
  LineFeed: TCharClass;
begin
  when
    Accept('('): Result := ParseGroup();
    Accept('['): Result := ParseClass();
    Accept('^'): if MultiLine then Result := AnchorNode(anLineStart) else Result := AnchorNode(anTextStart);
    Accept('$'): if MultiLine then Result := AnchorNode(anLineEnd) else Result := AnchorNode(anTextEnd);
    Accept('.'):
      begin
        if not DotMatchesNewLine then Include(LineFeed.Ascii, 10);
        Result := ClassNode(LineFeed, True);
      end;
    Peek() = '\': Result := ParseEscape();
    Peek() in ['*', '+', '?']: Fail(Chr(Peek()) + ' has nothing to repeat');
  else
    Result := Literal(TakeCharacter());
  end;
end;

// A count, or Unbounded if there are no digits.
function TRegexParser.ParseNumber: Int;
begin
  Result := Unbounded;
  while IsDigit(Peek()) do
  begin
    Result := Min(10 * Max(Result, 0) + Peek() - Ord('0'), MaxRepeat + 1);
    Inc(FNext);
  end;
end;

// Reads a quantifier, if one is next. A brace that does not begin one stands for itself.
function TRegexParser.ParseBounds(out Least, Most: Int): Boolean;
begin
  var Start := FNext;
  Least := Ord(Peek() = '+');
  if Peek() = '?' then Most := 1 else Most := Unbounded;
  if Accept('*') or Accept('+') or Accept('?') then Exit(True);
  if not Accept('{') then Exit;
  Least := ParseNumber();
  if Accept(',') then Most := ParseNumber() else Most := Least;
  Result := (Least >= 0) and Accept('}');
  when
    not Result: FNext := Start;
    Max(Least, Most) > MaxRepeat: Fail(Format('a count is over %d', [MaxRepeat]));
    (Most <> Unbounded) and (Most < Least): Fail('the counts are the wrong way round');
  end;
end;

function TRegexParser.ParseRepeat: TRegexNode;
var
  Least, Most: Int;
begin
  Result := ParseAtom();
  if not ParseBounds(Least, Most) then Exit;
  Result := TRegexNode.Create(nkRepeat, 0, Result);
  Result.Least := Least;
  Result.Most := Most;
  Result.Lazy := Accept('?');
  if not Result.Lazy and Accept('+') then Result := TRegexNode.Create(nkAtomic, 0, Result);
  if ParseBounds(Least, Most) then Fail('a quantifier follows another');
end;

function TRegexParser.ParseChoice: TRegexNode;
begin
  Result := TRegexNode.Create(nkChoice);
  repeat
    var Sequence := TRegexNode.Create(nkSequence);
    while (Peek() >= 0) and (Peek() <> '|') and (Peek() <> ')') do Sequence.Parts := Sequence.Parts + [ParseRepeat()];
    Result.Parts := Result.Parts + [Sequence];
  until not Accept('|');
  if Length(Result.Parts) = 1 then Result := Result.Parts[0];
end;

function TRegexParser.Parse: TRegexNode;
begin
  Result := ParseChoice();
  if Peek() >= 0 then Fail('a ) has no (');
  if LastReference > GroupCount then Fail(Format('there is no group %d', [LastReference]));
end;

end.
