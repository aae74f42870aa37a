// Searching, cutting and joining strings. Positions count bytes from 0, and -1 means "not found".
// A name that ends in Text ignores the case of ASCII letters.
unit StrUtils;

interface

uses Generics.Collections;

// Whether Sub occurs in S.
function ContainsStr(const S, Sub: string): Boolean;
function ContainsText(const S, Sub: string): Boolean;
// Whether S begins with Prefix.
function StartsStr(const Prefix, S: string): Boolean;
function StartsText(const Prefix, S: string): Boolean;
// Whether S ends with Suffix.
function EndsStr(const Suffix, S: string): Boolean;
function EndsText(const Suffix, S: string): Boolean;
// The index of S among Choices.
function IndexStr(const S: string; const Choices: array of string): Int;
function IndexText(const S: string; const Choices: array of string): Int;
// How often Sub occurs in S without overlapping; 0 if Sub is empty.
function CountOccurrences(const Sub, S: string): Int;
// Whether S has no byte above 32.
function IsEmptyOrWhitespace(const S: string): Boolean;

// The first Count bytes.
function LeftStr(const S: string; Count: Int): string;
// The last Count bytes.
function RightStr(const S: string; Count: Int): string;
// Count bytes from Start, as Copy gives them.
function MidStr(const S: string; Start, Count: Int): string;
// S without the bytes up to 32 at one end.
function TrimLeft(const S: string): string;
function TrimRight(const S: string): string;
// S without Prefix, if it begins with that.
function RemovePrefix(const S, Prefix: string): string;
// S without Suffix, if it ends with that.
function RemoveSuffix(const S, Suffix: string): string;

// S with the first occurrence of Pattern replaced. An empty Pattern never occurs.
function Replace(const S, Pattern, Replacement: string): string;
// S with every occurrence of Pattern replaced.
function ReplaceAll(const S, Pattern, Replacement: string): string;
// S with the Count bytes at Start replaced.
function StuffString(const S: string; Start, Count: Int; const Replacement: string): string;
// S, Count times over.
function DupeString(const S: string; Count: Int): string;
// The bytes of S, last first.
function ReverseString(const S: string): string;
// S with Pad added on one side until it has Width bytes.
function PadLeft(const S: string; Width: Int; Pad: Byte = 32): string;
function PadRight(const S: string; Width: Int; Pad: Byte = 32): string;

// Parts with Separator between them. A nil list gives ''.
function JoinStr(const Separator: string; const Parts: array of string): string;
function JoinList(Parts: TList<string>; const Separator: string): string;
// The pieces between the delimiters, empty ones too.
function SplitChar(const S: string; Delimiter: Byte): TList<string>;
// The pieces between line feeds, each without a final carriage return.
function SplitLines(const S: string): TList<string>;

// The size of the UTF-8 sequence that begins with LeadByte.
function CodePointSize(LeadByte: Byte): Int;
// The number of code points in S.
function CodePointLength(const S: string): Int;
// Copy, counting in code points.
function CodePointCopy(const S: string; Index, Count: Int): string;
// The code point that has Index others before it, or -1.
function CodePointAt(const S: string; Index: Int): Integer;
// Pos, counting in code points.
function CodePointPos(const Sub, S: string): Int;
// The byte position of the code point that has Index others before it, or -1.
function CodePointByteIndex(const S: string; Index: Int): Int;
// The code point at a byte position; U+FFFD if the bytes there are not UTF-8.
function CodePointFromByteIndex(const S: string; ByteIndex: Int): Integer;
// A code point as UTF-8; '' outside 0..$10FFFF.
function CodePointToString(CodePoint: Int): string;

type
  // Text that is put together piece by piece. S := S + Piece is just as fast.
  TStringBuilder = class
  private
    FText: string;
    function GetLength: Int;
  public
    // Adds text.
    procedure Append(const S: string);
    // Adds one byte.
    procedure AppendByte(Value: Byte);
    // Adds text and a line feed.
    procedure AppendLine(const S: string = '');
    // Removes everything.
    procedure Clear;
    // Keeps the first Count bytes. A negative Count does nothing.
    procedure Truncate(Count: Int);
    // Whether Sub occurs at or after Start; False if Sub is empty.
    function ContainsFrom(Start: Int; const Sub: string): Boolean;
    // How often Sub occurs at or after Start without overlapping.
    function CountFrom(Start: Int; const Sub: string): Int;
    // The text so far.
    function ToString: string; override;
    // The number of bytes so far.
    property Length: Int read GetLength;
  end;

implementation

uses Core.Bytes, Core.Strings, Math;

function ContainsStr(const S, Sub: string): Boolean;
begin
  Result := Pos(Sub, S) >= 0;
end;

function ContainsText(const S, Sub: string): Boolean;
begin
  Result := ContainsStr(LowerCase(S), LowerCase(Sub));
end;

function StartsStr(const Prefix, S: string): Boolean;
begin
  Result := (Length(Prefix) <= Length(S)) and BytesEqual(PChar(S), PChar(Prefix), Length(Prefix));
