// String lists, components and threads.
unit Classes;

interface

uses Core.State, Core.ThreadClasses, Internal.Hashing;

type
  // A thread: override Execute. Dropping the last reference waits for it to finish.
  TThread = Core.ThreadClasses.TThread;
  // A lock, with Enter and Leave.
  TCriticalSection = Core.ThreadClasses.TCriticalSection;
  // A thread's body, as C libraries take it.
  TThreadProc = procedure(Argument: Pointer);

  // An object that keeps its components alive.
  TComponent = class
  private
    FName: string;
    [Unretained] FOwner: TComponent;
    FComponents: array of TComponent;
    function GetComponent(Index: Int): TComponent;
    function GetComponentCount: Int;
  public
    // Becomes the last component of AOwner, unless that is nil.
    constructor Create(AOwner: TComponent);
    // Drops the components, last first.
    destructor Destroy; override;
    // Any text.
    property Name: string read FName write FName;
    // The owner, or nil once that is gone.
    property Owner: TComponent read FOwner;
    // The number of components.
    property ComponentCount: Int read GetComponentCount;
    // The components, from 0.
    property Components[Index: Int]: TComponent read GetComponent;
  end;

  // What a sorted list does with a string that it has already: add it, skip it or raise EListError.
  TDuplicates = (dupAccept, dupIgnore, dupError);

  // Negative if A comes before B, positive if after, and otherwise 0.
  TStringListSortCompare = function(const A, B: string): Integer;

  // A string with the pointer that a TStringList keeps beside it.
  TStringItem = record
    Text: string;
    Data: Pointer;
  end;

  // Visits a TStringList in for..in.
  TStringListEnumerator = record
  private
    FList: TStringList;
    FIndex: Int;
  public
    function MoveNext: Boolean;
    function GetCurrent: string;
    // Lets go of the list, as the end of the variable's life does.
    procedure Free;
    property Current: string read GetCurrent;
  end;

  // A list of strings, which can keep itself sorted. A bad index raises EListError.
  TStringList = class
  private
    FItems: array of TStringItem;
    FIgnoreCase, FSorted: Boolean;
    FDuplicates: TDuplicates;
    // Where each of the first FIndexed strings first is. FScanned counts the work of searching without it.
    FIndex: THashTable<string, Int>;
    FIndexed, FScanned: Int;
    // Guards those three, since threads that only search may share a list.
    FIndexLock: TMutex;
    procedure DropIndex;
    procedure UnindexLast;
    function IndexKey(const S: string): string;
    function Search(const S: string): Int;
    function SearchIndex(const S: string): Int;
    function SearchLong(const S: string): Int;
    function SearchSorted(const S: string; out Index: Int): Boolean;
    function GetCount: Int;
    function GetCaseSensitive: Boolean;
  public
    // Adds a string at the end, or at its place in a sorted list, and gives its index.
    function Add(const S: string): Int;
    // Adds a string with its entry in Objects.
    function AddObject(const S: string; Data: Pointer): Int;
    // Adds all of Source's strings.
    procedure AddStrings(Source: TStringList);
    // Puts a string at Index, which may be Count.
    procedure Insert(Index: Int; const S: string);
    // Removes the string at Index.
    procedure Delete(Index: Int);
    // Removes every string.
    procedure Clear;
    // The first index of S, or -1. A list that is searched often makes itself a hash table.
    function IndexOf(const S: string): Int;
    // Looks for S. If it is absent, Index is where it belongs in a sorted list, and otherwise -1.
    function Find(const S: string; var Index: Int): Boolean; overload;
    function Find(const S: string; var Index: Integer): Boolean; overload;
    // Find, for a list that is in order whether or not Sorted is set.
    function FindSorted(const S: string; var Index: Integer): Boolean;
    // CompareStr or CompareText, as CaseSensitive says.
    function Compare(const A, B: string): Integer;
    // Sorts by Compare or by Comparison. Equal strings keep their order.
    procedure Sort;
    procedure CustomSort(Comparison: TStringListSortCompare);
    // Sets Text to a file's content, without any UTF-8 byte-order mark. Lines may also end with CR
    // alone, if all do. UTF-16 raises EInOutError.
    procedure LoadFromFile(const Path: string);
    // Writes Text to a file.
    procedure SaveToFile(const Path: string);
    // Read and write the properties below.
    function Get(Index: Int): string;
    procedure Put(Index: Int; const S: string);
    function GetObject(Index: Int): Pointer;
    procedure SetObject(Index: Int; Data: Pointer);
    procedure SetCaseSensitive(Value: Boolean);
    procedure SetSorted(Value: Boolean);
    function GetText: string;
    procedure SetText(const Value: string);
    function GetCommaText: string;
    procedure SetCommaText(const Value: string);
    // Serves for..in.
    function GetEnumerator: TStringListEnumerator;
    // The number of strings.
    property Count: Int read GetCount;
    // Whether searching and sorting tell the cases of ASCII letters apart, as they do at first.
    property CaseSensitive: Boolean read GetCaseSensitive write SetCaseSensitive;
    // Setting this sorts the list, and Add then keeps it in order.
    property Sorted: Boolean read FSorted write SetSorted;
    // Applies only to a sorted list.
    property Duplicates: TDuplicates read FDuplicates write FDuplicates;
    // The strings as lines, each ended by LF. CR LF is accepted too.
    property Text: string read GetText write SetText;
    // The strings between commas, in double quotes where they hold a comma, a space or a quote.
    property CommaText: string read GetCommaText write SetCommaText;
    // The strings, from 0.
    property Strings[Index: Int]: string read Get write Put; default;
    // A pointer for each string. It may be any number, and so does not keep an object alive.
    property Objects[Index: Int]: Pointer read GetObject write SetObject;
  end;

