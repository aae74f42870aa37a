// What all streams have in common.
unit Internal.Streams.Base;

interface

const
  ChunkSize = 65536;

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

// Inner is what a stream lets go of when it closes.
procedure CheckOpen(Inner: TObject);
// A stream from elsewhere may take fewer bytes than it is given.
procedure WriteFully(Target: TOutputStream; Bytes: PChar; Count: Int);
// For destructors and the end of the program, which cannot raise.
procedure ReportLoss(Stream: TOutputStream; Error: Exception);
procedure CloseOrReport(Stream: TOutputStream);
// Copies up to Count of Source's bytes in Start..Stop - 1, and tells how many.
function Take(const Source: string; Start, Stop: Int; Target: Pointer; Count: Int): Int;
// Size bytes, or ChunkSize if that is not positive.
function NewBuffer(Size: Int): string;

implementation

uses Core.Bytes, Core.Strings, Math;

procedure CheckOpen(Inner: TObject);
begin
  if Inner = nil then raise EStreamError.Create('The stream is closed');
end;

procedure WriteFully(Target: TOutputStream; Bytes: PChar; Count: Int);
begin
  CheckOpen(Target);
  while Count > 0 do
  begin
    var Written := Target.Write(Bytes, Min(Count, MaxInt));
    if Written <= 0 then raise EStreamError.Create(Target.ClassName + ' takes no more bytes');
    Inc(Bytes, Written);
    Dec(Count, Written);
  end;
end;

procedure ReportLoss(Stream: TOutputStream; Error: Exception);
begin
  if ExitCode = 0 then ExitCode := 1;
  WriteLn(StdErr, 'An unclosed ', Stream.ClassName, ' lost data: ', Error.Message);
end;

procedure CloseOrReport(Stream: TOutputStream);
begin
  try
    Stream.Close();
  except
    on E: Exception do ReportLoss(Stream, E);
  end;
end;

function Take(const Source: string; Start, Stop: Int; Target: Pointer; Count: Int): Int;
begin
  Result := EnsureRange(Count, 0, Stop - Start);
  MoveBytes(PChar(Source) + Start, Target, Result);
end;

function NewBuffer(Size: Int): string;
begin
  if Size <= 0 then Size := ChunkSize;
  Result := NewString(Min(Size, MaxInt));
end;

end.
