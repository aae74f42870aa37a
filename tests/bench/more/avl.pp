{ A balanced search tree: stresses recursion that takes and returns counted references. }
program avl;
{$mode delphi}{$H+}

type
  TNode = class
    Key, Height: Integer;
    Left, Right: TNode;
    destructor Destroy; override;
  end;

var
  Seed: Int64 = 42;

function NextRandom(Limit: Integer): Integer;
begin
  Seed := (Seed * 1103515245 + 12345) and $7FFFFFFF;
  Result := Integer((Seed * Limit) shr 31);
end;

destructor TNode.Destroy;
begin
  Left.Free;
  Right.Free;
end;

function HeightOf(Node: TNode): Integer;
begin
  if Node = nil then Result := 0 else Result := Node.Height;
end;

procedure Update(Node: TNode);
begin
  if HeightOf(Node.Left) > HeightOf(Node.Right) then
    Node.Height := HeightOf(Node.Left) + 1
  else
    Node.Height := HeightOf(Node.Right) + 1;
end;

function RotateRight(Node: TNode): TNode;
begin
  Result := Node.Left;
  Node.Left := Result.Right;
  Result.Right := Node;
  Update(Node);
  Update(Result);
end;

function RotateLeft(Node: TNode): TNode;
begin
  Result := Node.Right;
  Node.Right := Result.Left;
  Result.Left := Node;
  Update(Node);
  Update(Result);
end;

function Put(Node: TNode; Key: Integer): TNode;
var
  Balance: Integer;
begin
  if Node = nil then
  begin
    Result := TNode.Create();
    Result.Key := Key;
    Result.Height := 1;
    Exit;
  end;
  if Key < Node.Key then
    Node.Left := Put(Node.Left, Key)
  else if Key > Node.Key then
    Node.Right := Put(Node.Right, Key);
  Update(Node);
  Balance := HeightOf(Node.Left) - HeightOf(Node.Right);
  if Balance > 1 then
  begin
    if Key > Node.Left.Key then Node.Left := RotateLeft(Node.Left);
    Exit(RotateRight(Node));
  end;
  if Balance < -1 then
  begin
    if Key < Node.Right.Key then Node.Right := RotateRight(Node.Right);
    Exit(RotateLeft(Node));
  end;
  Result := Node;
end;

function Has(Node: TNode; Key: Integer): Boolean;
begin
  while Node <> nil do
  begin
    if Key = Node.Key then Exit(True);
    if Key < Node.Key then Node := Node.Left else Node := Node.Right;
  end;
  Result := False;
end;

procedure Run;
var
  Root: TNode;
  Pass, I, Found: Integer;
begin
  Found := 0;
  for Pass := 1 to 30 do
  begin
    Root := nil;
    for I := 1 to 10000 do Root := Put(Root, NextRandom(20000));
    for I := 1 to 20000 do
      if Has(Root, NextRandom(20000)) then Inc(Found);
    Inc(Found, Root.Height);
    Root.Free;
  end;
  WriteLn(Found);
end;

begin
  Run();
end.
