// Unit tests. A test is a published method of a TTestCase descendant, which a unit's initialization
// passes to RegisterTest. `blaise test` finds and runs them.
unit blaise.testing;

interface

uses Internal.Testing.Checks, Internal.Testing.Results;

type
  TTestResult = Internal.Testing.Results.TTestResult;
  TTest = Internal.Testing.Results.TTest;
  EAssertionFailed = Internal.Testing.Checks.EAssertionFailed;
  EIgnoredTest = Internal.Testing.Checks.EIgnoredTest;
  TAssertProc = Internal.Testing.Checks.TAssertProc;
  TAssert = Internal.Testing.Checks.TAssert;

  // What a TMethod that holds a test is cast to. A method ignores the arguments that it does not declare.
  TRunMethod = procedure of object;
  TCaseMethod = procedure(A, B, C, D, E: PtrUInt) of object;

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

uses Core.Fatal, StrUtils, SysUtils;

const
  Passed = 'OK';

var
  Registered: array of TTestCaseClass;

// The calls that led to an exception that is being handled, each on a line, without the framework's.
function Whereabouts(Error: TObject): string;
begin
  for var Place in SplitLines(TraceText(Error)) do
    if (Place <> '') and not ContainsStr(Place, '(blaise.testing.') and not ContainsStr(Place, '(internal.testing.') then
      Result := Result + #10'  ' + Place;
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
