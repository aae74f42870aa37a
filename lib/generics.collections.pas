// Lists, stacks, queues, sets and dictionaries. A bad index, a missing key or taking from an empty
// collection raises EListError. None of them locks, so threads that change one must take turns.
unit Generics.Collections;

{$R-}

interface

uses Functional, Internal.Hashing;

type
  // Visits a list's items in for..in, leaving out any that are added meanwhile.
  TListEnumerator<T> = record
  private
    FList: TList<T>;
    FIndex, FStop: Int;
  public
    function MoveNext: Boolean;
    function GetCurrent: T;
    // Lets go of the list, as the end of the variable's life does.
    procedure Free;
    property Current: T read GetCurrent;
  end;

  // A growing array.
  TList<T> = class
  private
    FItems: array of T;
    FCount: Int;
    [NoInline] [Cold] procedure Grow;
    procedure SortBy<TOrder>(const Order: TOrder);
  public
    // Appends an item.
    procedure Add(Value: T);
    // Appends several items.
    procedure AddRange(const Values: array of T);
    // Puts an item at Index, which may be Count, and moves the later ones up.
    procedure Insert(Index: Int; Value: T);
    // Removes the item at Index, and moves the later ones down.
    procedure Delete(Index: Int);
    // Removes the first item that equals Value, and gives its index or -1.
    function Remove(const Value: T): Int;
    // Removes every item.
    procedure Clear;
    // Swaps two items.
    procedure Exchange(A, B: Int);
    // Turns the list back to front.
    procedure Reverse;
    // Read and write Items.
    function Get(Index: Int): T;
    procedure SetItem(Index: Int; Value: T);
    // The item at either end.
    function First: T;
    function Last: T;
    // The index of the first item that equals Value, or -1.
    function IndexOf(const Value: T): Int;
    // Whether an item equals Value.
    function Contains(const Value: T): Boolean;
    // Whether Count is 0.
    function IsEmpty: Boolean;
    // A new list of what Convert makes of each item.
    function Map<R>(Convert: TFunc<T, R>): TList<R>;
    // A new list of the items that pass Test.
    function Where(Test: TPredicate<T>): TList<T>;
    // Combines the items one by one with a total that starts as Initial.
    function Reduce<R>(Initial: R; Combine: TFunc2<R, T, R>): R;
    // Calls Action with each item.
    procedure ForEach(Action: TAction<T>);
    // Whether some item passes Test.
    function Any(Test: TPredicate<T>): Boolean;
    // Whether every item passes Test.
    function All(Test: TPredicate<T>): Boolean;
    // The first item that passes Test.
    function Find(Test: TPredicate<T>): TOption<T>; overload;
    function Find(Test: TPredicate<T>; out Value: T): Boolean; overload;
    // Sorts by < or by Compare, in n log n time. Equal items keep their order, and if Compare raises
    // the list is unchanged.
    procedure Sort; overload;
    procedure Sort(Compare: TComparison<T>); overload;
    // Looks for Value in a list sorted by Compare. Index is where it first is, or where it belongs.
    function BinarySearch(Value: T; Compare: TComparison<T>; out Index: Int): Boolean; overload;
    function BinarySearch(Value: T; Compare: TComparison<T>; out Index: Integer): Boolean; overload;
    // A new list of Values.
    static function From(const Values: array of T): TList<T>;
    // Serves for..in.
    function GetEnumerator: TListEnumerator<T>;
    // The number of items.
    property Count: Int read FCount;
    // The items, from 0.
    property Items[Index: Int]: T read Get write SetItem; default;
  end;

  // Last in, first out.
  TStack<T> = class
  private
    FItems: array of T;
    FCount: Int;
  public
    // Puts an item on top.
    procedure Push(Value: T);
    // Removes the top item and gives it.
    function Pop: T;
    // The top item.
    function Peek: T;
    // Removes every item.
    procedure Clear;
    // Whether Count is 0.
    function IsEmpty: Boolean;
    // The number of items.
    property Count: Int read FCount;
  end;

  // First in, first out.
  TQueue<T> = class
  private
    // A ring whose length is a power of two.
    FItems: array of T;
    FHead, FCount: Int;
    [NoInline] [Cold] procedure Grow;
  public
    // Puts an item at the back.
    procedure Enqueue(Value: T);
    // Removes the front item and gives it.
    function Dequeue: T;
    // The front item.
    function Peek: T;
    // Removes every item.
    procedure Clear;
    // Whether Count is 0.
    function IsEmpty: Boolean;
    // The number of items.
    property Count: Int read FCount;
  end;

  // Visits a set's members in for..in.
  TSetEnumerator<T> = record
  private
    FSet: TSet<T>;
    FCursor: THashCursor;
    function GetCurrent: T;
  public
    function MoveNext: Boolean;
    property Current: T read GetCurrent;
  end;

  // A hashed set, whose members are compared and visited as a dictionary's keys are.
  TSet<T> = class
  private
    FTable: THashTable<T, Boolean>;
    function GetCount: Int;
  public
    // Makes Value a member, and tells whether it is a new one.
    function Add(Value: T): Boolean;
    // Makes Value a member.
    procedure Include(Value: T);
    // Removes Value, if it is a member.
    procedure Exclude(Value: T);
    // Whether Value is a member.
    function Contains(const Value: T): Boolean;
    // How many members were added before Value, or -1.
    function IndexOf(const Value: T): Int;
    // Removes every member.
    procedure Clear;
    // Whether Count is 0.
    function IsEmpty: Boolean;
    // A new set of Values.
    static function From(const Values: array of T): TSet<T>;
    // Serves for..in.
    function GetEnumerator: TSetEnumerator<T>;
    // The number of members.
    property Count: Int read GetCount;
  end;

  // What the dictionaries have in common. TDictionary describes the methods.
  IMap<K, V> = interface
    procedure Add(Key: K; Value: V);
    function TryGetValue(const Key: K; var Value: V): Boolean;
    function ContainsKey(const Key: K): Boolean;
    procedure Remove(const Key: K);
    function GetCount: Integer;
  end;

  // An entry of a dictionary.
  TPair<K, V> = record
    Key: K;
    Value: V;
  end;

  // Visits a dictionary's entries in for..in.
  TPairEnumerator<K, V> = record
  private
    FMap: TDictionary<K, V>;
    FCursor: THashCursor;
    function GetCurrent: TPair<K, V>;
  public
    function MoveNext: Boolean;
    property Current: TPair<K, V> read GetCurrent;
  end;

  // A dictionary's keys, for indexing or for..in.
  TKeyView<K, V> = record
  private
    FPairs: TPairEnumerator<K, V>;
    function Get(Index: Int): K;
    function GetCurrent: K;
  public
    function GetEnumerator: TKeyView<K, V>;
    function MoveNext: Boolean;
    property Current: K read GetCurrent;
    property Items[Index: Int]: K read Get; default;
  end;

  // A dictionary's values, for indexing or for..in.
  TValueView<K, V> = record
  private
    FPairs: TPairEnumerator<K, V>;
    function Get(Index: Int): V;
    function GetCurrent: V;
  public
    function GetEnumerator: TValueView<K, V>;
    function MoveNext: Boolean;
    property Current: V read GetCurrent;
    property Items[Index: Int]: V read Get; default;
  end;

  // A hash table that keeps its entries in the order in which they were added. A key may have any type:
  // strings and records are compared by content, and objects by identity. A for..in loop may change it,
  // though it may then miss the entries that it adds. One turn that adds a great many between removals
  // raises EListError.
  TDictionary<K, V> = class(IMap<K, V>)
  private
    FTable: THashTable<K, V>;
    procedure AddAll(const NewKeys: array of K; const NewValues: array of V);
    function GetSize: Int;
    function GetKeys: TKeyView<K, V>;
    function GetValues: TValueView<K, V>;
  public
    // Gives Key a value, in place of any that it had. The three are the same.
    procedure Add(Key: K; Value: V);
    procedure AddOrSetValue(Key: K; Value: V);
    procedure SetItem(Key: K; Value: V);
    // Key's value. There must be one.
    function GetItem(const Key: K): V;
    // Key's value, if it has one.
    function Find(const Key: K): TOption<V>;
    // Copies Key's value if it has one, and otherwise leaves Value alone.
    function TryGetValue(const Key: K; var Value: V): Boolean;
    // Whether Key has a value.
    function ContainsKey(const Key: K): Boolean;
    // Removes Key's entry, if it has one.
    procedure Remove(const Key: K);
    // Removes every entry.
    procedure Clear;
    // The key or value at a position, and Key's position or -1. After a removal these rearrange the table,
    // so threads must take turns at them too.
    function GetKey(Index: Int): K;
    function GetValue(Index: Int): V;
    function FindKey(const Key: K): Int;
    // Count, for IMap.
    function GetCount: Integer;
    // Whether Count is 0.
    function IsEmpty: Boolean;
    // A new dictionary that pairs keys with values, as far as the shorter array goes.
    static function From(const NewKeys: array of K; const NewValues: array of V): TDictionary<K, V>;
    // Serves for..in, which gives a TPair for each entry.
    function GetEnumerator: TPairEnumerator<K, V>;
    // The number of entries.
    property Count: Int read GetSize;
    // The values by key. Writing adds the key if need be.
    property Items[Key: K]: V read GetItem write SetItem; default;
    // The keys and the values, in order.
    property Keys: TKeyView<K, V> read GetKeys;
    property Values: TValueView<K, V> read GetValues;
  end;

  // A dictionary whose name says that its order matters.
  TOrderedDictionary<K, V> = class(TDictionary<K, V>)
    // A new dictionary that pairs keys with values, as far as the shorter array goes.
    static function From(const NewKeys: array of K; const NewValues: array of V): TOrderedDictionary<K, V>;
  end;

