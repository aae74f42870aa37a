// Unit tests. A test is a published method of a TTestCase descendant, which a unit's initialization
// passes to RegisterTest. `blaise test` finds and runs them.
unit blaise.testing;

interface

uses Generics.Collections;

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

  // What happened in a run of tests.
  TTestResult = class
  private
    FTests, FIgnored: Int;
    FFailures, FErrors: TList<string>;
    FVerbose: Boolean;
    function GetNumberOfFailures: Int;
    function GetNumberOfErrors: Int;
  public
    constructor Create;
    // Come before and after each test.
    procedure StartTest(const Suite, Test: string);
    procedure EndTest(const Outcome: string);
    // Record a failed check, an unexpected exception or a test that did not run.
    procedure AddFailure(const Test, Message: string);
    procedure AddError(const Test, Message: string);
    procedure AddIgnored(const Test, Message: string);
    // Adds another run's results.
    procedure MergeFrom(Source: TTestResult);
    // Whether there was no failure and no error.
    function WasSuccessful: Boolean;
    // One line with the counts.
    function Summary: string;
    // The counts.
    property NumberOfTests: Int read FTests;
    property NumberOfFailures: Int read GetNumberOfFailures;
    property NumberOfErrors: Int read GetNumberOfErrors;
    property NumberOfIgnored: Int read FIgnored;
    // For each, the test's name, the message and the file and line.
    property Failures: TList<string> read FFailures;
    property Errors: TList<string> read FErrors;
    // Whether to print a line for each test.
    property Verbose: Boolean read FVerbose write FVerbose;
  end;

  // Something that can be run for a result.
  TTest = class
  public
    procedure Run(Results: TTestResult); virtual;
    function CountTestCases: Integer; virtual;
  end;

  // What a TMethod that holds a test is cast to. A method ignores the arguments that it does not declare.
  TRunMethod = procedure of object;
  TCaseMethod = procedure(A, B, C, D, E: PtrUInt) of object;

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

  // The ancestor of test classes. Each test runs on an object of its own.
  TTestCase = class(TAssert)
  private
    FName, FSuite, FCaseName, FCaseArguments, FSignature: string;
    function Attempt(Results: TTestResult; Cleaning, Quiet: Boolean): string;
  protected
    // Run before and after each test. TearDown runs however the test ends.
    procedure SetUp; virtual;
    procedure TearDown; virtual;
  public
    // Name is the published method to run.
    constructor Create(const Name: string);
    // Sets the class name that is reported.
    procedure SetClassName(const Name: string);
    // Gives the method arguments. Signature has a letter for each: i, I (64 bits), b or s.
    procedure SetCase(const Name, Arguments, Signature: string);
    // The method's name, with the case's in brackets.
    function DisplayName: string;
    // Calls the method.
    procedure RunTest; virtual;
    // Calls SetUp, RunTest and TearDown, and records the outcome.
    procedure Run(Results: TTestResult); override;
    // The names of the method and of the case.
    property TestName: string read FName;
    property CaseName: string read FCaseName;
  end;

  // A test class.
  TTestCaseClass = class of TTestCase;

  // `[TestCase('name', '1, two, True')]` runs a method once with up to five integer, string or Boolean arguments.
  TestCaseAttribute = class(TCustomAttribute)
  private
    FName, FArgs: string;
  public
    constructor Create(const AName: string; const AArgs: string = '');
    property Name: string read FName;
    property Args: string read FArgs;
  end;

  // `[Ignore('why')]` keeps a method from running.
  IgnoreAttribute = class(TCustomAttribute)
  private
    FReason: string;
  public
    constructor Create(const AReason: string);
    property Reason: string read FReason;
  end;

  // `[Category('slow')]` marks a method or class for the runner's --exclude-category.
  CategoryAttribute = class(TCustomAttribute)
  private
    FName: string;
  public
    constructor Create(const AName: string);
    property Name: string read FName;
  end;

  // `[Retry(3)]` runs a method so many times, and it must pass each.
  RetryAttribute = class(TCustomAttribute)
  private
    FCount: Integer;
  public
    constructor Create(ACount: Integer);
    property Count: Integer read FCount;
  end;

  // `[Threaded]` says that a class could run beside others. The text runner runs all in turn.
  ThreadedAttribute = class(TCustomAttribute);

// Adds a class to those that runners run.
procedure RegisterTest(TestClass: TTestCaseClass);
// The registered classes, from 0.
function GetRegisteredTestCount: Int;
function GetRegisteredTest(Index: Int): TTestCaseClass;

implementation

uses Core.Fatal, Core.Floats, StrUtils, SysUtils;

const
  Passed = 'OK';

var
  Registered: array of TTestCaseClass;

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

constructor TTestResult.Create;
begin
  FFailures := TList<string>.Create();
  FErrors := TList<string>.Create();
end;

procedure TTestResult.StartTest(const Suite, Test: string);
begin
  Inc(FTests);
  if FVerbose then Write(Suite, '.', Test, ' ... ');
end;

procedure TTestResult.EndTest(const Outcome: string);
begin
  if FVerbose then WriteLn(Outcome);
end;

procedure TTestResult.AddFailure(const Test, Message: string);
begin
  FFailures.Add(Test + ': ' + Message);
end;

procedure TTestResult.AddError(const Test, Message: string);
begin
  FErrors.Add(Test + ': ' + Message);
end;

procedure TTestResult.AddIgnored(const Test, Message: string);
begin
  Inc(FIgnored);
end;

procedure TTestResult.MergeFrom(Source: TTestResult);
begin
  Inc(FTests, Source.FTests);
  Inc(FIgnored, Source.FIgnored);
  for var Failure in Source.FFailures do FFailures.Add(Failure);
  for var Error in Source.FErrors do FErrors.Add(Error);
