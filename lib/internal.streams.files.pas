// Streams over files.
unit Internal.Streams.Files;

interface

uses Internal.Streams.Base;

type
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

implementation

uses Core.Console, Core.Intrinsics, Core.Linux, Math;

const
  DuplicateCloseOnExec = 1030;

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
  // The file may be standard input, and the output a prompt.
  FlushForC();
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
  // The file may be standard output.
  FlushForC();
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

end.
