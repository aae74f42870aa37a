// Cast variables, empty records, constants as receivers, and values too large for the stack.
program Places;

type
  THalves = record Low, High: Cardinal end;
  TEmpty = record end;
  TCounter = record
    Text: string;
    Marks: array[0..1] of Int;
    function Bump(): string; begin Text := Text + '!'; Inc(Marks[1]); Result := Text + IntToStr(Marks[1]) end;
  end;
  TLabel = record
    Text: string;
    function Bump(): string; begin Text := Text + '!'; Result := Text end;
  end;
  TMarks = record
    Marks: array[0..1] of Int;
    function Bump(): Int; begin Inc(Marks[1]); Result := Marks[1] end;
  end;
  THolder = class Item: TObject; Bits: Double end;
  THuge = record Names: array[0..1999999] of string end;
  TClick = procedure(N: Int) of object;
  TButton = class
    Total: Int;
    procedure Click(N: Int); begin Inc(Total, N) end;
  end;

const
  Counter: TCounter = (Text: 'c'; Marks: (1, 2));
  Marks: TMarks = (Marks: (1, 2));
  Labelled: TLabel = (Text: 'l');

var Huge, Other: THuge;

[NoInline] procedure Forget(var P: Pointer); begin P := nil end;
function Pass(E: TEmpty; N: Int): TEmpty; begin Result := E; Write(N, ' ') end;
function BumpConst(const L: TLabel): string; begin Result := L.Bump() + L.Text end;
function BumpLarge(const C: TCounter): string; begin Result := C.Bump() end;
function Marked(const M: TMarks): Int; begin Result := M.Bump() end;
function NewHolder(var Old: THolder): THolder; begin Old := nil; Result := THolder.Create() end;

procedure Casts();
var N: Int64; C: Cardinal; H: THolder; Kept: TObject; Click: TClick; Button: TButton;
begin
  THalves(N).High := 1;
  Inc(THalves(N).Low, 2);
  Integer(C) := -1;
  WriteLn(N, ' ', THalves(N).High, ' ', C);
  Kept := TObject.Create();
  H := THolder.Create();
  Pointer(H.Item) := Pointer(Kept);
  Write(H.Item = Kept, ' ');
  Forget(Pointer(H.Item));
  WriteLn(H.Item = nil, ' ', H = NewHolder(H));
  Button := TButton.Create();
  Click := @Button.Click;
  Button := TButton.Create();
  TMethod(Click).Data := Pointer(Button);
  Click(5);
  WriteLn(Button.Total)
end;

procedure Lists();
var A, B: string; E: TEmpty; Empties: array of TEmpty;
begin
  A := 'a' + IntToStr(1);
  B := 'b' + IntToStr(2);
  for var S in [A, B] do
  begin
    B := 'x' + IntToStr(3);
    A := 'y' + IntToStr(4);
    Write(S, ' ')
  end;
  Empties := [Pass(E, 1), Pass(Pass(E, 2), 3)];
  SetLength(Empties, 5);
  WriteLn(Length(Empties + Empties))
end;

begin
  Casts();
  Lists();
  WriteLn(Counter.Bump(), Counter.Bump(), Labelled.Bump(), BumpConst(Labelled));
  WriteLn(BumpLarge(Counter), ' ', Marked(Marks));
  Huge.Names[1999999] := IntToStr(12);
  Other.Names[0] := IntToStr(34);
  Other := Huge;
  WriteLn(Other.Names[0], Other.Names[1999999])
end.
