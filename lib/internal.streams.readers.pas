// Streams that read from another.
unit Internal.Streams.Readers;

interface

uses Internal.Streams.Base;

type
  // Reads from another stream in large pieces. Read gives fewer bytes than it is asked for only at the end.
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

implementation

uses Core.Input, Core.Intrinsics, Internal.Text;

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
  end;
end;

procedure TBufferedInputStream.Close;
begin
  var Inner := FInner;
  FInner := nil;
  FStart := FStop;
  if FOwnsInner and (Inner <> nil) then Inner.Close();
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

end.
