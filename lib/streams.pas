// Reading and writing bytes and lines, in files and in memory. A failure raises EStreamError.
// A stream closes itself when its last reference goes, but only Close can raise, so call that on one
// that writes.
unit Streams;

interface

type
  // A stream could not do what was asked.
  EStreamError = class(Exception);

  // How to open a file: to read it, to replace its content, or to add to its end.
  TFileMode = (fmOpenRead, fmCreate, fmAppend);
  // Where Seek counts from.
  TSeekOrigin = (soBeginning, soCurrent, soEnd);

  // Something that holds a resource.
  ICloseable = interface
    // Gives up the resource. A second call does nothing.
    procedure Close;
  end;

  // A source of bytes.
  IInputStream = interface(ICloseable)
    // Reads up to Count bytes and tells how many. Only 0 means the end.
    function Read(Buffer: Pointer; Count: Integer): Integer;
  end;

  // A destination for bytes.
  IOutputStream = interface(ICloseable)
    // Writes Count bytes and tells how many. This unit's streams write them all or raise.
    function Write(Buffer: Pointer; Count: Integer): Integer;
    // Passes on any bytes that are being held back.
    procedure Flush;
  end;

  // A stream with a position that can be moved.
  ISeekable = interface
    // Moves, and gives the new position.
    function Seek(Offset: Int64; Origin: TSeekOrigin): Int64;
    // The number of bytes in all.
    function Size: Int64;
    // The number of bytes before the next one.
    function Position: Int64;
  end;

  // The ancestor of sources.
  TInputStream = class(IInputStream, ICloseable)
    function Read(Buffer: Pointer; Count: Integer): Integer; virtual; abstract;
    procedure Close; virtual; abstract;
  end;

  // The ancestor of destinations.
  TOutputStream = class(IOutputStream, ICloseable)
    function Write(Buffer: Pointer; Count: Integer): Integer; virtual; abstract;
    procedure Flush; virtual; abstract;
    procedure Close; virtual; abstract;
  end;

  // A destination that has its own way to do CopyStream.
  IReaderFrom = interface
    function ReadFrom(Source: TInputStream): Int64;
  end;

  // A source that has its own way to do CopyStream.
  IWriterTo = interface
    function WriteTo(Target: TOutputStream): Int64;
  end;

  // An open file, as the file streams hold it.
  TOpenFile = record
  private
    Path: string;
    Handle: Int;
    IsOpen: Boolean;
    procedure Adopt(const APath: string; Status: Int);
    function Checked(const Action: string; Status: Int): Int;
    function Live: Int;
    function Seek(Offset: Int; Origin: TSeekOrigin): Int;
    function Size: Int;
    procedure Close;
  end;

  // Reads a file, with a system call for each Read.
  TFileInputStream = class(TInputStream, ISeekable)
  private
    FFile: TOpenFile;
  public
    constructor Create(const Path: string);
    // Reads standard input. Do not mix it with ReadLn, which reads ahead.
    constructor CreateStandardInput;
    destructor Destroy; override;
    function Read(Buffer: Pointer; Count: Integer): Integer; override;
    procedure Close; override;
    function Seek(Offset: Int64; Origin: TSeekOrigin): Int64;
    function Size: Int64;
    function Position: Int64;
  end;

  // Writes a file, with a system call for each Write.
  TFileOutputStream = class(TOutputStream, ISeekable)
  private
    FFile: TOpenFile;
  public
    // Mode is fmCreate or fmAppend. Either makes the file if need be.
    constructor Create(const Path: string; Mode: TFileMode = fmCreate);
    destructor Destroy; override;
    function Write(Buffer: Pointer; Count: Integer): Integer; override;
    procedure Flush; override;
    procedure Close; override;
    function Seek(Offset: Int64; Origin: TSeekOrigin): Int64;
    function Size: Int64;
    function Position: Int64;
  end;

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

  // Reads from another stream in large pieces.
  TBufferedInputStream = class(TInputStream)
  private
    FInner: TInputStream;
    FOwnsInner: Boolean;
    FBuffer: string;
    FStart, FStop: Int;
    function Fill: Boolean;
    function Continues(const Bytes: string): Boolean;
  public
    // With OwnsInner, Close closes Inner too.
    constructor Create(Inner: TInputStream; BufferSize: Int = 65536; OwnsInner: Boolean = True);
    destructor Destroy; override;
    function Read(Buffer: Pointer; Count: Integer): Integer; override;
    procedure Close; override;
  end;

  // Writes to another stream in large pieces.
  TBufferedOutputStream = class(TOutputStream)
  private
    FInner: TOutputStream;
    FOwnsInner: Boolean;
    FBuffer: string;
    FCount: Int;
    procedure Drain;
  public
    // With OwnsInner, Close closes Inner too.
    constructor Create(Inner: TOutputStream; BufferSize: Int = 65536; OwnsInner: Boolean = True);
    // Closes the stream, and reports any failure on standard error.
    destructor Destroy; override;
    function Write(Buffer: Pointer; Count: Integer): Integer; override;
    procedure Flush; override;
    procedure Close; override;
  end;

  // Reads text, leaving out a leading UTF-8 byte-order mark and refusing UTF-16. It reads ahead, unless
  // Inner is a TBufferedInputStream, whose buffer it shares.
  TStreamReader = class(TInputStream)
  private
    FSource: TBufferedInputStream;
    FOwnsSource, FStarted: Boolean;
    [NoInline] procedure DropMark;
  public
    // With OwnsInner, Close closes Inner too.
    constructor Create(Inner: TInputStream; OwnsInner: Boolean = True);
    destructor Destroy; override;
    function Read(Buffer: Pointer; Count: Integer): Integer; override;
    procedure Close; override;
    // The next line, without its LF, CR LF or CR; '' at the end.
    function ReadLine: string;
    // All that is left.
    function ReadAll: string;
    // Whether nothing is left.
    function EndOfStream: Boolean;
  end;

  // Writes text straight to another stream. Put a TBufferedOutputStream between it and a file.
  TStreamWriter = class(TOutputStream)
  private
    FInner: TOutputStream;
    FOwnsInner: Boolean;
  public
    // With OwnsInner, Close closes Inner too.
    constructor Create(Inner: TOutputStream; OwnsInner: Boolean = True);
    // Closes the stream, and reports any failure on standard error.
    destructor Destroy; override;
    function Write(Buffer: Pointer; Count: Integer): Integer; override;
    procedure Flush; override;
    procedure Close; override;
    // Writes the bytes of S.
    procedure WriteString(const S: string);
    // Writes the bytes of S and a line feed.
    procedure WriteLine(const S: string);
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

