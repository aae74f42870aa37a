// The fixed part of the programs of TestRandomOwners, which ends it with routines and a main block.
program Owners;

type
  // A TQuiet reaches no destructor, so the optimiser takes more liberties with it.
  TQuiet = class
    Id: Int;
    A, B: TQuiet;
    [Weak] W: TQuiet;
    S: string;
  end;
  TLoud = class
    Id: Int;
    A, B: TLoud;
    [Weak] W: TLoud;
    S: string;
    Q: TQuiet;
    destructor Destroy; override;
  end;
  TChoice = variant HasLoud(O: TLoud); HasText(T: string); HasNumber(N: Int); HasQuiet(Q: TQuiet); end;
  TBoth = record L: TLoud; S: string; end;

var
  Hash, Made, Fuel: Int;
  GL0, GL1: TLoud;
  GQ0, GQ1: TQuiet;
  GT0, GT1: string;
  [Weak] WL: TLoud;
  [Weak] WQ: TQuiet;
  GV: TChoice;
  GR: TBoth;
  Louds: array[0..1] of TLoud;
  Quiets: array of TQuiet;

procedure Note(N: Int); begin Hash := Hash * 31 + N end;

// It changes what the code that dropped it may be using, and notes what it can see.
destructor TLoud.Destroy;
begin
  Note(Id);
  case Id mod 7 of
    0: A := nil;
    1: GL0 := nil;
    2: Q := nil;
    3: GQ0 := nil;
    4: GT0 := '';
    5: B := nil;
  end;
  Note(Ord(WL = nil) + 2 * Ord(WQ = nil) + 4 * Ord(W = nil) + 8 * Ord(GL1 = nil) + 16 * Length(GT0))
end;

function NewText(): string;
begin
  Inc(Made);
  Result := StringOfChar(65 + Made mod 26, 1 + Made mod 5)
end;

function Tree<T>(Depth: Int): T;
begin
  Result := T.Create();
  Result.S := NewText();
  Result.Id := Made;
  if Depth = 0 then Exit;
  Result.A := Tree<T>(Depth - 1);
  Result.B := Tree<T>(Depth - 1);
  Result.W := Result.A
end;

function NewQuiet(): TQuiet; begin Result := Tree<TQuiet>(2) end;

function NewLoud(): TLoud;
begin
  Result := Tree<TLoud>(2);
  Result.Q := NewQuiet()
end;

procedure Reset;
begin
  GL1 := NewLoud();
  GQ1 := NewQuiet();
  GT1 := NewText();
  GR.L := NewLoud();
  GR.S := NewText();
  Louds[0] := NewLoud();
  Louds[1] := NewLoud();
  Quiets := [NewQuiet(), NewQuiet()];
  case Made mod 3 of
    0: GV := HasText(NewText());
    1: GV := HasLoud(NewLoud());
    2: GV := HasQuiet(NewQuiet());
  end;
  repeat GL0 := NewLoud() until GL0 <> nil;
  GQ0 := NewQuiet();
  GT0 := NewText();
  WL := GL0.A;
  WQ := GQ0.A;
  Fuel := 9
end;

procedure Show;
begin
  for var Q in Quiets do if Q <> nil then Note(Q.Id);
  WriteLn(Hash, ' ', WL = nil, WQ = nil, GT0, GT1, GR.S)
end;
