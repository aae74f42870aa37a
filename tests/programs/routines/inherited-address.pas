{ The address of an inherited method is that method's, not its override's. }
program InheritedAddress;
type
  TGreeting = function(): string of object;
  TBase = class
    function Greet(): string; virtual; begin Result := 'base' end;
  end;
  TChild = class(TBase)
    function Greet(): string; override; begin Result := 'child' end;
    function Older(): TGreeting; begin Result := @inherited Greet end;
    function Newer(): TGreeting; begin Result := @Greet end;
  end;
begin
  var Child := TChild.Create();
  WriteLn(Child.Older()(), ' ', Child.Newer()())
end.