implementation

uses Core.Bytes, Internal.Arrays, Internal.Checks, Internal.Sorting;

const
  SmallestCapacity = 4;

function TListEnumerator<T>.MoveNext: Boolean;
begin
  Inc(FIndex);
  Result := (FIndex < FStop) and (FIndex < FList.FCount);
end;

procedure TListEnumerator<T>.Free;
begin
  FList := nil;
end;

function TListEnumerator<T>.GetCurrent: T;
begin
  Result := FList.Get(FIndex);
end;

static function TList<T>.From(const Values: array of T): TList<T>;
begin
  Result := TList<T>.Create();
  Result.AddRange(Values);
end;

procedure TList<T>.Grow;
begin
  SetLength(FItems, 2 * FCount + SmallestCapacity);
end;

procedure TList<T>.Add(Value: T);
begin
  if FCount = Length(FItems) then Grow();
  var Index := FCount;
  FItems[Index] := Value;
  FCount := Index + 1;
end;

procedure TList<T>.AddRange(const Values: array of T);
begin
  for var Value in Values do Add(Value);
end;

procedure TList<T>.Insert(Index: Int; Value: T);
begin
  if Index <> FCount then CheckIndex(Index, FCount);
  if FCount = Length(FItems) then Grow();
  MoveBytes(@FItems[Index], @FItems[Index + 1], (FCount - Index) * SizeOf(T));
  FillBytes(@FItems[Index], SizeOf(T), 0);
  FItems[Index] := Value;
  Inc(FCount);
