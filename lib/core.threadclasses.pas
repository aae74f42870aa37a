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

  // Runs Execute on a new thread. Dropping the last reference waits for it, and an exception
  // that leaves Execute ends the program.
  TThread = class
  private
    FThread: PThread;
    FFinished, FTerminated: Int32;
    // Guards FThread.
    FMutex: TMutex;
    FOwnsItself: Boolean;
    function GetFinished: Boolean;
    function GetTerminated: Boolean;
  protected
    procedure Execute; virtual;
  public
    // Starts the thread at once, unless Suspended, so set the fields that Execute reads first.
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

// Drops the reference that a thread took to its own object.
procedure Disown(Thread: TThread);
var
  Previous: PThread;
begin
  Previous := PThread(AtomicSwap(@Orphan, Int(Thread.FThread)));
  Thread.FThread := nil;
  Running := nil;
  Release(Pointer(Thread), @DropObject);
  if Previous <> nil then
    JoinThread(Previous);
end;

procedure RunExecute(Thread: TThread);
begin
  Running := Pointer(Thread);
  Thread.Execute();
  AtomicSwap32(@Thread.FFinished, 1);
  if Thread.FOwnsItself then
    Disown(Thread);
end;

constructor TThread.Create(Suspended: Boolean);
begin
  if not Suspended then
    Start();
end;

// A thread cannot wait for itself, so it keeps its object until Execute returns.
destructor TThread.Destroy;
begin
  WaitFor();
  if Running = Pointer(Self) then
  begin
    FOwnsItself := True;
    Retain(Pointer(Self));
  end;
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
  if Running = Pointer(Self) then
    Exit;
  Lock(FMutex);
  if FThread <> nil then
    JoinThread(FThread);
  FThread := nil;
  Unlock(FMutex);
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
