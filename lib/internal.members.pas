// Named values in order: a JSON object's members, or an XML element's attributes.
unit Internal.Members;

interface

uses Generics.Collections;

type
  // Where a name is repeated, the first is found. Reading changes nothing, so threads may share one.
  TMembers<T> = record
  private
    FItems: array of TPair<string, T>;
    FCount: Int;
    // Where each name first is. A short list has none.
    FIndex: TDictionary<string, Int>;
    [NoInline] procedure IndexFrom(Start: Int);
  public
    function Add(const Name: string; const Value: T): Int;
    function IndexOf(const Name: string): Int;
    function NameAt(Index: Int): string;
    function ValueAt(Index: Int): T;
    procedure SetValue(Index: Int; const Value: T);
    procedure RemoveAt(Index: Int);
    procedure Clear;
    property Count: Int read FCount;
  end;

implementation

uses Internal.Checks;

const
  ShortList = 32;

// Brings the index up to date after the items from Start on were added or moved down by one.
procedure TMembers<T>.IndexFrom(Start: Int);
var
  Known: Int;
begin
  if FIndex = nil then
  begin
    FIndex := TDictionary<string, Int>.Create();
    Start := 0;
  end;
  for var I := Start to FCount - 1 do
    if not FIndex.TryGetValue(FItems[I].Key, Known) or (Known > I) then FIndex[FItems[I].Key] := I;
end;

function TMembers<T>.Add(const Name: string; const Value: T): Int;
begin
  Result := FCount;
  if Result = Length(FItems) then SetLength(FItems, 2 * Result + 4);
  FItems[Result].Key := Name;
  FItems[Result].Value := Value;
  Inc(FCount);
  if (FCount > ShortList) or (FIndex <> nil) then IndexFrom(Result);
end;

function TMembers<T>.IndexOf(const Name: string): Int;
begin
  Result := -1;
  if FIndex <> nil then
    FIndex.TryGetValue(Name, Result)
  else
    for var I := 0 to FCount - 1 do
      if FItems[I].Key = Name then Exit(I);
end;

function TMembers<T>.NameAt(Index: Int): string;
begin
  CheckIndex(Index, FCount);
  Result := FItems[Index].Key;
end;

function TMembers<T>.ValueAt(Index: Int): T;
begin
  CheckIndex(Index, FCount);
  Result := FItems[Index].Value;
end;

procedure TMembers<T>.SetValue(Index: Int; const Value: T);
begin
  FItems[Index].Value := Value;
end;

procedure TMembers<T>.RemoveAt(Index: Int);
begin
  var Name := NameAt(Index);
  SetLength(FItems, FCount);
  Delete(FItems, Index, 1);
  Dec(FCount);
  if FIndex = nil then Exit;
  if FIndex[Name] = Index then FIndex.Remove(Name);
  IndexFrom(Index);
end;

procedure TMembers<T>.Clear;
begin
  FCount := 0;
  FIndex := nil;
  FItems := nil;
end;

end.
