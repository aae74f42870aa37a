// Ending the program. The reports use neither the heap nor a lock, which may be what failed.
unit Core.Fatal;

interface

const
  FatalStatus = 217;

var
  // Set once there is a buffered stream: the code of a procedure that flushes those that are left.
  FlushStreamsCode: Pointer;

// They report their own failures, and set ExitCode.
[NoRaise] procedure FlushStreams;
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
  LinkOffset = 424;
  // The DWARF register that holds the return address, and the bytes that a call pushes.
  ReturnRegister = 30;
  PushedByCall = 0;
{$ELSE}
  StackPointerOffset = 160;
  ProgramCounterOffset = 168;
  // There is no link register, and this one is never used.
  LinkOffset = 168;
  ReturnRegister = 16;
  PushedByCall = 8;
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

  // A call that is under way. Address lies within the instruction that it has reached.
  TFrame = record
    Address, Stack, Link: Pointer;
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

[NoRaise] procedure ReportOmitted(Calls: Int);
begin
  Report('  and ');
  ReportNumber(Calls);
  Report(' more calls' + LineEnding);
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

procedure FlushStreams;
begin
  if FlushStreamsCode <> nil then
    CallCode0(FlushStreamsCode);
  ThisThread()^.Pending := nil;
end;

procedure ExitProcess(Status: Int);
begin
  ThisThread()^.Pending := nil;
  ExitCode := Status;
  FlushStreams();
  CallCode0(CodeAddress(@FlushOutput));
  if ThisThread()^.Pending <> nil then
    DieOfException('Uncaught exception');
  if ImageHas(ImageDynamic) then
    LibcExit(ExitCode);
  Leave(ExitCode);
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
      ReportOmitted(Trace^.Count - TraceDepth);
      Break;
    end;
    ReportPlace(Trace^.Frames[Frame] - 1);
  end;
  FlushStreams();
  Leave(FatalStatus);
end;

procedure DieOfMemory;
begin
  BeginDying();
  Report('Fatal error: EOutOfMemory: Out of memory' + LineEnding);
  Leave(FatalStatus);
end;

// Follows a routine's call frame instructions, of the few kinds that the linker writes, as far as Offset.
// SavedAt is the return address's distance below the caller's stack pointer, or 0 if it is not on the stack.
[NoRaise] procedure MeasureFrame(Entry: Pointer; Offset: Int; out Depth, SavedAt: Int);
const
  HeadSize = 17;
begin
  Depth := PushedByCall;
  SavedAt := PushedByCall;
  var Cursor := Entry + HeadSize;
  while (Int(Cursor) < Int(Entry) + 4 + PUInt32(Entry)^) and (Offset >= 0) do
  begin
    var Code := PByte(Cursor)^;
    Cursor := Cursor + 1;
    case Code of
      // Advance, by an operand of 1, 2 or 4 bytes or by the low bits.
      2..4:
        for var Place := 0 to 1 shl (Code - 2) - 1 do
        begin
          Dec(Offset, Int(PByte(Cursor)^) shl (8 * Place));
          Cursor := Cursor + 1;
        end;
      $40..$7F: Dec(Offset, Code - $40);
      $0E: Depth := ReadVarint(Cursor);
      // The outermost routine has no caller.
      7:
        begin
          Depth := -1;
          Exit;
        end;
      // A register is saved or restored.
      5: for var Operand := 1 to 2 do ReadVarint(Cursor);
      $80..$BF: if Code = $80 + ReturnRegister then SavedAt := 8 * ReadVarint(Cursor) else ReadVarint(Cursor);
      $C0 + ReturnRegister: SavedAt := 0;
    end;
  end;
end;

// Moves to the caller. False at the end of the program's own code.
[NoRaise] function StepOut(var Frame: TFrame): Boolean;
const
  FirstEntry = 16;
var
  Depth, SavedAt: Int;
begin
  var Index := PImage(Image())^.FrameIndex;
  var Offset := Int(Frame.Address) - Int(PImage(Image())^.Text);
  var Routine := FindRoutine(Offset);
  if (Routine = nil) or (Index = nil) then
    Exit;
  var Number := (Int(Routine) - Int(PImage(Image())^.Trace)) div SizeOf(TRoutine);
  MeasureFrame(Index + PInt32(Index + FirstEntry + 8 * Number)^, Offset - Routine^.Start, Depth, SavedAt);
  if Depth < 0 then
    Exit;
  Frame.Stack := Frame.Stack + Depth;
  if SavedAt > 0 then
    Frame.Link := PPointer(Frame.Stack - SavedAt)^;
  Frame.Address := Frame.Link - 1;
  Result := Frame.Link <> nil;
  Frame.Link := nil;
end;

// Shows both ends of a long chain of calls, since the outer end says what began a recursion. False if
// there is nothing to show.
[NoRaise] function ReportCalls(Frame: TFrame): Boolean;
const
  Shown = 12;
var
  Count, Number: Int;
begin
  var Outer := Frame;
  while StepOut(Outer) do
    Inc(Count);
  repeat
    if (Number < Shown) or (Number > Count - Shown) then
      Result := ReportPlace(Frame.Address) or Result
    else if Number = Shown then
      ReportOmitted(Count + 1 - 2 * Shown);
    Inc(Number);
  until not StepOut(Frame);
end;

// An overflow may strike in C, and then the nearest return address shows who was recursing.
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
  Frame: TFrame;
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
  Frame.Address := PPointer(Context + ProgramCounterOffset)^;
  Frame.Stack := Pointer(StackPointer);
  Frame.Link := PPointer(Context + LinkOffset)^;
  if not ReportCalls(Frame) and IsOverflow then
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
