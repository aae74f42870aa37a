// Giving threads their blocks, and starting and joining them: by system call, or through libc if there is one.
unit Core.Threads;

interface

type
  PThread = ^TThreadRecord;
  TThreadRecord = record
    Code, Argument, Block, Stack: Pointer;
    LibcId: Int;
    // The kernel clears this when the thread has gone.
    KernelId: Int32;
  end;

var
  // The threads that have a block.
  ThreadCount: Int;

// Precedes every other routine here.
[NoRaise] procedure PrepareThreads;
// Leaves the C library nothing to call when a thread ends, since this code may be unloaded by then.
[NoRaise] procedure ForgetThreads;
// Points the thread register at this thread's block, which is made if there is none.
[NoRaise] [NoInline] procedure AttachThread;
// Has Code, which releases a unit's thread variables, called whenever a thread other than the first ends.
procedure AtThreadExit(Code: Pointer);

// Calls Code with Argument on a new thread.
[StartsThreads] [NoInline] function StartThread(Code, Argument: Pointer): PThread;
// Waits for another thread to end, and frees its record.
[NoRaise] procedure JoinThread(Thread: PThread);

implementation

uses
  Core.Intrinsics, Core.Linux, Core.Libc, Core.State, Core.Bytes, Core.Memory, Core.Errors, Core.Fatal;

const
  StackSize = 8 * 1024 * 1024;
  GuardSize = 65536;
  // Zeros above the first frame, at which a walk of the stack stops.
  StackEnd = 4096;
  // It lies just below the thread block, in the same mapping.
  SignalStackSize = 65536;
  SignalStackDisabled = 2;
  FutexWait = 0;
  // CLONE_VM, FS, FILES, SIGHAND, THREAD, SYSVSEM, PARENT_SETTID and CHILD_CLEARTID.
  CloneFlags = $350F00;

type
  TSignalStack = record
    Base: Pointer;
    Flags, Size: Int;
  end;

  PExitAction = ^TExitAction;
  TExitAction = record
    Code: Pointer;
    Next: PExitAction;
  end;

var
  BlockKey: UInt32;
  ExitActions: PExitAction;

[NoRaise] function NewThreadBlock: Pointer;
begin
  Result := MapMemory(SignalStackSize + PImage(Image())^.ThreadBlockSize);
  if Result = nil then
    Exit;
  Result := Result + SignalStackSize;
  MoveBytes(PImage(Image())^.ThreadImage, Result + ThreadVariablesOffset, PImage(Image())^.ThreadImageSize);
  AtomicAdd(@ThreadCount, 1);
end;

[NoRaise] procedure FreeThreadBlock(Block: Pointer);
begin
  Syscall(SysMunmap, Int(Block) - SignalStackSize, SignalStackSize + PImage(Image())^.ThreadBlockSize);
  AtomicAdd(@ThreadCount, -1);
end;

// A library leaves signals to its host.
[NoRaise] procedure SetSignalStack(Block: Pointer; Flags: Int);
var
  Stack: TSignalStack;
begin
  if ImageHas(ImageLibrary) then
    Exit;
  Stack.Base := Block - SignalStackSize;
  Stack.Flags := Flags;
  Stack.Size := SignalStackSize;
  Syscall(SysSigAltStack, Int(@Stack));
end;

[NoRaise] [NoInline] procedure AdoptBlock(Block: Pointer);
begin
  SetThreadBlock(Block);
  SetSignalStack(Block, 0);
  if ImageHas(ImageDynamic) then
    PthreadSetSpecific(BlockKey, Block);
end;

procedure AttachThread;
var
  Block: Pointer;
begin
  if ImageHas(ImageDynamic) then
    Block := PthreadGetSpecific(BlockKey);
  if Block <> nil then
  begin
    SetThreadBlock(Block);
    Exit;
  end;
  Block := NewThreadBlock();
  if Block = nil then
    DieOfMemory();
  AdoptBlock(Block);
end;

