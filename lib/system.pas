// The types and routines that every program sees. The other System units hold the rest of them.
unit System;

interface

const
  MaxInt = 2147483647;
  StdErr = 2;
  LineEnding = #10;
  DirectorySeparator = '/';
  PathSeparator = ':';

  // The kinds of element in an array of const.
  vtInteger = 0;
  vtBoolean = 1;
  vtExtended = 3;
  vtPointer = 5;
  vtObject = 7;
  vtInt64 = 16;
  vtAnsiString = 20;
  vtEnum = 24;

type
  PByte = ^Byte;
  PInt8 = ^Int8;
  PUInt8 = ^UInt8;
  PInt16 = ^Int16;
  PUInt16 = ^UInt16;
  PInt32 = ^Int32;
  PUInt32 = ^UInt32;
  PInt64 = ^Int64;
  PUInt64 = ^UInt64;
  PInt = ^Int;
  PUInt = ^UInt;
  PSmallInt = ^SmallInt;
  PWord = ^Word;
  PInteger = ^Integer;
  PCardinal = ^Cardinal;
  PQWord = ^QWord;
  PPtrUInt = ^PtrUInt;
  PSingle = ^Single;
  PDouble = ^Double;
  PFloat = ^Float;
  PFloat32 = ^Float32;
  PFloat64 = ^Float64;
  PBoolean = ^Boolean;
  PPointer = ^Pointer;
  PPChar = ^PChar;

  // The ancestor of every class.
  TObject = class
    constructor Create;
    destructor Destroy; virtual;
    // The name of the object's class.
    function ToString: string; virtual;
  end;

  // The ancestor of every attribute.
  TCustomAttribute = class
  end;

  IInterface = interface
  end;

  // The parts of an "of object" value.
  TMethod = record
    Code, Data: Pointer;
  end;

  // An element of an array of const. A float's VValue points at a Double.
  TVarRec = record
    VType: Byte;
    VValue: Pointer;
  end;

  // A value that may be missing.
  TOption<T> = variant
    None;
    Some(Value: T);
  end;

  // A value, or the reason why there is none.
  TResult<T, E> = variant
    Ok(Value: T);
    Err(Error: E);
  end;

  Exception = class
    FMessage: string;
    constructor Create(const AMessage: string);
    property Message: string read FMessage;
  end;

  // An index or a rounded float is out of range.
  ERangeError = class(Exception);
  // A nil reference or pointer was followed.
  EAccessViolation = class(Exception);
  EDivByZero = class(Exception);
  // The object on the left of "as" is not of the type on the right.
  EInvalidCast = class(Exception);
  EAssertionFailed = class(Exception);
  EAbstractError = class(Exception);
  EOutOfMemory = class(Exception);
  // The system refused to read or write.
  EInOutError = class(Exception);

var
  // The status with which the program will end.
  ExitCode: Integer;

// The message of the exception being handled, or ''.
function CurrentExceptionMessage: string;
// Whether standard input has no more to read.
function Eof: Boolean;

// Raw memory, aligned to 16 bytes. It is not zeroed.
function GetMem(Size: Int): Pointer;
// Resizes raw memory, which may be nil and may move.
function ReallocMem(Memory: Pointer; Size: Int): Pointer;
[NoRaise] procedure FreeMem(Memory: Pointer);
[NoRaise] procedure ZeroMem(Memory: Pointer; Size: Int);

implementation

uses
  Core.Bytes, Core.Memory, Core.Objects, Core.Errors, Core.Input;

constructor TObject.Create;
begin
end;

destructor TObject.Destroy;
begin
end;

function TObject.ToString: string;
begin
  Result := NameOfClass(PPointer(Pointer(Self))^);
end;

constructor Exception.Create(const AMessage: string);
begin
  FMessage := AMessage;
end;

function CurrentExceptionMessage: string;
var
  Error: Pointer;
begin
  Error := HandledException();
  if IsInstance(Error, Pointer(Exception)) then
    Result := Exception(Error).Message;
end;

function Eof: Boolean;
begin
  Result := InputEnded();
end;

function GetMem(Size: Int): Pointer;
begin
  Result := AllocateRaw(Size);
end;

function ReallocMem(Memory: Pointer; Size: Int): Pointer;
begin
  Result := ReallocateRaw(Memory, Size);
end;

procedure FreeMem(Memory: Pointer);
begin
  FreeRaw(Memory);
end;

procedure ZeroMem(Memory: Pointer; Size: Int);
begin
  FillBytes(Memory, Size, 0);
end;

end.
