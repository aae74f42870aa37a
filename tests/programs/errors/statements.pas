program Statements;
type
  TLight = (Red, Green);
  TPlain = procedure;
var
  N: Integer;
  S: string;
  Lights: set of TLight;
  Plain: TPlain;

procedure Outer();
var Local: Integer;
  procedure Nested(); begin Local := 1 end;
begin
  Plain := @Nested // ERROR
end;

procedure Narrow(var Value: Int64); begin end;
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
  Include(Lights, 9); // ERROR
  Narrow(N); // ERROR
  Whole(2.5); // ERROR
  Unknown(X -> // ERROR
    X + AlsoUnknown); // ERROR
  Unknown := X -> begin // ERROR
    Result := X.Anything;
    S := 1 // ERROR
  end
end.
