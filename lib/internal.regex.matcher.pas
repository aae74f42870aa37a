// Runs a compiled regular expression by backtracking, with its own stack.
//
// A bit for each choice and position records that the choice was tried there, so none is tried twice and
// the time is at most the pattern's size times the text's. Choices that cannot be remembered are counted.
unit Internal.Regex.Matcher;

{$R-}

interface

uses Internal.Regex.Compiler;

type
  // Where to go on after a failure: at Step, at each character from Position back to Floor.
  // A negative Step instead restores slot "not Step" to Position.
  TBacktrack = record
    Step, Position, Floor: Int;
  end;

  // Raises the error for a search that takes too much.
  TGiveUp = procedure(const Reason: string);

  TMatcher = record
  private
    FCode: TRegexCode;
    FSubject: string;
    FStepLimit, FStepsLeft: Int;
    FGiveUp: TGiveUp;
    FStack: array of TBacktrack;
    FTop: Int;
    // FRow bytes for each position from FBase. All from FMarked on are zero.
    FMemo: array of Byte;
    FRow, FBase, FMarked: Int;
    procedure CheckMemory(Size: Int);
    [NoInline] procedure GrowStack;
    procedure Push(Step, Position, Floor: Int); inline;
    [NoInline] procedure GrowMemo(Index: Int);
    procedure ForgetBefore(Position: Int);
    procedure Spend(Steps: Int); inline;
    function MayTry(Memo, Position: Int): Boolean; inline;
    function PassWide(Table, Position: Int): Int;
    function PassClass(Table, Position: Int): Int; inline;
    function PassReference(Group, Position: Int): Int;
    function AtAnchor(Anchor, Position: Int): Boolean;
    function PassApart(Step, Position: Int): Int;
    function Run(Step, Position, Goal: Int): Int;
    function NextStart(From: Int): Int;
  public
    // The ends of each group after a search that succeeded, or -1.
    Slots: array of Int;
    procedure Start(Code: TRegexCode; const Subject: string; StepLimit: Int; GiveUp: TGiveUp);
    // Finds the leftmost match at or after From, which after the first search must be Onward.
    function Search(From: Int): Boolean;
    // Where the search after the last match begins.
    function Onward: Int;
  end;

implementation

uses Core.Bytes, Internal.Regex.Syntax, Math;

const
  Failed = -1;
  Anywhere = -1;
  MaxMemory = 1 shl 30;
  // The step limit applies afresh to each stretch of so many starting positions.
  Stretch = 65536;

procedure TMatcher.Start(Code: TRegexCode; const Subject: string; StepLimit: Int; GiveUp: TGiveUp);
begin
  FCode := Code;
  FSubject := Subject;
  FStepLimit := StepLimit;
  FGiveUp := GiveUp;
  FRow := (Code.MemoCount + 7) div 8;
  SetLength(Slots, Code.SlotCount);
end;

procedure TMatcher.CheckMemory(Size: Int);
begin
  if Size >= MaxMemory then FGiveUp('it needs over 1 GiB of memory');
end;

procedure TMatcher.GrowStack;
begin
  CheckMemory(FTop * SizeOf(TBacktrack));
  SetLength(FStack, 2 * FTop + 8);
end;

procedure TMatcher.Push(Step, Position, Floor: Int);
begin
  var Top := FTop;
  if Top = Length(FStack) then GrowStack();
  FStack[Top].Step := Step;
  FStack[Top].Position := Position;
  FStack[Top].Floor := Floor;
  FTop := Top + 1;
end;

procedure TMatcher.GrowMemo(Index: Int);
begin
  CheckMemory(Index);
  FMarked := Index + 32;
  if FMarked > Length(FMemo) then SetLength(FMemo, 2 * FMarked);
end;

// No search goes back before its start, so those rows are dropped once they are the greater part.
procedure TMatcher.ForgetBefore(Position: Int);
begin
  var Dead := (Position - FBase) * FRow;
  var Live := Max(FMarked - Dead, 0);
  if (Dead < 1024) or (Dead < Live) then Exit;
  MoveBytes(@FMemo[Dead], @FMemo[0], Live);
  FillBytes(@FMemo[Live], FMarked - Live, 0);
  FMarked := Live;
  FBase := Position;