// Fills List with the pieces of S between the Separator bytes, leaving out an empty last one.
procedure SplitIntoList(const S: string; Separator: Int; List: TStringList);

implementation

uses Core.Input, Generics.Collections, Internal.Checks, Internal.Sorting, Internal.Text, StrUtils;

type
  TItemOrder = record
    Comparison: TStringListSortCompare;
    function Before(const A, B: TStringItem): Boolean;
    begin
      Result := Comparison(B.Text, A.Text) > 0;
    end;
  end;

const
  // Building the index costs about as much as this many searches without it.
  ScansPerIndex = 8;
  // A shorter list is never indexed.
  ShortList = 16;

constructor TComponent.Create(AOwner: TComponent);
begin
  FOwner := AOwner;
  if AOwner <> nil then Insert(Self, AOwner.FComponents, Length(AOwner.FComponents));
end;

destructor TComponent.Destroy;
begin
  while Length(FComponents) > 0 do
  begin
    var Last := FComponents[High(FComponents)];
    SetLength(FComponents, High(FComponents));
    Last.FOwner := nil;
    Last.Free();
  end;
  // There is still an owner only if Destroy was called by hand.
  if FOwner = nil then Exit;
  var Former := FOwner;
  FOwner := nil;
  for var I := High(Former.FComponents) downto 0 do
    if Former.FComponents[I] = Self then Delete(Former.FComponents, I, 1);
end;

function TComponent.GetComponent(Index: Int): TComponent;
begin
  CheckIndex(Index, Length(FComponents));
  Result := FComponents[Index];
end;

function TComponent.GetComponentCount: Int;
begin
  Result := Length(FComponents);
end;

function TStringListEnumerator.MoveNext: Boolean;
begin
  Inc(FIndex);
  Result := FIndex < FList.Count;
end;

procedure TStringListEnumerator.Free;
begin
  FList := nil;
end;

function TStringListEnumerator.GetCurrent: string;
begin
  Result := FList[FIndex];
end;

function TStringList.Add(const S: string): Int;
begin
  Result := Count;
  if FSorted and SearchSorted(S, Result) then
    case FDuplicates of
      dupIgnore: Exit;
      dupError: RaiseListError('The list already has "' + S + '"');
    end;
  Insert(Result, S);
end;

function TStringList.AddObject(const S: string; Data: Pointer): Int;
begin
  Result := Add(S);
  FItems[Result].Data := Data;
end;

procedure TStringList.AddStrings(Source: TStringList);
begin
  for var Item in Copy(Source.FItems, 0, Source.Count) do Add(Item.Text);
