// Deep structures, weak references, and destructors that run while an exception is on its way.
program Destruction;

type
  TNest = record
    Inner: array of TNest;
  end;

  TLink = class
    Next: TLink;
    [Weak] Back: TLink;
    destructor Destroy; override;
  end;

  TFussy = class
    destructor Destroy; override;
  end;

var
  Destroyed, SawBack: Int;

destructor TLink.Destroy;
begin
  Inc(Destroyed);
  if Back <> nil then
    Inc(SawBack);
  Next.Free();
end;

destructor TFussy.Destroy;
begin
  try
    raise ERangeError.Create('inner');
  except
    WriteLn('destructor caught ', CurrentExceptionMessage());
  end;
end;

procedure DropChain;
var
  Head, Link: TLink;
begin
  for var I := 1 to 300000 do
  begin
    Link := TLink.Create();
    Link.Next := Head;
    if Head <> nil then
      Head.Back := Link;
    Head := Link;
  end;
  WriteLn(Head.Next.Back = Head);
  Link := nil;
  Head := nil;
  WriteLn(Destroyed, ' ', SawBack);
end;

procedure DropNest;
var
  Nest, Outer: TNest;
begin
  for var I := 1 to 300000 do
  begin
    Outer.Inner := [Nest];
    Nest := Outer;
  end;
end;

procedure Fail;
var
  Fussy: TFussy;
begin
  Fussy := TFussy.Create();
  raise Exception.Create('outer');
end;

begin
  DropChain();
  DropNest();
  try
    Fail();
  except
    WriteLn('caught ', CurrentExceptionMessage());
  end;
  WriteLn('[', CurrentExceptionMessage(), ']');
end.
