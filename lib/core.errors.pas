// Raising and catching exceptions, and the failures of run-time checks.
unit Core.Errors;

interface

// Makes Error pending, and starts its trace at the caller. Takes over the caller's count.
[NoRaise] [NoInline] procedure BeginRaise(Error: Pointer);
// Makes Error pending again, and continues its trace. Takes over the caller's count.
[NoRaise] procedure Resume(Error: Pointer);
// The pending exception, owned, which is then no longer pending.
[NoRaise] function TakeException: Pointer; inline;
// Releases what TakeException gave. Another exception may be pending.
[NoRaise] procedure EndHandler(Error: Pointer);
[NoRaise] [NoInline] procedure NoteFrame(Address: Pointer);
// The innermost exception being handled, borrowed, or nil.
[NoRaise] function HandledException: Pointer;

[NoReturn] [Cold] [NoInline] procedure RaiseIndexError(Index, First, Last: Int);
[NoReturn] [Cold] [NoInline] procedure RaiseNilError;
[NoReturn] [Cold] [NoInline] procedure RaiseDivByZero;
[NoReturn] [Cold] [NoInline] procedure RaiseInvalidCast;
// Trunc, Round, Floor or Ceil is out of range.
[NoReturn] [Cold] [NoInline] procedure RaiseFloatRange;
// Message may be empty.
[NoReturn] [Cold] [NoInline] procedure RaiseAssertion(const Message: string);
// Fills the slot of an abstract method.
[NoReturn] [Cold] [NoInline] procedure RaiseAbstractError;
[NoReturn] [Cold] [NoInline] procedure RaiseOutOfMemory;
// Raises EInOutError for a system call's negated error number.
[NoReturn] [Cold] [NoInline] procedure RaiseInOutError(const Action, Path: string; Status: Int);

const
  TraceDepth = 61;

type
  // The return addresses that Owner has unwound through. Count goes on past TraceDepth.
  PTrace = ^TTrace;
  TTrace = record
    Owner: Pointer;
    Serial, Count: Int;
    Frames: array[0..TraceDepth - 1] of Pointer;
  end;

// The trace of an exception that is being raised or handled, or nil.
[NoRaise] function FindTrace(Error: Pointer): PTrace; inline;

implementation

uses
  Core.Intrinsics, Core.State, Core.Linux, Core.Objects;

const
  LastTrace = 7;

type
  TStaticException = record
    Count: Int;
    Table, Message: Pointer;
  end;

threadvar
  Traces: array[0..LastTrace] of TTrace;
  // No trace from here up has an owner.
  TracesUsed: Int;
  RaiseCount: Int;

var
  NoMemory: TStaticException;

function FindTrace(Error: Pointer): PTrace;
var
  I: Int;
begin
  for I := 0 to TracesUsed - 1 do
    if Traces[I].Owner = Error then
      Exit(@Traces[I]);
end;

// The last trace is taken over if all are busy.
[NoRaise] function StartTrace(Error: Pointer): PTrace; inline;
begin
  Result := FindTrace(nil);
  if Result = nil then
  begin
    if TracesUsed <= LastTrace then
      Inc(TracesUsed);
    Result := @Traces[TracesUsed - 1];
  end;
  Inc(RaiseCount);
  Result^.Owner := Error;
  Result^.Serial := RaiseCount;
  Result^.Count := 0;
end;

procedure Resume(Error: Pointer);
var
  Trace: PTrace;
begin
  Trace := FindTrace(Error);
  if Trace = nil then
    Trace := StartTrace(Error);
  ThisThread()^.Trace := Trace;
  ThisThread()^.Pending := Error;
end;

[NoRaise] procedure AddFrame(Address: Pointer); inline;
var
  Trace: PTrace;
begin
  Trace := PTrace(ThisThread()^.Trace);
  if Trace^.Count < TraceDepth then
    Trace^.Frames[Trace^.Count] := Address;
  Inc(Trace^.Count);
end;

procedure BeginRaise(Error: Pointer);
begin
  if Error = nil then
    CallCode0(CodeAddress(@RaiseNilError))
  else
    Resume(Error);
  AddFrame(ReturnAddress());
end;

procedure NoteFrame(Address: Pointer);
begin
  AddFrame(Address);
end;

function TakeException: Pointer;
begin
  Result := ThisThread()^.Pending;
  ThisThread()^.Pending := nil;
end;

procedure EndHandler(Error: Pointer);
var
  Trace: PTrace;
begin
  if Error <> ThisThread()^.Pending then
  begin
    Trace := FindTrace(Error);
    if Trace <> nil then
      Trace^.Owner := nil;
  end;
  Release(Error, @DropObject);
end;

function HandledException: Pointer;
var
  I, Latest: Int;
begin
  for I := 0 to TracesUsed - 1 do
    if (Traces[I].Owner <> nil) and (Traces[I].Serial > Latest) then
    begin
      Latest := Traces[I].Serial;
      Result := Traces[I].Owner;
    end;
end;

procedure RaiseIndexError(Index, First, Last: Int);
begin
  if Last < First then
    raise ERangeError.Create('Index ' + IntToStr(Index) + ' is out of range: there are no elements');
  raise ERangeError.Create('Index ' + IntToStr(Index) + ' is out of range ' + IntToStr(First) + '..' + IntToStr(Last));
end;

procedure RaiseNilError;
begin
  raise EAccessViolation.Create('Access through a nil reference');
end;

procedure RaiseDivByZero;
begin
  raise EDivByZero.Create('Division by zero');
end;

procedure RaiseInvalidCast;
begin
  raise EInvalidCast.Create('Invalid class typecast');
end;

procedure RaiseFloatRange;
begin
  raise ERangeError.Create('Floating-point value is out of the range of Int64');
end;

procedure RaiseAssertion(const Message: string);
begin
  if Message = '' then
    raise EAssertionFailed.Create('Assertion failed');
  raise EAssertionFailed.Create(Message);
end;

procedure RaiseAbstractError;
begin
  raise EAbstractError.Create('Abstract method called');
end;

// The exception is static, since the heap may have no room for it.
procedure RaiseOutOfMemory;
const
  Message = 'Out of memory';
begin
  NoMemory.Count := LiteralCount;
  NoMemory.Table := Pointer(EOutOfMemory);
  NoMemory.Message := Pointer(PChar(Message));
  raise TObject(Pointer(@NoMemory.Table));
end;

procedure RaiseInOutError(const Action, Path: string; Status: Int);
begin
  raise EInOutError.Create('Cannot ' + Action + ' ' + Path + ': ' + ErrorText(Status));
end;

end.
