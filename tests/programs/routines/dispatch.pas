// Calls that could wrongly be bound early, and classes that appear only inside generic bodies.
program Dispatch;

type
  IFirst = interface function Number(): Int; end;
  ISecond = interface(IFirst) function Name(): string; end;
  IEmpty = interface end;
  TBase = class(ISecond)
    function Number(): Int; virtual; begin Result := 1 end;
    function Name(): string; virtual; begin Result := ClassName end;
    constructor Create(N: Int); begin Write('base ', N, ' ') end;
  end;
  TChild = class(TBase, IEmpty)
    [Weak] Seen: ISecond;
    function Name(): string; override; begin Result := 'child' end;
    constructor Create(N: Int); begin inherited Create(N + 1) end;
  end;
  TSized<T> = class(TBase)
    function Number(): Int; override; begin Result := SizeOf(T) end;
  end;
  TUnfinished = class(TBase)
    function Missing(): Int; abstract;
  end;

function Inner<T>(): TBase; begin Result := TSized<T>.Create(0) end;
function Outer<T>(): TBase; begin Result := Inner<T>() end;
[NoInline] function NumberOf(X: TBase): Int; begin Result := X.Number() end;

var
  Kind: class of TBase;
  Item: TBase;
  First: IFirst;
  Second: ISecond;
  Method: function(): string of object;
begin
  WriteLn(NumberOf(Outer<Word>()));
  Kind := TChild;
  Item := Kind.Create(1);
  First := Item;
  WriteLn((First as ISecond).Name(), ' ', First is IEmpty, ' ', First is TChild);
  TChild(Item).Seen := Item;
  Method := @TChild(Item).Seen.Name;
  WriteLn(Method(), ' ', Supports(Item, ISecond, Second), ' ', Supports(TObject.Create(), ISecond, Second), ' ', Second = nil);
  Kind := TUnfinished;
  Item := Kind.Create(3);
  try TUnfinished(Item).Missing() except on E: Exception do WriteLn('abstract') end
end.
