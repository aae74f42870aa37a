// What the parsers and printers share.
unit Internal.Text;

interface

type
  // Recent names, so that one that a document repeats is stored once.
  TNameCache = record
    Recent: array[0..63] of string;
    // Count is positive.
    function Get(Bytes: PChar; Count: Int): string;
  end;

function IsDigit(Value: Int): Boolean; inline;
// A hexadecimal digit's value, or -1.
function HexValue(Digit: Int): Int;
// Two lower-case hexadecimal digits for each byte.
function ToHex(const Bytes: string): string;
// 'line 2, column 7' for a byte offset.
function PlaceIn(const Text: string; Offset: Int): string;
// Text in quotes for a message, cut short if it is long.
function Quoted(const Text: string): string;
// Adds the bytes of Source in Start..Stop - 1.
procedure AppendSlice(var Target: string; const Source: string; Start, Stop: Int); inline;
// Whether Part lies at Offset in Text.
function HasAt(const Text: string; Offset: Int; const Part: string): Boolean;
// Whether Text begins as UTF-16 or UTF-32 does: with its byte-order mark, or with a NUL beside an ASCII byte.
function IsWideText(const Text: string): Boolean;
// Adds a line feed and Indent spaces.
procedure AppendNewLine(var Target: string; Indent: Int);
// Where the XML name at Start ends; Start if there is none.
function XMLNameEnd(Text: PChar; Start: Int): Int;

implementation

uses Core.Bytes, Core.Strings;

function IsDigit(Value: Int): Boolean;
begin
  Result := UInt64(Value - Ord('0')) <= 9;
end;

function HexValue(Digit: Int): Int;
begin
  case Digit of
    '0'..'9': Result := Digit - Ord('0');
    'a'..'f': Result := Digit - Ord('a') + 10;
    'A'..'F': Result := Digit - Ord('A') + 10;
  else
    Result := -1;
  end;
end;

function ToHex(const Bytes: string): string;
const
  Digits = '0123456789abcdef';
begin
  SetLength(Result, 2 * Length(Bytes));
  var Target := PChar(Result);
  for var I := 0 to High(Bytes) do
  begin
    Target[2 * I] := Digits[Bytes[I] shr 4];
    Target[2 * I + 1] := Digits[Bytes[I] and 15];
  end;
end;

function PlaceIn(const Text: string; Offset: Int): string;
begin
  var Line := 1;
  var Column := 1;
  for var I := 0 to Offset - 1 do
    when
      OrdAt(Text, I) = 10:
        begin
          Inc(Line);
          Column := 1;
        end;
      (OrdAt(Text, I) and $C0) <> $80: Inc(Column);
    end;
  Result := Format('line %d, column %d', [Line, Column]);
end;

function Quoted(const Text: string): string;
const
  Longest = 80;
begin
  if Length(Text) <= Longest then Exit('"' + Text + '"');
  var Count := Longest;
  while (Count > 0) and ((Text[Count] and $C0) = $80) do Dec(Count);
  Result := '"' + Copy(Text, 0, Count) + '..."';
end;

procedure AppendSlice(var Target: string; const Source: string; Start, Stop: Int);
begin
  if Stop > Start then AppendBytes(Target, PChar(Source) + Start, Stop - Start);
end;

function HasAt(const Text: string; Offset: Int; const Part: string): Boolean;
begin
  Result := (Offset + Length(Part) <= Length(Text)) and BytesEqual(PChar(Text) + Offset, PChar(Part), Length(Part));
end;

procedure AppendNewLine(var Target: string; Indent: Int);
const
  Spaces = '                                ';
begin
  Target := Target + #10;
  for var I := 1 to Indent div Length(Spaces) do Target := Target + Spaces;
  AppendSlice(Target, Spaces, 0, Indent mod Length(Spaces));
end;

function XMLNameEnd(Text: PChar; Start: Int): Int;
begin
  Result := Start;
  if Text[Start] in ['-', '.', '0'..'9'] then Exit;
  while Text[Result] in ['-', '.', '0'..':', 'A'..'Z', '_', 'a'..'z', 128..255] do Inc(Result);
end;

function TNameCache.Get(Bytes: PChar; Count: Int): string;
begin
  var Slot := (7 * Count + 3 * Bytes[0] + 5 * Bytes[Count shr 1] + Bytes[Count - 1]) and High(Recent);
  if (Length(Recent[Slot]) <> Count) or not BytesEqual(PChar(Recent[Slot]), Bytes, Count) then
    Recent[Slot] := StringFromBytes(Bytes, Count);
  Result := Recent[Slot];
end;

function IsWideText(const Text: string): Boolean;
begin
  Result := (Length(Text) > 1) and ((Text[0] >= $FE) or (Text[0] = 0) or (Text[1] = 0));
end;

end.
