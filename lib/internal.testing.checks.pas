// What a test can assert.
unit Internal.Testing.Checks;

interface

uses Internal.Testing.Results;

type
  // A check failed. It is no Exception, so that a test's own `on E: Exception` lets it through.
  EAssertionFailed = class
  private
    FMessage: string;
  public
    constructor Create(const AMessage: string);
    function ToString: string; override;
    property Message: string read FMessage;
  end;

  // A test chose not to run.
  EIgnoredTest = class
  private
    FMessage: string;
  public
    constructor Create(const AMessage: string);
    property Message: string read FMessage;
  end;

  // The code that AssertRaises tries.
  TAssertProc = reference to procedure;

  // The checks. One that fails ends the test. Each also has a form that takes a message first.
  TAssert = class(TTest)
  private
    procedure Complain(const Message, Fault: string);
    procedure Differ(const Message, Expected, Actual: string);
  public
    // Check a condition.
    procedure AssertTrue(Condition: Boolean); overload;
    procedure AssertTrue(const Message: string; Condition: Boolean); overload;
    procedure AssertFalse(Condition: Boolean); overload;
    procedure AssertFalse(const Message: string; Condition: Boolean); overload;
    // Check that two values are equal.
    procedure AssertEquals(Expected, Actual: Int64); overload;
    procedure AssertEquals(const Message: string; Expected, Actual: Int64); overload;
    procedure AssertEquals(const Expected, Actual: string); overload;
    procedure AssertEquals(const Message: string; const Expected, Actual: string); overload;
    procedure AssertEquals(Expected, Actual: Boolean); overload;
    procedure AssertEquals(const Message: string; Expected, Actual: Boolean); overload;
    procedure AssertEquals(Expected, Actual: Pointer); overload;
    procedure AssertEquals(const Message: string; Expected, Actual: Pointer); overload;
    // Check that two floats are no more than Tolerance apart.
    procedure AssertNear(Expected, Actual, Tolerance: Double); overload;
    procedure AssertNear(const Message: string; Expected, Actual, Tolerance: Double); overload;
    // Check that two values differ.
    procedure AssertNotEquals(Unwanted, Actual: Int64); overload;
    procedure AssertNotEquals(const Message: string; Unwanted, Actual: Int64); overload;
    procedure AssertNotEquals(const Unwanted, Actual: string); overload;
    procedure AssertNotEquals(const Message: string; const Unwanted, Actual: string); overload;
    procedure AssertNotEquals(Unwanted, Actual: Boolean); overload;
    procedure AssertNotEquals(const Message: string; Unwanted, Actual: Boolean); overload;
    procedure AssertNotEquals(Unwanted, Actual: Pointer); overload;
    procedure AssertNotEquals(const Message: string; Unwanted, Actual: Pointer); overload;
    // Check a reference.
    procedure AssertNull(Actual: TObject); overload;
    procedure AssertNull(const Message: string; Actual: TObject); overload;
    procedure AssertNotNull(Actual: TObject); overload;
    procedure AssertNotNull(const Message: string; Actual: TObject); overload;
    procedure AssertNotNil(Actual: Pointer); overload;
    procedure AssertNotNil(const Message: string; Actual: Pointer); overload;
    procedure AssertSame(Expected, Actual: TObject); overload;
    procedure AssertSame(const Message: string; Expected, Actual: TObject); overload;
    // Check that Part occurs in Whole.
    procedure AssertContains(const Part, Whole: string); overload;
    procedure AssertContains(const Message: string; const Part, Whole: string); overload;
    // Check that Action raises an exception of exactly the class named.
    procedure AssertRaises(const ErrorClass: string; Action: TAssertProc); overload;
    procedure AssertRaises(const Message: string; const ErrorClass: string; Action: TAssertProc); overload;
    // Check that Action raises no exception.
    procedure AssertNotRaises(Action: TAssertProc); overload;
    procedure AssertNotRaises(const Message: string; Action: TAssertProc); overload;
    // Ends the test as failed.
    procedure Fail(const Message: string);
    // Ends the test as ignored.
    procedure Ignore(const Message: string);
  end;

// An exception's class, with any message.
function Describe(Error: TObject): string;

implementation

uses Core.Floats, SysUtils;

constructor EAssertionFailed.Create(const AMessage: string);
begin
  FMessage := AMessage;
end;

function EAssertionFailed.ToString: string;
begin
  Result := FMessage;
end;

constructor EIgnoredTest.Create(const AMessage: string);
begin
  FMessage := AMessage;
end;

function Describe(Error: TObject): string;
begin
  Result := Error.ClassName;
  if Error is Exception then Result := Result + ': ' + Exception(Error).Message;
end;

function RaisedBy(Action: TAssertProc): Exception;
begin
  try
    Action();
  except
    on E: Exception do Result := E;
  end;
end;

procedure TAssert.Complain(const Message, Fault: string);
begin
  if Message = '' then Fail(Fault) else Fail(Message + ' ' + Fault);
end;

procedure TAssert.Differ(const Message, Expected, Actual: string);
begin
  Complain(Message, 'Expected: ' + Expected + '  Actual: ' + Actual);
end;

procedure TAssert.AssertTrue(Condition: Boolean);
begin
  AssertTrue('AssertTrue failed', Condition);
end;

procedure TAssert.AssertTrue(const Message: string; Condition: Boolean);
begin
  if not Condition then Fail(Message);
end;

procedure TAssert.AssertFalse(Condition: Boolean);
begin
  AssertFalse('AssertFalse failed', Condition);
end;

procedure TAssert.AssertFalse(const Message: string; Condition: Boolean);
begin
  if Condition then Fail(Message);
end;

procedure TAssert.AssertEquals(Expected, Actual: Int64);
begin
  AssertEquals('', Expected, Actual);