// Writes all that is left of Source to Target, and gives the number of bytes.
function CopyStream(Source: TInputStream; Target: TOutputStream): Int64;

implementation

uses Core.Bytes, Core.Input, Core.Intrinsics, Core.Linux, Core.Strings, Internal.Text, Math;

const
  ChunkSize = 65536;
  DuplicateCloseOnExec = 1030;

procedure CheckOpen(Inner: TObject);
begin
  if Inner = nil then raise EStreamError.Create('The stream is closed');
end;

// A stream from elsewhere may take fewer bytes than it is given.
procedure WriteFully(Target: TOutputStream; Bytes: PChar; Count: Int);
begin
  CheckOpen(Target);
  while Count > 0 do
  begin
    var Written := Target.Write(Bytes, Min(Count, Int(MaxInt)));
    if Written <= 0 then raise EStreamError.Create(Target.ClassName + ' takes no more bytes');
    Inc(Bytes, Written);
    Dec(Count, Written);
  end;
end;

// For destructors, which cannot raise.
procedure CloseOrReport(Stream: TOutputStream);
begin
  try
    Stream.Close();
  except
    on E: Exception do WriteLn(StdErr, Stream.ClassName, ' lost data when it was dropped: ', E.Message);
  end;
end;

function SeekWithin(Offset: Int; Origin: TSeekOrigin; Position, Size: Int): Int;
begin
  case Origin of
    soCurrent: Result := Position;
    soEnd: Result := Size;
  end;
  Inc(Result, EnsureRange(Offset, -Result, Size - Result));
