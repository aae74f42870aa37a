// Ending the program. The reports use neither the heap nor a lock, which may be what failed.
unit Core.Fatal;

interface

const
  FatalStatus = 217;

// Flushes the output and ends the process.
[NoRaise] [NoReturn] procedure ExitProcess(Status: Int);
// Ends the process at once.
[NoRaise] [NoReturn] procedure Leave(Status: Int);
// Reports the pending exception and its trace.
[NoRaise] [NoReturn] [Cold] procedure DieOfException(const Circumstance: string);
[NoRaise] [NoReturn] [Cold] procedure DieOfMemory;
// Has a stack overflow, a wild memory access or another hardware fault reported.
[NoRaise] procedure CatchFaults;
// The lines that a report would give for the trace of an exception that is being handled.
function TraceText(Error: TObject): string;

// These write to standard error.
[NoRaise] procedure Report(const Text: string);
[NoRaise] procedure ReportNumber(Value: Int);

implementation

uses
  Core.Intrinsics, Core.Linux, Core.Libc, Core.State, Core.Bytes, Core.Digits, Core.Objects, Core.Errors, Core.Console;

const
  SignalIllegal = 4;
  SignalBus = 7;
  SignalArithmetic = 8;
  SignalSegv = 11;
  // Offsets in the siginfo_t and ucontext_t that a handler is given.
  FaultAddressOffset = 16;
{$IFDEF CPUARM64}
  StackPointerOffset = 432;
  ProgramCounterOffset = 440;
{$ELSE}
  StackPointerOffset = 160;
  ProgramCounterOffset = 168;
{$ENDIF}
  // A fault this near the stack pointer is an overflow.
  StackReach = 65536;

type
  // The linker's trace table. Offsets count from its start, but Start from the program's text.
  PRoutine = ^TRoutine;
  TRoutine = record
    Start, Size, Anchors, Lines: UInt32;
  end;

  PAnchor = ^TAnchor;
  TAnchor = record
    Name, FileName: UInt32;
    Line: Int32;
    Hidden: UInt32;
  end;

  // Visits the routine that holds an address, after any that were inlined there. FileName may be empty.
  TPlaces = record
    Routine: PRoutine;
    Frames: Pointer;
    Left, Line: Int;
    Name, FileName: PChar;
  end;

  TSignalAction = record
    Handler: Pointer;
    Flags: Int;
    Restorer: Pointer;
    Mask: Int;
  end;

var
  IsDying: Int32;

procedure Report(const Text: string);
begin
  WriteAll(StdErr, Pointer(Text), Length(Text));
end;

[NoRaise] procedure ReportPChar(Text: Pointer);
begin
  WriteAll(StdErr, Text, CLength(PChar(Text)));
end;

procedure ReportNumber(Value: Int);
var
  Digits: TIntegerText;
begin
  WriteAll(StdErr, @Digits, PutInt(@Digits, Value));
end;

[NoRaise] function ReadVarint(var Cursor: Pointer): Int;
var
  Shift, Part: Int;
begin
  repeat
    Part := PByte(Cursor)^;
    Cursor := Cursor + 1;
    Result := Result or ((Part and 127) shl Shift);
    Inc(Shift, 7);
  until Part < 128;
end;

[NoRaise] function FindRoutine(Offset: Int): PRoutine;
var
  First, Limit, Middle: Int;
begin
  Limit := PImage(Image())^.RoutineCount;
  while First < Limit do
  begin
    Middle := (First + Limit) shr 1;
    Result := PRoutine(PImage(Image())^.Trace + Middle * SizeOf(TRoutine));
    if Offset < Result^.Start then
      Limit := Middle
    else if Offset >= Result^.Start + Result^.Size then
      First := Middle + 1
    else
      Exit;
  end;
  Result := nil;
end;

// The list of frames that covers Offset, or nil. Code with none, such as a prologue, takes a neighbour's.
[NoRaise] function FindFrames(Lines: Pointer; Offset: Int): Pointer;
var
  Entry, Number: Int;
begin
  for Entry := 1 to ReadVarint(Lines) do
  begin
    Dec(Offset, ReadVarint(Lines));
    if (Offset < 0) and (Result <> nil) then
      Exit;
    if PByte(Lines)^ <> 0 then
      Result := Lines;
    for Number := 1 to 2 * ReadVarint(Lines) do
      ReadVarint(Lines);
  end;
end;

[NoRaise] function PlacesAt(Address: Pointer): TPlaces;
begin
  var Offset := Int(Address) - Int(PImage(Image())^.Text);
  Result.Routine := FindRoutine(Offset);
  if Result.Routine <> nil then
    Result.Frames := FindFrames(PImage(Image())^.Trace + Result.Routine^.Lines, Offset - Result.Routine^.Start);
  if Result.Frames <> nil then
    Result.Left := ReadVarint(Result.Frames);
end;

[NoRaise] function NextPlace(var Places: TPlaces): Boolean;
begin
  var Table := PImage(Image())^.Trace;
  while (Places.Left > 0) and not Result do
  begin
    Dec(Places.Left);
    var Anchor := PAnchor(Table + PUInt32(Table + Places.Routine^.Anchors + 4 * ReadVarint(Places.Frames))^);
    var Zigzag := ReadVarint(Places.Frames);
    Places.Name := Table + Anchor^.Name;
    Places.FileName := Table + Anchor^.FileName;
    Places.Line := Anchor^.Line + ((Zigzag shr 1) xor -(Zigzag and 1));
    Result := Anchor^.Hidden = 0;
  end;
