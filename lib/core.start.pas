// How a program starts and ends, and how C enters it.
unit Core.Start;

interface

// Begins the C entry at Entry: finds or makes the thread block, and says whether Blaise code called.
[NoRaise] [NoInline] function EnterEntry(Entry: Pointer): Boolean;
// Ends a C entry. An exception that would return into C ends the program.
[NoRaise] [NoInline] procedure LeaveEntry(FromBlaise: Boolean);

// The linker's entry points. None has a thread block when it is called.
// StackPointer points at the argument count.
[NoRaise] [NoReturn] procedure Start(StackPointer, LoaderFinaliser: Pointer);
[CName('main')] [NoRaise] function Main(Count: Integer; Values, Variables: Pointer): Integer;
[CName('blaise_start_library')] [NoRaise] procedure StartLibrary(Count: Integer; Values, Variables: Pointer);
[CName('blaise_stop_library')] [NoRaise] procedure StopLibrary;

implementation

uses
  Core.Intrinsics, Core.Linux, Core.Libc, Core.State, Core.Bytes, Core.Threads, Core.Console, Core.Fatal, Core.Leaks;

const
  LeakStatus = 1;

[NoRaise] [NoInline] function CalledByBlaise(Entry: Pointer): Boolean;
begin
  Result := ThisThread()^.CallTarget = Entry;
  ThisThread()^.CallTarget := nil;
end;

function EnterEntry(Entry: Pointer): Boolean;
begin
  if ImageHas(ImageDynamic) then
    AttachThread();
  Result := CalledByBlaise(Entry);
end;

procedure LeaveEntry(FromBlaise: Boolean);
begin
  if FromBlaise then
    Exit;
  if ThisThread()^.Pending <> nil then
    DieOfException('Exception that would return into C');
  FlushForC();
end;

[NoRaise] function UnitAt(Index: Int): PUnitEntry; inline;
begin
  Result := PUnitEntry(PImage(Image())^.Units + Index * SizeOf(TUnitEntry));
end;

[NoRaise] [NoInline] procedure RunPart(Code: Pointer);
begin
  if Code <> nil then
    CallCode0(Code);
  if ThisThread()^.Pending <> nil then
    DieOfException('Uncaught exception');
end;

[NoRaise] procedure InitialiseUnits(Count: Int; Values, Variables: Pointer);
var
  I: Int;
begin
  ArgumentCount := Count;
  Arguments := Values;
  Environment := Variables;
  PrepareThreads();
  AttachThread();
  HashSeed := KernelRandom();
  for I := 0 to PImage(Image())^.UnitCount - 1 do
    RunPart(UnitAt(I)^.InitCode);
end;

// The program, which is last in the table, releases its globals after every unit.
[NoRaise] procedure FinaliseUnits;
var
  I, Last: Int;
begin
  Last := PImage(Image())^.UnitCount - 1;
  if not ImageHas(ImageLibrary) then
    Dec(Last);
  for I := Last downto 0 do
    RunPart(UnitAt(I)^.FinalCode);
  if not ImageHas(ImageLibrary) then
    RunPart(UnitAt(Last + 1)^.FinalCode);
  FlushStreams();
  RunPart(CodeAddress(@FlushOutput));
end;

function Main(Count: Integer; Values, Variables: Pointer): Integer;
begin
  CatchFaults();
  InitialiseUnits(Count, Values, Variables);
  FinaliseUnits();
  if ImageHas(ImageReportsLeaks) and (AtomicLoad(@ThreadCount) = 1) and ReportLeaks() and (ExitCode = 0) then
    Exit(LeakStatus);
  Result := ExitCode;
end;

procedure Start(StackPointer, LoaderFinaliser: Pointer);
var
  Count: Int;
  Values: Pointer;
begin
  Count := PInt(StackPointer)^;
  Values := StackPointer + 8;
  if ImageHas(ImageDynamic) then
    LibcStartMain(CodeAddress(@Main), Count, Values, nil, nil, LoaderFinaliser, StackPointer);
  Leave(Main(Count, Values, Values + 8 * (Count + 1)));
end;

procedure StartLibrary(Count: Integer; Values, Variables: Pointer);
begin
  InitialiseUnits(Count, Values, Variables);
  FlushForC();
end;

procedure StopLibrary;
begin
  AttachThread();
  FinaliseUnits();
  ForgetThreads();
end;

end.
