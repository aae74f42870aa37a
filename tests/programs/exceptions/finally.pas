// Every way into and out of a finally block or a handler.
program FinallyPaths;

type
  ENoisy = class(Exception)
    destructor Destroy(); override; begin WriteLn('free ', Message) end;
  end;

function Leaves(How: Int): string;
begin
  Result := 'start';
  for var I := 1 to 2 do
    try
      try
        var S := 'pass ' + IntToStr(I);
        case How of
          1: Break;
          2: Continue;
          3: Exit(S);
          4: raise ENoisy.Create(S);
        end;
        Write('body ')
      finally
        Write('inner ')
      end
    finally
      Write('outer ')
    end;
  Result := 'end'
end;

function Swallows(): Int;
begin
  for var I := 1 to 3 do
    try
      raise ENoisy.Create('swallowed ' + IntToStr(I))
    finally
      if I = 1 then Continue;
      Exit(I)
    end
end;

procedure Replaces();
begin
  try raise ENoisy.Create('first') finally raise ENoisy.Create('second') end
end;

procedure RaisesAgain();
begin
  try
    raise ENoisy.Create('outer')
  except
    try raise ENoisy.Create('inner') except WriteLn('caught inner') end;
    raise
  end
end;

function FromHandler(): string;
begin
  try
    try raise ENoisy.Create('passes') except on ERangeError do WriteLn('wrong') end
  except
    on EDivByZero do WriteLn('wrong');
    on E: ENoisy do Exit(E.Message);
  end
end;

begin
  for var How := 0 to 4 do
    try WriteLn(Leaves(How)) except on E: Exception do WriteLn('caught ', E.Message) end;
  WriteLn(Swallows());
  try Replaces() except on E: Exception do WriteLn('caught ', E.Message) end;
  try RaisesAgain() except on E: Exception do WriteLn('caught ', E.Message) end;
  WriteLn(FromHandler())
end.