end;

procedure TStringList.Insert(Index: Int; const S: string);
var
  Item: TStringItem;
begin
  if Index <> Count then
  begin
    CheckIndex(Index, Count);
    DropIndex();
  end;
  Item.Text := S;
  System.Insert(Item, FItems, Index);
end;

procedure TStringList.Delete(Index: Int);
begin
  CheckIndex(Index, Count);
  when
    Index >= FIndexed: ;
    Index = High(FItems): UnindexLast();
  else
    DropIndex();
  end;
  System.Delete(FItems, Index, 1);
end;

procedure TStringList.Clear;
begin
  DropIndex();
  FItems := nil;
end;

procedure TStringList.DropIndex;
begin
  if FIndexed > 0 then FIndex.Clear();
  FIndexed := 0;
  FScanned := 0;
end;

// Keeps the index of a list that is used as a stack.
procedure TStringList.UnindexLast;
begin
  Dec(FIndexed);
  var Key := IndexKey(FItems[FIndexed].Text);
  if FIndex.Entries[FIndex.Find(Key)].Value = FIndexed then FIndex.Remove(Key);
end;

function TStringList.IndexKey(const S: string): string;
begin
  if FIgnoreCase then Result := LowerCase(S) else Result := S;
end;

function TStringList.Search(const S: string): Int;
begin
  for var I := 0 to High(FItems) do
    if (Length(FItems[I].Text) = Length(S)) and (Compare(FItems[I].Text, S) = 0) then Exit(I);
  Result := -1;
end;

function TStringList.SearchIndex(const S: string): Int;
begin
  while FIndexed < Count do
  begin
    var Known := FIndex.Count;
    var Added := FIndex.Claim(IndexKey(FItems[FIndexed].Text));
    if FIndex.Count > Known then FIndex.Entries[Added].Value := FIndexed;
    Inc(FIndexed);
  end;
  Result := FIndex.Find(IndexKey(S));
  if Result >= 0 then Result := FIndex.Entries[Result].Value;
end;

function TStringList.SearchSorted(const S: string; out Index: Int): Boolean;
begin
  var Start := 0;
  var Stop := Count;
  while Start < Stop do
  begin
    var Middle := (Start + Stop) shr 1;
    var Difference := Compare(FItems[Middle].Text, S);
    if Difference < 0 then Start := Middle + 1 else Stop := Middle;
    if Difference = 0 then Result := True;
  end;
  Index := Start;
end;

function TStringList.SearchLong(const S: string): Int;
begin
  Lock(FIndexLock);
  try
    if (FIndexed > 0) or (FScanned > ScansPerIndex * Count) then Exit(SearchIndex(S));
    Result := Search(S);
    if Result < 0 then Inc(FScanned, Count) else Inc(FScanned, Result);
  finally
    Unlock(FIndexLock);
  end;
end;

function TStringList.IndexOf(const S: string): Int;
begin
  when
    FSorted: if not SearchSorted(S, Result) then Result := -1;
    Count < ShortList: Result := Search(S);
  else
    Result := SearchLong(S);
  end;
end;

function TStringList.Find(const S: string; var Index: Int): Boolean;
begin
  if FSorted then Exit(SearchSorted(S, Index));
  Index := IndexOf(S);
  Result := Index >= 0;
end;

function TStringList.Find(const S: string; var Index: Integer): Boolean;
var
  Place: Int;
begin
  Result := Find(S, Place);
  Index := Place;
end;

function TStringList.FindSorted(const S: string; var Index: Integer): Boolean;
var
  Place: Int;
begin
  Result := SearchSorted(S, Place);
  Index := Place;
end;

function ByBytes(const A, B: string): Integer;
begin
  Result := CompareStr(A, B);
end;

function ByLetters(const A, B: string): Integer;
begin
  Result := CompareText(A, B);
end;

function TStringList.Compare(const A, B: string): Integer;
begin
  if FIgnoreCase then Result := ByLetters(A, B) else Result := ByBytes(A, B);
end;

procedure TStringList.Sort;
begin
  if FIgnoreCase then CustomSort(@ByLetters) else CustomSort(@ByBytes);
