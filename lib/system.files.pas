// Whole files, folders and paths.
unit System.Files;

interface

type
  TFileNames = array of string;

// These three raise EInOutError if they fail.
function ReadFile(const Path: string): string;
procedure WriteFile(const Path, Contents: string);
procedure AppendFile(const Path, Contents: string);

[NoRaise] function FileExists(const Path: string): Boolean;
[NoRaise] function DirectoryExists(const Path: string): Boolean;
// When the file was last changed, in Unix seconds, or -1.
[NoRaise] function FileAge(const Path: string): Int64;
// These say whether they succeeded.
[NoRaise] function DeleteFile(const Path: string): Boolean;
[NoRaise] function RemoveDir(const Path: string): Boolean;
[NoRaise] function RenameFile(const OldPath, NewPath: string): Boolean;
[NoRaise] function SetCurrentDir(const Path: string): Boolean;
// Makes a folder, and any above it that are missing.
function ForceDirectories(const Path: string): Boolean;
// The names in a folder, in no order and without . and .., or EInOutError.
function ListDir(const Path: string): TFileNames;

// Both end with a slash.
function GetCurrentDir: string;
function GetTempDir: string;
// Makes an empty file with a new name, in GetTempDir if Dir is '', and gives its path.
function GetTempFileName(const Dir, Prefix: string): string;

// For 'a/b.c' these give 'b.c', 'a/', 'a' and '.c'.
function ExtractFileName(const Path: string): string;
function ExtractFilePath(const Path: string): string;
function ExtractFileDir(const Path: string): string;
function ExtractFileExt(const Path: string): string;
function ChangeFileExt(const Path, Extension: string): string;
function IncludeTrailingPathDelimiter(const Path: string): string;
function ExcludeTrailingPathDelimiter(const Path: string): string;

implementation

uses
  Core.Intrinsics, Core.Linux, Core.Strings, Core.Errors, Core.Console;

const
  ReadSize = 16384;

type
  TReadBuffer = array[0..ReadSize - 1] of Byte;

function Checked(Status: Int; const Action, Path: string): Int;
begin
  if Status < 0 then
    RaiseInOutError(Action, '"' + Path + '"', Status);
  Result := Status;
end;

function ReadFile(const Path: string): string;
var
  Handle, Used, Count: Int;
  Status: TFileStatus;
  Buffer: TReadBuffer;
begin
  Handle := Checked(OpenFile(Path, OpenRead), 'read', Path);
  try
    // The size is only a guess: a pipe has none, and a file may change.
    if (Syscall(SysFstat, Handle, Int(@Status)) = 0) and (Status.Size > 0) then
      Result := NewString(Status.Size);
    repeat
      if Used < Length(Result) then
        Count := Checked(ReadSome(Handle, Pointer(Result) + Used, Length(Result) - Used), 'read', Path)
      else
      begin
        Count := Checked(ReadSome(Handle, @Buffer, ReadSize), 'read', Path);
        AppendBytes(Result, @Buffer, Count);
      end;
      Inc(Used, Count);
    until Count = 0;
    SetLength(Result, Used);
  finally
    Syscall(SysClose, Handle);
  end;
end;

procedure Store(const Path, Contents: string; Flags: Int);
var
  Handle, Written, Closed: Int;
begin
  // The path may name standard output.
  FlushForC();
  Handle := Checked(OpenFile(Path, OpenWrite or OpenCreate or Flags), 'write', Path);
  Written := WriteAll(Handle, Pointer(Contents), Length(Contents));
  Closed := Syscall(SysClose, Handle);
  Checked(Written, 'write', Path);
  if Closed <> ErrorInterrupted then
    Checked(Closed, 'write', Path);
end;

procedure WriteFile(const Path, Contents: string);
begin
  Store(Path, Contents, OpenTruncate);
end;

procedure AppendFile(const Path, Contents: string);
begin
  Store(Path, Contents, OpenAppend);
end;

function FileExists(const Path: string): Boolean;
var
  Status: TFileStatus;
begin
  Result := StatFile(Path, Status) = 0;
end;

function DirectoryExists(const Path: string): Boolean;
const
  KindMask = &170000;
  Directory = &040000;
var
  Status: TFileStatus;
begin
  Result := (StatFile(Path, Status) = 0) and ((Status.Mode and KindMask) = Directory);
end;

function FileAge(const Path: string): Int64;
var
  Status: TFileStatus;
begin
  if StatFile(Path, Status) < 0 then
    Exit(-1);
  Result := Status.Modified;
end;

