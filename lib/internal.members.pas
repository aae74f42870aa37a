// Named values in order: a JSON object's members, or an XML element's attributes.
unit Internal.Members;

interface

uses Generics.Collections;

type
  // Items are known by serial numbers, which rise along the list, so that a removal renumbers nothing.
  TMemberIndex = class
    Serials: TList<Int>;
    // The serial number of the first item with each name.
    Firsts: TDictionary<string, Int>;
    Removed: Int;
    constructor Create;
    function IndexOf(const Name: string): Int;
  end;

  // Where a name is repeated, the first is found. Reading changes nothing, so threads may share one.
  TMembers<T> = record
  private
    FItems: array of TPair<string, T>;
    FCount: Int;
    // A short list has no index.
    FIndex: TMemberIndex;
    [NoInline] procedure IndexNewItems;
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

uses Internal.Arrays, Internal.Checks, Math;

const
  ShortList = 32;

constructor TMemberIndex.Create;
begin
  Serials := TList<Int>.Create();
  Firsts := TDictionary<string, Int>.Create();
end;

function TMemberIndex.IndexOf(const Name: string): Int;
var
  Serial: Int;
begin
  if not Firsts.TryGetValue(Name, Serial) then Exit(-1);
  if Removed = 0 then Exit(Serial);
  Serials.BinarySearch(Serial, (A, B) -> CompareValue(A, B), Result);
end;

procedure TMembers<T>.IndexNewItems;
begin
  if FIndex = nil then FIndex := TMemberIndex.Create();
  for var I := FIndex.Serials.Count to FCount - 1 do
  begin
    FIndex.Serials.Add(I + FIndex.Removed);
    if not FIndex.Firsts.ContainsKey(FItems[I].Key) then FIndex.Firsts[FItems[I].Key] := FIndex.Serials[I];
  end;
end;

function TMembers<T>.Add(const Name: string; const Value: T): Int;
begin
  Result := FCount;
  if Result = Length(FItems) then SetLength(FItems, 2 * Result + 4);
  FItems[Result].Key := Name;
  FItems[Result].Value := Value;
  Inc(FCount);
  if (FCount > ShortList) or (FIndex <> nil) then IndexNewItems();
end;

function TMembers<T>.IndexOf(const Name: string): Int;
begin
  if FIndex <> nil then Exit(FIndex.IndexOf(Name));
  for var I := 0 to FCount - 1 do
    if FItems[I].Key = Name then Exit(I);
  Result := -1;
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
  var WasFirst := IndexOf(Name) = Index;
  RemoveItem<TPair<string, T>>(FItems, Index, FCount);
  Dec(FCount);
  if FIndex = nil then Exit;
  FIndex.Serials.Delete(Index);
  Inc(FIndex.Removed);
  if not WasFirst then Exit;
  FIndex.Firsts.Remove(Name);
  if FIndex.Firsts.Count = FCount then Exit;
  for var I := Index to FCount - 1 do
    if FItems[I].Key = Name then
    begin
      FIndex.Firsts[Name] := FIndex.Serials[I];
      Exit;
    end;
end;

procedure TMembers<T>.Clear;
begin
  FCount := 0;
  FIndex := nil;
  FItems := nil;
end;

end.
