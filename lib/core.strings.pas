// The operations on strings that compiled code calls. Any argument may be the string being changed.
unit Core.Strings;

interface

// A string with count 1 whose bytes are not yet set. Count is positive.
[Allocates] function NewString(Count: Int): string;
[Allocates] function StringFromBytes(Bytes: Pointer; Count: Int): string;
// string(P).
[Allocates] function StringFromPChar(Text: PChar): string;
// Chr, which never allocates.
[NoRaise] [Allocates] function StringFromByte(Value: Int): string;
[NoRaise] [NoInline] procedure DropString(S: Pointer);

[Allocates] function Concat2(const A, B: string): string;
[Allocates] function Concat(const Parts: array of string): string;
// S := S + Tail, in place if S is not shared.
procedure Append(var S: string; const Tail: string);
// S := S + Parts[0] + Parts[1] + ...
procedure AppendAll(var S: string; const Parts: array of string);
// S := S + Chr(Value).
procedure AppendByte(var S: string; Value: Int); inline;
// Bytes must not lie within S.
procedure AppendBytes(var S: string; Bytes: Pointer; Count: Int);

[NoRaise] function StringsEqual(const A, B: string): Boolean; inline;
// Negative, zero or positive.
[NoRaise] [Allocates] function CompareStrings(const A, B: string): Int;

// Precedes S[I] := X, and gives the address of S's bytes. S is not nil.
function Unshare(var S: string): Pointer; inline;
procedure SetStringLength(var S: string; Count: Int);
[Allocates] function CopyString(const S: string; Index, Count: Int): string;
procedure DeleteString(var S: string; Index, Count: Int);
procedure InsertString(const Source: string; var S: string; Index: Int);

// The code point at Index, which is in range, with its size in bytes from bit 32 up.
// A malformed byte gives U+FFFD and size 1.
[NoRaise] function DecodeCodePoint(const S: string; Index: Int): Int; inline;

implementation

uses
  Core.State, Core.Bytes, Core.Memory, Core.Intrinsics;

const
  ReplacementCharacter = $FFFD;

type
  TByteString = record
    Length, Count, Bytes: Int;
  end;

var
  // Each is filled in when first used.
  ByteStrings: array[0..255] of TByteString;

// Sets a string variable with no counting.
[NoRaise] procedure Store(var S: string; Bytes: Pointer); inline;
begin
  PPointer(@S)^ := Bytes;
end;

[NoRaise] procedure Terminate(Bytes: Pointer; Count: Int); inline;
begin
  PInt(Bytes - 16)^ := Count;
  PByte(Bytes + Count)^ := 0;
end;

function NewBytes(Count: Int): Pointer; inline;
begin
  Result := NewSequence(Count + 1, KindString);
  Terminate(Result, Count);
end;

// Copies Source to Target, and gives the address after it.
[NoRaise] function Put(Target: Pointer; const Source: string): Pointer; inline;
var
  Count: Int;
begin
  Count := Length(Source);
  MoveBytes(Pointer(Source), Target, Count);
  Result := Target + Count;
end;

function NewString(Count: Int): string;
begin
  Store(Result, NewBytes(Count));
end;

function StringFromBytes(Bytes: Pointer; Count: Int): string;
var
  Target: Pointer;
begin
  if IsShort(Bytes, Count) and (Count < 16) then
  begin
    Target := NewSequence(16, KindString);
    PInt(Target - 16)^ := Count;
    PInt(Target)^ := ShortWord(Bytes, Count, 0);
    PInt(Target + 8)^ := ShortWord(Bytes, Count, 8);
  end
  else if Count > 0 then
  begin
    Target := NewBytes(Count);
    MoveBytes(Bytes, Target, Count);
  end;
  Store(Result, Target);
end;

function StringFromPChar(Text: PChar): string;
begin
  Result := StringFromBytes(Pointer(Text), CLength(Text));
end;

