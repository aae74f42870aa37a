// The thread classes, which programs know from unit Classes.
unit Core.ThreadClasses;

interface

uses
  Core.State, Core.Threads;

type
  // A lock that one thread holds at a time. That thread may enter it again.
  TCriticalSection = class
  private
    FMutex: TMutex;
    FOwner: Pointer;
    FDepth: Int;
  public
    // Waits until no other thread holds the lock.
    procedure Enter;
    // Undoes one Enter of this thread.
    procedure Leave;
  end;

  // Runs Execute on a new thread. Dropping the last reference runs Destroy and waits for the thread, unless
  // Execute holds Self just then, so call WaitFor to be sure. An exception that leaves Execute ends the program.
  TThread = class
  private
    FThread: PThread;
    FFinished, FTerminated: Int32;
    // Guards FThread.
    FMutex: TMutex;
    FOwnsItself, FIsUnderConstruction, FStartsLater: Boolean;
    function GetFinished: Boolean;
    function GetTerminated: Boolean;
  protected
    procedure Execute; virtual;
  public
    // Unless Suspended, the thread starts when the outermost constructor has returned.
    constructor Create(Suspended: Boolean);
    destructor Destroy; override;
    // Does nothing if the thread has been started and not yet waited for.
    procedure Start;
    // Sets Terminated, which Execute should check.
    procedure Terminate;
    // Waits until Execute has returned.
    procedure WaitFor;
    property Finished: Boolean read GetFinished;
    property Terminated: Boolean read GetTerminated;
  end;

// Compiled code calls these round the outermost constructor of a TThread.
[NoRaise] procedure BeginConstruction(Thread: TThread);
procedure EndConstruction(Thread: TThread);

implementation

uses
  Core.Intrinsics, Core.Objects;

threadvar
  // The object whose Execute this thread runs.
  Running: Pointer;

var
  // The last thread to destroy its own object, which the next such thread joins.
  Orphan: PThread;

procedure TCriticalSection.Enter;
begin
  if FOwner <> ThreadBlock() then
  begin
    Lock(FMutex);
    FOwner := ThreadBlock();
  end;
  Inc(FDepth);
end;

procedure TCriticalSection.Leave;
begin
  if FOwner <> ThreadBlock() then
    raise Exception.Create('This thread has not entered the critical section');
  Dec(FDepth);
  if FDepth > 0 then
    Exit;
  FOwner := nil;
  Unlock(FMutex);
end;

procedure BeginConstruction(Thread: TThread);
begin
  Thread.FIsUnderConstruction := True;
end;

procedure EndConstruction(Thread: TThread);
begin
  Thread.FIsUnderConstruction := False;
  if Thread.FStartsLater then
    Thread.Start();
end;

// A running thread holds no count, so it may take the count up from zero and down again while another
// thread is dropping the object. Only the first of them to get here destroys it.
[NoRaise] function BeginDying(Obj: Pointer): Boolean;
begin
  repeat
    var Count := AtomicLoad32(Obj - 8);
    if Count >= DyingCount then
      Exit(False);
    Result := AtomicCompare32(Obj - 8, Count, Count + DyingCount) = Count;
  until Result;
end;

// Whether nothing refers to the object any more.
[NoRaise] function EndDying(Obj: Pointer): Boolean;
begin
  Result := AtomicAdd32(Obj - 8, -DyingCount) = DyingCount;
end;

[NoRaise] procedure Join(Thread: TThread);
begin
  Lock(Thread.FMutex);
  if Thread.FThread <> nil then
    JoinThread(Thread.FThread);
  Thread.FThread := nil;
  Unlock(Thread.FMutex);
end;

// Waits even if a destructor left out its inherited call. A thread cannot wait for itself, so it
// keeps its object until Execute returns.
[NoRaise] function DestroyThread(Obj, Code: Pointer): Boolean;
begin
  if not BeginDying(Obj) then
    Exit;
  CallCode1(Code, Obj);
  if ThisThread()^.Pending <> nil then
    Exit;
  if Running = Obj then
    TThread(Obj).FOwnsItself := True
  else
  begin
    Join(TThread(Obj));
    Result := EndDying(Obj);
  end;
end;

[NoRaise] procedure Disown(Obj: Pointer);
var
  Previous: PThread;
begin
  Previous := PThread(AtomicSwap(@Orphan, Int(TThread(Obj).FThread)));
  TThread(Obj).FThread := nil;
  Running := nil;
  if EndDying(Obj) then
    FreeObject(Obj);
  if Previous <> nil then
    JoinThread(Previous);
end;

procedure RunExecute(Thread: TThread);
begin
  Running := Pointer(Thread);
  Thread.Execute();
  AtomicSwap32(@Thread.FFinished, 1);
  if Thread.FOwnsItself then
    Disown(Pointer(Thread));
end;

constructor TThread.Create(Suspended: Boolean);
begin
  FStartsLater := not Suspended;
  if FStartsLater and not FIsUnderConstruction then
    Start();
end;

destructor TThread.Destroy;
begin
  WaitFor();
end;

procedure TThread.Execute;
begin
end;

procedure TThread.Start;
begin
  Lock(FMutex);
  try
    if FThread = nil then
    begin
      DestroyThreadCode := CodeAddress(@DestroyThread);
      AtomicSwap(@ThreadClass, Int(Pointer(TThread)));
      FStartsLater := False;
      FFinished := 0;
      FThread := StartThread(CodeAddress(@RunExecute), Pointer(Self));
    end;
  finally
    Unlock(FMutex);
  end;
end;

procedure TThread.Terminate;
begin
  AtomicSwap32(@FTerminated, 1);
end;

procedure TThread.WaitFor;
begin
  // A constructor may wait for its thread, but one that has failed never starts it.
  if FStartsLater and (AtomicLoad32(Pointer(Self) - 8) < DyingCount) then
    Start();
  if Running <> Pointer(Self) then
    Join(Self);
end;

function TThread.GetFinished: Boolean;
begin
  Result := AtomicLoad32(@FFinished) <> 0;
end;

function TThread.GetTerminated: Boolean;
begin
  Result := AtomicLoad32(@FTerminated) <> 0;
end;

end.
