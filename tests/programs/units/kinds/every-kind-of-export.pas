program EveryKindOfExport;

uses Everything;

type
  TBird = class(TAnimal)
    function Name(): string; override;
  end;

function TBird.Name(): string;
begin
  Result := 'bird, an ' + inherited Name();
end;

var
  Grid: TGrid;
  Numbers: TNumbers;
  First, Second: TAlias;
  Kind: TAnimalClass;
  Named: INamed;
  Plain: TPlain;
  Bound: TBound;
  Closure: TClosure;
  Shape: TShape;

begin
  WriteLn(Count, ' ', Largest, ' ', Negative, ' ', Half:0:2, ' ', Ord(Enabled), ' ', Title);
  WriteLn(Ord(Favourite), ' ', Ord(Green in Warm), Ord(Blue in Warm), ' ', Answers[False], ' ', Answers[True]);
  WriteLn(Origin.Size, ' ', SizeOf(TPacked), ' ', SizeOf(Grid), ' ', High(TDigit), ' ', Started, ' ', PerThread);
  Grid[2, 9] := 200;
  Numbers := [4, 5];
  First.Next := @Second;
  Second.Value := Grid[2, 9] + Numbers[1];
  WriteLn(First.Next^.Doubled());
  Kind := TBird;
  var Animal := Kind.Create(2);
  Named := Animal;
  Bound := @Animal.Name;
  WriteLn(Named.Name(), '; ', Bound(), '; ', Animal.Legs, ' ', TAnimal.Create().Legs, ' ', TAnimal.Born);
  Plain := @Square;
  Closure := @Square;
  WriteLn(Plain(3), ' ', Closure(4), ' ', Describe(1), ' ', Describe('hi'));
  Shape := Box(2, 3);
  WriteLn(match Shape of Box(W, H): W * H; Empty: 0 end);
end.
