// Streams that write to another.
unit Internal.Streams.Writers;

interface

uses Internal.Streams.Base, Internal.Streams.Held;

type
  // Writes to another stream in large pieces.
  TBufferedOutputStream = class(TOutputStream)
  private
    FHeld: THeldBytes;
    FOwnsInner: Boolean;
  public
    // With OwnsInner, Close closes Inner too.
    constructor Create(Inner: TOutputStream; BufferSize: Int = 65536; OwnsInner: Boolean = True);
    destructor Destroy; override;
    function Write(Buffer: Pointer; Count: Integer): Integer; override;
    procedure Flush; override;
    procedure Close; override;
  end;

  // Writes text straight to another stream. Put a TBufferedOutputStream between it and a file.
  TStreamWriter = class(TOutputStream)
  private
    FInner: TOutputStream;
    FOwnsInner: Boolean;
  public
    // With OwnsInner, Close closes Inner too.
    constructor Create(Inner: TOutputStream; OwnsInner: Boolean = True);
    destructor Destroy; override;
    function Write(Buffer: Pointer; Count: Integer): Integer; override;
    procedure Flush; override;
    procedure Close; override;
    // Writes the bytes of S.
    procedure WriteString(const S: string);
    // Writes the bytes of S and a line feed.
    procedure WriteLine(const S: string);
  end;

implementation

uses Math;

constructor TBufferedOutputStream.Create(Inner: TOutputStream; BufferSize: Int; OwnsInner: Boolean);
begin
  FHeld := THeldBytes.Create(Inner, BufferSize);
  FOwnsInner := OwnsInner;
end;

destructor TBufferedOutputStream.Destroy;
begin
  CloseOrReport(Self);
end;

function TBufferedOutputStream.Write(Buffer: Pointer; Count: Integer): Integer;
begin
  CheckOpen(FHeld);
  Result := Max(Count, 0);
  FHeld.Add(Buffer, Result);
end;

procedure TBufferedOutputStream.Flush;
begin
  if FHeld <> nil then FHeld.Flush();
end;

procedure TBufferedOutputStream.Close;
begin
  var Held := FHeld;
  if Held = nil then Exit;
  try
    if (Held.Count > 0) or not FOwnsInner then Flush();
  finally
    FHeld := nil;
    if FOwnsInner then Held.Target.Close();
  end;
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

end.
