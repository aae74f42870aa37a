{ A syntax error hides no independent error, in its routine or elsewhere, and causes none. }
program AfterSyntax;
label Done; // ERROR
type
  TPoint = record X: Integer end;
  TRow = array[0..3 of Integer; // ERROR
  TShape = calss // ERROR
  public
    Sides: Integer;
    function Area(): Double;
  end;
  TBox class(TShape) // ERROR
    Width: Integer;
    property Wide: Integer read Width;
  end;
const Missing = ; // ERROR
var
  Letter: Char; // ERROR
  Count Integer; // ERROR
  Next: ^TPiont; // ERROR
  Row: TRow;
  P: TPoint;
  S: string;

fnuction TShape.Area(): Double; // ERROR
begin
  Result := S // ERROR
end;

procedure Untyped(A: Integer; B); // ERROR
begin
  WriteLn(B)
end;

procedure Tick();
bgein // ERROR
  if S = '' then
  begin
    Break // ERROR
  end
end;

begin
  with P do X := 1; // ERROR
  Tick; // ERROR
  goto Done; // ERROR
  var N = 1; // ERROR
  S := 5; // ERROR
  Row[N] := Missing + Count + Letter + Next^.X;
  Untyped(1, 2, 3);
  WriteLn(TBox.Create().Wide);
  match Some(1) of Some(V) WriteLn(V); None: end; // ERROR
  S := 'open; // ERROR
  S := P // ERROR
end.