end;

// False if there is nothing to show.
[NoRaise] function ReportPlace(Address: Pointer): Boolean;
begin
  var Places := PlacesAt(Address);
  while NextPlace(Places) do
  begin
    Result := True;
    Report('  at ');
    ReportPChar(Places.Name);
    if Places.FileName[0] <> 0 then
    begin
      Report(' (');
      ReportPChar(Places.FileName);
      Report(':');
      ReportNumber(Places.Line);
      Report(')');
    end;
    Report(LineEnding);
  end;
end;

function TraceText(Error: TObject): string;
begin
  var Trace := FindTrace(Pointer(Error));
  var Frame := 0;
  while (Trace <> nil) and (Frame < Trace^.Count) and (Frame < TraceDepth) do
  begin
    var Places := PlacesAt(Trace^.Frames[Frame] - 1);
    while NextPlace(Places) do
      Result := Result + Format('  at %s (%s:%d)'#10, [string(Places.Name), string(Places.FileName), Places.Line]);
    Inc(Frame);
  end;
end;

// Lets only the first thread that fails report, and saves what the program has written.
[NoRaise] procedure BeginDying;
var
  Pause: TTimeSpec;
begin
  if AtomicSwap32(@IsDying, 1) <> 0 then
  begin
    Pause.Seconds := 1;
    Syscall(SysNanosleep, Int(@Pause));
    Syscall(SysExitGroup, FatalStatus);
  end;
  RescueOutput();
end;

procedure Leave(Status: Int);
begin
  while True do
    Syscall(SysExitGroup, Status);
end;

procedure ExitProcess(Status: Int);
begin
  ThisThread()^.Pending := nil;
  CallCode0(CodeAddress(@FlushOutput));
  if ThisThread()^.Pending <> nil then
    DieOfException('Uncaught exception');
  if ImageHas(ImageDynamic) then
    LibcExit(Status);
  Leave(Status);
end;

procedure DieOfException(const Circumstance: string);
var
  Error: Pointer;
  Trace: PTrace;
  Frame: Int;
begin
  Trace := PTrace(ThisThread()^.Trace);
  Error := TakeException();
  BeginDying();
  Report(Circumstance);
  Report(': ');
  Report(NameOfClass(PPointer(Error)^));
  if IsInstance(Error, Pointer(Exception)) then
  begin
    Report(': ');
    Report(Exception(Error).Message);
  end;
  Report(LineEnding);
  for Frame := 0 to Trace^.Count - 1 do
  begin
    if Frame = TraceDepth then
    begin
      Report('  and ');
      ReportNumber(Trace^.Count - TraceDepth);
      Report(' more calls' + LineEnding);
      Break;
    end;
    ReportPlace(Trace^.Frames[Frame] - 1);
  end;
  Leave(FatalStatus);
end;

procedure DieOfMemory;
begin
  BeginDying();
  Report('Fatal error: EOutOfMemory: Out of memory' + LineEnding);
  Leave(FatalStatus);
end;

// An overflow may strike in the runtime or in C, and then the nearest return address shows who was recursing.
[NoRaise] procedure ReportNearestCaller(Fault, StackPointer: Int);
const
  Page = 4096;
  Searched = 32768;
var
  Slot: Int;
begin
  Slot := (Fault + Page) and -Page;
  if Slot < StackPointer then
    Slot := StackPointer;
  for var I := 0 to Searched div 8 - 1 do
    if ReportPlace(PPointer(Pointer(Slot) + 8 * I)^ - 1) then
      Exit;
end;

// Runs on the signal stack, and may have interrupted C code, so it leaves the thread block alone.
[NoRaise] [NoReturn] procedure HandleFault(Signal: Int32; Info, Context: Pointer);
var
  Address, StackPointer: Int;
  IsOverflow: Boolean;
begin
  BeginDying();
  Address := PInt(Info + FaultAddressOffset)^;
  StackPointer := PInt(Context + StackPointerOffset)^;
  IsOverflow := Abs(Address - StackPointer) < StackReach;
  if Signal = SignalIllegal then
    Report('Fatal error: Illegal instruction')
  else if Signal = SignalArithmetic then
    Report('Fatal error: Arithmetic fault')
  else if IsOverflow then
    Report('Fatal error: EStackOverflow: Stack overflow')
  else
  begin
    Report('Fatal error: EAccessViolation: Invalid memory access at address ');
    ReportNumber(Address);
  end;
  Report(LineEnding);
  if not ReportPlace(PPointer(Context + ProgramCounterOffset)^) and IsOverflow then
    ReportNearestCaller(Address, StackPointer);
  Leave(FatalStatus);
end;

procedure CatchFaults;
const
  // SA_SIGINFO, SA_ONSTACK, SA_NODEFER in case reporting faults too, and SA_RESTORER, which x86-64
  // demands even of a handler that never returns.
  Flags = $4C000004;
  Signals: array of Integer = (SignalIllegal, SignalBus, SignalArithmetic, SignalSegv);
var
  Action: TSignalAction;
begin
  Action.Handler := CodeAddress(@HandleFault);
  Action.Restorer := Action.Handler;
  Action.Flags := Flags;
  for var Signal in Signals do
    Syscall(SysSigAction, Signal, Int(@Action), 0, SizeOf(Action.Mask));
end;

end.
