unit Statements;

interface

type
  TPoint = record X, Y: Double end;
  TShape = variant Dot; Circle(R: Double); Box(W, H: Int32); Line(L: Int32); Blank; end;
  TCounter = reference to function(): Int;

var
  Table: array[Byte] of Int;

function Halved(P: TPoint): TOption<TPoint>;
function Area(S: TShape): Double;
function Guards(N: Int): Int;
procedure Finishes(N: Int);
function Remainder(A, B: UInt64): UInt64;
function Indexes(B: Byte; N: Int): Int;
function Counts(N: Int32): Int;
function CapturesNothing(): TCounter;
function CapturesVariables(): TCounter;

implementation

// Halved has 0: load|store|call
function Halved(P: TPoint): TOption<TPoint>;
begin
  P.X := P.X / 2;
  Result := Some(P)
end;

// Area has 0: load|store|call
function Area(S: TShape): Double;
begin
  Result := match S of Circle(R): 3 * R * R; Box(W, H): W * H; else 0 end
end;

// Guards has 2: if %
function Guards(N: Int): Int;
begin
  when
    N < 0: Result := -1;
    N > 0: Result := 1;
  end
end;

// Remainder has 1: urem
// Remainder has 1: RaiseDivByZero
function Remainder(A, B: UInt64): UInt64;
begin
  Result := A % B
end;

// Finishes has 1: 12345
procedure Finishes(N: Int);
begin
  while True do
    try
      if N = 1 then Break;
      if N = 2 then Exit;
      WriteLn(N)
    finally
      Table[0] := 12345
    end
end;

// Indexes has 1: RaiseIndexError
function Indexes(B: Byte; N: Int): Int;
begin
  Result := Table[B] + Table[N and 255] + Table[N];
  {$R-}
  Result := Result + Table[N + 1]
  {$R+}
end;

// Counts has 0: extend
function Counts(N: Int32): Int;
begin
  for var I: Int32 := 0 to N - 1 do Result := Result + I
end;

// CapturesNothing has 0: call
function CapturesNothing(): TCounter;
begin
  Result := () -> 1
end;

// CapturesVariables has 1: NewObject
function CapturesVariables(): TCounter;
var A, B: Int;
begin
  A := 1;
  Result := function(): Int begin Inc(B, A); Result := B end
end;

end.
