// One of each kind of type and constant.
unit Everything;

interface

const
  Count = 3;
  Largest: UInt64 = $FFFFFFFFFFFFFFFF;
  Negative = -Count * 2;
  Half = 0.5;
  Title = 'it''s'#10'ok';
  Enabled = Count > 2;

type
  TColour = (Red, Green = 5, Blue);
  TDigit = 0..9;
  TColours = set of TColour;
  TAnswers = array[Boolean] of string;
  TGrid = array[1..2, TDigit] of Byte;
  TNumbers = array of Int;
  PNode = ^TNode;
  TNode = record
    Value: Int;
    Next: PNode;
    function Doubled(): Int;
  end;
  TPacked = packed record
    Tag: Byte;
    Size: Int32;
  end;
  TAlias = TNode;
  INamed = interface
    function Name(): string;
  end;
  TAnimal = class(TObject, INamed)
  private
    FLegs: Int;
  public
    static var Born: Int;
    constructor Create(Legs: Int = 4);
    function Name(): string; virtual;
    property Legs: Int read FLegs;
  end;
  TAnimalClass = class of TAnimal;
  TPlain = function(N: Int): Int;
  TBound = function(): string of object;
  TClosure = reference to function(N: Int): Int;
  TShape = variant
    Box(W, H: Int);
    Empty;
  end;

const
  Favourite = Blue;
  Warm: TColours = [Red, Green];
  Answers: TAnswers = ('no', 'yes');
  Origin: TPacked = (Tag: 1; Size: 70000);

var
  Started: Int = 11;

threadvar
  PerThread: Int;

function Describe(N: Int): string; overload;
function Describe(const S: string; const Mark: string = '!'): string; overload;
function Square(N: Int): Int;

implementation

function TNode.Doubled(): Int;
begin
  Result := Value * 2;
end;

constructor TAnimal.Create(Legs: Int);
begin
  FLegs := Legs;
  Inc(Born);
end;

function TAnimal.Name(): string;
begin
  Result := 'animal';
end;

function Describe(N: Int): string;
begin
  Result := Answers[N > 0];
end;

function Describe(const S: string; const Mark: string): string;
begin
  Result := S + Mark;
end;

function Square(N: Int): Int;
begin
  Result := N * N;
end;

end.
