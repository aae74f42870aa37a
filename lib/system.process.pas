// This process, and the ones that it starts.
unit System.Process;

interface

[NoRaise] function ParamCount: Integer;
// Argument 0 is the program, and one out of range is ''.
function ParamStr(Index: Int): string;
// Both give '' for a variable that is not set.
function GetEnvVar(const Key: string): string;
function GetEnvironmentVariable(const Key: string): string;
[NoRaise] function GetProcessID: Integer;
[NoRaise] procedure Sleep(Milliseconds: Int);
// Ends the program at once, with no finally blocks or finalization. Output is flushed.
[NoRaise] [NoReturn] procedure Halt(Status: Int = 0);

// Runs a shell command, and gives its wait status: 256 times its exit code, or the signal that ended it.
function Exec(const Command: string): Integer;

// A handle for a child process, whose standard output and error go to one pipe. No shell is involved.
function ProcessCreate: Pointer;
// A name with no slash is looked for on the PATH.
procedure ProcessSetExe(Handle: Pointer; const Executable: string);
procedure ProcessAddArg(Handle: Pointer; const Argument: string);
// A program that cannot be run has exit code 127.
procedure ProcessExecute(Handle: Pointer);
// Keeps any output that is waiting, so that a child that is only watched does not stall.
function ProcessRunning(Handle: Pointer): Boolean;
// Waits for more output, and gives '' once there is no more.
function ProcessReadOutput(Handle: Pointer): string;
// Output that has not been read yet is kept.
procedure ProcessWaitOnExit(Handle: Pointer);
// 128 plus the signal's number, for a process that one ended.
function ProcessExitCode(Handle: Pointer): Integer;
procedure ProcessFree(Handle: Pointer);

implementation

uses
  Core.Intrinsics, Core.Linux, Core.Libc, Core.State, Core.Bytes, Core.Strings, Core.Errors, Core.Console, Core.Fatal;

const
  NoHandle = -1;
  WaitNoHang = 1;
  PipeSize = 65536;

type
  PChild = ^TChild;
  TChild = record
    // The first is the executable.
    Words: array of string;
    // Id is 0 unless the child has yet to be waited for.
    Id, Pipe: Int;
    Status: Int32;
    Unread: string;
  end;

[NoRaise] function TextAt(List: Pointer; Index: Int): PChar; inline;
begin
  Result := PPChar(List + 8 * Index)^;
end;

function ParamCount: Integer;
begin
  Result := ArgumentCount - 1;
end;

function ParamStr(Index: Int): string;
begin
  if (Index >= 0) and (Index < ArgumentCount) then
    Result := string(TextAt(Arguments, Index));
end;

function GetEnvVar(const Key: string): string;
var
  I: Int;
  Entry: PChar;
begin
  if Key = '' then
    Exit;
  if ImageHas(ImageDynamic) then
    Exit(string(LibcGetEnv(Pointer(Key))));
  while TextAt(Environment, I) <> nil do
  begin
    Entry := TextAt(Environment, I);
    if (FindByte(Entry, CLength(Entry), Ord('=')) = Length(Key)) and BytesEqual(Entry, Pointer(Key), Length(Key)) then
      Exit(string(PChar(Entry + Length(Key) + 1)));
    Inc(I);
  end;
end;

function GetEnvironmentVariable(const Key: string): string;
begin
  Result := GetEnvVar(Key);
end;

function GetProcessID: Integer;
begin
  Result := Syscall(SysGetPid);
end;

procedure Sleep(Milliseconds: Int);
var
  Remaining: TTimeSpec;
begin
  Remaining.Seconds := Milliseconds div 1000;
  Remaining.Nanos := Milliseconds mod 1000 * 1000000;
  while Syscall(SysNanosleep, Int(@Remaining), Int(@Remaining)) = ErrorInterrupted do
    Continue;
end;

procedure Halt(Status: Int);
begin
  ExitProcess(Status);
end;

function FindExecutable(const Executable: string): string;
const
  MayExecute = 1;
var
  Folders: string;
  Separator: Int;
begin
  if Pos('/', Executable) >= 0 then
    Exit(Executable);
  Folders := GetEnvVar('PATH');
  if Folders = '' then
    Folders := '/bin:/usr/bin';
  Folders := Folders + PathSeparator;
  while Folders <> '' do
  begin
    Separator := Pos(PathSeparator, Folders);
    Result := Executable;
    if Separator > 0 then
      Result := Copy(Folders, 0, Separator) + '/' + Executable;
    if (Syscall(SysFaccessAt, AtCurrentDir, KernelPath(Result), MayExecute) = 0) and not DirectoryExists(Result) then
      Exit;
    Delete(Folders, 0, Separator + 1);
  end;
  Result := '';
end;

// The child's side of a fork, where another thread may have held any lock.
[NoRaise] [NoReturn] procedure BecomeProgram(Path: Int; Words: Pointer; Output: Int);
const
  CannotRun = 127;
  SetHandleFlags = 2;
var
  Handle: Int;
begin
  if Output <> NoHandle then
    for Handle := 1 to StdErr do
      if Handle = Output then
        Syscall(SysFcntl, Handle, SetHandleFlags, 0)
      else
        Syscall(SysDup3, Output, Handle);
  if ImageHas(ImageDynamic) then
    LibcExec(Pointer(Path), Words)
  else
    Syscall(SysExecve, Path, Int(Words), Int(Environment));
  Leave(CannotRun);