end;

procedure TAssert.AssertEquals(const Message: string; Expected, Actual: Int64);
begin
  if Expected <> Actual then Differ(Message, IntToStr(Expected), IntToStr(Actual));
end;

procedure TAssert.AssertEquals(const Expected, Actual: string);
begin
  AssertEquals('', Expected, Actual);
end;

procedure TAssert.AssertEquals(const Message: string; const Expected, Actual: string);
begin
  if Expected <> Actual then Differ(Message, '"' + Expected + '"', '"' + Actual + '"');
end;

procedure TAssert.AssertEquals(Expected, Actual: Boolean);
begin
  AssertEquals('', Expected, Actual);
end;

procedure TAssert.AssertEquals(const Message: string; Expected, Actual: Boolean);
begin
  if Expected <> Actual then Differ(Message, BoolToStr(Expected), BoolToStr(Actual));
end;

procedure TAssert.AssertEquals(Expected, Actual: Pointer);
begin
  AssertEquals('', Expected, Actual);
end;

procedure TAssert.AssertEquals(const Message: string; Expected, Actual: Pointer);
begin
  if Expected <> Actual then Differ(Message, '$' + IntToHex(Int(Expected)), '$' + IntToHex(Int(Actual)));
end;

procedure TAssert.AssertNear(Expected, Actual, Tolerance: Double);
begin
  AssertNear('', Expected, Actual, Tolerance);
end;

procedure TAssert.AssertNear(const Message: string; Expected, Actual, Tolerance: Double);
begin
  if (Expected <> Actual) and not (Abs(Expected - Actual) <= Tolerance) then
    Differ(Message, RoundTripText(Expected), RoundTripText(Actual));
end;

procedure TAssert.AssertNotEquals(Unwanted, Actual: Int64);
begin
  AssertNotEquals('', Unwanted, Actual);
end;

procedure TAssert.AssertNotEquals(const Message: string; Unwanted, Actual: Int64);
begin
  if Unwanted = Actual then Complain(Message, 'Expected values to differ, both are: ' + IntToStr(Actual));
end;

procedure TAssert.AssertNotEquals(const Unwanted, Actual: string);
begin
  AssertNotEquals('', Unwanted, Actual);
end;

procedure TAssert.AssertNotEquals(const Message: string; const Unwanted, Actual: string);
begin
  if Unwanted = Actual then Complain(Message, 'Expected values to differ, both are: ' + '"' + Actual + '"');
end;

procedure TAssert.AssertNotEquals(Unwanted, Actual: Boolean);
begin
  AssertNotEquals('', Unwanted, Actual);
end;

procedure TAssert.AssertNotEquals(const Message: string; Unwanted, Actual: Boolean);
begin
  if Unwanted = Actual then Complain(Message, 'Expected values to differ, both are: ' + BoolToStr(Actual));
end;

procedure TAssert.AssertNotEquals(Unwanted, Actual: Pointer);
begin
  AssertNotEquals('', Unwanted, Actual);
end;

procedure TAssert.AssertNotEquals(const Message: string; Unwanted, Actual: Pointer);
begin
  if Unwanted = Actual then Complain(Message, 'Expected values to differ, both are: ' + '$' + IntToHex(Int(Actual)));
end;

procedure TAssert.AssertNull(Actual: TObject);
begin
  AssertNull('', Actual);
end;

procedure TAssert.AssertNull(const Message: string; Actual: TObject);
begin
  if Actual <> nil then Differ(Message, 'nil', Actual.ClassName);
end;

procedure TAssert.AssertNotNull(Actual: TObject);
begin
  AssertNotNull('', Actual);
end;

procedure TAssert.AssertNotNull(const Message: string; Actual: TObject);
begin
  if Actual = nil then Differ(Message, 'an object', 'nil');
end;

procedure TAssert.AssertNotNil(Actual: Pointer);
begin
  AssertNotNil('', Actual);
end;

procedure TAssert.AssertNotNil(const Message: string; Actual: Pointer);
begin
  if Actual = nil then Differ(Message, 'a pointer', 'nil');
end;

procedure TAssert.AssertSame(Expected, Actual: TObject);
begin
  AssertSame('', Expected, Actual);
end;

procedure TAssert.AssertSame(const Message: string; Expected, Actual: TObject);
begin
  if Expected <> Actual then Complain(Message, 'Expected the same object instance');
end;

procedure TAssert.AssertContains(const Part, Whole: string);
begin
  AssertContains('', Part, Whole);
end;

procedure TAssert.AssertContains(const Message: string; const Part, Whole: string);
begin
  if Pos(Part, Whole) < 0 then Complain(Message, 'Expected "' + Part + '" to appear in: "' + Whole + '"');
end;

procedure TAssert.AssertRaises(const ErrorClass: string; Action: TAssertProc);
begin
  AssertRaises('', ErrorClass, Action);
end;

procedure TAssert.AssertRaises(const Message: string; const ErrorClass: string; Action: TAssertProc);
begin
  var Error := RaisedBy(Action);
  when
    Error = nil: Differ(Message, ErrorClass, 'no exception');
    Error.ClassName <> ErrorClass: Differ(Message, ErrorClass, Describe(Error));
  end;
end;

procedure TAssert.AssertNotRaises(Action: TAssertProc);
begin
  AssertNotRaises('', Action);
end;

procedure TAssert.AssertNotRaises(const Message: string; Action: TAssertProc);
begin
  var Error := RaisedBy(Action);
  if Error <> nil then Differ(Message, 'no exception', Describe(Error));
end;

procedure TAssert.Fail(const Message: string);
begin
  raise EAssertionFailed.Create(Message);
end;

procedure TAssert.Ignore(const Message: string);
begin
  raise EIgnoredTest.Create(Message);
end;

end.
