{ Faults in constants, types and routines' headings. }
program Declarations;
const
  Short: array[0..2] of Integer = (1, 2); // ERROR
  Endless = 1 div 0; // ERROR
  Late = Total; // ERROR
type
  TSelf = record Inner: TSelf end; // ERROR
  TChain = variant Link(Next: TChain); Stop; end; // ERROR
  TRow = array[0..1] of TRow; // ERROR
  THuge = array[0..1000000000] of Int64; // ERROR
  TWide = set of Integer; // ERROR
  TEmpty = 5..1; // ERROR
  TTwice = (One, One); // ERROR
  TDigit = 0..9;
  TPoint = record X: Integer; constructor Create(); begin end; end; // ERROR
var
  Total: Integer;
  Total: Int64; // ERROR
  Digit: TDigit = 10; // ERROR
  Origin: TPoint = (Z: 1); // ERROR
  [Weak] Count: Integer; // ERROR

procedure Twin(A: Integer); begin end;
procedure Twin(A: string); begin end; // ERROR
procedure Alias(A: Integer); overload; begin end;
procedure Alias(A: Int32); overload; begin end; // ERROR
procedure Promised(); forward; // ERROR
procedure Gap(A: Integer = 1; B: Integer); begin end; // ERROR
procedure Odd(); virtaul; begin end; // ERROR

procedure Outer();
type TLocal = record procedure Work(); begin end; end; // ERROR
begin
end;

begin
end.
