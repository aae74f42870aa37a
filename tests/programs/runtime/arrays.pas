// Array operations count their elements exactly, leave other holders alone, and accept their own elements.
program Arrays;

type
  TItem = class
    Id: Int;
    constructor Create(AId: Int);
    begin
      Id := AId;
    end;
    destructor Destroy; override;
    begin
      Write('~', Id, ' ');
    end;
  end;
  TItems = array of TItem;

procedure Show(const Items: TItems);
begin
  for var I := 0 to High(Items) do
    Write(Items[I].Id, ' ');
  WriteLn('.');
end;

procedure Run;
var
  Items, Held: TItems;
  Numbers: array of Int;
begin
  for var I := 1 to 5 do
    Insert(TItem.Create(I), Items, Length(Items));
  Held := Items;
  Delete(Items, 1, 2);
  Show(Items);
  Show(Held);
  Held := nil;
  Insert(Items[2], Items, 0);
  Show(Items);
  Items := Items + Copy(Items, 1, 1);
  Show(Items);
  SetLength(Items, 2);
  Show(Items);
  Delete(Items, 0, 1);
  Show(Items);
  SetLength(Items, 0);
  Show(Items);
  for var I := 0 to 299999 do
  begin
    SetLength(Numbers, I + 1);
    Inc(Numbers[I], I);
  end;
  SetLength(Numbers, 200000);
  SetLength(Numbers, 900000);
  var Total := 0;
  for var Number in Numbers do
    Inc(Total, Number);
  WriteLn(Total);
  SetLength(Numbers, 3);
  SetLength(Numbers, 5);
  WriteLn(Numbers[2], ' ', Numbers[3], ' ', Numbers[4]);
end;

begin
  Run();
end.
