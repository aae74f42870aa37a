{ Ciphers, run lengths and palindromes: stresses reading and building strings byte by byte. }
program letters;
{$mode delphi}{$H+}

uses
  SysUtils;

var
  Seed: Int64 = 42;

function NextRandom(Limit: Integer): Integer;
begin
  Seed := (Seed * 1103515245 + 12345) and $7FFFFFFF;
  Result := Integer((Seed * Limit) shr 31);
end;

function Shifted(const Text: string; Key: Integer): string;
var
  I: Integer;
begin
  Result := Text;
  for I := 1 to Length(Text) do
    if (Text[I] >= 'a') and (Text[I] <= 'z') then
      Result[I] := Chr((Ord(Text[I]) - Ord('a') + Key) mod 26 + Ord('a'));
end;

function Reversed(const Text: string): string;
var
  I: Integer;
begin
  SetLength(Result, Length(Text));
  for I := 1 to Length(Text) do Result[I] := Text[Length(Text) + 1 - I];
end;

function RunLengths(const Text: string): string;
var
  I, Count: Integer;
begin
  Result := '';
  I := 1;
  while I <= Length(Text) do
  begin
    Count := 1;
    while (I + Count <= Length(Text)) and (Text[I + Count] = Text[I]) do Inc(Count);
    if Count > 1 then Result := Result + IntToStr(Count);
    Result := Result + Text[I];
    Inc(I, Count);
  end;
end;

function Palindromes(const Text: string): Integer;
var
  I: Integer;
  Current: string;
begin
  Result := 0;
  Current := '';
  for I := 1 to Length(Text) do
    if Text[I] <> ' ' then
      Current := Current + Text[I]
    else
    begin
      if UpperCase(Current) = UpperCase(Reversed(Current)) then Inc(Result);
      Current := '';
    end;
end;

function Occurrences(const Pattern, Text: string): Integer;
var
  I, J: Integer;
begin
  Result := 0;
  for I := 0 to Length(Text) - Length(Pattern) do
  begin
    J := 1;
    while (J <= Length(Pattern)) and (Text[I + J] = Pattern[J]) do Inc(J);
    if J > Length(Pattern) then Inc(Result);
  end;
end;

procedure Run;
var
  Text: string;
  I: Integer;
  Sum: Int64;
begin
  Text := '';
  for I := 1 to 50000 do
    if NextRandom(6) = 0 then Text := Text + ' ' else Text := Text + Chr(Ord('a') + NextRandom(4));
  Sum := 0;
  for I := 1 to 40 do
  begin
    Text := Reversed(Shifted(Text, I));
    Sum := Sum + Length(RunLengths(Text)) + Palindromes(Text) + Occurrences('abca', Text);
  end;
  WriteLn(Sum);
end;

begin
  Run();
end.