end;

function TTestResult.GetNumberOfFailures: Int;
begin
  Result := FFailures.Count;
end;

function TTestResult.GetNumberOfErrors: Int;
begin
  Result := FErrors.Count;
end;

function TTestResult.WasSuccessful: Boolean;
begin
  Result := FFailures.IsEmpty() and FErrors.IsEmpty();
end;

function TTestResult.Summary: string;
begin
  when
    not WasSuccessful():
      Result := Format('FAIL (%d tests, %d failures, %d errors)', [FTests, FFailures.Count, FErrors.Count]);
    FIgnored > 0: Result := Format('OK (%d tests, %d ignored)', [FTests, FIgnored]);
  else
    Result := Format('OK (%d tests)', [FTests]);
  end;
end;

procedure TTest.Run(Results: TTestResult);
begin
end;

function TTest.CountTestCases: Integer;
begin
  Result := 1;
end;

function Describe(Error: TObject): string;
begin
  Result := Error.ClassName;
  if Error is Exception then Result := Result + ': ' + Exception(Error).Message;
end;

// The calls that led to an exception that is being handled, each on a line, without this unit's.
function Whereabouts(Error: TObject): string;
begin
  for var Place in SplitLines(TraceText(Error)) do
    if (Place <> '') and not ContainsStr(Place, '(blaise.testing.') then Result := Result + #10'  ' + Place;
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

constructor TTestCase.Create(const Name: string);
begin
  FName := Name;
end;

procedure TTestCase.SetClassName(const Name: string);
begin
  FSuite := Name;
end;

procedure TTestCase.SetCase(const Name, Arguments, Signature: string);
begin
  FCaseName := Name;
  FCaseArguments := Arguments;
  FSignature := Signature;
end;

function TTestCase.DisplayName: string;
begin
  if FCaseName = '' then Result := FName else Result := FName + '[' + FCaseName + ']';
end;

procedure TTestCase.SetUp;
begin
end;

procedure TTestCase.TearDown;
begin
end;

procedure TTestCase.RunTest;
var
  Method: TMethod;
  Words: array[0..4] of PtrUInt;
begin
  Method.Code := MethodAddress(Self, FName);
  Method.Data := Pointer(Self);
  if Method.Code = nil then Fail('There is no published method ' + FName);
  var Arguments := SplitChar(FCaseArguments, Ord(',')).Map<string>(Text -> Trim(Text));
  if FCaseArguments = '' then Arguments.Clear();
  if (Arguments.Count <> Length(FSignature)) or (Arguments.Count > Length(Words)) then
    raise EConvertError.Create(Format('[TestCase] must give the method''s %d arguments, five at most, and gives %d',
      [Length(FSignature), Arguments.Count]));
  for var I := 0 to High(FSignature) do
    case FSignature[I] of
      'i': Words[I] := PtrUInt(Int(StrToInt(Arguments[I])));
      'I': Words[I] := PtrUInt(StrToInt64(Arguments[I]));
      's': Words[I] := PtrUInt(PChar(Arguments[I]));
      'b':
        begin
          var Choice := IndexText(Arguments[I], ['False', 'True', '0', '1']);
          if Choice < 0 then raise EConvertError.Create('"' + Arguments[I] + '" is neither True nor False');
          Words[I] := PtrUInt(Choice mod 2);
        end;
    else
      raise EConvertError.Create('A test must be a procedure with only integer, string and Boolean parameters');
    end;
  var Test := TCaseMethod(Method);
  Test(Words[0], Words[1], Words[2], Words[3], Words[4]);
end;

// Runs the test or its TearDown, and gives the outcome, which it also records unless Quiet.
function TTestCase.Attempt(Results: TTestResult; Cleaning, Quiet: Boolean): string;
begin
  Result := Passed;
  if Quiet then Results := TTestResult.Create();
  try
    if Cleaning then
      TearDown()
    else
    begin
      SetUp();
      RunTest();
    end;
  except
    on E: EIgnoredTest do
    begin
      Results.AddIgnored(DisplayName(), E.Message);
      Result := 'IGNORED';
    end;
    on E: EAssertionFailed do
    begin
      Results.AddFailure(DisplayName(), E.Message + Whereabouts(E));
      Result := 'FAIL';
    end;
    on E: TObject do
    begin
      Results.AddError(DisplayName(), Describe(E) + Whereabouts(E));
      Result := 'ERROR';
    end;
  end;
end;

procedure TTestCase.Run(Results: TTestResult);
begin
  Results.StartTest(FSuite, DisplayName());
  var Outcome := Attempt(Results, False, False);
  var Cleanup := Attempt(Results, True, Outcome <> Passed);
  if Outcome = Passed then Results.EndTest(Cleanup) else Results.EndTest(Outcome);
end;

constructor TestCaseAttribute.Create(const AName, AArgs: string);
begin
  FName := AName;
  FArgs := AArgs;
end;

constructor IgnoreAttribute.Create(const AReason: string);
begin
  FReason := AReason;
end;

constructor CategoryAttribute.Create(const AName: string);
begin
  FName := AName;
end;

constructor RetryAttribute.Create(ACount: Integer);
begin
  FCount := ACount;
end;

procedure RegisterTest(TestClass: TTestCaseClass);
begin
  Registered := Registered + [TestClass];
end;

function GetRegisteredTestCount: Int;
begin
  Result := Length(Registered);
end;

function GetRegisteredTest(Index: Int): TTestCaseClass;
begin
  Result := Registered[Index];
end;

end.
