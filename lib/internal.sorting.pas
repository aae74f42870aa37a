// A stable merge sort, which makes few comparisons and takes linear time on ordered input.
unit Internal.Sorting;

{$R-}

interface

type
  // TOrder has a method Before(const A, B: T): Boolean, which each instance can inline.
  TSorter<T, TOrder> = record
  private
    procedure InsertionSort(var Items: array of T; First, Stop: Int);
    procedure Merge(var Source, Target: array of T; First, Middle, Stop: Int);
    procedure SortInto(var Source, Target: array of T; First, Stop: Int);
  public
    Order: TOrder;
    // If Order raises, Items is left with some elements in place of others.
    procedure Sort(var Items: array of T);
  end;

  // The order of the < operator.
  TNaturalOrder<T> = record
    function Before(const A, B: T): Boolean; inline;
  end;

  // The order of a routine or closure that gives a negative number, zero or a positive one.
  TComparedOrder<T, TCompare> = record
    Compare: TCompare;
    function Before(const A, B: T): Boolean; inline;
  end;

implementation

const
  ShortRun = 8;

function TNaturalOrder<T>.Before(const A, B: T): Boolean;
begin
  Result := A < B;
end;

function TComparedOrder<T, TCompare>.Before(const A, B: T): Boolean;
begin
  // Asked this way round, a comparison that gives only 0 or 1 works too.
  Result := Compare(B, A) > 0;
end;

procedure TSorter<T, TOrder>.InsertionSort(var Items: array of T; First, Stop: Int);
begin
  for var I := First + 1 to Stop - 1 do
  begin
    var Item: T := Items[I];
    var Place := I;
    while (Place > First) and Order.Before(Item, Items[Place - 1]) do
    begin
      Items[Place] := Items[Place - 1];
      Dec(Place);
    end;
    Items[Place] := Item;
  end;
end;

procedure TSorter<T, TOrder>.Merge(var Source, Target: array of T; First, Middle, Stop: Int);
begin
  var Left := First;
  var Right := Middle;
  var Place := First;
  if Order.Before(Source[Middle], Source[Middle - 1]) then
    while (Left < Middle) and (Right < Stop) do
    begin
      // Arithmetic in place of a branch that could not be predicted.
      var FromRight: Int := Ord(Order.Before(Source[Right], Source[Left]));
      Target[Place] := Source[Left + ((Right - Left) and -FromRight)];
      Inc(Right, FromRight);
      Inc(Left, 1 - FromRight);
      Inc(Place);
    end;
  for var I := Left to Middle - 1 do Target[Place + I - Left] := Source[I];
  for var I := Right to Stop - 1 do Target[I] := Source[I];
end;

// Sorts a range of Target. Source starts with the same elements there, and is scratch space.
procedure TSorter<T, TOrder>.SortInto(var Source, Target: array of T; First, Stop: Int);
begin
  if Stop - First <= ShortRun then
  begin
    InsertionSort(Target, First, Stop);
    Exit;
  end;
  var Middle := (First + Stop) shr 1;
  SortInto(Target, Source, First, Middle);
  SortInto(Target, Source, Middle, Stop);
  Merge(Source, Target, First, Middle, Stop);
end;

procedure TSorter<T, TOrder>.Sort(var Items: array of T);
var
  Scratch: array of T;
begin
  if Length(Items) > ShortRun then SetLength(Scratch, Length(Items));
  for var I := 0 to High(Scratch) do Scratch[I] := Items[I];
  SortInto(Scratch, Items, 0, Length(Items));
end;

end.
