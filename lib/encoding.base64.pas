// Base64 with the standard alphabet, as RFC 4648 defines it.
unit Encoding.Base64;

{$R-}

interface

// The bytes of S as padded Base64, on one line.
function Base64Encode(const S: string): string;
// The bytes that S stands for. Blanks and line breaks are skipped and the padding is optional; anything
// else that is not Base64 raises EConvertError.
function Base64Decode(const S: string): string;

implementation

uses Core.Strings, SysUtils;

const
  Alphabet = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';

var
  // Each byte's place in Alphabet, or -1.
  Sextets: array[Byte] of Int8;

procedure EncodeGroup(Bits: Int; Target: PChar); inline;
begin
  Target[0] := Alphabet[Bits shr 18];
  Target[1] := Alphabet[(Bits shr 12) and 63];
  Target[2] := Alphabet[(Bits shr 6) and 63];
  Target[3] := Alphabet[Bits and 63];
end;

function Base64Encode(const S: string): string;
begin
  if S = '' then Exit;
  Result := NewString((Length(S) + 2) div 3 * 4);
  var Source := PChar(S);
  var Target := PChar(Result);
  for var Group := 1 to Length(S) div 3 do
  begin
    EncodeGroup((Source[0] shl 16) or (Source[1] shl 8) or Source[2], Target);
    Inc(Source, 3);
    Inc(Target, 4);
  end;
  var Left := Length(S) mod 3;
  if Left = 0 then Exit;
  // With one byte left, Source[1] is the string's final NUL.
  EncodeGroup((Source[0] shl 16) or (Source[1] shl 8), Target);
  for var I := Left + 1 to 3 do Target[I] := '=';
end;

procedure Refuse(const Fault: string; Offset: Int);
begin
  raise EConvertError.Create(Format('Invalid Base64 at offset %d: %s', [Offset, Fault]));
end;

function Base64Decode(const S: string): string;
var
  Done, Written, Bits, Held, Padding: Int;
begin
  Result := NewString(Length(S) div 4 * 3 + 3);
  var Target := PChar(Result);
  while Done < Length(S) do
  begin
    // Whole groups go four bytes at a time. A byte outside the alphabet makes Group negative.
    while (Held = 0) and (Done + 4 <= Length(S)) do
    begin
      var Group: Int := (Int(Sextets[S[Done]]) shl 18) or (Int(Sextets[S[Done + 1]]) shl 12) or
        (Int(Sextets[S[Done + 2]]) shl 6) or Sextets[S[Done + 3]];
      if Group < 0 then Break;
      Target[Written] := Group shr 16;
      Target[Written + 1] := Group shr 8;
      Target[Written + 2] := Group;
      Inc(Written, 3);
      Inc(Done, 4);
    end;
    when
      Done = Length(S): Break;
      S[Done] in [9, 10, 13, 32]: ;
      S[Done] = '=':
        begin
          Inc(Padding);
          if (Held = 6) or (2 * Padding > Held) then Refuse('misplaced padding', Done);
        end;
      Sextets[S[Done]] < 0: Refuse(Format('byte %d is not in the alphabet', [S[Done]]), Done);
      Padding > 0: Refuse('data follows the padding', Done);
    else
      begin
        Bits := (Bits shl 6) or Sextets[S[Done]];
        Held := (Held + 6) mod 8;
        Target[Written] := Bits shr Held;
        if Held < 6 then Inc(Written);
      end;
    end;
    Inc(Done);
  end;
  if Held = 6 then Refuse('the last group is cut short', Done);
  SetLength(Result, Written);
end;

procedure FillSextets;
begin
  for var I := 0 to 255 do Sextets[I] := -1;
  for var I := 0 to 63 do Sextets[Alphabet[I]] := I;
end;

initialization
  FillSextets();
end.