function DeleteFile(const Path: string): Boolean;
begin
  Result := Syscall(SysUnlinkAt, AtCurrentDir, KernelPath(Path)) = 0;
end;

function RemoveDir(const Path: string): Boolean;
const
  RemoveDirectory = $200;
begin
  Result := Syscall(SysUnlinkAt, AtCurrentDir, KernelPath(Path), RemoveDirectory) = 0;
end;

function RenameFile(const OldPath, NewPath: string): Boolean;
begin
  Result := Syscall(SysRenameAt, AtCurrentDir, KernelPath(OldPath), AtCurrentDir, KernelPath(NewPath)) = 0;
end;

function SetCurrentDir(const Path: string): Boolean;
begin
  Result := Syscall(SysChdir, KernelPath(Path)) = 0;
end;

function ForceDirectories(const Path: string): Boolean;
var
  I: Int;
  Folder: string;
begin
  for I := 0 to High(Path) do
    if (I = High(Path)) or (Path[I] = '/') then
    begin
      Folder := Copy(Path, 0, I + 1);
      Syscall(SysMkdirAt, AtCurrentDir, KernelPath(Folder), &777);
    end;
  Result := DirectoryExists(Path);
end;

function ListDir(const Path: string): TFileNames;
const
  // Offsets in a linux_dirent64.
  SizeOffset = 16;
  NameOffset = 19;
var
  Handle, Count, At: Int;
  Buffer: TReadBuffer;
  Entry: string;
begin
  Handle := Checked(OpenFile(Path, OpenDirectory), 'list', Path);
  try
    repeat
      Count := Checked(Syscall(SysGetDents, Handle, Int(@Buffer), ReadSize), 'list', Path);
      At := 0;
      while At < Count do
      begin
        Entry := string(PChar(@Buffer[At + NameOffset]));
        if (Entry <> '.') and (Entry <> '..') then
          Insert(Entry, Result, Length(Result));
        Inc(At, PUInt16(@Buffer[At + SizeOffset])^);
      end;
    until Count = 0;
  finally
    Syscall(SysClose, Handle);
  end;
end;

function GetCurrentDir: string;
var
  Buffer: TReadBuffer;
begin
  Checked(Syscall(SysGetCwd, Int(@Buffer), ReadSize), 'find', '.');
  Result := IncludeTrailingPathDelimiter(string(PChar(@Buffer)));
end;

function GetTempDir: string;
begin
  Result := GetEnvVar('TMPDIR');
  if Result = '' then
    Result := '/tmp';
  Result := IncludeTrailingPathDelimiter(Result);
end;

function GetTempFileName(const Dir, Prefix: string): string;
var
  Stem: string;
  Handle: Int;
begin
  if Dir = '' then
    Stem := GetTempDir() + Prefix
  else
    Stem := IncludeTrailingPathDelimiter(Dir) + Prefix;
  repeat
    Result := Stem + IntToHex(KernelRandom() shr 32, 8);
    Handle := OpenFile(Result, OpenWrite or OpenCreate or OpenExclusive, &600);
  until Handle <> ErrorExists;
  Syscall(SysClose, Checked(Handle, 'create', Result));
end;

[NoRaise] function NameStart(const Path: string): Int;
begin
  Result := Length(Path);
  while (Result > 0) and (Path[Result - 1] <> '/') do
    Dec(Result);
end;

[NoRaise] function ExtensionStart(const Path: string): Int;
var
  I: Int;
begin
  for I := High(Path) downto NameStart(Path) do
    if Path[I] = '.' then
      Exit(I);
  Result := Length(Path);
end;

function ExtractFileName(const Path: string): string;
begin
  Result := Copy(Path, NameStart(Path), Length(Path));
end;

function ExtractFilePath(const Path: string): string;
begin
  Result := Copy(Path, 0, NameStart(Path));
end;

function ExtractFileDir(const Path: string): string;
begin
  Result := ExcludeTrailingPathDelimiter(ExtractFilePath(Path));
end;

function ExtractFileExt(const Path: string): string;
begin
  Result := Copy(Path, ExtensionStart(Path), Length(Path));
end;

function ChangeFileExt(const Path, Extension: string): string;
begin
  Result := Copy(Path, 0, ExtensionStart(Path)) + Extension;
end;

function IncludeTrailingPathDelimiter(const Path: string): string;
begin
  Result := ExcludeTrailingPathDelimiter(Path) + DirectorySeparator;
end;

function ExcludeTrailingPathDelimiter(const Path: string): string;
begin
  Result := Path;
  if OrdAt(Path, High(Path)) = '/' then
    Result := Copy(Path, 0, High(Path));
end;

end.
