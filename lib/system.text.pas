// Searching, comparing and converting strings. Indices count bytes from 0, and only ASCII letters have a case.
unit System.Text;

interface

// Where Sub first occurs in S, or -1.
[NoRaise] function Pos(const Sub, S: string): Int; inline;
// The same, from Start on.
[NoRaise] [Allocates] function PosEx(const Sub, S: string; Start: Int): Int;
// The byte at Index, or 0 if that is out of range.
[NoRaise] function OrdAt(const S: string; Index: Int): Integer; inline;

// One byte, in upper case.
[NoRaise] [Allocates] function UpCase(Code: Int): string; overload;
[NoRaise] [Allocates] function UpCase(const S: string): string; overload;
[Allocates] function UpperCase(const S: string): string;
[Allocates] function LowerCase(const S: string): string;
// S without spaces and control bytes at its ends.
[Allocates] function Trim(const S: string): string;
// Count copies of a byte, or of a string's first byte.
[Allocates] function StringOfChar(Code, Count: Int): string; overload;
[Allocates] function StringOfChar(const S: string; Count: Int): string; overload;

// The difference of the first unequal bytes, or else of the lengths.
[NoRaise] [Allocates] function CompareStr(const A, B: string): Integer;
// The same, in lower case.
[NoRaise] [Allocates] function CompareText(const A, B: string): Integer;
[NoRaise] [Allocates] function SameText(const A, B: string): Boolean;

[Allocates] function IntToStr(Value: Int64): string; overload;
[Allocates] function IntToStr(Value: UInt64): string; overload;
[Allocates] function Int64ToStr(Value: Int64): string;
[Allocates] function UInt64ToStr(Value: UInt64): string;
// Upper-case hexadecimal, with at least Digits digits. A negative Integer has 8, unless more are asked for.
[Allocates] function IntToHex(Value: Int64; Digits: Int = 1): string; overload;
[Allocates] function IntToHex(Value: UInt64; Digits: Int = 1): string; overload;
// These read a decimal or $ hexadecimal number as far as they can. Those of SysUtils raise instead.
[NoRaise] [Allocates] function StrToInt(const S: string): Integer;
[NoRaise] [Allocates] function StrToInt64(const S: string): Int64;

// The text that Write gives.
[Allocates] function DoubleToStr(X: Double): string;
[Allocates] function FloatToStr(X: Double): string;
[Allocates] function SingleToStr(X: Single): string;
// The number that S starts with, or 0.
[NoRaise] [Allocates] function StrToDouble(const S: string): Double;

// Fills each %[-][width][.precision] and d, u, x, s, f, e or g with the next argument. %% is a percent sign.
[Allocates] function Format(const Pattern: string; const Args: array of const): string;

implementation

uses
  Core.Intrinsics, Core.Bytes, Core.Strings, Core.Digits, Core.Floats;

const
  CaseBit = 32;
  Space = 32;

function Pos(const Sub, S: string): Int;
begin
  Result := FindBytes(Pointer(S), Length(S), Pointer(Sub), Length(Sub));
end;

function PosEx(const Sub, S: string; Start: Int): Int;
begin
  if Sub = '' then
    Exit(0);
  if Start < 0 then
    Start := 0;
  Result := FindBytes(Pointer(S) + Start, Length(S) - Start, Pointer(Sub), Length(Sub));
  if Result >= 0 then
    Inc(Result, Start);
end;

function OrdAt(const S: string; Index: Int): Integer;
begin
  if UInt64(Index) < UInt64(Length(S)) then
    Result := S[Index];
end;

// Changes the case of Code if it is one of the 26 letters from First on.
[NoRaise] function SwapCase(Code, First: Int): Int; inline;
begin
  Result := Code xor (Ord(UInt64(Code - First) < 26) * CaseBit);
end;

// The same for eight bytes at once: the top bit of each tells whether it has passed a bound.
[NoRaise] function SwapCases(Codes, First: Int): Int; inline;
const
  Ones = $0101010101010101;
var
  Seven: Int;
begin
  Seven := Codes and (127 * Ones);
  Result := (Seven + (128 - First) * Ones) and not (Seven + (128 - 26 - First) * Ones) and not Codes;
  Result := Codes xor ((Result shr 2) and (CaseBit * Ones));
end;

function Recased(const S: string; First: Int): string;
var
  At, Count: Int;
  Target: Pointer;
