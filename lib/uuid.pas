// Universally unique identifiers, as RFC 9562 defines them.
unit Uuid;

interface

type
  // The ancestor of this unit's exceptions.
  EUuidError = class(Exception);
  // The text or bytes are not a UUID.
  EUuidParse = class(EUuidError);
  // The kernel gave no random bytes.
  EUuidRandomFailure = class(EUuidError);

  // 128 bits, all zero at first.
  TUuid = record
    // Bytes 0 to 7 and 8 to 15, most significant first.
    FMostSigBits, FLeastSigBits: Int64;
    // A version 4 UUID, from the kernel's secure random numbers.
    static function RandomUuid: TUuid;
    // Reads the 8-4-4-4-12 form, in either case.
    static function Parse(const S: string): TUuid;
    static function TryParse(const S: string; out Value: TUuid): Boolean;
    // The UUID with these 16 bytes.
    static function FromBytes(const Bytes: string): TUuid;
    // The UUID with no bit set.
    static function Empty: TUuid;
    // The 8-4-4-4-12 form, in lower case.
    function ToString: string;
    // The 16 bytes.
    function ToBytes: string;
    // -1, 0 or 1, in the order of the bytes.
    function CompareTo(const Other: TUuid): Integer;
    // Whether all bits are the same.
    function Equals(const Other: TUuid): Boolean;
    class operator Equal(const A, B: TUuid): Boolean;
    class operator NotEqual(const A, B: TUuid): Boolean;
    // The same for equal UUIDs.
    function GetHashCode: Integer;
    // Whether no bit is set.
    function IsEmpty: Boolean;
    // The version field: 4 for a random UUID.
    function Version: Integer;
  end;

implementation

uses Core.Intrinsics, Core.Linux, Internal.Text, Math;

const
  Layout = '00000000-0000-0000-0000-000000000000';

static function TUuid.RandomUuid: TUuid;
var
  Status: Int;
begin
  // A request of up to 256 bytes is never answered in part.
  repeat
    Status := Syscall(SysGetRandom, Int(@Result), SizeOf(TUuid));
  until Status <> ErrorInterrupted;
  if Status < 0 then raise EUuidRandomFailure.Create('Cannot get random bytes: ' + ErrorText(Status));
  Result.FMostSigBits := (Result.FMostSigBits and not Int($F000)) or $4000;
  Result.FLeastSigBits := (Result.FLeastSigBits shr 2) or Low(Int64);
end;

static function TUuid.Parse(const S: string): TUuid;
begin
  if not TryParse(S, Result) then raise EUuidParse.Create(Quoted(S) + ' is not a UUID of the form ' + Layout);
end;

static function TUuid.TryParse(const S: string; out Value: TUuid): Boolean;
var
  Upper, Lower: Int64;
begin
  if Length(S) <> Length(Layout) then Exit;
  for var I := 0 to High(S) do
    when
      Layout[I] = '-': if S[I] <> '-' then Exit;
      HexValue(S[I]) < 0: Exit;
      I < 18: Upper := (Upper shl 4) or HexValue(S[I]);
    else
      Lower := (Lower shl 4) or HexValue(S[I]);
    end;
  Value.FMostSigBits := Upper;
  Value.FLeastSigBits := Lower;
  Result := True;
end;

static function TUuid.FromBytes(const Bytes: string): TUuid;
begin
  if Length(Bytes) <> 16 then raise EUuidParse.Create(Format('A UUID has 16 bytes, not %d', [Length(Bytes)]));
  for var I := 0 to 7 do
  begin
    Result.FMostSigBits := (Result.FMostSigBits shl 8) or Bytes[I];
    Result.FLeastSigBits := (Result.FLeastSigBits shl 8) or Bytes[I + 8];
  end;
end;

static function TUuid.Empty: TUuid;
begin
end;

function TUuid.ToString: string;
begin
  var Digits := ToHex(ToBytes());
  var Used := 0;
  Result := Layout;
  for var I := 0 to High(Result) do
    if Layout[I] <> '-' then
    begin
      Result[I] := Digits[Used];
      Inc(Used);
    end;
end;

function TUuid.ToBytes: string;
begin
  SetLength(Result, 16);
  for var I := 0 to 7 do
  begin
    Result[I] := FMostSigBits shr (56 - 8 * I);
    Result[I + 8] := FLeastSigBits shr (56 - 8 * I);
  end;
end;

function TUuid.CompareTo(const Other: TUuid): Integer;
begin
  Result := CompareValue(UInt64(FMostSigBits), UInt64(Other.FMostSigBits));
  if Result = 0 then Result := CompareValue(UInt64(FLeastSigBits), UInt64(Other.FLeastSigBits));
end;

function TUuid.Equals(const Other: TUuid): Boolean;
begin
  Result := CompareTo(Other) = 0;
end;

class operator TUuid.Equal(const A, B: TUuid): Boolean;
begin
  Result := A.Equals(B);
end;

class operator TUuid.NotEqual(const A, B: TUuid): Boolean;
begin
  Result := not A.Equals(B);
end;

function TUuid.GetHashCode: Integer;
begin
  var Mixed := FMostSigBits xor FLeastSigBits;
  Result := Mixed xor (Mixed shr 32);
end;

function TUuid.IsEmpty: Boolean;
begin
  Result := Equals(Empty());
end;

function TUuid.Version: Integer;
begin
  Result := (FMostSigBits shr 12) and 15;
end;

end.
