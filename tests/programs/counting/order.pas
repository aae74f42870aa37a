// When objects die.
program Order;

type
  TItem = class
    Name: string;
    constructor Create(const AName: string); begin Name := AName end;
    destructor Destroy(); override; begin WriteLn('destroy ', Name) end;
  end;
  TPair = class(TItem)
    First, Second: TItem;
    [Weak] Seen: TItem;
    [Unretained] Known: TItem;
  end;
  TFailing = class(TItem)
    constructor Create(); begin inherited Create('half made'); raise Exception.Create('no') end;
  end;
  TListener = class(TItem)
    Callback: reference to procedure();
    procedure Listen();
    begin
      Callback := procedure [Weak Self] begin WriteLn('alive: ', Self <> nil) end
    end;
  end;

var Early, Late: TItem;

function Named(const Name: string): TItem; begin Result := TItem.Create(Name) end;

procedure Locals();
var A, B: TItem;
begin
  B := Named('b');
  A := Named('a');
  begin
    var C := Named('c');
  end;
  WriteLn(Named('temporary').Name);
  Named('discarded');
  if (Named('left') <> nil) and (Named('right') <> nil) then WriteLn('tested')
end;

procedure Fields();
var P: TPair; Other: TItem;
begin
  P := TPair.Create('pair');
  P.Second := Named('second');
  P.First := Named('first');
  Other := Named('other');
  P.Seen := Other;
  P.Known := P.First;
  WriteLn(P.Seen.Name, ' ', P.Known.Name);
  Other.Free();
  WriteLn(P.Seen = nil)
end;

procedure WeakSelf();
var L: TListener; Callback: reference to procedure();
begin
  L := TListener.Create('listener');
  L.Listen();
  Callback := L.Callback;
  Callback();
  L := nil;
  Callback()
end;

begin
  Late := Named('late');
  Early := Named('early');
  Locals();
  Fields();
  WeakSelf();
  try TFailing.Create() except on E: Exception do WriteLn(E.Message) end;
  WriteLn('end')
end.