end;

function StartsText(const Prefix, S: string): Boolean;
begin
  Result := SameText(Prefix, LeftStr(S, Length(Prefix)));
end;

function EndsStr(const Suffix, S: string): Boolean;
begin
  var Start := Length(S) - Length(Suffix);
  Result := (Start >= 0) and BytesEqual(PChar(S) + Start, PChar(Suffix), Length(Suffix));
end;

function EndsText(const Suffix, S: string): Boolean;
begin
  Result := SameText(Suffix, RightStr(S, Length(Suffix)));
end;

function IndexStr(const S: string; const Choices: array of string): Int;
begin
  for var I := 0 to High(Choices) do
    if Choices[I] = S then Exit(I);
  Result := -1;
end;

function IndexText(const S: string; const Choices: array of string): Int;
begin
  for var I := 0 to High(Choices) do
    if SameText(Choices[I], S) then Exit(I);
  Result := -1;
end;

function CountAfter(const Sub, S: string; Start: Int): Int;
begin
  if Sub = '' then Exit;
  var Found := PosEx(Sub, S, Max(Start, 0));
  while Found >= 0 do
  begin
    Inc(Result);
    Found := PosEx(Sub, S, Found + Length(Sub));
  end;
end;

function CountOccurrences(const Sub, S: string): Int;
begin
  Result := CountAfter(Sub, S, 0);
end;

function LeadingBlanks(const S: string): Int;
begin
  while (Result < Length(S)) and (S[Result] <= ' ') do Inc(Result);
end;

function IsEmptyOrWhitespace(const S: string): Boolean;
begin
  Result := LeadingBlanks(S) = Length(S);
end;

function LeftStr(const S: string; Count: Int): string;
begin
  if Count > 0 then Result := Copy(S, 0, Count);
end;

function RightStr(const S: string; Count: Int): string;
begin
  if Count > 0 then Result := Copy(S, Length(S) - Count, Count);
end;

function MidStr(const S: string; Start, Count: Int): string;
begin
  Result := Copy(S, Start, Count);
end;

function TrimLeft(const S: string): string;
begin
  Result := Copy(S, LeadingBlanks(S), Length(S));
end;

function TrimRight(const S: string): string;
begin
  var Count := Length(S);
  while (Count > 0) and (S[Count - 1] <= ' ') do Dec(Count);
  Result := LeftStr(S, Count);
end;

function RemovePrefix(const S, Prefix: string): string;
begin
  if StartsStr(Prefix, S) then Result := RightStr(S, Length(S) - Length(Prefix)) else Result := S;
end;

function RemoveSuffix(const S, Suffix: string): string;
begin
  if EndsStr(Suffix, S) then Result := LeftStr(S, Length(S) - Length(Suffix)) else Result := S;
end;

function Replace(const S, Pattern, Replacement: string): string;
begin
  var Found := Pos(Pattern, S);
  if (Pattern = '') or (Found < 0) then Exit(S);
  Result := StuffString(S, Found, Length(Pattern), Replacement);
end;

function ReplaceAll(const S, Pattern, Replacement: string): string;
begin
  var Found := Pos(Pattern, S);
  if (Pattern = '') or (Found < 0) then Exit(S);
  var Start := 0;
  repeat
    AppendBytes(Result, PChar(S) + Start, Found - Start);
    Result := Result + Replacement;
    Start := Found + Length(Pattern);
    Found := PosEx(Pattern, S, Start);
  until Found < 0;
  AppendBytes(Result, PChar(S) + Start, Length(S) - Start);
end;

function StuffString(const S: string; Start, Count: Int; const Replacement: string): string;
begin
  Start := EnsureRange(Start, 0, Length(S));
  Result := LeftStr(S, Start) + Replacement + RightStr(S, Length(S) - Start - Max(Count, 0));
end;

function DupeString(const S: string; Count: Int): string;
begin
  if (S = '') or (Count <= 0) then Exit;
  if Count > High(Int) div Length(S) then raise EOutOfMemory.Create('DupeString''s result is too long');
  Result := NewString(Count * Length(S));
  MoveBytes(PChar(S), PChar(Result), Length(S));
  var Filled := Length(S);
  while Filled < Length(Result) do
  begin
    MoveBytes(PChar(Result), PChar(Result) + Filled, Min(Filled, Length(Result) - Filled));
    Inc(Filled, Filled);
  end;
end;

function ReverseString(const S: string): string;
begin
  SetLength(Result, Length(S));
  var Target := PChar(Result);
  for var I := 0 to High(S) do Target[High(S) - I] := S[I];
end;

function PadLeft(const S: string; Width: Int; Pad: Byte): string;
begin
  Result := DupeString(Chr(Pad), Width - Length(S)) + S;
end;

function PadRight(const S: string; Width: Int; Pad: Byte): string;
begin
  Result := S + DupeString(Chr(Pad), Width - Length(S));
end;

function JoinStr(const Separator: string; const Parts: array of string): string;
begin
  for var I := 0 to High(Parts) do
    if I = 0 then Result := Parts[I] else Result := Result + Separator + Parts[I];
