// System call numbers, and thin wrappers. A result in -4095..-1 is a negated error number.
unit Core.Linux;

interface

const
{$IFDEF CPUARM64}
  SysGetCwd = 17; SysDup3 = 24; SysFcntl = 25; SysIoctl = 29; SysMkdirAt = 34; SysUnlinkAt = 35;
  SysRenameAt = 38; SysFtruncate = 46; SysFaccessAt = 48; SysChdir = 49; SysOpenAt = 56; SysClose = 57;
  SysPipe2 = 59; SysGetDents = 61; SysLseek = 62; SysRead = 63; SysWrite = 64; SysPpoll = 73;
  SysStatAt = 79; SysFstat = 80; SysExit = 93; SysExitGroup = 94; SysFutex = 98; SysNanosleep = 101;
  SysClockGetTime = 113; SysKill = 129; SysSigAltStack = 132; SysSigAction = 134; SysGetPid = 172;
  SysMunmap = 215; SysMremap = 216; SysClone = 220; SysExecve = 221; SysMmap = 222; SysMprotect = 226;
  SysMadvise = 233; SysWait4 = 260; SysGetRandom = 278;
  OpenDirectory = $4000;
{$ELSE}
  SysRead = 0;
  SysWrite = 1;
  SysClose = 3;
  SysFstat = 5;
  SysLseek = 8;
  SysMmap = 9;
  SysMprotect = 10;
  SysMunmap = 11;
  SysSigAction = 13;
  SysIoctl = 16;
  SysMremap = 25;
  SysMadvise = 28;
  SysNanosleep = 35;
  SysGetPid = 39;
  SysClone = 56;
  SysExecve = 59;
  SysExit = 60;
  SysWait4 = 61;
  SysKill = 62;
  SysFcntl = 72;
  SysFtruncate = 77;
  SysGetCwd = 79;
  SysChdir = 80;
  SysSigAltStack = 131;
  SysFutex = 202;
  SysGetDents = 217;
  SysClockGetTime = 228;
  SysExitGroup = 231;
  SysOpenAt = 257;
  SysMkdirAt = 258;
  SysStatAt = 262;
  SysUnlinkAt = 263;
  SysRenameAt = 264;
  SysFaccessAt = 269;
  SysPpoll = 271;
  SysDup3 = 292;
  SysPipe2 = 293;
  SysGetRandom = 318;
  OpenDirectory = $10000;
{$ENDIF}
  OpenRead = 0;
  OpenWrite = 1;
  OpenReadWrite = 2;
  OpenCreate = $40;
  OpenExclusive = $80;
  OpenTruncate = $200;
  OpenAppend = $400;
  OpenCloseOnExec = $80000;
  AtCurrentDir = -100;
  ErrorInterrupted = -4;
  ErrorAgain = -11;
  ErrorExists = -17;

type
  TFileStatus = record
    Device, Inode: Int;
{$IFDEF CPUARM64}
    Mode, Links, User, Group: UInt32;
    Special, Padding: Int;
{$ELSE}
    Links: Int;
    Mode, User, Group, Padding: UInt32;
    Special: Int;
{$ENDIF}
    Size, BlockSize, Blocks, Accessed, AccessedNanos, Modified: Int;
    Rest: array[0..5] of Int;
  end;

  TTimeSpec = record
    Seconds, Nanos: Int;
  end;

// Path as the kernel takes it. One that holds a NUL names nothing.
[NoRaise] function KernelPath(const Path: string): Int;
// A handle that child processes do not inherit.
[NoRaise] function OpenFile(const Path: string; Flags: Int; Permissions: Int = &666): Int;
[NoRaise] function StatFile(const Path: string; var Status: TFileStatus): Int;
// Waits for at least one byte, and gives the count; 0 at the end.
[NoRaise] function ReadSome(Handle: Int; Bytes: Pointer; Count: Int): Int;
// Gives 0 once every byte is written.
[NoRaise] function WriteAll(Handle: Int; Bytes: Pointer; Count: Int): Int;
// Zeroed pages, or nil.
[NoRaise] function MapMemory(Size: Int): Pointer;
[NoRaise] function KernelRandom: UInt64;
function ErrorText(Status: Int): string;

implementation

uses
  Core.Intrinsics, Core.Bytes;

const
  PollIn = 1;
  PollOut = 4;

function KernelPath(const Path: string): Int;
const
  Nothing = #0;
begin
  if (Path = '') or (FindByte(Pointer(Path), Length(Path), 0) >= 0) then
    Exit(Int(PChar(Nothing)));
  Result := Int(Pointer(Path));
end;

function OpenFile(const Path: string; Flags: Int; Permissions: Int): Int;
begin
  repeat
    Result := Syscall(SysOpenAt, AtCurrentDir, KernelPath(Path), Flags or OpenCloseOnExec, Permissions);
  until Result <> ErrorInterrupted;
end;

function StatFile(const Path: string; var Status: TFileStatus): Int;
begin
  Result := Syscall(SysStatAt, AtCurrentDir, KernelPath(Path), Int(@Status));
end;

// Repeats a call that was interrupted, or that found a non-blocking handle not ready.
[NoRaise] function Transfer(Call, Event, Handle: Int; Bytes: Pointer; Count: Int): Int;
var
  Request: Int;
begin
  repeat
    Result := Syscall(Call, Handle, Int(Bytes), Count);
    if Result = ErrorAgain then
    begin
      Request := Handle or (Event shl 32);
      Syscall(SysPpoll, Int(@Request), 1);
    end;
  until (Result <> ErrorInterrupted) and (Result <> ErrorAgain);
end;

function ReadSome(Handle: Int; Bytes: Pointer; Count: Int): Int;
begin
  Result := Transfer(SysRead, PollIn, Handle, Bytes, Count);
end;

function WriteAll(Handle: Int; Bytes: Pointer; Count: Int): Int;
var
  Written: Int;
begin
  while Count > 0 do
  begin
    Written := Transfer(SysWrite, PollOut, Handle, Bytes, Count);
    if Written < 0 then
      Exit(Written);
    Bytes := Bytes + Written;
    Dec(Count, Written);
  end;
end;

function MapMemory(Size: Int): Pointer;
const
  ReadWrite = 3;
  PrivateAnonymous = $22;
var
  Address: Int;
begin
  Address := Syscall(SysMmap, 0, Size, ReadWrite, PrivateAnonymous, -1);
  if Address > 0 then
    Result := Pointer(Address);
end;

function KernelRandom: UInt64;
var
  Bits: UInt64;
begin
  while Syscall(SysGetRandom, Int(@Bits), SizeOf(Bits)) = ErrorInterrupted do
    Continue;
  Result := Bits;
end;

function ErrorText(Status: Int): string;
begin
  case -Status of
    1: Result := 'operation not permitted';
    2: Result := 'no such file or directory';
    5: Result := 'input/output error';
    9: Result := 'bad file descriptor';
    11: Result := 'resource temporarily unavailable';
    12: Result := 'out of memory';
    13: Result := 'permission denied';
    17: Result := 'file exists';
    20: Result := 'not a directory';
    21: Result := 'is a directory';
    22: Result := 'invalid argument';
    23, 24: Result := 'too many open files';
    26: Result := 'text file busy';
    27: Result := 'file too large';
    28: Result := 'no space left on device';
    29: Result := 'illegal seek';
    30: Result := 'read-only file system';
    32: Result := 'broken pipe';
    36: Result := 'file name too long';
    40: Result := 'too many levels of symbolic links';
    122: Result := 'disk quota exceeded';
  else
    Result := 'system error ' + IntToStr(-Status);
  end;
end;

end.
