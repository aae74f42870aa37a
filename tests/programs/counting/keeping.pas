// A variable keeps its object or string alive, whoever else lets go of it.
program Keeping;

type
  TChild = class
    destructor Destroy(); override; begin WriteLn('child goes') end;
  end;
  TOwner = class
    Child: TChild;
    destructor Destroy(); override; begin Child.Free(); WriteLn('owner goes') end;
  end;
  TThing = class
    N: Integer;
    destructor Destroy(); override; begin WriteLn('thing goes'); N := -1 end;
    procedure Close();
  end;
  THolder = class
    [Unretained] Thing: TThing;
  end;
  TEvent = procedure() of object;

var Only: TThing; OnlyText: string;

function Family(): TOwner; begin Result := TOwner.Create(); Result.Child := TChild.Create() end;

procedure ChildOutlivesItsOwner();
var Owner: TOwner; Child: TChild;
begin
  Owner := Family();
  Child := Owner.Child
end;

procedure TThing.Close();
var Keep: TThing;
begin
  Keep := Self;
  Only := nil;
  WriteLn('closing ', Keep.N)
end;

procedure Callback(Data: Pointer);
var Keep: TThing;
begin
  Keep := TThing(Data);
  Only := nil;
  WriteLn('called with ', Keep.N)
end;

procedure TextCallback(Data: Pointer);
var Keep: string;
begin
  Keep := string(Data);
  OnlyText := '';
  OnlyText := StringOfChar('b', 5);
  WriteLn('called with ', Keep)
end;

procedure Make(); begin Only := TThing.Create(); Only.N := 7 end;

var Event: TEvent; Holder: THolder;
begin
  ChildOutlivesItsOwner();
  Make();
  Callback(Pointer(Only));
  Make();
  Event := @Only.Close;
  Event();
  Make();
  Holder := THolder.Create();
  Holder.Thing := Only;
  Holder.Thing.Close();
  OnlyText := StringOfChar('a', 5);
  TextCallback(Pointer(OnlyText))
end.