end;

procedure TList<T>.Delete(Index: Int);
var
  // Holding the item delays its destructor until the list is whole again.
  Removed: T;
begin
  Removed := Get(Index);
  RemoveItem<T>(FItems, Index, FCount);
  Dec(FCount);
end;

function TList<T>.Remove(const Value: T): Int;
begin
  Result := IndexOf(Value);
  if Result >= 0 then Delete(Result);
end;

procedure TList<T>.Clear;
begin
  FCount := 0;
  FItems := nil;
end;

procedure TList<T>.Exchange(A, B: Int);
begin
  var Held: T := Get(A);
  FItems[A] := Get(B);
  FItems[B] := Held;
end;

procedure TList<T>.Reverse;
begin
  for var I := 0 to FCount div 2 - 1 do Exchange(I, FCount - 1 - I);
end;

function TList<T>.Get(Index: Int): T;
begin
  CheckIndex(Index, FCount);
  Result := FItems[Index];
end;

procedure TList<T>.SetItem(Index: Int; Value: T);
begin
  CheckIndex(Index, FCount);
  FItems[Index] := Value;
end;

function TList<T>.First: T;
begin
  Result := Get(0);
end;

function TList<T>.Last: T;
begin
  Result := Get(FCount - 1);
end;

function TList<T>.IndexOf(const Value: T): Int;
begin
  for var I := 0 to FCount - 1 do
    if Get(I) = Value then Exit(I);
  Result := -1;
