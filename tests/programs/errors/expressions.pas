{ Faults in expressions, calls and places. }
program Expressions;
type
  TPoint = record X, Y: Integer end;
  TLight = (Red, Green);
  TFruit = (Green, Ripe);
  TTask = reference to procedure;
  TPlain = procedure;
var
  I: Integer;
  L: Int64;
  U: UInt64;
  D: Double;
  S: string;
  P: Pointer;
  Light: TLight;

function Origin(): TPoint; begin end;
procedure Pick(A: Integer; B: Int64); overload; begin end;
procedure Pick(A: Int64; B: Integer); overload; begin end;
procedure Fill(Items: array of Integer); begin Items[0] := 1 end; // ERROR

procedure Keep(var N: Integer);
var Task: TTask; Plain: TPlain; Local: Integer;
  procedure Nested(); begin Local := 1 end;
begin
  Task := () -> WriteLn(N); // ERROR
  Plain := @Nested; // ERROR
  var Local := 2; // ERROR
  Exit(1); // ERROR
end;

begin
  L := U; // ERROR
  WriteLn(L + U); // ERROR
  I := Integer(D); // ERROR
  I := Ord(D); // ERROR
  I := D mod 2; // ERROR
  I := S[D]; // ERROR
  S := S + S[0]; // ERROR
  I := P^; // ERROR
  P := @Origin().X; // ERROR
  Origin().X := 1; // ERROR
  Light := 7; // ERROR
  WriteLn(Green); // ERROR
  WriteLn(Origin()); // ERROR
  Pick(I, I); // ERROR
  Pick(S, I); // ERROR
  Move(S, I, 1); // ERROR
  for I := 0 to 1 do I := 5; // ERROR
  for D := 0 to 1 do; // ERROR
  for D in S do; // ERROR
  Break; // ERROR
end.
