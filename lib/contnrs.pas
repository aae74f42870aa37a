// An untyped list of objects. TList<T> in Generics.Collections does the same job without casts.
unit Contnrs;

interface

type
  // Visits a TObjectList in for..in.
  TObjectListEnumerator = record
  private
    FList: TObjectList;
    FIndex: Int;
  public
    function MoveNext: Boolean;
    function GetCurrent: Pointer;
    // Lets go of the list, as the end of the variable's life does.
    procedure Free;
    property Current: Pointer read GetCurrent;
  end;

  // A list that keeps its objects alive. Items are typed Pointer, so that they convert to any class.
  TObjectList = class
  private
    FItems: array of TObject;
    FExtracted: TObject;
    function GetCount: Int;
  public
    // OwnsObjects changes nothing: an object lives as long as something refers to it.
    constructor Create(OwnsObjects: Boolean = True);
    // Appends an object and gives its index.
    function Add(Item: Pointer): Int;
    // Read and write Items.
    function Get(Index: Int): Pointer;
    procedure Put(Index: Int; Item: Pointer);
    // The first index of Item, or -1.
    function IndexOf(Item: Pointer): Int;
    // Removes the object at Index.
    procedure Delete(Index: Int);
    // Removes the first Item, and gives its index or -1.
    function Remove(Item: Pointer): Int;
    // Removes Item and gives it, or nil. The list keeps it alive until the next Extract, so store it.
    function Extract(Item: Pointer): Pointer;
    // Removes every object.
    procedure Clear;
    // Serves for..in.
    function GetEnumerator: TObjectListEnumerator;
    // The number of objects.
    property Count: Int read GetCount;
    // The objects, from 0. A bad index raises EListError.
    property Items[Index: Int]: Pointer read Get write Put; default;
  end;

implementation

uses Internal.Checks;

function TObjectListEnumerator.MoveNext: Boolean;
begin
  Inc(FIndex);
  Result := FIndex < FList.Count;
end;

procedure TObjectListEnumerator.Free;
begin
  FList := nil;
end;

function TObjectListEnumerator.GetCurrent: Pointer;
begin
  Result := FList[FIndex];
end;

constructor TObjectList.Create(OwnsObjects: Boolean);
begin
end;

function TObjectList.Add(Item: Pointer): Int;
begin
  Result := Count;
  Insert(TObject(Item), FItems, Result);
end;

function TObjectList.Get(Index: Int): Pointer;
begin
  CheckIndex(Index, Count);
  Result := Pointer(FItems[Index]);
end;

procedure TObjectList.Put(Index: Int; Item: Pointer);
begin
  CheckIndex(Index, Count);
  FItems[Index] := TObject(Item);
end;

function TObjectList.IndexOf(Item: Pointer): Int;
begin
  for var I := 0 to Count - 1 do
    if Get(I) = Item then Exit(I);
  Result := -1;
end;

procedure TObjectList.Delete(Index: Int);
begin
  // Holding the object delays its destructor until the list is whole again.
  var Removed := TObject(Get(Index));
  System.Delete(FItems, Index, 1);
  Removed.Free();
end;

function TObjectList.Remove(Item: Pointer): Int;
begin
  Result := IndexOf(Item);
  if Result >= 0 then Delete(Result);
end;

function TObjectList.Extract(Item: Pointer): Pointer;
begin
  var Index := IndexOf(Item);
  if Index < 0 then Exit(nil);
  var Extracted := FItems[Index];
  Delete(Index);
  FExtracted := Extracted;
  Result := Item;
end;

procedure TObjectList.Clear;
begin
  FItems := nil;
end;

function TObjectList.GetCount: Int;
begin
  Result := Length(FItems);
end;

function TObjectList.GetEnumerator: TObjectListEnumerator;
begin
  Result.FList := Self;
  Result.FIndex := -1;
end;

end.
