// Regular expressions over UTF-8 text. Positions and lengths count bytes.
//
// | Syntax | Matches |
// |---|---|
// | `.` `[a-z]` `[^é]` | one character; a range's ends must be ASCII |
// | `\d` `\w` `\s`, `\D` `\W` `\S` | an ASCII digit, word character or space, or any other character |
// | `\t` `\n` `\r` `\f` `\v` `\0` `\xHH` `\.` | a control character, a code point, punctuation |
// | `^` `$` `\A` `\z` `\b` `\B` | the start or end of the text, a word's edge, no edge |
// | `*` `+` `?` `{n}` `{n,}` `{n,m}` | repeats: lazy with a following `?`, possessive with `+` |
// | `a\|b` | the first alternative that leads to a match |
// | `(a)` `(?:a)` `(?>a)` `\1`..`\9` | a numbered, plain or atomic group; what a group matched |
// | `(?=a)` `(?!a)` `(?<=a)` `(?<!a)` | a place that is, or is not, followed or preceded by `a` |
//
// A search takes time in proportion to the text. Only backreferences, lookarounds, atomic groups and
// possessive repeats can take longer, and StepLimit bounds those.
unit Text.Regex;

interface

uses Generics.Collections, Internal.Regex.Compiler, Internal.Regex.Matcher, Internal.Regex.Syntax;

const
  // StepLimit's first value.
  DEFAULT_STEP_LIMIT = 10000000;
  // The highest count in braces.
  MAX_REPEAT_BOUND = MaxRepeat;
  // The highest backreference.
  MAX_BACKREF = 9;

type
  // Ignore the case of ASCII letters; let ^ and $ match at each line; let . match a line feed.
  TRegexOption = (roIgnoreCase, roMultiLine, roDotMatchesNewLine);
  TRegexOptions = set of TRegexOption;

  // The pattern is malformed or too large.
  ERegexSyntaxError = class(Exception)
  private
    FPosition: Int;
  public
    constructor Create(const AMessage: string; APosition: Int);
    // The byte of the pattern at or just after the fault.
    property Position: Int read FPosition;
  end;

  // A search was given up, so whether the text matches is not known.
  ERegexComplexity = class(Exception);

  // What a group matched. Index is -1 if it took no part.
  TGroup = record
    Index, Length: Int;
    Value: string;
  end;

  // The outcome of a search. Without Success, Index is -1.
  TMatch = record
  private
    FSubject: string;
    // The ends of each group from 1 on.
    FBounds: array of Int;
  public
    Success: Boolean;
    Index, Length: Int;
    Value: string;
    // The number of groups, counting the whole match as group 0.
    function GroupCount: Int;
    // A group, which need not exist.
    function Group(Number: Int): TGroup;
    // A group's text, or ''.
    function GroupValue(Number: Int): string;
  end;

  // A compiled pattern. Threads may share one.
  TRegex = class
  private
    FPattern: string;
    FOptions: TRegexOptions;
    FCode: TRegexCode;
    FGroupCount, FStepLimit: Int;
    function MatcherFor(const Input: string): TMatcher;
    function Found(const Matcher: TMatcher; const Input: string): TMatch;
  public
    constructor Create(const APattern: string; AOptions: TRegexOptions = []);
    // Whether there is a match at or after Start.
    function IsMatch(const Input: string; Start: Int = 0): Boolean; overload;
    // The leftmost match at or after Start.
    function Match(const Input: string; Start: Int = 0): TMatch; overload;
    // All matches that do not overlap, from the left.
    function Matches(const Input: string): TList<TMatch>;
    // Input with each match replaced. In Replacement, $0 to $9 are groups, $& is the match and $$ is $.
    function Replace(const Input, Replacement: string): string; overload;
    // The pieces between the matches that are not empty.
    function Split(const Input: string): TList<string>; overload;
    // The same, for a pattern that is used once.
    static function IsMatch(const Input, APattern: string; AOptions: TRegexOptions = []): Boolean; overload;
    static function Match(const Input, APattern: string; AOptions: TRegexOptions = []): TMatch; overload;
    static function Replace(const Input, APattern, Replacement: string): string; overload;
    static function Split(const Input, APattern: string): TList<string>; overload;
    // What was given to Create.
    property Pattern: string read FPattern;
    property Options: TRegexOptions read FOptions;
    // The number of numbered groups.
    property GroupCount: Int read FGroupCount;
    // The steps that a search may spend on the costly constructs, for each 64 KiB that it moves on.
    property StepLimit: Int read FStepLimit write FStepLimit;
  end;

// The same as [].
function NoOptions: TRegexOptions;

implementation

uses Internal.Text;

function NoOptions: TRegexOptions;
begin
  Result := [];
end;

constructor ERegexSyntaxError.Create(const AMessage: string; APosition: Int);
begin
  inherited Create(AMessage);
  FPosition := APosition;
end;

procedure RefusePattern(const Pattern, Fault: string; Position: Int);
begin
  raise ERegexSyntaxError.Create(
    Format('Invalid regular expression %s at offset %d: %s', [Quoted(Pattern), Position, Fault]), Position);
end;

procedure GiveUp(const Reason: string);
begin
  raise ERegexComplexity.Create('The search was given up: ' + Reason);
end;

function TMatch.GroupCount: Int;
begin
  if Success then Result := 1 + (High(FBounds) + 1) div 2;
