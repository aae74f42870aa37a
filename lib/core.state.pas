// The state of the program and of each thread, and the lock that guards what threads share.
unit Core.State;

interface

const
  ImageDynamic = 1;
  ImageThreaded = 2;
  ImageReportsLeaks = 4;
  ImageLibrary = 8;

  // The largest block, header included, that a thread keeps a list of.
  SmallLimit = 512;
  // Chunks of under 64 KiB.
  LastSpareBin = 28;
  ThreadVariablesOffset = 1024;
  // The count of a block that is never freed.
  LiteralCount = 1 shl 30;

type
  PUnitEntry = ^TUnitEntry;
  TUnitEntry = record
    InitCode, FinalCode: Pointer;
  end;

  // The linker's description of the program.
  PImage = ^TImage;
  TImage = record
    Flags, UnitCount: Int;
    Units: Pointer;
    ThreadBlockSize, ThreadImageSize: Int;
    ThreadImage, Text: Pointer;
    RoutineCount: Int;
    Trace, FrameIndex: Pointer;
  end;

  PThreadState = ^TThreadState;
  TThreadState = record
    Pending, CallTarget, Trace: Pointer;
    DropDepth: Int;
    DropQueue: Pointer;
    // Bytes freed since the lists were last shared; kept only in a threaded program.
    Freed: Int;
    // Free blocks, by size div 8.
    Lists: array[0..SmallLimit div 8] of Pointer;
    // In a threaded program, the last chunk of each bin that the thread freed, which it reuses without a lock.
    Spares: array[0..LastSpareBin] of Pointer;
  end;

  // 0 is free, 1 held, and 2 held with a possible waiter.
  TMutex = Int32;

var
  ArgumentCount: Int;
  Arguments, Environment: Pointer;

[NoRaise] function ThisThread: PThreadState; inline;
[NoRaise] function ImageHas(Flag: Int): Boolean; inline;
// Both do nothing in a program that can have only one thread.
[NoRaise] procedure Lock(var Mutex: TMutex); inline;
[NoRaise] procedure Unlock(var Mutex: TMutex); inline;

implementation

uses
  Core.Intrinsics, Core.Linux;

const
  FutexWaitPrivate = 128;
  FutexWakePrivate = 129;
  SpinLimit = 100;

function ThisThread: PThreadState;
begin
  Result := PThreadState(ThreadBlock());
end;

function ImageHas(Flag: Int): Boolean;
begin
  Result := (PImage(Image())^.Flags and Flag) <> 0;
end;

[NoRaise] [NoInline] procedure Acquire(Mutex: Pointer);
var
  Spin: Int;
begin
  for Spin := 1 to SpinLimit do
    if (AtomicLoad32(Mutex) = 0) and (AtomicCompare32(Mutex, 0, 1) = 0) then
      Exit;
  while AtomicSwap32(Mutex, 2) <> 0 do
    Syscall(SysFutex, Int(Mutex), FutexWaitPrivate, 2);
end;

[NoRaise] [NoInline] procedure Relinquish(Mutex: Pointer);
begin
  if AtomicSwap32(Mutex, 0) = 2 then
    Syscall(SysFutex, Int(Mutex), FutexWakePrivate, 1);
end;

procedure Lock(var Mutex: TMutex);
begin
  if ImageHas(ImageThreaded) then
    Acquire(@Mutex);
end;

procedure Unlock(var Mutex: TMutex);
begin
  if ImageHas(ImageThreaded) then
    Relinquish(@Mutex);
end;

end.
