program Statements;
type
  TLight = (Red, Green);
  TPlain = procedure;
  TTwin = variant Both(X: Integer; X: string); end; // ERROR
  TBare = class
    property Nothing: Integer; // ERROR
    procedure Step();
  end;
  TCell = record procedure Clear(); begin end; end;
  TUnused<T> = class procedure Put(Item: T); end;
var
  N: Integer;
  S: string;
  Lights: set of TLight;
  Plain: TPlain;
  Digit: 1..9;

static procedure TBare.Step(); begin end; // ERROR
procedure TUnused<T>.Put(Item: T; Count: Integer); begin end; // ERROR

procedure Outer();
var Local: Integer;
  procedure Nested(); begin Local := 1 end;
begin
  Plain := @Nested // ERROR
end;

procedure Narrow(var Value: Int64); begin end;
procedure Apply<T, U>(Value: T; Change: reference to function(X: T): U); begin end;
procedure Whole(Value: Integer); begin end;

begin
  case N of
    1..5, 9: ;
    6, 7: ;
    3: ; // ERROR
    8..10: ; // ERROR
    N, N: ;
  end;
  case S of
    'a', '': ;
    'a': ; // ERROR
  end;
  for Digit := 1 to 0 do;
  for Digit := 0 to 9 do; // ERROR
  var Cell: TCell;
  var Method: procedure of object := @Cell.Clear; // ERROR
  Include(Lights, 9); // ERROR
  Narrow(N); // ERROR
  Whole(2.5); // ERROR
  Apply(1, X ->
    X.Missing); // ERROR
  Unknown(X -> // ERROR
    X + AlsoUnknown); // ERROR
  Unknown := X -> begin // ERROR
    Result := X.Anything;
    S := 1 // ERROR
  end
end.
