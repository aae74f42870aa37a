program Recovery;
var
  A: ; // ERROR expected a type
  B: Integer // ERROR expected ';' after 'Integer'
  C Integer; // ERROR expected ':'
  D: Integer;

procedure Expressions(A: Integer, B: Byte); // ERROR separated by ';'
begin
  A := (1 + ; // ERROR expected an expression
  B := ; // ERROR expected an expression
  F(1 2, procedure begin G(); H() end); // ERROR expected ')'
  A := 1 // ERROR expected ';'
  B := 2;
  if A = 1 // ERROR expected 'then'
  begin
    B := ) // ERROR expected an expression
  end
  else
    B := 3;
  case A of
    1: F() // ERROR expected ';'
    2 G(); // ERROR expected ':'
    3: H()
  end;
  try F() end; // ERROR 'except' or 'finally'
  until A; // ERROR expected a statement
  Obj. // ERROR expected a name
end;

procedure LacksEnd();
begin
  if A then
  begin
    F()
end;

procedure LacksBegin(); // ERROR expected 'end'
var N: Integer;
  N := 1; // ERROR expected 'begin'
end;

procedure ExtraEnd();
begin
  F()
  end;
  if A then // ERROR expected a declaration
  begin
    G()
  end
end;

begin
  X := [1, ; // ERROR expected an expression
end.