end;

function JoinList(Parts: TList<string>; const Separator: string): string;
begin
  if Parts = nil then Exit;
  for var I := 0 to Parts.Count - 1 do
    if I = 0 then Result := Parts[I] else Result := Result + Separator + Parts[I];
end;

// Trailer is a byte to drop from the end of each piece, or -1.
function Split(const S: string; Delimiter, Trailer: Int): TList<string>;
begin
  Result := TList<string>.Create();
  var Start := 0;
  while Start <= Length(S) do
  begin
    var Count := FindByte(PChar(S) + Start, Length(S) - Start, Delimiter);
    if Count < 0 then Count := Length(S) - Start;
    var Dropped := Ord((Count > 0) and (S[Start + Count - 1] = Trailer));
    Result.Add(Copy(S, Start, Count - Dropped));
    Inc(Start, Count + 1);
  end;
end;

function SplitChar(const S: string; Delimiter: Byte): TList<string>;
begin
  Result := Split(S, Delimiter, -1);
end;

function SplitLines(const S: string): TList<string>;
begin
  Result := Split(S, 10, 13);
end;

function CodePointSize(LeadByte: Byte): Int;
begin
  Result := 1 + Ord(LeadByte >= $C0) + Ord(LeadByte >= $E0) + Ord(LeadByte >= $F0);
end;

function IsContinuation(Value: Int): Boolean;
begin
  Result := (Value and $C0) = $80;
end;

function CodePointsBefore(const S: string; Stop: Int): Int;
begin
  for var I := 0 to Stop - 1 do Inc(Result, Ord(not IsContinuation(S[I])));
end;

// The byte position Count code points after Start, or the end of S.
function SkipCodePoints(const S: string; Start, Count: Int): Int;
begin
  Result := Start;
  while (Count > 0) and (Result < Length(S)) do
  begin
    repeat
      Inc(Result);
    until (Result = Length(S)) or not IsContinuation(S[Result]);
    Dec(Count);
  end;
end;

function CodePointLength(const S: string): Int;
begin
  Result := CodePointsBefore(S, Length(S));
end;

function CodePointCopy(const S: string; Index, Count: Int): string;
begin
  var Start := SkipCodePoints(S, 0, Index);
  Result := Copy(S, Start, SkipCodePoints(S, Start, Count) - Start);
end;

function CodePointAt(const S: string; Index: Int): Integer;
begin
  var Start := SkipCodePoints(S, 0, Index);
  if (Index < 0) or (Start = Length(S)) then Exit(-1);
  Result := CodePointFromByteIndex(S, Start);
end;

function CodePointPos(const Sub, S: string): Int;
begin
  Result := Pos(Sub, S);
  if Result > 0 then Result := CodePointsBefore(S, Result);
end;

function CodePointByteIndex(const S: string; Index: Int): Int;
begin
  Result := SkipCodePoints(S, 0, Index);
  if (Index < 0) or (CodePointsBefore(S, Result) < Index) then Result := -1;
end;

function CodePointFromByteIndex(const S: string; ByteIndex: Int): Integer;
begin
  Result := S[ByteIndex];
  if Result >= $80 then Result := Integer(DecodeCodePoint(S, ByteIndex));
end;

function CodePointToString(CodePoint: Int): string;
const
  LeadBits: array[1..3] of Byte = ($C0, $E0, $F0);
begin
  if not InRange(CodePoint, 0, $10FFFF) then Exit;
  if CodePoint < $80 then Exit(Chr(CodePoint));
  var Extra := 1 + Ord(CodePoint >= $800) + Ord(CodePoint >= $10000);
  SetLength(Result, 1 + Extra);
  Result[0] := LeadBits[Extra] or (CodePoint shr (6 * Extra));
  for var I := 1 to Extra do Result[I] := $80 or ((CodePoint shr (6 * (Extra - I))) and $3F);
end;

procedure TStringBuilder.Append(const S: string);
begin
  FText := FText + S;
end;

procedure TStringBuilder.AppendByte(Value: Byte);
begin
  FText := FText + Chr(Value);
end;

procedure TStringBuilder.AppendLine(const S: string);
begin
  Append(S);
  AppendByte(10);
end;

procedure TStringBuilder.Clear;
begin
  FText := '';
end;

procedure TStringBuilder.Truncate(Count: Int);
begin
  if InRange(Count, 0, High(FText)) then SetLength(FText, Count);
end;

function TStringBuilder.ContainsFrom(Start: Int; const Sub: string): Boolean;
begin
  Result := (Sub <> '') and (PosEx(Sub, FText, Max(Start, 0)) >= 0);
end;

function TStringBuilder.CountFrom(Start: Int; const Sub: string): Int;
begin
  Result := CountAfter(Sub, FText, Start);
end;

function TStringBuilder.ToString: string;
begin
  Result := FText;
end;

function TStringBuilder.GetLength: Int;
begin
  Result := High(FText) + 1;
end;

end.
