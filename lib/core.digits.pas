// Integers to and from text.
unit Core.Digits;

interface

const
  PowersOfTen: array[0..19] of UInt64 = (1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000,
    10000000000, 100000000000, 1000000000000, 10000000000000, 100000000000000, 1000000000000000, 10000000000000000,
    100000000000000000, 1000000000000000000, 10000000000000000000);

type
  // Room for any integer, and for the seven bytes that may be written after it.
  TIntegerText = array[0..31] of Byte;

// Each writes a number at Target, which has the room of a TIntegerText, and gives its length.
[NoRaise] function PutUInt(Target: Pointer; Value: UInt64): Int;
[NoRaise] function PutInt(Target: Pointer; Value: Int): Int; inline;
// Writes the eight digits of a Value under 10^8, with leading zeros.
[NoRaise] procedure PutEightDigits(Target: Pointer; Value: Int);

// Reads a sign, then decimal digits or $ and hexadecimal ones, wrapping on overflow. Gives the number
// of bytes used, or 0 if there is no digit.
[NoRaise] function ScanInt(Text: PChar; var Value: Int): Int;

implementation

uses
  Core.Intrinsics;

const
  Zeros = $3030303030303030;
  Eight = 100000000;

// One digit in each byte, the first in the lowest. Each step divides all the lanes at once.
[NoRaise] function SpreadDigits(Value: Int): Int; inline;
var
  Upper: Int;
begin
  Upper := (Value * 109951163) shr 40;
  Value := Upper or ((Value - Upper * 10000) shl 32);
  Upper := ((Value * 10486) shr 20) and $0000007F0000007F;
  Value := Upper or ((Value - Upper * 100) shl 16);
  Upper := ((Value * 103) shr 10) and $000F000F000F000F;
  Result := Upper or ((Value - Upper * 10) shl 8);
end;

procedure PutEightDigits(Target: Pointer; Value: Int);
begin
  PInt(Target)^ := SpreadDigits(Value) or Zeros;
end;

function PutUInt(Target: Pointer; Value: UInt64): Int;
var
  Digits, Skipped: Int;
begin
  if Value >= Eight then
  begin
    Result := PutUInt(Target, Value div Eight);
    PutEightDigits(Target + Result, Int(Value mod Eight));
    Exit(Result + 8);
  end;
  Digits := SpreadDigits(Int(Value));
  Skipped := TrailingZeros(UInt64(Digits or (1 shl 56))) and 56;
  PInt(Target)^ := (Digits or Zeros) shr Skipped;
  Result := 8 - (Skipped shr 3);
end;

function PutInt(Target: Pointer; Value: Int): Int;
var
  SignLength: Int;
begin
  SignLength := Value shr 63;
  PByte(Target)^ := Ord('-');
  Result := SignLength + PutUInt(Target + SignLength, UInt64(Abs(Value)));
end;

// 16 or more if Code is not a hexadecimal digit.
[NoRaise] function HexValue(Code: Int): Int; inline;
begin
  if UInt64(Code - Ord('0')) < 10 then
    Exit(Code - Ord('0'));
  Result := (((Code or 32) - Ord('a')) and 255) + 10;
end;

function ScanInt(Text: PChar; var Value: Int): Int;
var
  First, Total: Int;
begin
  Value := 0;
  if Text = nil then
    Exit(0);
  if (Text[0] = '-') or (Text[0] = '+') then
    First := 1;
  Result := First;
  if Text[First] = '$' then
  begin
    Inc(First);
    Result := First;
    while HexValue(Text[Result]) < 16 do
    begin
      Total := Total * 16 + HexValue(Text[Result]);
      Inc(Result);
    end;
  end
  else
    while UInt64(Text[Result] - Ord('0')) < 10 do
    begin
      Total := Total * 10 + (Text[Result] - Ord('0'));
      Inc(Result);
    end;
  if Text[0] = '-' then
    Total := -Total;
  Value := Total;
  if Result = First then
    Result := 0;
end;

end.
