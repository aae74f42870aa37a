// Integers, loops, sets and case at the edges of their types.
program Limits;

type TLetters = set of Byte;

var
  B: Byte; S: Int8; I: Integer; C: Cardinal; L, Count: Int64; U: UInt64;
  Letters: TLetters;
  Few: set of 0..9;

function Kind(const Word: string): Int;
begin
  case Word of
    '': Result := 1;
    'a', 'abc': Result := 2;
    'abd', 'abcdefghi': Result := 3;
    'abcdefghj', 'a label that is longer than thirty-two bytes': Result := 4;
    Chr(B + 88): Result := 5;
  end
end;

function Keyword(const Word: string): Int;
begin
  case Word of
    '': Result := 1;
    'a', 'abc': Result := 2;
    'abd', 'abcdefghi': Result := 3;
    'abcdefghj', 'a label that is longer than thirty-two bytes': Result := 4;
  end
end;

begin
  L := Low(Int64); I := -1;
  WriteLn(L div I, ' ', L mod I);
  I := -16; C := $80000000; B := 33;
  WriteLn(I shr 1, ' ', I sar 1, ' ', I shl B, ' ', C shl 1, ' ', not C);
  U := High(UInt64);
  WriteLn(I < U, ' ', U > I, ' ', I = U, ' ', U div 10, ' ', Double(U));
  for B := 250 to 255 do Inc(Count);
  for S := -126 downto -128 do Inc(Count);
  for L := High(Int64) - 1 to High(Int64) do Inc(Count);
  for U := 1 downto 0 do Inc(Count);
  I := 1000;
  for B := 254 to I do Inc(Count);
  for C := 0 to I - 1001 do Inc(Count, 1000);
  for U := 0 to I - 1001 do Inc(Count, 1000);
  WriteLn(Count);
  I := 60; L := 300;
  Letters := [I..I + 70, L, 255];
  Exclude(Letters, 64);
  Count := 0;
  for B in Letters do Inc(Count);
  WriteLn(Count, ' ', L in Letters, ' ', -I in Letters, ' ', 130 in Letters, ' ', 131 in Letters);
  Few := [I - 63..I];
  WriteLn(Few = [0..9], ' ', (I + 4) in Few);
  B := 33;
  for var Word in ['', 'a', 'b', 'abc', 'abd', 'abe', 'abcdefghi', 'abcdefghj', 'abcdefgh', 'y',
    'a label that is longer than thirty-two bytes', 'a label that is longer than thirty-two bytez'] do
    Write(Kind(Word), Keyword(Word), ' ');
  WriteLn()
end.
