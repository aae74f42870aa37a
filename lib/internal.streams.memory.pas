// Streams over memory.
unit Internal.Streams.Memory;

interface

uses Internal.Streams.Base;

type
  // Reads the bytes of a string. Seek stops at either end.
  TMemoryInputStream = class(TInputStream, ISeekable)
  private
    FData: string;
    FPosition: Int;
  public
    constructor Create(const Data: string);
    function Read(Buffer: Pointer; Count: Integer): Integer; override;
    procedure Close; override;
    function Seek(Offset: Int64; Origin: TSeekOrigin): Int64;
    function Size: Int64;
    function Position: Int64;
  end;

  // Gathers bytes in a string. Seek stops at either end.
  TMemoryOutputStream = class(TOutputStream, ISeekable)
  private
    FData: string;
    FPosition: Int;
  public
    function Write(Buffer: Pointer; Count: Integer): Integer; override;
    procedure Flush; override;
    procedure Close; override;
    // The bytes so far.
    function ToString: string; override;
    function Seek(Offset: Int64; Origin: TSeekOrigin): Int64;
    function Size: Int64;
    function Position: Int64;
  end;

  // A queue of bytes: Read takes out what Write put in.
  TBuffer = class(IInputStream, IOutputStream, ICloseable)
  private
    FData: string;
    FStart: Int;
    procedure Skip(Count: Int);
  public
    function Read(Buffer: Pointer; Count: Integer): Integer;
    function Write(Buffer: Pointer; Count: Integer): Integer;
    procedure Flush;
    procedure Close;
    // The number of bytes waiting.
    function Size: Int64;
    // Drops them all.
    procedure Clear;
    // Moves up to Count of them to Target.
    procedure TransferTo(Target: TBuffer; Count: Int64);
    // How many come before the first Value, or -1.
    function IndexOf(Value: Byte): Int64;
  end;

implementation

uses Core.Bytes, Core.Strings, Math;

function SeekWithin(Offset: Int; Origin: TSeekOrigin; Position, Size: Int): Int;
begin
  case Origin of
    soCurrent: Result := Position;
    soEnd: Result := Size;
  end;
  Inc(Result, EnsureRange(Offset, -Result, Size - Result));
end;

constructor TMemoryInputStream.Create(const Data: string);
begin
  FData := Data;
end;

function TMemoryInputStream.Read(Buffer: Pointer; Count: Integer): Integer;
begin
  Result := Take(FData, FPosition, Length(FData), Buffer, Count);
  Inc(FPosition, Result);
end;

procedure TMemoryInputStream.Close;
begin
end;

function TMemoryInputStream.Seek(Offset: Int64; Origin: TSeekOrigin): Int64;
begin
  FPosition := SeekWithin(Offset, Origin, FPosition, Length(FData));
  Result := FPosition;
end;

function TMemoryInputStream.Size: Int64;
begin
  Result := Length(FData);
end;

function TMemoryInputStream.Position: Int64;
begin
  Result := FPosition;
end;

function TMemoryOutputStream.Write(Buffer: Pointer; Count: Integer): Integer;
begin
  if Count <= 0 then Exit;
  var Replaced := Min(Count, Length(FData) - FPosition);
  if Replaced > 0 then MoveBytes(Buffer, Unshare(FData) + FPosition, Replaced);
  AppendBytes(FData, Buffer + Replaced, Count - Replaced);
  Inc(FPosition, Count);
  Result := Count;
end;

procedure TMemoryOutputStream.Flush;
begin
end;

procedure TMemoryOutputStream.Close;
begin
end;

function TMemoryOutputStream.ToString: string;
begin
  Result := FData;
end;

function TMemoryOutputStream.Seek(Offset: Int64; Origin: TSeekOrigin): Int64;
begin
  FPosition := SeekWithin(Offset, Origin, FPosition, Length(FData));
  Result := FPosition;
end;

function TMemoryOutputStream.Size: Int64;
begin
  Result := Length(FData);
end;

function TMemoryOutputStream.Position: Int64;
begin
  Result := FPosition;
end;

// Drops the bytes already read once they are the greater part, so that each is moved a bounded number of times.
procedure TBuffer.Skip(Count: Int);
begin
  Inc(FStart, Count);
  if FStart < Size() then Exit;
  Delete(FData, 0, FStart);
  FStart := 0;
end;

function TBuffer.Read(Buffer: Pointer; Count: Integer): Integer;
begin
  Result := Take(FData, FStart, Length(FData), Buffer, Count);
  Skip(Result);
end;

function TBuffer.Write(Buffer: Pointer; Count: Integer): Integer;
begin
  Result := Max(Count, 0);
  AppendBytes(FData, Buffer, Result);
end;

procedure TBuffer.Flush;
begin
end;

procedure TBuffer.Close;
begin
  Clear();
end;

function TBuffer.Size: Int64;
begin
  Result := Length(FData) - FStart;
end;

procedure TBuffer.Clear;
begin
  Skip(Size());
end;

procedure TBuffer.TransferTo(Target: TBuffer; Count: Int64);
begin
  var Moved := Copy(FData, FStart, Max(Count, 0));
  Skip(Length(Moved));
  Target.FData := Target.FData + Moved;
end;

function TBuffer.IndexOf(Value: Byte): Int64;
begin
  Result := FindByte(PChar(FData) + FStart, Size(), Value);
end;

end.
