{ Filtering, mapping and sorting orders: stresses lists and calls through function values. }
program pipeline;
{$mode delphi}{$H+}{$modeswitch nestedprocvars}

uses
  Generics.Defaults, Generics.Collections;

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

function ByAmount(constref A, B: TOrder): Integer;
begin
  Result := A.Amount - B.Amount;
  if Result = 0 then Result := A.Id - B.Id;
end;

type
  TTest = function(Order: TOrder): Boolean is nested;
  TConvert = function(Order: TOrder): Integer is nested;

function Where(Orders: TList<TOrder>; Test: TTest): TList<TOrder>;
var
  I: Integer;
begin
  Result := TList<TOrder>.Create;
  for I := 0 to Orders.Count - 1 do
    if Test(Orders[I]) then Result.Add(Orders[I]);
end;

function Map(Orders: TList<TOrder>; Convert: TConvert): TList<Integer>;
var
  I: Integer;
begin
  Result := TList<Integer>.Create;
  for I := 0 to Orders.Count - 1 do Result.Add(Convert(Orders[I]));
end;

procedure Run;
var
  Orders, Large: TList<TOrder>;
  Fees: TList<Integer>;
  Order: TOrder;
  I, Fee, Limit: Integer;
  Sum: Int64;

  function IsLarge(O: TOrder): Boolean;
  begin
    Result := O.Amount > Limit;
  end;

  function FeeOf(O: TOrder): Integer;
  begin
    Result := O.Amount div 7 + O.Customer + Limit;
  end;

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
    Large := Where(Orders, IsLarge);
    if I mod 10 = 0 then
      Large.Sort(TComparer<TOrder>.Construct(ByAmount));
    Fees := Map(Large, FeeOf);
    for Fee in Fees do Sum := (Sum * 3 + Fee) and $FFFFFFF;
    Large.Free;
    Fees.Free;
  end;
  WriteLn(Sum);
end;

begin
  Run();
end.