begin
  Count := Length(S);
  if Count = 0 then
    Exit;
  Result := NewString(Count);
  Target := Pointer(Result);
  while At + 8 <= Count do
  begin
    PInt(Target + At)^ := SwapCases(PInt(Pointer(S) + At)^, First);
    Inc(At, 8);
  end;
  while At < Count do
  begin
    PByte(Target + At)^ := SwapCase(S[At], First);
    Inc(At);
  end;
end;

function UpCase(Code: Int): string;
begin
  Result := Chr(SwapCase(Code and 255, Ord('a')));
end;

function UpCase(const S: string): string;
begin
  Result := Chr(SwapCase(OrdAt(S, 0), Ord('a')));
end;

function UpperCase(const S: string): string;
begin
  Result := Recased(S, Ord('a'));
end;

function LowerCase(const S: string): string;
begin
  Result := Recased(S, Ord('A'));
end;

function Trim(const S: string): string;
var
  First, Limit: Int;
begin
  Limit := Length(S);
  while (First < Limit) and (S[First] <= Space) do
    Inc(First);
  while (First < Limit) and (S[Limit - 1] <= Space) do
    Dec(Limit);
  Result := Copy(S, First, Limit - First);
end;

function StringOfChar(Code, Count: Int): string;
begin
  if Count <= 0 then
    Exit;
  Result := NewString(Count);
  FillBytes(Pointer(Result), Count, Code);
end;

function StringOfChar(const S: string; Count: Int): string;
begin
  if S <> '' then
    Result := StringOfChar(Int(S[0]), Count);
end;

// Keeps the sign of a difference of lengths that is too great for an Integer.
[NoRaise] function Narrowed(Difference: Int): Integer; inline;
begin
  Result := Difference;
  if Result <> Difference then
    Result := (Difference sar 63) or 1;
end;

function CompareStr(const A, B: string): Integer;
begin
  Result := Narrowed(CompareStrings(A, B));
end;

function CompareText(const A, B: string): Integer;
var
  I, Common: Int;
begin
  Common := Length(A);
  if Common > Length(B) then
    Common := Length(B);
  for I := 0 to Common - 1 do
    if A[I] <> B[I] then
    begin
      Result := SwapCase(A[I], Ord('A')) - SwapCase(B[I], Ord('A'));
      if Result <> 0 then
        Exit;
    end;
  Result := Narrowed(Length(A) - Length(B));
end;

function SameText(const A, B: string): Boolean;
begin
  Result := (Length(A) = Length(B)) and (CompareText(A, B) = 0);
end;

function IntToStr(Value: Int64): string;
begin
  Result := Int64ToStr(Value);
end;

function IntToStr(Value: UInt64): string;
begin
  Result := UInt64ToStr(Value);
end;

function Int64ToStr(Value: Int64): string;
const
  // The smallest block has room for a sign, these digits, and what PutInt writes after them.
  Short = 99999999;
var
  Digits: TIntegerText;
  Count: Int;
begin
  if UInt64(Value + Short) > 2 * Short then
    Exit(StringFromBytes(@Digits, PutInt(@Digits, Value)));
  Result := NewString(15);
  Count := PutInt(Pointer(Result), Value);
  PInt(Pointer(Result) - 16)^ := Count;
  PByte(Pointer(Result) + Count)^ := 0;
end;

function UInt64ToStr(Value: UInt64): string;
var
  Digits: TIntegerText;
begin
  Result := StringFromBytes(@Digits, PutUInt(@Digits, Value));
end;

function IntToHex(Value: UInt64; Digits: Int): string;
const
  Symbols = '0123456789ABCDEF';
var
  I, Needed: Int;
begin
  Needed := 16 - LeadingZeros(Value or 1) div 4;
  if Digits < Needed then
    Digits := Needed;
  Result := NewString(Digits);
  for I := Digits - 1 downto 0 do
  begin
    PByte(Pointer(Result) + I)^ := Symbols[Int(Value and 15)];
    Value := Value shr 4;
  end;
end;

function IntToHex(Value: Int64; Digits: Int): string;
begin
  if (Value = Integer(Value)) and (Digits <= 8) then
    Value := UInt32(Value);
  Result := IntToHex(UInt64(Value), Digits);
end;

function StrToInt(const S: string): Integer;
begin
  Result := StrToInt64(S);
end;

