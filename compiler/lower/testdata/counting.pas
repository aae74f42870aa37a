unit Counting;

interface

type
  TItem = class
    Name: string;
  end;

var
  Global: string;
  Use: procedure(const S: string);

procedure PassesLocals(const A: string; B: string);
procedure PassesField(Item: TItem);
function OnlyReads(Item: TItem): Int;
function Moves(): TItem;
procedure Appends(Item: TItem; N: Int);
procedure Prepends();
function ComparesWithConstants(const S: string): Boolean;
procedure Unwinds(N: Int);

implementation

// PassesLocals has 0: retain
procedure PassesLocals(const A: string; B: string);
begin
  var C := A + B;
  Use(A);
  Use(B);
  Use(C)
end;

// PassesField has 1: retain
procedure PassesField(Item: TItem);
begin
  Use(Item.Name)
end;

// OnlyReads has 0: retain
function OnlyReads(Item: TItem): Int;
begin
  Result := Pos(Global, Item.Name) + Length(Global) + Ord(Global = Item.Name)
end;

// Moves has 0: retain
function Moves(): TItem;
begin
  Result := TItem.Create();
  Result.Name := IntToStr(1)
end;

// Appends has 0: Concat|retain
// Appends has 1: AppendAll
// Appends has 1: AppendByte
procedure Appends(Item: TItem; N: Int);
begin
  Item.Name := Item.Name + Global + IntToStr(N);
  Global := Global + Chr(N)
end;

// Prepends has 1: Concat
// Prepends has 0: Append
procedure Prepends();
begin
  Global := '<' + Global + '>'
end;

// ComparesWithConstants has 0: call
function ComparesWithConstants(const S: string): Boolean;
begin
  Result := (S = '') or (S = 'a constant')
end;

// Unwinds has 3: release
procedure Unwinds(N: Int);
var S: string;
begin
  S := IntToStr(N);
  Use(S);
  Use(S);
  if N > 0 then Exit;
  Use(S)
end;

end.