function StringFromByte(Value: Int): string;
begin
  Value := Value and 255;
  if AtomicLoad32(@ByteStrings[Value].Count) = 0 then
  begin
    ByteStrings[Value].Length := 1;
    ByteStrings[Value].Bytes := Value;
    AtomicCompare32(@ByteStrings[Value].Count, 0, LiteralCount);
  end;
  Result := string(Pointer(@ByteStrings[Value].Bytes));
end;

procedure DropString(S: Pointer);
begin
  FreeSequence(S);
end;

function Concat2(const A, B: string): string;
var
  Target: Pointer;
begin
  if Length(A) = 0 then
    Exit(B);
  if Length(B) = 0 then
    Exit(A);
  Target := NewBytes(Length(A) + Length(B));
  Put(Put(Target, A), B);
  Store(Result, Target);
end;

[NoRaise] function TotalLength(const Parts: array of string): Int; inline;
var
  I: Int;
begin
  for I := 0 to High(Parts) do
    Inc(Result, Length(Parts[I]));
end;

function Concat(const Parts: array of string): string;
var
  Target, Cursor: Pointer;
  I, Count: Int;
begin
  Count := TotalLength(Parts);
  if Count = 0 then
    Exit;
  Target := NewBytes(Count);
  Cursor := Target;
  for I := 0 to High(Parts) do
    Cursor := Put(Cursor, Parts[I]);
  Store(Result, Target);
end;

// Trades a count of Old for an unshared string with room for Count bytes. As many of Old's bytes
// as fit are kept, and its length stays until the caller terminates it.
[NoInline] function Reshape(Old: Pointer; Count: Int): Pointer;
var
  OldCount, Kept: Int;
begin
  OldCount := Length(string(Old));
  Kept := OldCount;
  if Kept > Count then
    Kept := Count;
  if (Old <> nil) and IsUnique(Old) then
    Exit(ResizeSequence(Old, Kept, Count + 1));
  Result := NewBytes(Count);
  PInt(Result - 16)^ := OldCount;
  MoveBytes(Old, Result, Kept);
  Release(Old, @DropString);
end;

// Makes S unshared with room for Count bytes, and gives their address.
function Reserve(var S: string; Count: Int): Pointer; inline;
begin
  Result := Pointer(S);
  if (Result = nil) or not IsUnique(Result) or not HasRoom(Result, Count + 1) then
  begin
    Result := Reshape(Result, Count);
    Store(S, Result);
  end;
end;

procedure AppendBytes(var S: string; Bytes: Pointer; Count: Int);
var
  Target: Pointer;
  Kept: Int;
begin
  if Count <= 0 then
    Exit;
  Kept := Length(S);
  Target := Reserve(S, Kept + Count);
  Terminate(Target, Kept + Count);
  MoveBytes(Bytes, Target + Kept, Count);
end;

procedure Append(var S: string; const Tail: string);
begin
  if Pointer(S) = nil then
    S := Tail
  else if Pointer(S) = Pointer(Tail) then
    S := Concat2(Tail, Tail)
  else
    AppendBytes(S, Pointer(Tail), Length(Tail));
end;

procedure AppendAll(var S: string; const Parts: array of string);
var
  Old, Target, Cursor, Part: Pointer;
  I, Kept, Count: Int;
begin
  Old := Pointer(S);
  Kept := Length(S);
  Count := Kept + TotalLength(Parts);
  if Count = Kept then
    Exit;
  Target := Reserve(S, Count);
  Cursor := Target + Kept;
  for I := 0 to High(Parts) do
  begin
    Part := Pointer(Parts[I]);
    if Part = Old then
      Part := Target;
    Cursor := Put(Cursor, string(Part));
  end;
  Terminate(Target, Count);
end;

procedure AppendByte(var S: string; Value: Int);
var
  Target: Pointer;
  Kept: Int;
begin
  Kept := Length(S);
  Target := Reserve(S, Kept + 1);
  PInt(Target - 16)^ := Kept + 1;
  PUInt16(Target + Kept)^ := Value and 255;
end;

function StringsEqual(const A, B: string): Boolean;
begin
  Result := (Length(A) = Length(B)) and
    ((Length(B) = 0) or (Pointer(A) = Pointer(B)) or BytesEqual(Pointer(A), Pointer(B), Length(B)));
