// Small numeric helpers. Sqrt, Power, Ln, Round and the trigonometric functions are built in.
unit Math;

interface

const
  // The ratio of a circle's circumference to its diameter.
  Pi: Double = 3.14159265358979323846;

// The smaller of two numbers.
function Min(A, B: Int64): Int64; overload;
function Min(A, B: UInt64): UInt64; overload;
function Min(A, B: Double): Double; overload;

// The larger of two numbers.
function Max(A, B: Int64): Int64; overload;
function Max(A, B: UInt64): UInt64; overload;
function Max(A, B: Double): Double; overload;

// -1, 0 or 1 for a negative, zero or positive number.
function Sign(X: Int64): Integer; overload;
function Sign(X: Double): Integer; overload;

// -1, 0 or 1 as A is less than, equal to or greater than B.
function CompareValue(A, B: Int64): Integer; overload;
function CompareValue(A, B: UInt64): Integer; overload;
function CompareValue(A, B: Double): Integer; overload;

// The results of div and mod together.
procedure DivMod(Dividend, Divisor: Int64; out Quotient, Remainder: Integer); overload;
procedure DivMod(Dividend, Divisor: Int64; out Quotient, Remainder: Int64); overload;

// Whether Value lies in First..Last.
function InRange(Value, First, Last: Int64): Boolean; overload;
function InRange(Value, First, Last: Double): Boolean; overload;

// The number in First..Last that is nearest to Value.
function EnsureRange(Value, First, Last: Int64): Int64; overload;
function EnsureRange(Value, First, Last: Double): Double; overload;

// An angle in degrees, as radians.
function DegToRad(Degrees: Double): Double;

// An angle in radians, as degrees.
function RadToDeg(Radians: Double): Double;

implementation

function Min(A, B: Int64): Int64;
begin
  if A < B then Result := A else Result := B;
end;

function Min(A, B: UInt64): UInt64;
begin
  if A < B then Result := A else Result := B;
end;

function Min(A, B: Double): Double;
begin
  if A < B then Result := A else Result := B;
end;

function Max(A, B: Int64): Int64;
begin
  if A > B then Result := A else Result := B;
end;

function Max(A, B: UInt64): UInt64;
begin
  if A > B then Result := A else Result := B;
end;

function Max(A, B: Double): Double;
begin
  if A > B then Result := A else Result := B;
end;

function Sign(X: Int64): Integer;
begin
  Result := Ord(X > 0) - Ord(X < 0);
end;

function Sign(X: Double): Integer;
begin
  Result := Ord(X > 0) - Ord(X < 0);
end;

function CompareValue(A, B: Int64): Integer;
begin
  Result := Ord(A > B) - Ord(A < B);
end;

function CompareValue(A, B: UInt64): Integer;
begin
  Result := Ord(A > B) - Ord(A < B);
end;

function CompareValue(A, B: Double): Integer;
begin
  Result := Ord(A > B) - Ord(A < B);
end;

procedure DivMod(Dividend, Divisor: Int64; out Quotient, Remainder: Integer);
begin
  Quotient := Dividend div Divisor;
  Remainder := Dividend mod Divisor;
end;

procedure DivMod(Dividend, Divisor: Int64; out Quotient, Remainder: Int64);
begin
  Quotient := Dividend div Divisor;
  Remainder := Dividend mod Divisor;
end;

function InRange(Value, First, Last: Int64): Boolean;
begin
  Result := (Value >= First) and (Value <= Last);
end;

function InRange(Value, First, Last: Double): Boolean;
begin
  Result := (Value >= First) and (Value <= Last);
end;

function EnsureRange(Value, First, Last: Int64): Int64;
begin
  Result := Min(Last, Max(First, Value));
end;

function EnsureRange(Value, First, Last: Double): Double;
begin
  Result := Min(Last, Max(First, Value));
end;

function DegToRad(Degrees: Double): Double;
begin
  Result := Degrees * (Pi / 180);
end;

function RadToDeg(Radians: Double): Double;
begin
  Result := Radians * (180 / Pi);
end;

end.
