{ Filtering, mapping and sorting orders: stresses lists and calls through function values. }
program pipeline;

uses
  Generics.Collections;

type
  TOrder = class
    Id, Customer, Amount: Integer;
  end;

var
  Seed: Int64 = 42;

function NextRandom(Limit: Integer): Integer;
begin
  Seed := (Seed * 1103515245 + 12345) and $7FFFFFFF;
  Result := Integer((Seed * Limit) shr 31);
end;

procedure Run;
var
  Orders, Large: TList<TOrder>;
  Fees: TList<Integer>;
  Order: TOrder;
  I, Fee, Limit: Integer;
  Sum: Int64;
begin
  Orders := TList<TOrder>.Create();
  for I := 1 to 20000 do
  begin
    Order := TOrder.Create();
    Order.Id := I;
    Order.Customer := NextRandom(500);
    Order.Amount := NextRandom(100000);
    Orders.Add(Order);
  end;
  Sum := 0;
  for I := 1 to 300 do
  begin
    Limit := NextRandom(50000);
    Large := Orders.Where(O -> O.Amount > Limit);
    if I mod 10 = 0 then
      Large.Sort((A, B) -> A.Amount - B.Amount);
    Fees := Large.Map<Integer>(O -> O.Amount div 7 + O.Customer + Limit);
    for Fee in Fees do Sum := (Sum * 3 + Fee) and $FFFFFFF;
  end;
  WriteLn(Sum);
end;

begin
  Run();
end.