end;

function TMatch.Group(Number: Int): TGroup;
begin
  Result.Index := -1;
  when
    (Number < 0) or (Number >= GroupCount()): Exit;
    Number = 0:
      begin
        Result.Index := Index;
        Result.Length := Length;
        Result.Value := Value;
      end;
    FBounds[2 * Number - 2] >= 0:
      begin
        Result.Index := FBounds[2 * Number - 2];
        Result.Length := FBounds[2 * Number - 1] - Result.Index;
        Result.Value := Copy(FSubject, Result.Index, Result.Length);
      end;
  end;
end;

function TMatch.GroupValue(Number: Int): string;
begin
  Result := Group(Number).Value;
end;

constructor TRegex.Create(const APattern: string; AOptions: TRegexOptions);
var
  Parser: TRegexParser;
begin
  FPattern := APattern;
  FOptions := AOptions;
  FStepLimit := DEFAULT_STEP_LIMIT;
  Parser.Pattern := APattern;
  Parser.IgnoreCase := roIgnoreCase in AOptions;
  Parser.MultiLine := roMultiLine in AOptions;
  Parser.DotMatchesNewLine := roDotMatchesNewLine in AOptions;
  Parser.Refuse := @RefusePattern;
  FCode := TRegexCode.Create(Parser);
  FGroupCount := Parser.GroupCount;
  if FCode.TooLarge then RefusePattern(APattern, Format('its repeats come to over %d parts', [MaxInstructions]), 0);
end;

function TRegex.MatcherFor(const Input: string): TMatcher;
begin
  Result.Start(FCode, Input, FStepLimit, @GiveUp);
end;

function TRegex.Found(const Matcher: TMatcher; const Input: string): TMatch;
begin
  Result.Success := True;
  Result.Index := Matcher.Slots[0];
  Result.Length := Matcher.Slots[1] - Result.Index;
  Result.Value := Copy(Input, Result.Index, Result.Length);
  if FGroupCount = 0 then Exit;
  Result.FSubject := Input;
  Result.FBounds := Copy(Matcher.Slots, 2, 2 * FGroupCount);
end;

function TRegex.IsMatch(const Input: string; Start: Int): Boolean;
begin
  var Matcher := MatcherFor(Input);
  Result := Matcher.Search(Start);
end;

function TRegex.Match(const Input: string; Start: Int): TMatch;
begin
  var Matcher := MatcherFor(Input);
  if Matcher.Search(Start) then Result := Found(Matcher, Input) else Result.Index := -1;
end;

function TRegex.Matches(const Input: string): TList<TMatch>;
begin
  Result := TList<TMatch>.Create();
  var Matcher := MatcherFor(Input);
  var From := 0;
  while Matcher.Search(From) do
  begin
    Result.Add(Found(Matcher, Input));
    From := Matcher.Onward();
  end;
end;

procedure AppendExpanded(var Target: string; const Replacement: string; const Source: TMatch);
begin
  var Done := 0;
  var Mark := Pos('$', Replacement);
  while Mark >= 0 do
  begin
    AppendSlice(Target, Replacement, Done, Mark);
    Done := Mark + 2;
    case OrdAt(Replacement, Mark + 1) of
      '0'..'9': Target := Target + Source.GroupValue(Replacement[Mark + 1] - Ord('0'));
      '&': Target := Target + Source.Value;
      '$': Target := Target + '$';
    else
      Target := Target + '$';
      Dec(Done);
    end;
    Mark := PosEx('$', Replacement, Done);
  end;
  AppendSlice(Target, Replacement, Done, Length(Replacement));
end;

function TRegex.Replace(const Input, Replacement: string): string;
begin
  var Matcher := MatcherFor(Input);
  var Plain := Pos('$', Replacement) < 0;
  var Done := 0;
  var From := 0;
  while Matcher.Search(From) do
  begin
    AppendSlice(Result, Input, Done, Matcher.Slots[0]);
    if Plain then Result := Result + Replacement else AppendExpanded(Result, Replacement, Found(Matcher, Input));
    Done := Matcher.Slots[1];
    From := Matcher.Onward();
  end;
  AppendSlice(Result, Input, Done, Length(Input));
end;

function TRegex.Split(const Input: string): TList<string>;
begin
  Result := TList<string>.Create();
  var Done := 0;
  for var Separator in Matches(Input) do
    if Separator.Length > 0 then
    begin
      Result.Add(Copy(Input, Done, Separator.Index - Done));
      Done := Separator.Index + Separator.Length;
    end;
  Result.Add(Copy(Input, Done, Length(Input)));
end;

static function TRegex.IsMatch(const Input, APattern: string; AOptions: TRegexOptions): Boolean;
begin
  Result := TRegex.Create(APattern, AOptions).IsMatch(Input);
end;

static function TRegex.Match(const Input, APattern: string; AOptions: TRegexOptions): TMatch;
begin
  Result := TRegex.Create(APattern, AOptions).Match(Input);
end;

static function TRegex.Replace(const Input, APattern, Replacement: string): string;
begin
  Result := TRegex.Create(APattern).Replace(Input, Replacement);
end;

static function TRegex.Split(const Input, APattern: string): TList<string>;
begin
  Result := TRegex.Create(APattern).Split(Input);
end;

end.