end;

// Copies up to Count of Source's bytes in Start..Stop - 1, and tells how many.
function Take(const Source: string; Start, Stop: Int; Target: Pointer; Count: Int): Int;
begin
  Result := EnsureRange(Count, 0, Stop - Start);
  MoveBytes(PChar(Source) + Start, Target, Result);
end;

procedure TOpenFile.Adopt(const APath: string; Status: Int);
begin
  Path := APath;
  Handle := Checked('open', Status);
  IsOpen := True;
end;

function TOpenFile.Checked(const Action: string; Status: Int): Int;
begin
  if Status < 0 then raise EStreamError.Create('Cannot ' + Action + ' "' + Path + '": ' + ErrorText(Status));
  Result := Status;
end;

function TOpenFile.Live: Int;
begin
  if not IsOpen then raise EStreamError.Create('The stream of "' + Path + '" is closed');
  Result := Handle;
end;

function TOpenFile.Seek(Offset: Int; Origin: TSeekOrigin): Int;
begin
  Result := Checked('seek in', Syscall(SysLseek, Live(), Offset, Ord(Origin)));
end;

function TOpenFile.Size: Int;
var
  Status: TFileStatus;
begin
  Checked('measure', Syscall(SysFstat, Live(), Int(@Status)));
  Result := Status.Size;
end;

procedure TOpenFile.Close;
begin
  if not IsOpen then Exit;
  IsOpen := False;
  // An interrupted close has still closed the file.
  var Status := Syscall(SysClose, Handle);
  if Status <> ErrorInterrupted then Checked('close', Status);
end;

constructor TFileInputStream.Create(const Path: string);
begin
  FFile.Adopt(Path, OpenFile(Path, OpenRead));
end;

constructor TFileInputStream.CreateStandardInput;
begin
  FFile.Adopt('standard input', Syscall(SysFcntl, 0, DuplicateCloseOnExec, 3));
end;

destructor TFileInputStream.Destroy;
begin
  if FFile.IsOpen then Syscall(SysClose, FFile.Handle);
  FFile.IsOpen := False;
end;

function TFileInputStream.Read(Buffer: Pointer; Count: Integer): Integer;
begin
  if Count > 0 then Result := FFile.Checked('read', ReadSome(FFile.Live(), Buffer, Count));
end;

procedure TFileInputStream.Close;
begin
  FFile.Close();
end;

function TFileInputStream.Seek(Offset: Int64; Origin: TSeekOrigin): Int64;
begin
  Result := FFile.Seek(Offset, Origin);
end;

function TFileInputStream.Size: Int64;
begin
  Result := FFile.Size();
end;

function TFileInputStream.Position: Int64;
begin
  Result := FFile.Seek(0, soCurrent);
end;

constructor TFileOutputStream.Create(const Path: string; Mode: TFileMode);
begin
  case Mode of
    fmCreate: FFile.Adopt(Path, OpenFile(Path, OpenWrite or OpenCreate or OpenTruncate));
    fmAppend: FFile.Adopt(Path, OpenFile(Path, OpenWrite or OpenCreate or OpenAppend));
  else
    raise EStreamError.Create('Cannot write "' + Path + '" in mode fmOpenRead');
  end;
end;

destructor TFileOutputStream.Destroy;
begin
  CloseOrReport(Self);
end;

function TFileOutputStream.Write(Buffer: Pointer; Count: Integer): Integer;
begin
  Result := Max(Count, 0);
  FFile.Checked('write', WriteAll(FFile.Live(), Buffer, Result));
end;

procedure TFileOutputStream.Flush;
begin
end;

procedure TFileOutputStream.Close;
begin
  FFile.Close();
end;

function TFileOutputStream.Seek(Offset: Int64; Origin: TSeekOrigin): Int64;
begin
  Result := FFile.Seek(Offset, Origin);
end;

function TFileOutputStream.Size: Int64;
begin
  Result := FFile.Size();
end;

