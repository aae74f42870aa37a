{ Inference, constant arguments and generics that lean on one another. }
program Generics;
uses Functional, Generics.Collections;
type
  TRing<T; const N: Integer> = record
    Items: array[0..N - 1] of T;
    Count: Integer;
    procedure Put(const Item: T);
    function Joined<const M: Integer>(const Other: TRing<T, M>): TRing<T, N + M>;
  end;
  IShow<T> = interface
    function Show(Item: T): string;
  end;
  ILoud<T> = interface(IShow<T>)
  end;
  TBase<T> = class
    static var Made: Integer;
    Item: T;
    constructor Create(const First: T); begin Item := First; Inc(Made) end;
    function Describe(): string; virtual; begin Result := ClassName end;
    procedure Take(N: Integer); overload; begin WriteLn('integer') end;
    procedure Take(const Other: TBase<T>); overload; begin WriteLn('base') end;
  end;
  TNumber = class(TBase<Integer>, ILoud<Integer>)
    function Show(Item: Integer): string; begin Result := IntToStr(Item + Self.Item) end;
    function Describe(): string; override; begin Result := 'a ' + inherited Describe() end;
  end;
  TTree<T> = variant
    Leaf;
    Branch(Value: T; Children: array of TTree<T>);
  end;

procedure TRing<Elem, Size>.Put(const Item: Elem);
begin
  Items[Count % Size] := Item;
  Inc(Count)
end;

function TRing<T, N>.Joined<M>(const Other: TRing<T, M>): TRing<T, N + M>;
begin
  for var Item in Items do Result.Put(Item);
  for var Item in Other.Items do Result.Put(Item)
end;

function Larger<T>(A, B: T): T;
begin
  if A > B then Result := A else Result := B
end;

function First<T>(const Items: array of T): TOption<T>;
begin
  if Length(Items) > 0 then Result := Some(Items[0])
end;

function Apply<T, R>(const Value: T; F: TFunc<T, R>): R;
begin
  Result := F(Value)
end;

function Shown<T>(S: IShow<T>; Item: T): string;
begin
  Result := S.Show(Item)
end;

function Fresh<T: class>(): T;
begin
  Result := T.Create()
end;

function Sum<T>(const Tree: TTree<T>): T;
begin
  match Tree of
    Leaf: ;
    Branch(Value, Children):
      begin
        Result := Value;
        for var Child in Children do Result := Result + Sum(Child)
      end;
  end
end;

function Factorial<const N: Integer>(): Int;
begin
  Result := 1;
  for var I := 2 to N do Result := Result * I
end;

function Twice(N: Integer): Integer; begin Result := 2 * N end;

var
  Two: TRing<string, 2>;
  One: TRing<string, (3 - 2)>;
  Small: Byte;
  Wide: Int64;
  Words: TTree<string>;
  Table: TDictionary<string, TList<TOption<Integer>>>;
begin
  Two.Put('a');
  Two.Put('b');
  One.Put('c');
  var Three := Two.Joined(One);
  WriteLn(Three.Items[2], Length(Three.Items));
  Small := 200;
  Wide := 1 shl 40;
  WriteLn(Larger(Small, 300), ' ', Larger(Small, Wide), ' ', Larger(1, 2.5), ' ', Larger('a', 'b'), ' ', SizeOf(Larger(Small, 1)));
  WriteLn(match First(['x', 'y']) of Some(S): S; None: '-' end, match First<Byte>([]) of Some(_): 1; else 0.5 end);
  WriteLn(Apply(20, N -> IntToStr(N + 1)) + '!', ' ', Apply(Integer(4), @Twice));
  var Number := TNumber.Create(40);
  WriteLn(Shown(Number, 2), ' ', Number.Describe(), ' ', TBase<string>.Create('').Describe(), ' ', TBase<Integer>.Made);
  Number.Take(1);
  Number.Take(Number);
  WriteLn(Fresh<TObject>().ClassName, ' ', Number is TBase<Integer>, ' ', Factorial<5>());
  Words := Branch('a', [Branch('b', []), Leaf, Branch('c', [Branch('d', nil)])]);
  WriteLn(Sum(Words));
  Table := TDictionary<>.Create();
  Table['k'] := TList<>.Create();
  Table['k'].Add(Some(1));
  Table['k'].Add(None);
  for var Entry in Table['k'] do WriteLn(match Entry of Some(N): N; None: -1 end)
end.
