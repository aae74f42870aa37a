program Closures;

type
  TCounter = reference to function(): Int;
  TMaker = reference to function(Start: Int): TCounter;
  TAccount = class
    Balance: Int;
    function Adder(Amount: Int): TCounter;
    var Calls: Int;
    begin
      Result := function(): Int begin Inc(Calls); Inc(Balance, Amount); Result := Balance * 10 + Calls end
    end;
    function Current(): Int; virtual; begin Result := Balance end;
  end;

function Seven(): Int; begin Result := 7 end;

procedure EachPassHasItsOwn();
var Counters: array of TCounter; Shared: Int;
begin
  for var I := 1 to 3 do
  begin
    var Tens := I * 10;
    Counters := Counters + [function(): Int begin Inc(Shared, 100); Inc(Tens); Result := Shared + Tens + I end]
  end;
  for var Counter in Counters do Write(Counter(), ' ');
  WriteLn(Counters[0](), ' ', Shared)
end;

function ThroughNested(Step: Int): TCounter;
var Total: Int; Log: string;
  procedure Add(); begin Inc(Total, Step); Log := Log + '+' end;
  function Wrapped(): TCounter;
  begin
    Result := function(): Int begin Add(); Result := Total + Length(Log) end
  end;
begin
  Add();
  Result := Wrapped()
end;

procedure Recursive(var Count: Int; const Name: string);
  procedure Down(N: Int);
    procedure Note(); begin Inc(Count, N * Length(Name)) end;
  begin
    Note();
    if N > 1 then Down(N - 1)
  end;
begin
  Down(4)
end;

procedure SkippedDeclaration();
var I: Int; Last: TCounter;
begin
  repeat
    Inc(I);
    if I = 2 then Continue;
    var Text := IntToStr(I);
    Last := () -> Length(Text) + I
  until Text = '3';
  WriteLn(I);
  Last := nil
end;

var
  Maker: TMaker;
  A, B: TCounter;
  Account: TAccount;
  Plain: function(): Int;
  Count: Int;
begin
  EachPassHasItsOwn();
  Maker := function(Start: Int): TCounter begin Result := function(): Int begin Inc(Start); Result := Start end end;
  A := Maker(10);
  B := Maker(20);
  WriteLn(A(), ' ', A(), ' ', B());
  A := ThroughNested(100);
  WriteLn(A(), ' ', A());
  Recursive(Count, 'ab');
  WriteLn(Count);
  Account := TAccount.Create();
  A := Account.Adder(5);
  B := @Account.Current;
  Account := nil;
  WriteLn(A(), ' ', A(), ' ', B());
  A := Plain;
  Plain := @Seven;
  B := Plain;
  WriteLn(Assigned(A), ' ', B());
  SkippedDeclaration()
end.