end;

procedure TMatcher.Spend(Steps: Int);
begin
  Dec(FStepsLeft, Steps);
  if FStepsLeft < 0 then FGiveUp('it takes more steps than StepLimit allows');
end;

function TMatcher.MayTry(Memo, Position: Int): Boolean;
begin
  if Memo = NoMemo then
  begin
    Spend(1);
    Exit(True);
  end;
  var Index: Int := (Position - FBase) * FRow + (Memo shr 3);
  var Bit := 1 shl (Memo and 7);
  if Index >= FMarked then GrowMemo(Index);
  Result := (FMemo[Index] and Bit) = 0;
  FMemo[Index] := FMemo[Index] or Bit;
end;

function TMatcher.PassWide(Table, Position: Int): Int;
begin
  Result := CharacterEnd(PChar(FSubject), Position);
  var Listed := FindBytes(PChar(FCode.Classes[Table].Exceptions), Length(FCode.Classes[Table].Exceptions),
    PChar(FSubject) + Position, Result - Position) >= 0;
  if Listed = FCode.Classes[Table].Others then Result := Failed;
end;

// Each Pass routine gives the position after what it matches, or Failed.
function TMatcher.PassClass(Table, Position: Int): Int;
begin
  when
    Position >= Length(FSubject): Result := Failed;
    FCode.Classes[Table].Ascii[FSubject[Position]]: Result := Position + 1;
    FSubject[Position] < $80: Result := Failed;
  else
    Result := PassWide(Table, Position);
  end;
end;

function TMatcher.PassReference(Group, Position: Int): Int;
begin
  var First := Slots[2 * Group];
  var Count := Slots[2 * Group + 1] - First;
  if (First < 0) or (Count < 0) or (Position + Count > Length(FSubject)) then Exit(Failed);
  for var I := 0 to Count - 1 do
  begin
    var Earlier := FSubject[First + I];
    var Here := FSubject[Position + I];
    if (Here <> Earlier) and not (FCode.IgnoreCase and (UpCase(Here) = UpCase(Earlier))) then Exit(Failed);
    Spend(1);
  end;
  Result := Position + Count;
end;

function TMatcher.AtAnchor(Anchor, Position: Int): Boolean;
begin
  case TAnchor(Anchor) of
    anTextStart: Result := Position = 0;
    anTextEnd: Result := Position = Length(FSubject);
    anLineStart: Result := (Position = 0) or (FSubject[Position - 1] = 10);
    anLineEnd: Result := (Position = Length(FSubject)) or (FSubject[Position] = 10);
  else
    Result := (OrdAt(FSubject, Position - 1) in WordBytes) <> (OrdAt(FSubject, Position) in WordBytes);
    if TAnchor(Anchor) = anNoWordEdge then Result := not Result;
  end;
end;

// Matches an atomic group or a lookaround, and drops the choices within it.
function TMatcher.PassApart(Step, Position: Int): Int;
begin
  var Head := FCode.Code[Step];
  var Kept := FTop;
  Result := Failed;
  if Head.Op <> opBehind then
    Result := Run(Step + 1, Position, Anywhere)
  else
    for var From := Position - Head.Shortest downto Max(Position - Head.Longest, 0) do
    begin
      Spend(1);
      if (From > 0) and ((OrdAt(FSubject, From) and $C0) = $80) then Continue;
      Result := Run(Step + 1, From, Position);
      if Result <> Failed then Break;
    end;
  for var I := Kept to FTop - 1 do
    if FStack[I].Step < 0 then
    begin
      FStack[Kept] := FStack[I];
      Inc(Kept);
    end;
  FTop := Kept;
  if Head.Op = opAtomic then Exit;
  if (Result = Failed) = Head.Negated then Result := Position else Result := Failed;
end;

