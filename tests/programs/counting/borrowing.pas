// What a call has borrowed stays alive, whatever the callee does to where it came from.
program Borrowing;

type
  TItem = class
    Name: string;
    constructor Create(const AName: string); begin Name := AName end;
    destructor Destroy(); override; begin WriteLn('destroy ', Name) end;
    procedure Orphan();
  end;
  TBig = record A, B, C, D: Int; Text: string end;

var
  Text: string;
  Item: TItem;
  Numbers: array of Int;
  Bigs: array of TBig;
  Big: TBig;
  Action: reference to procedure();

procedure TItem.Orphan();
begin
  Item := nil;
  WriteLn('still ', Name)
end;

procedure ShowText(const S: string); begin Text := 'new' + IntToStr(1); WriteLn(S) end;
procedure Grow(var N: Int); begin SetLength(Numbers, 100000); Numbers := nil; N := 7; WriteLn(N) end;
procedure Sum(const A: array of Int); begin Numbers := nil; WriteLn(A[0] + A[1]) end;
procedure ShowBig(const B: TBig); begin Bigs := nil; WriteLn(B.Text) end;
procedure ShowCopy(B: TBig); begin Big.Text := 'changed'; Big.A := 2; WriteLn(B.Text, B.A) end;
procedure ShowConst(const B: TBig); begin Big.Text := 'again'; WriteLn(B.Text) end;
procedure Both(const A: string; var B: string); begin B := 'other' + IntToStr(2); WriteLn(A) end;
function Replace(): string; begin Text := 'replaced' + IntToStr(3); Result := '!' end;

procedure Local();
var S: string;
begin
  S := 'local' + IntToStr(4);
  Both(S, S);
  WriteLn(S)
end;

procedure Arm();
begin
  var Mine := TItem.Create('captured');
  Action := procedure begin Action := nil; WriteLn(Mine.Name) end
end;

begin
  Text := 'old' + IntToStr(0);
  ShowText(Text);
  Item := TItem.Create('self');
  Item.Orphan();
  SetLength(Numbers, 2);
  Grow(Numbers[1]);
  Numbers := [20, 22];
  Sum(Numbers);
  SetLength(Bigs, 1);
  Bigs[0].Text := 'big' + IntToStr(5);
  ShowBig(Bigs[0]);
  Big.Text := 'first' + IntToStr(6);
  ShowCopy(Big);
  Big.Text := 'second' + IntToStr(8);
  ShowConst(Big);
  Local();
  WriteLn(Text + Replace());
  Text := 'kept' + IntToStr(7);
  Text := Text + Replace() + Text;
  WriteLn(Text);
  Arm();
  Action();
  WriteLn('end')
end.
