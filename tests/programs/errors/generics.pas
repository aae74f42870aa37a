{ A generic body is checked only for the instances that use it. }
program Generics;
type
  TPoint = record X: Integer end;
  TBox<T> = record
    Item: T;
    function Doubled(): T; begin Result := Item + Item end; // ERROR
    function Halved(): T; begin Result := Item div 2 end;
  end;
  TOwner<T: class> = class end;
  TRing<const N: Byte> = record Items: array[1..N] of Integer end;

function Make<T>(): T; begin end;

var
  Box: TBox<TPoint>;
  Bare: TBox; // ERROR
  Pair: TBox<Integer, string>; // ERROR
  Owner: TOwner<Integer>; // ERROR
  Ring: TRing<300>; // ERROR
  Typed: TRing<Integer>; // ERROR

procedure Use();
begin
  Box.Doubled();
  Make(); // ERROR
end;

begin
end.