end;

// Gives the child's id. Its output goes to Output, unless that is NoHandle.
function Spawn(const Words: array of string; Output: Int): Int;
const
  SignalChild = 17;
var
  Path: string;
  List: array of Int;
  I: Int;
begin
  Path := FindExecutable(Words[0]);
  SetLength(List, Length(Words) + 1);
  for I := 0 to High(Words) do
  begin
    if Pos(#0, Words[I]) >= 0 then
      raise EInOutError.Create('Cannot start "' + Words[0] + '": an argument contains a NUL byte');
    List[I] := KernelPath(Words[I]);
  end;
  FlushOutput();
  Result := Syscall(SysClone, SignalChild);
  if Result = 0 then
    BecomeProgram(KernelPath(Path), @List[0], Output);
  if Result < 0 then
    RaiseInOutError('start', '"' + Words[0] + '"', Result);
end;

// False if the child is still running.
[NoRaise] function Reap(Id: Int; var Status: Int32; Options: Int): Boolean;
var
  Outcome: Int;
begin
  repeat
    Outcome := Syscall(SysWait4, Id, Int(@Status), Options);
  until Outcome <> ErrorInterrupted;
  Result := Outcome <> 0;
end;

function Exec(const Command: string): Integer;
begin
  Reap(Spawn(['/bin/sh', '-c', Command], NoHandle), Result, 0);
end;

function ProcessCreate: Pointer;
var
  Child: PChild;
begin
  New(Child);
  SetLength(Child^.Words, 1);
  Child^.Pipe := NoHandle;
  Result := Child;
end;

procedure ProcessSetExe(Handle: Pointer; const Executable: string);
begin
  PChild(Handle)^.Words[0] := Executable;
end;

procedure ProcessAddArg(Handle: Pointer; const Argument: string);
begin
  Insert(Argument, PChild(Handle)^.Words, High(Int));
end;

[NoRaise] procedure ClosePipe(Child: PChild);
begin
  if Child^.Pipe <> NoHandle then
    Syscall(SysClose, Child^.Pipe);
  Child^.Pipe := NoHandle;
end;

procedure ProcessExecute(Handle: Pointer);
var
  Child: PChild;
  Ends: array[0..1] of Int32;
  Status: Int;
begin
  Child := PChild(Handle);
  ClosePipe(Child);
  Status := Syscall(SysPipe2, Int(@Ends), OpenCloseOnExec);
  if Status < 0 then
    RaiseInOutError('start', '"' + Child^.Words[0] + '"', Status);
  Child^.Pipe := Ends[0];
  try
    Child^.Id := Spawn(Child^.Words, Ends[1]);
  finally
    Syscall(SysClose, Ends[1]);
  end;
end;

[NoRaise] function IsRunning(Child: PChild): Boolean;
begin
  if (Child^.Id <> 0) and Reap(Child^.Id, Child^.Status, WaitNoHang) then
    Child^.Id := 0;
  Result := Child^.Id <> 0;
end;

procedure ReadMore(Child: PChild);
var
  Buffer: array[0..PipeSize - 1] of Byte;
  Count: Int;
begin
  Count := ReadSome(Child^.Pipe, @Buffer, SizeOf(Buffer));
  AppendBytes(Child^.Unread, @Buffer, Count);
  if Count <= 0 then
    ClosePipe(Child);
end;

procedure ReadIfReady(Child: PChild; PatienceNanos: Int);
const
  PollIn = 1 shl 32;
var
  Patience: TTimeSpec;
begin
  var Request := Child^.Pipe or PollIn;
  Patience.Nanos := PatienceNanos;
  if (Child^.Pipe <> NoHandle) and (Syscall(SysPpoll, Int(@Request), 1, Int(@Patience)) > 0) then
    ReadMore(Child);
end;

function ProcessRunning(Handle: Pointer): Boolean;
begin
  Result := IsRunning(PChild(Handle));
  if Result then
    ReadIfReady(PChild(Handle), 0);
end;

function ProcessReadOutput(Handle: Pointer): string;
var
  Child: PChild;
begin
  Child := PChild(Handle);
  if (Child^.Unread = '') and (Child^.Pipe <> NoHandle) then
    ReadMore(Child);
  Result := Child^.Unread;
  Child^.Unread := '';
end;

// A child stalls if its pipe fills, and one of its own children may hold the pipe open after it has
// gone. So this reads the pipe, but looks up now and then.
procedure ProcessWaitOnExit(Handle: Pointer);
const
  PatienceNanos = 20000000;
begin
  var Child := PChild(Handle);
  while (Child^.Pipe <> NoHandle) and IsRunning(Child) do
    ReadIfReady(Child, PatienceNanos);
  if Child^.Id <> 0 then
    Reap(Child^.Id, Child^.Status, 0);
  Child^.Id := 0;
end;

function ProcessExitCode(Handle: Pointer): Integer;
var
  Signal: Int;
begin
  Signal := PChild(Handle)^.Status and 127;
  if Signal <> 0 then
    Exit(128 + Signal);
  Result := (PChild(Handle)^.Status shr 8) and 255;
end;

procedure ProcessFree(Handle: Pointer);
var
  Child: PChild;
begin
  Child := PChild(Handle);
  if Child = nil then
    Exit;
  ClosePipe(Child);
  IsRunning(Child);
  Dispose(Child);
end;

end.