end;

function TList<T>.Contains(const Value: T): Boolean;
begin
  Result := IndexOf(Value) >= 0;
end;

function TList<T>.IsEmpty: Boolean;
begin
  Result := FCount = 0;
end;

function TList<T>.Map<R>(Convert: TFunc<T, R>): TList<R>;
begin
  Result := TList<R>.Create();
  for var Item in Self do Result.Add(Convert(Item));
end;

function TList<T>.Where(Test: TPredicate<T>): TList<T>;
begin
  Result := TList<T>.Create();
  for var Item in Self do
    if Test(Item) then Result.Add(Item);
end;

function TList<T>.Reduce<R>(Initial: R; Combine: TFunc2<R, T, R>): R;
begin
  Result := Initial;
  for var Item in Self do Result := Combine(Result, Item);
end;

procedure TList<T>.ForEach(Action: TAction<T>);
begin
  for var Item in Self do Action(Item);
end;

function TList<T>.Any(Test: TPredicate<T>): Boolean;
begin
  for var Item in Self do
    if Test(Item) then Exit(True);
end;

function TList<T>.All(Test: TPredicate<T>): Boolean;
begin
  for var Item in Self do
    if not Test(Item) then Exit(False);
  Result := True;
end;

function TList<T>.Find(Test: TPredicate<T>): TOption<T>;
var
  Value: T;
begin
  if Find(Test, Value) then Result := Some(Value);
end;

function TList<T>.Find(Test: TPredicate<T>; out Value: T): Boolean;
begin
  for var Item in Self do
    if Test(Item) then
    begin
      Value := Item;
      Exit(True);
    end;
end;

// Sorts a copy, so that a comparison can safely read the list or raise.
procedure TList<T>.SortBy<TOrder>(const Order: TOrder);
var
  Sorter: TSorter<T, TOrder>;
begin
  var Sorted := Copy(FItems, 0, FCount);
  Sorter.Order := Order;
  Sorter.Sort(Sorted);
  FCount := Length(Sorted);
  FItems := Sorted;
end;

procedure TList<T>.Sort;
var
  Order: TNaturalOrder<T>;
begin
  SortBy(Order);
end;

procedure TList<T>.Sort(Compare: TComparison<T>);
var
  Order: TComparedOrder<T, TComparison<T>>;
begin
  Order.Compare := Compare;
  SortBy(Order);
end;

function TList<T>.BinarySearch(Value: T; Compare: TComparison<T>; out Index: Int): Boolean;
begin
  var Start := 0;
  var Stop := FCount;
  while Start < Stop do
  begin
    var Middle := (Start + Stop) shr 1;
    var Difference := Compare(Get(Middle), Value);
    if Difference < 0 then Start := Middle + 1 else Stop := Middle;
    if Difference = 0 then Result := True;
  end;
  Index := Start;
end;

function TList<T>.BinarySearch(Value: T; Compare: TComparison<T>; out Index: Integer): Boolean;
var
  Place: Int;
begin
  Result := BinarySearch(Value, Compare, Place);
  Index := Place;
end;

function TList<T>.GetEnumerator: TListEnumerator<T>;
begin
  Result.FList := Self;
  Result.FIndex := -1;
  Result.FStop := FCount;
end;

procedure TStack<T>.Push(Value: T);
begin
  var Top := FCount;
  if Top = Length(FItems) then SetLength(FItems, 2 * Top + SmallestCapacity);
  FItems[Top] := Value;
  FCount := Top + 1;
