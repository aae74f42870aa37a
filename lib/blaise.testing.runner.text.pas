// Runs the registered tests and prints the outcome. `blaise test` writes the program that calls it.
//
// | Argument | Effect |
// |---|---|
// | `--filter TEXT` | only tests with this in their `Class.Method`, in any case |
// | `--suite A,B.Method` | only these classes and methods; repeatable |
// | `--exclude-category NAME` | not the tests marked `[Category('NAME')]` |
// | `--verbose` | a line for each test |
unit blaise.testing.runner.text;

interface

uses blaise.testing, Generics.Collections;

// Runs the tests that the program's arguments select and prints the outcome. Gives 0 if all passed, or else 1.
function RunAll: Integer;
// Runs the tests that the program's arguments select.
function RunSelectedTests: TTestResult;
// Runs every test.
function RunRegisteredTests: TTestResult;
// Prints the counts, the failures and the errors.
procedure PrintSummary(Results: TTestResult);
// Splits Class.Method at its dot. Without one, Method is ''.
procedure SplitSuiteSpec(const Spec: string; out Suite, Method: string);
// Adds the parts of a --suite argument to Filters.
procedure AppendSuiteFilter(Filters: TList<string>; const Spec: string);
// Whether Filters select a method. An empty or nil list selects all.
function MatchesFilters(Filters: TList<string>; const Suite, Method: string): Boolean;

implementation

uses Core.Objects, Math, StrUtils;

type
  TRunner = record
    Results: TTestResult;
    Suites: TList<string>;
    Filter, ExcludedCategory: string;
    function Excludes(Attribute: TObject): Boolean;
    procedure RunMethod(TestClass: TTestCaseClass; const Method, Signature: string);
    function Run(Verbose: Boolean): TTestResult;
  end;

procedure SplitSuiteSpec(const Spec: string; out Suite, Method: string);
begin
  var Dot := Pos('.', Spec + '.');
  Method := Copy(Spec, Dot + 1, Length(Spec));
  Suite := LeftStr(Spec, Dot);
end;

procedure AppendSuiteFilter(Filters: TList<string>; const Spec: string);
begin
  for var Part in SplitChar(Spec, Ord(',')) do
    if Trim(Part) <> '' then Filters.Add(Trim(Part));
end;

function MatchesFilters(Filters: TList<string>; const Suite, Method: string): Boolean;
begin
  Result := (Filters = nil) or Filters.IsEmpty() or Filters.Contains(Suite) or Filters.Contains(Suite + '.' + Method);
end;

// The signatures of a class's published methods by name, its own first.
function PublishedMethods(TestClass: TTestCaseClass): TDictionary<string, string>;
begin
  Result := TDictionary<string, string>.Create();
  for var Depth := PClassTable(Pointer(TestClass))^.Depth downto 0 do
  begin
    var Entry := AncestorAt(Pointer(TestClass), Depth)^.Methods;
    while (Entry <> nil) and (Entry^.Name <> nil) do
    begin
      if not Result.ContainsKey(string(Entry^.Name)) then Result[string(Entry^.Name)] := string(Entry^.Signature);
      Inc(Entry, SizeOf(TMethodEntry));
    end;
  end;
end;

function TRunner.Excludes(Attribute: TObject): Boolean;
begin
  Result := (Attribute is CategoryAttribute) and SameText(CategoryAttribute(Attribute).Name, ExcludedCategory);
end;

procedure TRunner.RunMethod(TestClass: TTestCaseClass; const Method, Signature: string);
begin
  var Cases := TList<TestCaseAttribute>.Create();
  var Times := 1;
  for var I := 0 to MethodAttributeCount(TestClass, Method) - 1 do
  begin
    var Attribute := GetMethodAttributeAt(TestClass, Method, I);
    when
      Excludes(Attribute): Exit;
      Attribute is TestCaseAttribute: Cases.Add(TestCaseAttribute(Attribute));
      Attribute is RetryAttribute: Times := Max(RetryAttribute(Attribute).Count, 1);
    end;
  end;
  var Ignored := IgnoreAttribute(GetMethodAttribute(TestClass, Method, IgnoreAttribute));
  if Ignored <> nil then
  begin
    Results.StartTest(TestClass.ClassName, Method);
    Results.AddIgnored(Method, Ignored.Reason);
    Results.EndTest('IGNORED');
    Exit;
  end;
  if Cases.IsEmpty() then Cases.Add(TestCaseAttribute.Create(''));
  for var Given in Cases do
    for var Turn := 1 to Times do
    begin
      var Test := TestClass.Create(Method);
      Test.SetClassName(TestClass.ClassName);
      Test.SetCase(Given.Name, Given.Args, Signature);
      Test.Run(Results);
    end;
end;

function TRunner.Run(Verbose: Boolean): TTestResult;
begin
  Results := TTestResult.Create();
  Results.Verbose := Verbose;
  for var I := 0 to GetRegisteredTestCount() - 1 do
  begin
    var TestClass := GetRegisteredTest(I);
    if Excludes(GetClassAttribute(TestClass, CategoryAttribute)) then Continue;
    for var Method in PublishedMethods(TestClass) do
      if MatchesFilters(Suites, TestClass.ClassName, Method.Key) and
        ContainsText(TestClass.ClassName + '.' + Method.Key, Filter) then
        RunMethod(TestClass, Method.Key, Method.Value);
  end;
  Result := Results;
end;

function RunRegisteredTests: TTestResult;
var
  Runner: TRunner;
begin
  Result := Runner.Run(False);
end;

function RunSelectedTests: TTestResult;
var
  Runner: TRunner;
  Verbose: Boolean;
begin
  Runner.Suites := TList<string>.Create();
  for var I := 1 to ParamCount() do
    case ParamStr(I) of
      '--verbose': Verbose := True;
      '--filter': Runner.Filter := ParamStr(I + 1);
      '--suite': AppendSuiteFilter(Runner.Suites, ParamStr(I + 1));
      '--exclude-category': Runner.ExcludedCategory := ParamStr(I + 1);
    end;
  Result := Runner.Run(Verbose);
end;

procedure PrintList(const Heading: string; Entries: TList<string>);
begin
  if not Entries.IsEmpty() then WriteLn(Heading);
  for var Entry in Entries do WriteLn('  ', Entry);
end;

procedure PrintSummary(Results: TTestResult);
begin
  WriteLn(Results.Summary());
  PrintList('Failures:', Results.Failures);
  PrintList('Errors:', Results.Errors);
end;

function RunAll: Integer;
begin
  var Results := RunSelectedTests();
  PrintSummary(Results);
  Result := Ord(not Results.WasSuccessful());
end;

end.
