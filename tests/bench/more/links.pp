{ Walking, reversing and merging linked lists: stresses counted references in loops. }
program links;
{$mode delphi}{$H+}

type
  TLink = class
    Value: Integer;
    Next: TLink;
  end;
  TChain = class
    Head: TLink;
    Count: Integer;
    procedure Push(Value: Integer);
    procedure Pop;
    procedure Reverse;
    procedure InsertInOrder(Value: Integer);
    function Checksum: Int64;
  end;

var
  Seed: Int64 = 42;

function NextRandom(Limit: Integer): Integer;
begin
  Seed := (Seed * 1103515245 + 12345) and $7FFFFFFF;
  Result := Integer((Seed * Limit) shr 31);
end;

procedure TChain.Push(Value: Integer);
var
  Link: TLink;
begin
  Link := TLink.Create();
  Link.Value := Value;
  Link.Next := Head;
  Head := Link;
  Inc(Count);
end;

procedure TChain.Pop;
var
  Link: TLink;
begin
  Link := Head;
  Head := Link.Next;
  Link.Free();
  Dec(Count);
end;

procedure TChain.Reverse;
var
  Previous, Link, Later: TLink;
begin
  Previous := nil;
  Link := Head;
  while Link <> nil do
  begin
    Later := Link.Next;
    Link.Next := Previous;
    Previous := Link;
    Link := Later;
  end;
  Head := Previous;
end;

procedure TChain.InsertInOrder(Value: Integer);
var
  Link, Before: TLink;
begin
  if (Head = nil) or (Head.Value >= Value) then
  begin
    Push(Value);
    Exit;
  end;
  Before := Head;
  while (Before.Next <> nil) and (Before.Next.Value < Value) do Before := Before.Next;
  Link := TLink.Create();
  Link.Value := Value;
  Link.Next := Before.Next;
  Before.Next := Link;
  Inc(Count);
end;

function TChain.Checksum: Int64;
var
  Link: TLink;
begin
  Result := 0;
  Link := Head;
  while Link <> nil do
  begin
    Result := Result + Link.Value;
    Link := Link.Next;
  end;
end;

procedure Run;
var
  Chain: TChain;
  Pass, I: Integer;
  Sum: Int64;
begin
  Chain := TChain.Create();
  Sum := 0;
  for Pass := 1 to 600 do
  begin
    for I := 1 to 250 do Chain.InsertInOrder(NextRandom(10000));
    for I := 1 to 250 do Chain.Push(I);
    for I := 1 to 30 do
    begin
      Chain.Reverse();
      Sum := Sum + Chain.Checksum() + Chain.Head.Value;
    end;
    while Chain.Count > 0 do Chain.Pop();
  end;
  WriteLn(Sum);
end;

begin
  Run();
end.