end;

function TStack<T>.Pop: T;
var
  Zero: T;
begin
  Result := Peek();
  Dec(FCount);
  FItems[FCount] := Zero;
end;

function TStack<T>.Peek: T;
begin
  if FCount = 0 then RaiseListError('The stack is empty');
  Result := FItems[FCount - 1];
end;

procedure TStack<T>.Clear;
begin
  FCount := 0;
  FItems := nil;
end;

function TStack<T>.IsEmpty: Boolean;
begin
  Result := FCount = 0;
end;

// Doubles a full ring. The items that had wrapped round move to follow the others.
procedure TQueue<T>.Grow;
begin
  if FCount = 0 then SetLength(FItems, SmallestCapacity) else SetLength(FItems, 2 * FCount);
  MoveBytes(@FItems[0], @FItems[FCount], FHead * SizeOf(T));
  FillBytes(@FItems[0], FHead * SizeOf(T), 0);
end;

procedure TQueue<T>.Enqueue(Value: T);
begin
  if FCount = Length(FItems) then Grow();
  FItems[(FHead + FCount) and High(FItems)] := Value;
  Inc(FCount);
end;

function TQueue<T>.Dequeue: T;
var
  Zero: T;
begin
  Result := Peek();
  FItems[FHead] := Zero;
  FHead := (FHead + 1) and High(FItems);
  Dec(FCount);
end;

function TQueue<T>.Peek: T;
begin
  if FCount = 0 then RaiseListError('The queue is empty');
  Result := FItems[FHead];
end;

procedure TQueue<T>.Clear;
begin
  while FCount > 0 do Dequeue();
end;

function TQueue<T>.IsEmpty: Boolean;
begin
  Result := FCount = 0;
end;

function TSetEnumerator<T>.MoveNext: Boolean;
begin
  Result := FSet.FTable.Advance(FCursor);
end;

function TSetEnumerator<T>.GetCurrent: T;
begin
  CheckIndex(FCursor.Index, FSet.FTable.Used);
  Result := FSet.FTable.Entries[FCursor.Index].Key;
end;

static function TSet<T>.From(const Values: array of T): TSet<T>;
begin
  Result := TSet<T>.Create();
  for var Value in Values do Result.Include(Value);
end;

function TSet<T>.Add(Value: T): Boolean;
begin
  var Before := FTable.Count;
  FTable.Claim(Value);
  Result := FTable.Count > Before;
end;

procedure TSet<T>.Include(Value: T);
begin
  FTable.Claim(Value);
end;

procedure TSet<T>.Exclude(Value: T);
begin
  FTable.Remove(Value);
end;

function TSet<T>.Contains(const Value: T): Boolean;
begin
  Result := FTable.Find(Value) >= 0;
end;

function TSet<T>.IndexOf(const Value: T): Int;
begin
  Result := FTable.PositionOf(Value);
end;

procedure TSet<T>.Clear;
begin
  FTable.Clear();
end;

function TSet<T>.GetCount: Int;
begin
  Result := FTable.Count;
end;

function TSet<T>.IsEmpty: Boolean;
begin
  Result := FTable.Count = 0;
end;

function TSet<T>.GetEnumerator: TSetEnumerator<T>;
begin
  Result.FSet := Self;
  Result.FCursor.Index := -1;
end;

function TPairEnumerator<K, V>.MoveNext: Boolean;
begin
  Result := FMap.FTable.Advance(FCursor);
end;

function TPairEnumerator<K, V>.GetCurrent: TPair<K, V>;
begin
  CheckIndex(FCursor.Index, FMap.FTable.Used);
  Result.Key := FMap.FTable.Entries[FCursor.Index].Key;
  Result.Value := FMap.FTable.Entries[FCursor.Index].Value;
end;

function TKeyView<K, V>.Get(Index: Int): K;
begin
  Result := FPairs.FMap.GetKey(Index);
end;

function TKeyView<K, V>.GetEnumerator: TKeyView<K, V>;
begin
  Result := Self;
end;

function TKeyView<K, V>.MoveNext: Boolean;
begin
  Result := FPairs.MoveNext();
