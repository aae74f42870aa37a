{ What every random program may use. The generator has a model of each routine. }
unit Support;

interface

type
  EFirst = class(Exception);
  ESecond = class(EFirst);

  TPair<A, B> = record
    F0: A;
    F1: B;
  end;

var
  { Zero, which the compiler cannot know. }
  Zero: Int64;
  Hash: Int64;

function Pick<T>(First: Boolean; const A: T; B: T): T;
function Same<T>(X: T): T;
procedure Swap<T>(var A, B: T);
function FloatSum(X: Double): Int64;
function StringSum(const S: string): Int64;
procedure Caught(E: TObject);

implementation

function Pick<T>(First: Boolean; const A: T; B: T): T;
begin
  if First then
    Exit(A);
  Result := B
end;

function Same<T>(X: T): T;
begin
  Result := X
end;

procedure Swap<T>(var A, B: T);
begin
  var Kept := A;
  A := B;
  B := Kept
end;

function FloatSum(X: Double): Int64;
begin
  if X = X then
    Result := PInt64(@X)^
end;

function StringSum(const S: string): Int64;
begin
  Result := Length(S);
  for var I := 0 to High(S) do
    Result := Result * 31 + S[I]
end;

procedure Caught(E: TObject);
begin
  WriteLn(E.ClassName)
end;

initialization
  Zero := ParamCount();
end.
