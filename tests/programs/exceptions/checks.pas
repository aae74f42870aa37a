program Checks;

type
  IThing = interface procedure Act(); end;
  TThing = class(IThing)
    Size: Int;
    procedure Act(); begin end;
  end;
  TOther = class end;
  TAction = reference to procedure();

var
  Fixed: array[-2..2] of Int;
  Open: array of Int;
  Text: string;
  Thing: TThing;
  Face: IThing;
  Meta: class of TThing;
  Method: procedure() of object;
  Plain: procedure();
  Closure: TAction;
  P: ^Int;
  N: Int;
  X: Double;

procedure Attempt(Action: TAction);
begin
  try
    Action();
    WriteLn('passed')
  except
    on E: Exception do WriteLn(E.ClassName)
  end
end;

function At(const A: array of Int; I: Int): Int; begin Result := A[I] end;

begin
  N := 3;
  Text := 'abc';
  Attempt(procedure begin Fixed[N] := 1 end);
  Attempt(procedure begin Fixed[-N] := 1 end);
  Attempt(procedure begin Fixed[1 - N] := 1 end);
  Attempt(procedure begin WriteLn(Open[0]) end);
  Attempt(procedure begin Text[N] := 'x' end);
  Attempt(procedure begin At([1, 2], -1) end);
  Attempt(procedure begin P := @Open[0]; P := Pointer(@Text[N]); P := nil end);
  Attempt(procedure begin P := @Open[1] end);
  Attempt(procedure begin Thing.Size := 1 end);
  Attempt(procedure begin Thing.Act() end);
  Attempt(procedure begin Face.Act() end);
  Attempt(procedure begin Meta.Create() end);
  Attempt(procedure begin Method() end);
  Attempt(procedure begin Plain() end);
  Attempt(procedure begin Closure() end);
  Attempt(procedure begin P^ := 1 end);
  Attempt(procedure begin Thing.Free() end);
  Attempt(procedure begin WriteLn(1 mod (N - 3)) end);
  Attempt(procedure begin Thing := TObject(TOther.Create()) as TThing end);
  Attempt(procedure begin Face := TOther.Create() as IThing end);
  X := 1e19;
  Attempt(procedure begin WriteLn(Trunc(X)) end);
  Attempt(procedure begin WriteLn(Round((X - X) / (X - X))) end);
  X := -9223372036854775808.0;
  Attempt(procedure begin WriteLn(Floor(X)) end);
  Attempt(procedure begin Assert(N = 4, 'N is ' + IntToStr(N)) end)
end.
