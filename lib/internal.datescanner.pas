// Reads the parts of ISO 8601 text. A fault raises EDateTimeError, with its offset.
unit Internal.DateScanner;

interface

type
  TScanner = record
    Text: string;
    Next: Int;
    [NoReturn] [Cold] procedure Expected(const What: string);
    function Accept(Mark: Int): Boolean;
    procedure Expect(Mark: Int);
    function Digits(Count, First, Last: Int): Int;
    function Fraction: Int;
    function Span(const Units: string; const Seconds: array of Int): Int;
    procedure Finish;
  end;

function Scan(const S: string): TScanner;

implementation

uses Internal.Calendar, Internal.Text;

procedure TScanner.Expected(const What: string);
begin
  raise EDateTimeError.Create(Format('Expected %s at offset %d of %s', [What, Next, Quoted(Text)]));
end;

function TScanner.Accept(Mark: Int): Boolean;
begin
  Result := OrdAt(Text, Next) = Mark;
  Inc(Next, Ord(Result));
end;

procedure TScanner.Expect(Mark: Int);
begin
  if not Accept(Mark) then Expected('''' + Chr(Mark) + '''');
end;

// A number of exactly Count digits, in First..Last.
function TScanner.Digits(Count, First, Last: Int): Int;
begin
  for var I := Next to Next + Count - 1 do
  begin
    if not IsDigit(OrdAt(Text, I)) then Expected(IntToStr(Count) + ' digits');
    Result := 10 * Result + Text[I] - Ord('0');
  end;
  if (Result < First) or (Result > Last) then Expected(Format('a number in %d..%d', [First, Last]));
  Inc(Next, Count);
end;

// The nanoseconds after a point, if there is one. Finer digits are dropped.
function TScanner.Fraction: Int;
begin
  if not Accept(Ord('.')) then Exit;
  var Weight := NanosPerSecond;
  repeat
    Weight := Weight div 10;
    Inc(Result, Weight * Digits(1, 0, 9));
  until not IsDigit(OrdAt(Text, Next));
end;

// The nanoseconds in one or more counts, each followed by one of Units, whose lengths are Seconds.
function TScanner.Span(const Units: string; const Seconds: array of Int): Int;
begin
  repeat
    var Count := Digits(1, 0, 9);
    while IsDigit(OrdAt(Text, Next)) do Count := Sum(Product(Count, 10), Digits(1, 0, 9));
    var Nanos := Fraction();
    var Which := Pos(Chr(OrdAt(Text, Next)), Units);
    if Which < 0 then Expected('a unit (' + Units + ')');
    Inc(Next);
    Result := Sum(Result, Product(Sum(Product(Count, NanosPerSecond), Nanos), Seconds[Which]));
  until not IsDigit(OrdAt(Text, Next));
end;

procedure TScanner.Finish;
begin
  if Next < Length(Text) then Expected('the end');
end;

function Scan(const S: string): TScanner;
begin
  Result.Text := S;
end;

end.