function StrToInt64(const S: string): Int64;
begin
  ScanInt(PChar(S), Result);
end;

function DoubleToStr(X: Double): string;
begin
  Result := GeneralText(X, DoubleDigits);
end;

function FloatToStr(X: Double): string;
begin
  Result := DoubleToStr(X);
end;

function SingleToStr(X: Single): string;
begin
  Result := GeneralText(X, SingleDigits);
end;

function StrToDouble(const S: string): Double;
var
  First: Int;
begin
  while (First < Length(S)) and (S[First] <= Space) do
    Inc(First);
  ScanDouble(PChar(S) + First, Result);
end;

// Precision is -1 if absent.
function FloatField(X: Double; Conversion, Precision: Int): string;
begin
  if Precision < 0 then
    case Conversion or CaseBit of
      'f': Precision := 2;
      'e', 'g': Precision := 6;
    else
      Exit(DoubleToStr(X));
    end;
  case Conversion or CaseBit of
    'f': Result := FixedText(X, Precision);
    'e': Result := ExponentText(X, Precision);
  else
    Result := GeneralText(X, Precision, 2);
  end;
end;

function IntegerField(const Arg: TVarRec; Conversion, Precision: Int): string;
var
  Value: Int;
  Unsigned: UInt64;
begin
  Value := Int(Arg.VValue);
  Unsigned := UInt64(Value);
  if Arg.VType = vtInteger then
    Unsigned := UInt32(Value);
  case Conversion or CaseBit of
    'u': Result := UInt64ToStr(Unsigned);
    'x': Result := IntToHex(Unsigned, Precision);
  else
    Result := Int64ToStr(Value);
  end;
end;

function Field(const Arg: TVarRec; Conversion, Precision: Int): string;
begin
  case Arg.VType of
    vtAnsiString: Result := string(Arg.VValue);
    vtExtended: Result := FloatField(PDouble(Arg.VValue)^, Conversion, Precision);
  else
    Result := IntegerField(Arg, Conversion, Precision);
  end;
end;

[NoRaise] function ScanCount(Pattern: PChar; var At: Int): Int; inline;
begin
  while UInt64(Pattern[At] - Ord('0')) < 10 do
  begin
    if Result < MaxInt then
      Result := Result * 10 + (Pattern[At] - Ord('0'));
    Inc(At);
  end;
end;

// A negative Width pads on the right.
procedure AppendPadded(var S: string; const Text: string; Width: Int);
begin
  if Width > Length(Text) then
    Append(S, StringOfChar(Space, Width - Length(Text)));
  Append(S, Text);
  if -Width > Length(Text) then
    Append(S, StringOfChar(Space, -Width - Length(Text)));
end;

function Format(const Pattern: string; const Args: array of const): string;
const
  Slack = 48;
var
  Bytes: PChar;
  // Bytes from Copied up to Percent are still to be copied as they are.
  Copied, Percent, At, Used, Width, Precision: Int;
  PadsRight: Boolean;
begin
  Bytes := PChar(Pattern);
  Result := NewString(Length(Pattern) + Slack);
  PInt(Pointer(Result) - 16)^ := 0;
  PByte(Pointer(Result))^ := 0;
  while True do
  begin
    Percent := FindByte(Bytes + At, Length(Pattern) - At, Ord('%'));
    if Percent < 0 then
      Break;
    Inc(Percent, At);
    At := Percent + 1;
    if Bytes[At] = '%' then
    begin
      AppendBytes(Result, Bytes + Copied, At - Copied);
      Inc(At);
      Copied := At;
      Continue;
    end;
    PadsRight := Bytes[At] = '-';
    Inc(At, Ord(PadsRight));
    Width := ScanCount(Bytes, At);
    if PadsRight then
      Width := -Width;
    Precision := -1;
    if Bytes[At] = '.' then
    begin
      Inc(At);
      Precision := ScanCount(Bytes, At);
    end;
    case Bytes[At] or CaseBit of
      'd', 'u', 'x', 's', 'f', 'e', 'g':
        begin
          AppendBytes(Result, Bytes + Copied, Percent - Copied);
          if Used <= High(Args) then
            AppendPadded(Result, Field(Args[Used], Bytes[At], Precision), Width);
          Inc(Used);
          Inc(At);
          Copied := At;
        end;
    end;
  end;
  AppendBytes(Result, Bytes + Copied, Length(Pattern) - Copied);
end;

end.