end;

function TKeyView<K, V>.GetCurrent: K;
begin
  Result := FPairs.Current.Key;
end;

function TValueView<K, V>.Get(Index: Int): V;
begin
  Result := FPairs.FMap.GetValue(Index);
end;

function TValueView<K, V>.GetEnumerator: TValueView<K, V>;
begin
  Result := Self;
end;

function TValueView<K, V>.MoveNext: Boolean;
begin
  Result := FPairs.MoveNext();
end;

function TValueView<K, V>.GetCurrent: V;
begin
  Result := FPairs.Current.Value;
end;

static function TDictionary<K, V>.From(const NewKeys: array of K; const NewValues: array of V): TDictionary<K, V>;
begin
  Result := TDictionary<K, V>.Create();
  Result.AddAll(NewKeys, NewValues);
end;

procedure TDictionary<K, V>.AddAll(const NewKeys: array of K; const NewValues: array of V);
begin
  for var I := 0 to High(NewKeys) do
    if I < Length(NewValues) then SetItem(NewKeys[I], NewValues[I]);
end;

procedure TDictionary<K, V>.Add(Key: K; Value: V);
begin
  SetItem(Key, Value);
end;

procedure TDictionary<K, V>.AddOrSetValue(Key: K; Value: V);
begin
  SetItem(Key, Value);
end;

procedure TDictionary<K, V>.SetItem(Key: K; Value: V);
begin
  var Index := FTable.Claim(Key);
  FTable.Entries[Index].Value := Value;
end;

function TDictionary<K, V>.GetItem(const Key: K): V;
begin
  if not TryGetValue(Key, Result) then RaiseMissingKey(Key);
end;

function TDictionary<K, V>.Find(const Key: K): TOption<V>;
begin
  var Index := FTable.Find(Key);
  if Index >= 0 then Result := Some(FTable.Entries[Index].Value);
end;

function TDictionary<K, V>.TryGetValue(const Key: K; var Value: V): Boolean;
begin
  var Index := FTable.Find(Key);
  Result := Index >= 0;
  if Result then Value := FTable.Entries[Index].Value;
end;

function TDictionary<K, V>.ContainsKey(const Key: K): Boolean;
begin
  Result := FTable.Find(Key) >= 0;
end;

procedure TDictionary<K, V>.Remove(const Key: K);
begin
  FTable.Remove(Key);
end;

procedure TDictionary<K, V>.Clear;
begin
  FTable.Clear();
end;

function TDictionary<K, V>.GetKey(Index: Int): K;
begin
  CheckIndex(Index, FTable.Count);
  var Entry := FTable.Nth(Index);
  Result := FTable.Entries[Entry].Key;
end;

function TDictionary<K, V>.GetValue(Index: Int): V;
begin
  CheckIndex(Index, FTable.Count);
  var Entry := FTable.Nth(Index);
  Result := FTable.Entries[Entry].Value;
end;

function TDictionary<K, V>.FindKey(const Key: K): Int;
begin
  Result := FTable.PositionOf(Key);
end;

function TDictionary<K, V>.GetCount: Integer;
begin
  Result := FTable.Count;
end;

function TDictionary<K, V>.GetSize: Int;
begin
  Result := FTable.Count;
end;

function TDictionary<K, V>.IsEmpty: Boolean;
begin
  Result := FTable.Count = 0;
end;

function TDictionary<K, V>.GetEnumerator: TPairEnumerator<K, V>;
begin
  Result.FMap := Self;
  Result.FCursor.Index := -1;
end;

function TDictionary<K, V>.GetKeys: TKeyView<K, V>;
begin
  Result.FPairs := GetEnumerator();
end;

function TDictionary<K, V>.GetValues: TValueView<K, V>;
begin
  Result.FPairs := GetEnumerator();
end;

static function TOrderedDictionary<K, V>.From(const NewKeys: array of K;
  const NewValues: array of V): TOrderedDictionary<K, V>;
begin
  Result := TOrderedDictionary<K, V>.Create();
  Result.AddAll(NewKeys, NewValues);
end;

end.