end;

procedure TStringList.CustomSort(Comparison: TStringListSortCompare);
var
  Sorter: TSorter<TStringItem, TItemOrder>;
begin
  var Items := Copy(FItems, 0, Count);
  Sorter.Order.Comparison := Comparison;
  Sorter.Sort(Items);
  DropIndex();
  FItems := Items;
end;

procedure TStringList.LoadFromFile(const Path: string);
begin
  var Content := ReadFile(Path);
  if HasWideMark(Content) then raise EInOutError.Create('Cannot read "' + Path + '": ' + WideTextFault);
  if Pos(#10, Content) < 0 then Content := ReplaceAll(Content, #13, #10);
  SetText(RemovePrefix(Content, ByteOrderMark));
end;

procedure TStringList.SaveToFile(const Path: string);
begin
  WriteFile(Path, GetText());
end;

function TStringList.Get(Index: Int): string;
begin
  CheckIndex(Index, Count);
  Result := FItems[Index].Text;
end;

procedure TStringList.Put(Index: Int; const S: string);
begin
  CheckIndex(Index, Count);
  DropIndex();
  FItems[Index].Text := S;
end;

function TStringList.GetObject(Index: Int): Pointer;
begin
  CheckIndex(Index, Count);
  Result := FItems[Index].Data;
end;

procedure TStringList.SetObject(Index: Int; Data: Pointer);
begin
  CheckIndex(Index, Count);
  FItems[Index].Data := Data;
end;

function TStringList.GetText: string;
begin
  for var I := 0 to High(FItems) do Result := Result + FItems[I].Text + #10;
end;

procedure Fill(List: TStringList; Pieces: TList<string>);
begin
  List.Clear();
  if Pieces.Last() = '' then Pieces.Delete(Pieces.Count - 1);
  for var Piece in Pieces do List.Add(Piece);
end;

procedure TStringList.SetText(const Value: string);
begin
  Fill(Self, SplitLines(Value));
end;

procedure SplitIntoList(const S: string; Separator: Int; List: TStringList);
begin
  Fill(List, SplitChar(S, Separator));
end;

function QuotedIfNeeded(const S: string): string;
begin
  for var I := 0 to High(S) do
    if S[I] in [',', ' ', '"'] then Exit('"' + ReplaceAll(S, '"', '""') + '"');
  Result := S;
end;

function TStringList.GetCommaText: string;
begin
  if (Count = 1) and (Get(0) = '') then Exit('""');
  for var I := 0 to Count - 1 do
  begin
    if I > 0 then Result := Result + ',';
    Result := Result + QuotedIfNeeded(Get(I));
  end;
end;

procedure TStringList.SetCommaText(const Value: string);
var
  Item: string;
  InQuotes: Boolean;
begin
  Clear();
  var I := 0;
  while I < Length(Value) do
  begin
    when
      (Value[I] = ',') and not InQuotes:
        begin
          Add(Item);
          Item := '';
        end;
      Value[I] <> '"': Item := Item + Chr(Value[I]);
      not InQuotes:
        begin
          // As in `a, "b c"`, blanks before an opening quote are no part of the item.
          if IsEmptyOrWhitespace(Item) then Item := '';
          InQuotes := True;
        end;
      OrdAt(Value, I + 1) = '"':
        begin
          Item := Item + '"';
          Inc(I);
        end;
    else
      InQuotes := False;
    end;
    Inc(I);
  end;
  if Value <> '' then Add(Item);
end;

function TStringList.GetCount: Int;
begin
  Result := Length(FItems);
end;

function TStringList.GetCaseSensitive: Boolean;
begin
  Result := not FIgnoreCase;
end;

procedure TStringList.SetCaseSensitive(Value: Boolean);
begin
  FIgnoreCase := not Value;
  DropIndex();
  if FSorted then Sort();
end;

procedure TStringList.SetSorted(Value: Boolean);
begin
  if Value and not FSorted then Sort();
  FSorted := Value;
end;

function TStringList.GetEnumerator: TStringListEnumerator;
begin
  Result.FList := Self;
  Result.FIndex := -1;
end;

end.
