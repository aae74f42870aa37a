program Statements;
begin
  with P do begin X := 1; Y := 2 end; // ERROR no 'with'
  goto Done; // ERROR no 'goto'
  Done: X := 1; // ERROR no labels
  X += 1; // ERROR X := X + Y
  X++; // ERROR Inc(X)
  if X == 1 then Y := 1; // ERROR compare with '='
  if X != 1 then Y := 1; // ERROR write '<>'
  if X := 1 then Y := 1; // ERROR compare with '='
  if X > 1 and Y > 2 then Y := 1; // ERROR parentheses
  WriteLn("hello"); // ERROR single quotes
  if X then Y := 1;
  else Y := 2; // ERROR delete the one before
  Exit(); // ERROR Exit is a statement
  inherited; // ERROR inherited Create()
  return X; // ERROR Exit(Value)
  raise E at P; // ERROR raise ... at
  for I = 1 to 2 do Y := 1; // ERROR expected ':='
  for I := 1 to 9 step 2 do Y := 1; // ERROR steps by 1
  var N = 1; // ERROR var N := 1
  L := specialize TList<Integer>.Create(); // ERROR no 'specialize'
  whiel X do Y := 1; // ERROR did you mean 'while'
  X := 1
end.
