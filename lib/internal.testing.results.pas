// The outcome of a run of tests.
unit Internal.Testing.Results;

interface

uses Generics.Collections;

type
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

implementation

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

end.
