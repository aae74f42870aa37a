// Reading and writing bytes and lines, in files and in memory. A failure raises EStreamError.
// A stream closes itself when its last reference goes, and is flushed by Halt and by an uncaught exception.
// A failure then is reported on standard error and fails the program; call Close to have it raised.
unit Streams;

interface

uses
  Internal.Streams.Base, Internal.Streams.Files, Internal.Streams.Memory, Internal.Streams.Readers, Internal.Streams.Writers;

type
  EStreamError = Internal.Streams.Base.EStreamError;
  TFileMode = Internal.Streams.Base.TFileMode;
  TSeekOrigin = Internal.Streams.Base.TSeekOrigin;
  ICloseable = Internal.Streams.Base.ICloseable;
  IInputStream = Internal.Streams.Base.IInputStream;
  IOutputStream = Internal.Streams.Base.IOutputStream;
  ISeekable = Internal.Streams.Base.ISeekable;
  TInputStream = Internal.Streams.Base.TInputStream;
  TOutputStream = Internal.Streams.Base.TOutputStream;
  IReaderFrom = Internal.Streams.Base.IReaderFrom;
  IWriterTo = Internal.Streams.Base.IWriterTo;

  TFileInputStream = Internal.Streams.Files.TFileInputStream;
  TFileOutputStream = Internal.Streams.Files.TFileOutputStream;

  TMemoryInputStream = Internal.Streams.Memory.TMemoryInputStream;
  TMemoryOutputStream = Internal.Streams.Memory.TMemoryOutputStream;
  TBuffer = Internal.Streams.Memory.TBuffer;

  TBufferedInputStream = Internal.Streams.Readers.TBufferedInputStream;
  TStreamReader = Internal.Streams.Readers.TStreamReader;

  TBufferedOutputStream = Internal.Streams.Writers.TBufferedOutputStream;
  TStreamWriter = Internal.Streams.Writers.TStreamWriter;

const
  fmOpenRead = Internal.Streams.Base.fmOpenRead;
  fmCreate = Internal.Streams.Base.fmCreate;
  fmAppend = Internal.Streams.Base.fmAppend;
  soBeginning = Internal.Streams.Base.soBeginning;
  soCurrent = Internal.Streams.Base.soCurrent;
  soEnd = Internal.Streams.Base.soEnd;

// Writes all that is left of Source to Target, and gives the number of bytes.
function CopyStream(Source: TInputStream; Target: TOutputStream): Int64;

implementation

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