// Where a match from Step and Position ends, or Failed. It must end at Goal unless that is Anywhere.
function TMatcher.Run(Step, Position, Goal: Int): Int;
begin
  var Bottom := FTop;
  var Code := FCode.Code;
  var Text := PChar(FSubject);
  var Stop := Length(FSubject);
  while True do
  begin
    var Value := Code[Step].Value;
    var Next := Step + 1;
    case Code[Step].Op of
      opByte: if (Position < Stop) and (Text[Position] = Value) then Inc(Position) else Position := Failed;
      opClass: Position := PassClass(Value, Position);
      opAnchor: if not AtAnchor(Value, Position) then Position := Failed;
      opReference: Position := PassReference(Value, Position);
      opRun:
        begin
          var Floor := Position;
          var Memo := Code[Step].Memo;
          var After := Position;
          Position := Failed;
          while (After <> Failed) and MayTry(Memo, After) do
          begin
            Position := After;
            After := PassClass(Value, After);
          end;
          if Position > Floor then Push(Next, Position - 1, Floor);
        end;
      opSplit:
        if MayTry(Code[Step].Memo, Position) then
        begin
          Push(Code[Step].Other, Position, Position);
          Next := Value;
        end
        else
          Position := Failed;
      opJump: Next := Value;
      opSave:
        begin
          Push(not Value, Slots[Value], 0);
          Slots[Value] := Position;
        end;
      opStalled: if Slots[Value] = Position then Next := Code[Step].Other;
      opAtomic, opAhead, opBehind:
        begin
          Position := PassApart(Step, Position);
          Next := Code[Step].Other;
        end;
      opAccept: if (Goal = Anywhere) or (Goal = Position) then Exit(Position) else Position := Failed;
    end;
    Step := Next;
    while Position = Failed do
    begin
      if FTop = Bottom then Exit(Failed);
      var Top := FTop - 1;
      Step := FStack[Top].Step;
      if Step < 0 then
      begin
        Slots[not Step] := FStack[Top].Position;
        FTop := Top;
        Continue;
      end;
      var Floor := FStack[Top].Floor;
      Position := FStack[Top].Position;
      while (Position > Floor) and ((Text[Position] and $C0) = $80) and (Text[Position - 1] >= $80) do Dec(Position);
      if Position > Floor then FStack[Top].Position := Position - 1 else FTop := Top;
    end;
  end;
end;

// The first position at or after From where a match could begin, or Failed.
function TMatcher.NextStart(From: Int): Int;
begin
  Result := From;
  var Code := FCode;
  var Text := PChar(FSubject);
  var Stop := Length(FSubject);
  when
    (From > Stop) or (Code.Anchored and (From > 0)): Result := Failed;
    Code.Anchored: Exit;
    Code.Prefix <> '': Result := PosEx(Code.Prefix, FSubject, From);
    Code.HasStarts:
      begin
        while (Result < Stop) and not Code.Starts[Text[Result]] do Inc(Result);
        if Result = Stop then Result := Failed;
      end;
  end;
end;

function NextCharacter(const Subject: string; Position: Int): Int;
begin
  if Position < Length(Subject) then Result := CharacterEnd(PChar(Subject), Position) else Result := Position + 1;
end;

function TMatcher.Search(From: Int): Boolean;
begin
  // What was tried beyond the last match failed and would fail again, but what was tried at its end may not.
  var LastRow := (Slots[1] - FBase) * FRow;
  if FMarked > 0 then FillBytes(@FMemo[LastRow], Min(FRow, FMarked - LastRow), 0);
  for var I := 0 to High(Slots) do Slots[I] := -1;
  FTop := 0;
  From := NextStart(Max(From, 0));
  if FMarked = 0 then FBase := From;
  var Renewal := From;
  while From <> Failed do
  begin
    if From >= Renewal then
    begin
      FStepsLeft := FStepLimit;
      Renewal := From + Stretch;
    end;
    ForgetBefore(From);
    var Stop := Run(0, From, Anywhere);
    if Stop <> Failed then
    begin
      Slots[0] := From;
      Slots[1] := Stop;
      Exit(True);
    end;
    From := NextStart(NextCharacter(FSubject, From));
  end;
end;

function TMatcher.Onward: Int;
begin
  if Slots[1] > Slots[0] then Result := Slots[1] else Result := NextCharacter(FSubject, Slots[1]);
end;

end.