function TFileOutputStream.Position: Int64;
begin
  Result := FFile.Seek(0, soCurrent);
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
  var Replaced := Min(Int(Count), Length(FData) - FPosition);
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

function NewBuffer(Size: Int): string;
begin
  if Size <= 0 then Size := ChunkSize;
  Result := NewString(Min(Size, Int(MaxInt)));
end;

constructor TBufferedInputStream.Create(Inner: TInputStream; BufferSize: Int; OwnsInner: Boolean);
begin
  FInner := Inner;
  FOwnsInner := OwnsInner;
  FBuffer := NewBuffer(BufferSize);
end;

destructor TBufferedInputStream.Destroy;
begin
  Close();
end;

// Whether there is a byte at FStart.
function TBufferedInputStream.Fill: Boolean;
begin
  if FStart < FStop then Exit(True);
  CheckOpen(FInner);
  FStop := FInner.Read(PChar(FBuffer), Length(FBuffer));
  FStart := 0;
  Result := FStop > 0;
end;

// Whether Bytes come next. It waits for no more of them than it needs to tell.
function TBufferedInputStream.Continues(const Bytes: string): Boolean;
var
  Next: Byte;
begin
  if not Fill() then Exit;
  for var I := 0 to High(Bytes) do
  begin
    if FStart + I = FStop then
    begin
      if FInner.Read(@Next, 1) <= 0 then Exit;
      if FStop = Length(FBuffer) then SetLength(FBuffer, FStop + 1);
      FBuffer[FStop] := Next;
      Inc(FStop);
    end;
    if FBuffer[FStart + I] <> Bytes[I] then Exit;
  end;
  Result := True;
end;

function TBufferedInputStream.Read(Buffer: Pointer; Count: Integer): Integer;
begin
  while (Result < Count) and Fill() do
  begin
    var Taken := Take(FBuffer, FStart, FStop, Buffer + Result, Count - Result);
    Inc(FStart, Taken);
    Inc(Result, Taken);
    // Inner last gave less than was asked, so asking again might wait.
    if FStop < Length(FBuffer) then Break;
  end;
end;

procedure TBufferedInputStream.Close;
begin
  var Inner := FInner;
  FInner := nil;
  FStart := FStop;
  if FOwnsInner and (Inner <> nil) then Inner.Close();
end;

constructor TBufferedOutputStream.Create(Inner: TOutputStream; BufferSize: Int; OwnsInner: Boolean);
begin
  FInner := Inner;
  FOwnsInner := OwnsInner;
  FBuffer := NewBuffer(BufferSize);
end;

destructor TBufferedOutputStream.Destroy;
begin
  CloseOrReport(Self);
end;

procedure TBufferedOutputStream.Drain;
begin
  var Count := FCount;
  FCount := 0;
  WriteFully(FInner, PChar(FBuffer), Count);
end;

function TBufferedOutputStream.Write(Buffer: Pointer; Count: Integer): Integer;
begin
  CheckOpen(FInner);
  Result := Max(Count, 0);
  if Result > Length(FBuffer) - FCount then Drain();
  if Result >= Length(FBuffer) then
    WriteFully(FInner, Buffer, Result)
  else
  begin
    MoveBytes(Buffer, PChar(FBuffer) + FCount, Result);
    Inc(FCount, Result);
  end;
end;

procedure TBufferedOutputStream.Flush;
begin
  if FInner = nil then Exit;
  Drain();
  FInner.Flush();
end;

procedure TBufferedOutputStream.Close;
begin
  var Inner := FInner;
  try
    if (FCount > 0) or not FOwnsInner then Flush();
  finally
    FInner := nil;
    if FOwnsInner and (Inner <> nil) then Inner.Close();
  end;
end;

constructor TStreamReader.Create(Inner: TInputStream; OwnsInner: Boolean);
begin
  FOwnsSource := OwnsInner;
  if (Inner <> nil) and (Inner.ClassType = TBufferedInputStream) then
    FSource := TBufferedInputStream(Inner)
  else
    FSource := TBufferedInputStream.Create(Inner, ChunkSize, OwnsInner);
