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

implementation

end.
