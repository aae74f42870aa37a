{ Faults in classes and interfaces. }
program Classes;
type
  IShow = interface
    procedure Show(N: Integer);
  end;
  TLost = class; // ERROR
  TBase = class
  strict private
    FHidden: Integer;
  public
    Count: Integer;
    procedure Plain(); begin end;
    procedure Shape(); virtual; abstract;
    procedure Bodiless(); // ERROR
    static procedure Tick(); begin Count := 1 end; // ERROR
    property Hidden: Integer read FHidden;
    property Wrong: string read FHidden; // ERROR
  end;
  TChild = class(TBase)
    procedure Plain(); override; begin end; // ERROR
    procedure Peek(); begin WriteLn(FHidden) end; // ERROR
  end;
  TSilent = class(TObject, IShow) // ERROR
  end;
  TAskew = class(TObject, IShow)
    procedure Show(N: Double); begin end; // ERROR
  end;
  TLoop = class(TLoop) end; // ERROR
  TOrphan = class(TMissing) // ERROR
    procedure Work(); override; begin inherited Work(); Unknown := 1 end;
  end;

procedure TBase.Stray(); begin end; // ERROR

var
  B: TBase;
  C: TChild;
  S: IShow;
  P: Pointer;
begin
  B := TBase.Create(); // ERROR
  B.Create(); // ERROR
  TOrphan.Create(1, 2);
  B.Hidden := 1; // ERROR
  C := B; // ERROR
  S := B; // ERROR
  S := P; // ERROR
  S := IShow(B); // ERROR
  S.Show('x'); // ERROR
  TBase.Plain(); // ERROR
  raise 5; // ERROR
  raise; // ERROR
end.