end;

// Strings are aligned, so the word that holds a last byte can be read whole.
function CompareStrings(const A, B: string): Int;
var
  Common, At, Difference: Int;
begin
  Common := Length(A);
  if Common > Length(B) then
    Common := Length(B);
  Result := Length(A) - Length(B);
  while At < Common do
  begin
    Difference := PInt(Pointer(A) + At)^ xor PInt(Pointer(B) + At)^;
    if Difference <> 0 then
    begin
      Inc(At, TrailingZeros(UInt64(Difference)) shr 3);
      if At < Common then
        Result := A[At] - B[At];
      Exit;
    end;
    Inc(At, 8);
  end;
end;

function Unshare(var S: string): Pointer;
begin
  Result := Pointer(S);
  if not IsUnique(Result) then
  begin
    Result := Reshape(Result, Length(S));
    Store(S, Result);
  end;
end;

procedure SetStringLength(var S: string; Count: Int);
var
  Target: Pointer;
  Kept: Int;
begin
  if Count <= 0 then
  begin
    S := '';
    Exit;
  end;
  Kept := Length(S);
  Target := Reshape(Pointer(S), Count);
  Store(S, Target);
  Terminate(Target, Count);
  FillBytes(Target + Kept, Count - Kept, 0);
end;

function CopyString(const S: string; Index, Count: Int): string;
begin
  if Index < 0 then
    Index := 0;
  if (Count < 0) or (Count > Length(S) - Index) then
    Count := Length(S) - Index;
  if Count = Length(S) then
    Exit(S);
  Result := StringFromBytes(Pointer(S) + Index, Count);
end;

procedure DeleteString(var S: string; Index, Count: Int);
var
  Target: Pointer;
  Total: Int;
begin
  Total := Length(S);
  if (Index < 0) or (Index >= Total) or (Count <= 0) then
    Exit;
  if Count > Total - Index then
    Count := Total - Index;
  Target := Unshare(S);
  MoveBytes(Target + Index + Count, Target + Index, Total - Index - Count);
  SetStringLength(S, Total - Count);
end;

procedure InsertString(const Source: string; var S: string; Index: Int);
var
  Inserted, Target: Pointer;
  Total, Count: Int;
begin
  Total := Length(S);
  Count := Length(Source);
  if Count = 0 then
    Exit;
  if Index < 0 then
    Index := 0
  else if Index > Total then
    Index := Total;
  Inserted := Pointer(Source);
  if Inserted = Pointer(S) then
  begin
    S := Concat([CopyString(Source, 0, Index), Source, CopyString(Source, Index, Total)]);
    Exit;
  end;
  Target := Reserve(S, Total + Count);
  MoveBytes(Target + Index, Target + Index + Count, Total - Index);
  MoveBytes(Inserted, Target + Index, Count);
  Terminate(Target, Total + Count);
end;

// The NUL after a string's last byte ends a sequence that is cut short.
[NoRaise] [NoInline] function DecodeSequence(Bytes: PChar): Int;
const
  Malformed = ReplacementCharacter or (1 shl 32);
  Smallest: array[2..4] of Integer = ($80, $800, $10000);
var
  Size, I: Int;
begin
  Size := LeadingZeros(UInt64(not (Int(Bytes[0]) shl 56)));
  if (Size < 2) or (Size > 4) then
    Exit(Malformed);
  Result := Bytes[0] and (127 shr Size);
  for I := 1 to Size - 1 do
  begin
    if (Bytes[I] and $C0) <> $80 then
      Exit(Malformed);
    Result := (Result shl 6) or (Bytes[I] and $3F);
  end;
  if (Result < Smallest[Size]) or (Result > $10FFFF) or ((Result shr 11) = ($D800 shr 11)) then
    Exit(Malformed);
  Result := Result or (Size shl 32);
end;

function DecodeCodePoint(const S: string; Index: Int): Int;
begin
  Result := S[Index];
  if Result < 128 then
    Inc(Result, 1 shl 32)
  else
    Result := DecodeSequence(PChar(S) + Index);
end;

end.
