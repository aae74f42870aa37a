// Bytes on their way to a stream, which reach it even if the program ends without dropping them.
unit Internal.Streams.Held;

interface

uses Internal.Streams.Base;

type
  THeldBytes = class
  private
    FTarget: TOutputStream;
    FBuffer: string;
    FCount: Int;
    // The thread that last added some.
    FThread: Pointer;
    // All instances form a list, whose links count nothing: another thread may be dropping a neighbour.
    FOlder, FNewer: Pointer;
    procedure Drain;
    procedure Rescue;
  public
    constructor Create(ATarget: TOutputStream; Capacity: Int);
    destructor Destroy; override;
    procedure Add(Bytes: Pointer; Size: Int);
    procedure Flush;
    property Target: TOutputStream read FTarget;
    property Count: Int read FCount;
  end;

implementation

uses Core.Bytes, Core.Fatal, Core.Intrinsics, Core.State, Core.Threads;

var
  Newest: Pointer;
  ListLock: TMutex;

// What another thread may be writing is left alone.
function NextToRescue: THeldBytes;
begin
  Lock(ListLock);
  var Next := Newest;
  while (Next <> nil) and (Result = nil) do
  begin
    var IsOurs := (THeldBytes(Next).FThread = ThreadBlock()) or (AtomicLoad(@ThreadCount) = 1);
    if IsOurs and (THeldBytes(Next).FCount > 0) then Result := THeldBytes(Next);
    Next := THeldBytes(Next).FOlder;
  end;
  Unlock(ListLock);
end;

procedure RescueAll;
begin
  var Held := NextToRescue();
  while Held <> nil do
  begin
    Held.Rescue();
    Held := NextToRescue();
  end;
end;

constructor THeldBytes.Create(ATarget: TOutputStream; Capacity: Int);
begin
  Lock(ListLock);
  FlushStreamsCode := CodeAddress(@RescueAll);
  FOlder := Newest;
  if FOlder <> nil then THeldBytes(FOlder).FNewer := Pointer(Self);
  Newest := Pointer(Self);
  Unlock(ListLock);
  CheckOpen(ATarget);
  FTarget := ATarget;
  FBuffer := NewBuffer(Capacity);
end;

destructor THeldBytes.Destroy;
begin
  Lock(ListLock);
  if FOlder <> nil then THeldBytes(FOlder).FNewer := FNewer;
  if FNewer <> nil then THeldBytes(FNewer).FOlder := FOlder else Newest := FOlder;
  Unlock(ListLock);
  if FCount > 0 then Rescue();
end;

procedure THeldBytes.Drain;
begin
  var Size := FCount;
  FCount := 0;
  WriteFully(FTarget, PChar(FBuffer), Size);
end;

procedure THeldBytes.Rescue;
begin
  try
    Flush();
  except
    on E: Exception do ReportLoss(FTarget, E);
  end;
end;

procedure THeldBytes.Add(Bytes: Pointer; Size: Int);
begin
  FThread := ThreadBlock();
  if Size > Length(FBuffer) - FCount then Drain();
  if Size >= Length(FBuffer) then
    WriteFully(FTarget, Bytes, Size)
  else
  begin
    MoveBytes(Bytes, PChar(FBuffer) + FCount, Size);
    Inc(FCount, Size);
  end;
end;

procedure THeldBytes.Flush;
begin
  Drain();
  FTarget.Flush();
end;

end.
