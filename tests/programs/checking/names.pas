{ What a name means: built-ins give way, members wait for a type, and overloads take the nearest fit. }
program Names;
type
  TAction = (Move, Delete, Ok, Single);
  TReply = (Ok, Failed);
  Exception = record Code: Integer end;
  TOuter = class
  type
    TKind = (Inner, Outer);
    TInner = record Kind: TKind end;
  const
    Size = 2;
  public
    Length: Integer;
    Cells: array[0..Size - 1] of TInner;
    function Width(const S: string): Integer; begin Result := Length(S) + Length end;
  end;
  TGrid = class
    FCells: array[0..1, 0..1] of Integer;
    static function Blank(): TGrid; begin Result := Create() end;
    function GetCell(Row, Col: Integer): Integer; begin Result := FCells[Row, Col] end;
    procedure SetCell(Row, Col, Value: Integer); begin FCells[Row][Col] := Value end;
    property Cells[Row, Col: Integer]: Integer read GetCell write SetCell; default;
  end;
  TPoint = record X, Y: Integer end;
const
  Corners: array[Boolean] of TPoint = ((X: 1; Y: 2), (Y: 4));
  Far = Corners[True].Y;
  Vowels = ['a', 'e', 'i'..'i'];

procedure Show(N: Integer); overload; begin Write('Integer ') end;
procedure Show(N: Int64); overload; begin Write('Int64 ') end;
procedure Show(N: Double); overload; begin Write('Double ') end;
procedure Show(R: TReply); overload; begin Write('TReply ') end;
procedure Show(const Items: array of string); overload; begin Write('strings ') end;
procedure Show(const Items: array of const); overload; begin for var Item in Items do Write(Item.VType, ' ') end;
function Sqrt(const S: string): string; begin Result := '√' + S end;
function Offset(N: Integer = -1; Reply: TReply = Failed): Integer; begin Result := N + Ord(Reply) end;

var
  Action: TAction;
  Int: Byte;
  Wide: Int64;
  Ratio: Single;
  S: string;
  E: Exception;
  Part: TOuter.TInner;
  Colour: (Red, Green);
  Digit: 0..9;
begin
  Action := Delete;
  S := 'abc';
  Delete(S, 0, 1);
  Ratio := 0.5;
  E.Code := 1;
  WriteLn(Ord(Action), Action = Ok, S, Ratio, Sqrt('2'), System.Sqrt(4), E.Code);
  Show(Int); Show(1); Show(Int + Int); Show(Ratio); Show(Failed); Show(['a']); Show([1, Wide, Int * 2, 1 shl 40, 'a', 1.5]);
  WriteLn();
  var Box := TOuter.Create();
  Box.Length := 1;
  Part.Kind := TOuter.TKind.Outer;
  Box.Cells[1] := Part;
  WriteLn(Box.Width('abc'), Ord(Box.Cells[1].Kind), High(Box.Cells));
  var Grid := TGrid.Blank();
  Grid[1, 0] := 4;
  Inc(Grid[1, 0], 2);
  WriteLn(Grid.Cells[1, 0], Far, Corners[False].X, Offset());
  for Int in 'quiet' do
    case Int of
      'q', 't': Write('-');
    else Write(Ord(Int in Vowels))
    end;
  Colour := Succ(Red);
  Digit := High(Digit);
  Wide := $FFFFFFFFFFFFFFFF;
  WriteLn(' ', Colour, Digit, Wide, ' ', -9223372036854775808, ' ', +Digit in [1, 5..9], ' ', 1 + 2 xor 3)
end.
