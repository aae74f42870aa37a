// The common exceptions, conversions that check their input, and file names.
// Format, IntToStr, Trim and the file routines are built in.
unit SysUtils;

interface

type
  // The built-in exceptions, for programs that name them through this unit.
  Exception = System.Exception;
  EAbstractError = System.EAbstractError;
  EAccessViolation = System.EAccessViolation;
  EDivByZero = System.EDivByZero;
  EInOutError = System.EInOutError;
  EInvalidCast = System.EInvalidCast;
  EOutOfMemory = System.EOutOfMemory;
  ERangeError = System.ERangeError;
  // Text does not stand for a value of the type wanted.
  EConvertError = class(Exception);
  // A collection has no such index or key, or is empty.
  EListError = class(Exception);

// An integer is an optional sign, then decimal digits, or $ and hexadecimal ones that may fill every bit.
// These raise EConvertError for anything else, and for a number that does not fit.
function StrToInt(const S: string): Integer;
function StrToInt64(const S: string): Int64;
// The integer, or else Default.
function StrToIntDef(const S: string; Default: Integer): Integer;
function StrToInt64Def(const S: string; Default: Int64): Int64;
// Whether S is an integer. If not, Value is left alone.
function TryStrToInt(const S: string; out Value: Integer): Boolean; overload;
function TryStrToInt(const S: string; out Value: Int64): Boolean; overload;
function TryStrToInt64(const S: string; out Value: Int64): Boolean;
// The integer, if S is one.
function ParseInt(const S: string): TOption<Int>;

// The float nearest to S, which may also be inf or nan; or EConvertError.
function StrToFloat(const S: string): Double;
// The float, or else Default.
function StrToFloatDef(const S: string; Default: Double): Double;
// Whether S is a float. If not, Value is left alone.
function TryStrToFloat(const S: string; out Value: Double): Boolean;
// The float, if S is one.
function ParseFloat(const S: string): TOption<Double>;

// True or False, whatever UseWords is.
function BoolToStr(Value: Boolean; UseWords: Boolean = False): string;

// Path from the root, with no . or .. in it. Symbolic links are not followed.
function ExpandFileName(const Path: string): string;
// A = B, since file names are case-sensitive.
function SameFileName(const A, B: string): Boolean;

implementation

uses Core.Floats, Internal.Text;

// Reads an integer of Bits bits.
function Scan(const S: string; Bits: Int; out Value: Int64): Boolean;
var
  Total: UInt64;
begin
  var Negative := OrdAt(S, 0) = '-';
  var Start := Ord(Negative or (OrdAt(S, 0) = '+'));
  if OrdAt(S, Start) = '$' then
  begin
    Inc(Start);
    for var I := Start to High(S) do
    begin
      if (HexValue(S[I]) < 0) or ((Total shr (Bits - 4)) <> 0) then Exit;
      Total := 16 * Total + UInt64(HexValue(S[I]));
    end;
  end
  else
  begin
    for var I := Start to High(S) do
    begin
      if not IsDigit(S[I]) or (Total > UInt64(High(Int64) div 10)) then Exit;
      Total := 10 * Total + UInt64(S[I] - Ord('0'));
    end;
    if Total > (UInt64(1) shl (Bits - 1)) - UInt64(Ord(not Negative)) then Exit;
  end;
  if Start = Length(S) then Exit;
  if Negative then Value := -Int64(Total) else Value := Int64(Total);
  Result := True;
end;

procedure Refuse(const S, Kind: string);
begin
  raise EConvertError.Create(Quoted(S) + ' is not a valid ' + Kind + ' value');
end;

function StrToInt(const S: string): Integer;
begin
  if not TryStrToInt(S, Result) then Refuse(S, 'integer');
end;

function StrToInt64(const S: string): Int64;
begin
  if not TryStrToInt(S, Result) then Refuse(S, 'integer');
end;

function StrToIntDef(const S: string; Default: Integer): Integer;
begin
  if not TryStrToInt(S, Result) then Result := Default;
end;

function StrToInt64Def(const S: string; Default: Int64): Int64;
begin
  if not TryStrToInt(S, Result) then Result := Default;
end;

function TryStrToInt(const S: string; out Value: Integer): Boolean;
var
  Wide: Int64;
begin
  Result := Scan(S, 32, Wide);
  if Result then Value := Wide;
end;

function TryStrToInt(const S: string; out Value: Int64): Boolean;
begin
  Result := Scan(S, 64, Value);
end;

function TryStrToInt64(const S: string; out Value: Int64): Boolean;
begin
  Result := TryStrToInt(S, Value);
end;

function ParseInt(const S: string): TOption<Int>;
var
  Value: Int;
begin
  if TryStrToInt(S, Value) then Result := Some(Value);
end;

function StrToFloat(const S: string): Double;
begin
  if not TryStrToFloat(S, Result) then Refuse(S, 'floating point');
end;

function StrToFloatDef(const S: string; Default: Double): Double;
begin
  if not TryStrToFloat(S, Result) then Result := Default;
end;

function TryStrToFloat(const S: string; out Value: Double): Boolean;
var
  Scanned: Double;
begin
  Result := (S <> '') and (ScanDouble(PChar(S), Scanned) = Length(S));
  if Result then Value := Scanned;
end;

function ParseFloat(const S: string): TOption<Double>;
var
  Value: Double;
begin
  if TryStrToFloat(S, Value) then Result := Some(Value);
end;

function BoolToStr(Value: Boolean; UseWords: Boolean): string;
begin
  if Value then Result := 'True' else Result := 'False';
end;

function ExpandFileName(const Path: string): string;
begin
  if Path = '' then Exit(GetCurrentDir());
  var Whole := Path + '/';
  if Path[0] <> '/' then Whole := GetCurrentDir() + Whole;
  var Start := 0;
  while Start < Length(Whole) do
  begin
    var Part := Copy(Whole, Start, PosEx('/', Whole, Start) - Start);
    Inc(Start, Length(Part) + 1);
    case Part of
      '', '.': Continue;
      '..': SetLength(Result, Length(Result) - Length(ExtractFileName(Result)) - 1);
    else
      Result := Result + '/' + Part;
    end;
  end;
  if Result = '' then Result := '/';
end;

function SameFileName(const A, B: string): Boolean;
begin
  Result := A = B;
end;

end.
