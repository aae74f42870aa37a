{ Programs that upstream miscompiles or lacks the means for, with the right answers. }
program Faults;
type
  TGap = (Two = 2, Five = 5);
  TSelfish = class
    Made: Boolean;
    constructor Create();
    constructor Named(N: Integer);
    static function CreateCount(): Integer;
    destructor Destroy(); override;
  end;
  TCents = record
  const
    PerUnit = 100;
  public
    Amount: Integer;
    class operator Equal(const A, B: TCents): Boolean; begin Result := A.Amount = B.Amount end;
    class operator LessThan(const A, B: TCents): Boolean; begin Result := A.Amount < B.Amount end;
    class operator Negative(const A: TCents): TCents; begin Result.Amount := -A.Amount end;
  end;
  TTask = reference to function(): Integer;
const
  A = 5;
  B = A;
  C = A + 1;
  D = High(Byte) + SizeOf(Int64) + Ord(Five);
  Names: array[TGap] of string = ('two', '', '', 'five');
var
  Started: Integer = A * 2;
  [Weak] Watcher: TObject;
threadvar
  PerThread: Integer = 7;

constructor TSelfish.Create();
var Again: TObject;
begin
  Again := Self;
  Again := nil;
  Made := True
end;

constructor TSelfish.Named(N: Integer); begin Made := N > 0 end;
static function TSelfish.CreateCount(): Integer; begin Result := 3 end;
destructor TSelfish.Destroy(); begin WriteLn('destroyed') end;

procedure Borrow(const S: TSelfish); begin WriteLn(S.Made) end;

procedure Integers();
var I: Integer; L: Int64; Small: Byte; Passes: Integer;
begin
  I := -16;
  L := 1 shl 40;
  WriteLn(I shr 1, ' ', I sar 1, ' ', L, ' ', 1 shl 31);
  I := 0;
  L := 4294967296;
  Small := 1;
  WriteLn(I = L, ' ', Small > I - 7, ' ', I - 1 < UInt64(1), ' ', not Small);
  for Small := 250 to 255 do Inc(Passes);
  I := MaxInt;
  WriteLn(Passes, ' ', I + 1, ' ', Round(2.5), ' ', Round(3.5))
end;

procedure Floats();
var Zero, NaN: Double;
begin
  NaN := Zero / Zero;
  WriteLn(NaN, ' ', NaN = NaN, ' ', NaN < 1, ' ', NaN <= 1, ' ', NaN <> NaN, ' ', -Zero)
end;

procedure Objects();
var X: TObject;
begin
  Borrow(TSelfish.Create());
  WriteLn(TSelfish.Named(1).Made, ' ', TSelfish.CreateCount());
  X := TSelfish.Create();
  Watcher := X;
  TSelfish(X).Free();
  WriteLn(X = nil, ' ', Watcher = nil)
end;

procedure Arrays();
var Items: array of TObject; Tasks: array[0..1] of TTask; Gaps: set of TGap; N: Integer;
begin
  Items := [TObject.Create(), TSelfish.Create()];
  SetLength(Items, 1);
  N := 4;
  Tasks[1] := () -> N + 1;
  Gaps := [Five];
  WriteLn(Tasks[1](), ' ', Five in Gaps, ' ', Names[Five], ' ', SizeOf(Names))
end;

procedure Reraise();
begin
  try
    try
      raise Exception.Create('outer')
    except
      try raise Exception.Create('inner') except WriteLn(CurrentExceptionMessage()) end;
      raise
    end
  except
    on E: Exception do WriteLn(E.Message)
  end
end;

procedure LocalClass();
type TLocal = class N: Integer; end;
var Local: TLocal;
begin
  Local := TLocal.Create;
  Local.N := 2;
  WriteLn(Local.ClassName, ' ', Local.N)
end;

var P, Q: TCents;
begin
  WriteLn(B, ' ', C, ' ', D, ' ', Started, ' ', PerThread, ' ', TCents.PerUnit);
  Q.Amount := 1;
  WriteLn(P = Q, ' ', -Q < P);
  Integers();
  Floats();
  Objects();
  Arrays();
  Reraise();
  LocalClass();
  Trim(' discarded ');
  WriteLn(PChar('text'))
end.