end;

destructor TStreamReader.Destroy;
begin
  Close();
end;

function TStreamReader.Read(Buffer: Pointer; Count: Integer): Integer;
begin
  CheckOpen(FSource);
  FStarted := True;
  Result := FSource.Read(Buffer, Count);
end;

procedure TStreamReader.Close;
begin
  if FOwnsSource and (FSource <> nil) then FSource.Close();
  FSource := nil;
end;

procedure TStreamReader.DropMark;
begin
  for var Mark in WideMarks do
    if FSource.Continues(Mark) then raise EStreamError.Create('Cannot read the stream: ' + WideTextFault);
  if FSource.Continues(ByteOrderMark) then Inc(FSource.FStart, Length(ByteOrderMark));
  FStarted := True;
end;

// The position of the first CR or LF in Start..Stop - 1, or Stop.
function LineEnd(Bytes: PChar; Start, Stop: Int): Int;
begin
  Result := Start;
  while Result + 16 <= Stop do
  begin
    var Found := MatchBytes(Bytes + Result, 10) or MatchBytes(Bytes + Result, 13);
    if Found <> 0 then Exit(Result + TrailingZeros(UInt64(Found)));
    Inc(Result, 16);
  end;
  while (Result < Stop) and (Bytes[Result] <> 10) and (Bytes[Result] <> 13) do Inc(Result);
end;

function TStreamReader.ReadLine: string;
begin
  if EndOfStream() then Exit;
  var Source := FSource;
  while Source.Fill() do
  begin
    var Stop := LineEnd(PChar(Source.FBuffer), Source.FStart, Source.FStop);
    AppendSlice(Result, Source.FBuffer, Source.FStart, Stop);
    Source.FStart := Stop;
    if Stop = Source.FStop then Continue;
    Inc(Source.FStart);
    if (Source.FBuffer[Stop] = 13) and Source.Fill() and (Source.FBuffer[Source.FStart] = 10) then
      Inc(Source.FStart);
    Break;
  end;
end;

function TStreamReader.ReadAll: string;
begin
  while not EndOfStream() do
  begin
    AppendSlice(Result, FSource.FBuffer, FSource.FStart, FSource.FStop);
    FSource.FStart := FSource.FStop;
  end;
end;

function TStreamReader.EndOfStream: Boolean;
begin
  CheckOpen(FSource);
  if not FStarted and FSource.Fill() then DropMark();
  Result := not FSource.Fill();
end;

constructor TStreamWriter.Create(Inner: TOutputStream; OwnsInner: Boolean);
begin
  FInner := Inner;
  FOwnsInner := OwnsInner;
end;

destructor TStreamWriter.Destroy;
begin
  CloseOrReport(Self);
end;

function TStreamWriter.Write(Buffer: Pointer; Count: Integer): Integer;
begin
  Result := Max(Count, 0);
  WriteFully(FInner, Buffer, Result);
end;

procedure TStreamWriter.Flush;
begin
  if FInner <> nil then FInner.Flush();
end;

procedure TStreamWriter.Close;
begin
  var Inner := FInner;
  FInner := nil;
  when
    Inner = nil: Exit;
    FOwnsInner: Inner.Close();
  else
    Inner.Flush();
  end;
end;

procedure TStreamWriter.WriteString(const S: string);
begin
  WriteFully(FInner, PChar(S), Length(S));
end;

procedure TStreamWriter.WriteLine(const S: string);
begin
  WriteString(S);
  WriteString(#10);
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

function CopyStream(Source: TInputStream; Target: TOutputStream): Int64;
begin
  if Target is IReaderFrom then Exit((Target as IReaderFrom).ReadFrom(Source));
  if Source is IWriterTo then Exit((Source as IWriterTo).WriteTo(Target));
  var Buffer := NewBuffer(ChunkSize);
  while True do
  begin
    var Count := Source.Read(PChar(Buffer), ChunkSize);
    if Count <= 0 then Exit;
    WriteFully(Target, PChar(Buffer), Count);
    Inc(Result, Count);
  end;
end;

end.
