// Operands are evaluated left to right, once, and an element is found after its new value.
program Order;

var
  A: array of Int;
  Log: string;
  N: Int;

function Note(const Name: string; Value: Int): Int; begin Log := Log + Name; Result := Value end;
function Grow(): Int; begin SetLength(A, 50); Result := 9 end;
function Bump(): Int; begin Inc(N); Result := N end;
procedure Show(); begin WriteLn(Log); Log := '' end;

begin
  SetLength(A, 2);
  A[Note('i', 1)] := Note('a', 2) + Note('b', 3) * Note('c', 4);
  Show();
  A[40] := Grow();
  WriteLn(A[1], ' ', A[40]);
  Inc(A[Note('once', 1)], Note('!', 1));
  Show();
  A[N] := Bump();
  WriteLn(A[0], ' ', A[1], ' ', N + Bump() + N);
  WriteLn(Note('x', 2) in [Note('y', 1), Note('z', 2), Note('never', 3)]);
  Show();
  for N := Note('from', 1) to Note('to', 2) do Note('.', 0);
  Show()
end.