[NoRaise] [NoInline] procedure DetachThread;
var
  Action: PExitAction;
begin
  Action := ExitActions;
  while Action <> nil do
  begin
    CallCode0(Action^.Code);
    Action := Action^.Next;
  end;
  ShareLists();
  SetSignalStack(ThreadBlock(), SignalStackDisabled);
  if ImageHas(ImageDynamic) then
    PthreadSetSpecific(BlockKey, nil);
  FreeThreadBlock(ThreadBlock());
end;

[CName('blaise_end_thread')] [NoRaise] procedure EndPthread(Block: Pointer);
begin
  AdoptBlock(Block);
  DetachThread();
end;

procedure PrepareThreads;
begin
  if ImageHas(ImageDynamic) then
    PthreadKeyCreate(@BlockKey, CodeAddress(@EndPthread));
end;

procedure ForgetThreads;
begin
  PthreadKeyDelete(BlockKey);
end;

procedure AtThreadExit(Code: Pointer);
var
  Action: PExitAction;
begin
  Action := PExitAction(AllocateRaw(SizeOf(TExitAction), KindInternal));
  Action^.Code := Code;
  Action^.Next := ExitActions;
  ExitActions := Action;
end;

[NoRaise] [NoInline] procedure RunThread(Thread: PThread);
begin
  CallCode1(Thread^.Code, Thread^.Argument);
  if ThisThread()^.Pending <> nil then
    DieOfException('Uncaught exception in a thread');
  DetachThread();
end;

[CName('blaise_run_thread')] [NoRaise] procedure PthreadMain(Thread: PThread);
begin
  AdoptBlock(Thread^.Block);
  RunThread(Thread);
end;

[NoRaise] [NoReturn] procedure CloneMain(Thread: PThread);
begin
  AdoptBlock(Thread^.Block);
  RunThread(Thread);
  while True do
    Syscall(SysExit, 0);
end;

// Negative on failure.
[NoRaise] function Launch(Thread: PThread): Int;
begin
  if ImageHas(ImageDynamic) then
    Exit(-PthreadCreate(@Thread^.LibcId, nil, CodeAddress(@PthreadMain), Thread));
  Thread^.Stack := MapMemory(StackSize);
  if Thread^.Stack = nil then
    Exit(ErrorAgain);
  Syscall(SysMprotect, Int(Thread^.Stack), GuardSize, 0);
  Result := SpawnThread(CloneFlags, Thread^.Stack + StackSize - StackEnd, @Thread^.KernelId, @Thread^.KernelId,
    CodeAddress(@CloneMain), Thread);
end;

[NoRaise] procedure FreeThread(Thread: PThread);
begin
  if Thread^.Stack <> nil then
    Syscall(SysMunmap, Int(Thread^.Stack), StackSize);
  FreeRaw(Thread);
end;

function StartThread(Code, Argument: Pointer): PThread;
var
  Status: Int;
begin
  Result := PThread(AllocateRaw(SizeOf(TThreadRecord), KindInternal));
  ZeroMem(Result, SizeOf(TThreadRecord));
  Result^.Code := Code;
  Result^.Argument := Argument;
  Result^.Block := NewThreadBlock();
  Status := ErrorAgain;
  if Result^.Block <> nil then
    Status := Launch(Result);
  if Status >= 0 then
    Exit;
  if Result^.Block <> nil then
    FreeThreadBlock(Result^.Block);
  FreeThread(Result);
  RaiseInOutError('start', 'a thread', Status);
end;

procedure JoinThread(Thread: PThread);
var
  Id: Int;
begin
  if ImageHas(ImageDynamic) then
    PthreadJoin(Thread^.LibcId, nil);
  Id := AtomicLoad32(@Thread^.KernelId);
  while Id <> 0 do
  begin
    Syscall(SysFutex, Int(@Thread^.KernelId), FutexWait, Id);
    Id := AtomicLoad32(@Thread^.KernelId);
  end;
  FreeThread(Thread);
end;

end.
