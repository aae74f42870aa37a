// Turns a regular expression's tree into instructions for Internal.Regex.Matcher.
unit Internal.Regex.Compiler;

interface

uses Internal.Regex.Syntax;

const
  NoMemo = -1;
  MaxInstructions = 200000;

type
  TOpcode = (
    opByte, opClass, opAnchor, opReference,
    // Takes as many members of a class as it can, and gives them back one at a time.
    opRun,
    // Goes to Value, and on failure to Other.
    opSplit,
    opJump,
    // Stores the position in slot Value.
    opSave,
    // Goes to Other if the position is still that in slot Value.
    opStalled,
    // These match the instructions up to an opAccept on their own, and then go to Other.
    opAtomic, opAhead, opBehind,
    opAccept);

  TInstruction = record
    Op: TOpcode;
    Negated: Boolean;
    Value, Other: Int;
    // Which bit of a position's row records that this opSplit or opRun has been tried there.
    Memo: Int;
    // The lengths that an opBehind can match.
    Shortest, Longest: Int;
  end;

  TByteTable = array[Byte] of Boolean;

  TClassTable = record
    Ascii: TByteTable;
    Others: Boolean;
    Exceptions: string;
  end;

  TRegexCode = class
  private
    FCount, FWork: Int;
    FRemember: Boolean;
    function Emit(Op: TOpcode; Value: Int = 0): Int;
    function EmitChoicePoint(Op: TOpcode; Value: Int = 0): Int;
    procedure Aim(Split, Again, Onward: Int; Lazy: Boolean);
    function ClassIndex(Node: TRegexNode): Int;
    procedure EmitLoop(Node: TRegexNode);
    procedure EmitRepeat(Node: TRegexNode);
    procedure EmitChoice(Node: TRegexNode);
    procedure EmitApart(Op: TOpcode; Node: TRegexNode);
    procedure EmitNode(Node: TRegexNode);
    function NoteStarts(Node: TRegexNode): Boolean;
  public
    Code: array of TInstruction;
    Classes: array of TClassTable;
    // Slots 2n and 2n + 1 are the ends of group n.
    SlotCount, MemoCount: Int;
    IgnoreCase, TooLarge: Boolean;
    // What is known of where a match begins: at 0, with Prefix, or with one of Starts.
    Anchored, HasStarts: Boolean;
    Prefix: string;
    Starts: TByteTable;
    constructor Create(var Parser: TRegexParser);
  end;

implementation

uses Math;

const
  Endless = 1 shl 40;

// The fewest and most bytes that a node can match.
procedure Measure(Node: TRegexNode; out Shortest, Longest: Int);
var
  Least, Most: Int;
begin
  Shortest := Ord(Node.Kind in [nkByte, nkClass]);
  Longest := Shortest;
  case Node.Kind of
    nkClass: if Node.Members.Others or (Node.Members.Exceptions <> '') then Longest := 4;
    nkReference: Longest := Endless;
    nkChoice: Shortest := Endless;
    nkAhead, nkBehind: Exit;
  end;
  for var Part in Node.Parts do
  begin
    Measure(Part, Least, Most);
    if Node.Kind = nkChoice then Shortest := Min(Shortest, Least) else Inc(Shortest, Least);
    if Node.Kind = nkChoice then Longest := Max(Longest, Most) else Inc(Longest, Most);
  end;
  if Node.Kind = nkRepeat then
  begin
    Shortest := Shortest * Node.Least;
    if Node.Most = Unbounded then Longest := Endless else Longest := Longest * Node.Most;
  end;
  Shortest := Min(Shortest, Endless);
  Longest := Min(Longest, Endless);
end;

function MatchesNothing(Node: TRegexNode): Boolean;
var
  Shortest, Longest: Int;
begin
  Measure(Node, Shortest, Longest);
  Result := Shortest = 0;
end;

function TRegexCode.Emit(Op: TOpcode; Value: Int): Int;
begin
  Result := FCount;
  Inc(FCount);
  if Result = Length(Code) then SetLength(Code, 2 * Result + 16);
  Code[Result].Op := Op;
  Code[Result].Value := Value;
  Code[Result].Memo := NoMemo;
end;

function TRegexCode.EmitChoicePoint(Op: TOpcode; Value: Int): Int;
begin
  Result := Emit(Op, Value);
  if not FRemember then Exit;
  Code[Result].Memo := MemoCount;
  Inc(MemoCount);
end;

procedure TRegexCode.Aim(Split, Again, Onward: Int; Lazy: Boolean);
begin
  if Lazy then Code[Split].Value := Onward else Code[Split].Value := Again;
  if Lazy then Code[Split].Other := Again else Code[Split].Other := Onward;
end;

// A repeated node is emitted many times, so it keeps its table's index, plus one, as its Value.
function TRegexCode.ClassIndex(Node: TRegexNode): Int;
begin
  if Node.Value > 0 then Exit(Node.Value - 1);
  Result := Length(Classes);
  SetLength(Classes, Result + 1);
  Node.Value := Result + 1;
  for var Member in Node.Members.Ascii do Classes[Result].Ascii[Member] := True;
  Classes[Result].Others := Node.Members.Others;
  Classes[Result].Exceptions := Node.Members.Exceptions;
end;

// Node's part, once or more, or also not at all if its least count is 0.
procedure TRegexCode.EmitLoop(Node: TRegexNode);
begin
  var Part := Node.Parts[0];
  var Stalls := MatchesNothing(Part);
  // A remembered split ends a loop that makes no progress, as it is not tried twice at one position.
  var Guarded := Stalls and not FRemember;
  var Entry := -1;
  if Node.Least = 0 then Entry := EmitChoicePoint(opSplit);
  var Top := FCount;
  var Slot := SlotCount;
  Inc(SlotCount, Ord(Guarded));
  if Guarded then Emit(opSave, Slot);
  EmitNode(Part);
  if Guarded then Emit(opStalled, Slot);
  if (Entry >= 0) and not Stalls then
    Emit(opJump, Entry)
  else
  begin
    var Split := EmitChoicePoint(opSplit);
    Aim(Split, Top, FCount, Node.Lazy);
    if Guarded then Code[Split - 1].Other := FCount;
  end;
  if Entry >= 0 then Aim(Entry, Top, FCount, Node.Lazy);
end;

procedure TRegexCode.EmitRepeat(Node: TRegexNode);
var
  Splits: array of Int;
begin
  var Part := Node.Parts[0];
  var IsRun := (Node.Most = Unbounded) and (Part.Kind = nkClass) and not Node.Lazy;
  var IsLoop := (Node.Most = Unbounded) and not IsRun;
  for var I := 1 to Node.Least - Ord(IsLoop) do EmitNode(Part);
  if IsRun then EmitChoicePoint(opRun, ClassIndex(Part));
  if IsLoop then EmitLoop(Node);
  for var I := Node.Least + 1 to Node.Most do
  begin
    Splits := Splits + [EmitChoicePoint(opSplit)];
    EmitNode(Part);
  end;
  for var Split in Splits do Aim(Split, Split + 1, FCount, Node.Lazy);
end;

procedure TRegexCode.EmitChoice(Node: TRegexNode);
var
  Jumps: array of Int;
begin
  for var I := 0 to High(Node.Parts) - 1 do
  begin
    var Split := EmitChoicePoint(opSplit);
    EmitNode(Node.Parts[I]);
    Jumps := Jumps + [Emit(opJump)];
    Aim(Split, Split + 1, FCount, False);
  end;
  EmitNode(Node.Parts[High(Node.Parts)]);
  for var Jump in Jumps do Code[Jump].Value := FCount;
end;

// A part that is matched on its own may succeed many times, so having tried it does not mean that it failed.
procedure TRegexCode.EmitApart(Op: TOpcode; Node: TRegexNode);
begin
  var Head := Emit(Op);
  var Remembered := FRemember;
  FRemember := False;
  EmitNode(Node.Parts[0]);
  FRemember := Remembered;
  Emit(opAccept);
  Code[Head].Other := FCount;
  Code[Head].Negated := Node.Negated;
  if Op = opBehind then Measure(Node.Parts[0], Code[Head].Shortest, Code[Head].Longest);
end;

procedure TRegexCode.EmitNode(Node: TRegexNode);
begin
  Inc(FWork);
  TooLarge := FWork > MaxInstructions;
  if TooLarge then Exit;
  case Node.Kind of
    nkByte: Emit(opByte, Node.Value);
    nkClass: Emit(opClass, ClassIndex(Node));
    nkAnchor: Emit(opAnchor, Node.Value);
    nkReference: Emit(opReference, Node.Value);
    nkSequence: for var Part in Node.Parts do EmitNode(Part);
    nkChoice: EmitChoice(Node);
    nkRepeat: EmitRepeat(Node);
    nkCapture:
      begin
        Emit(opSave, 2 * Node.Value);
        EmitNode(Node.Parts[0]);
        Emit(opSave, 2 * Node.Value + 1);
      end;
    nkAtomic: EmitApart(opAtomic, Node);
    nkAhead: EmitApart(opAhead, Node);
    nkBehind: EmitApart(opBehind, Node);
  end;
end;

// Adds to Starts the bytes that a node can begin with, and tells whether it always takes one of them.
function TRegexCode.NoteStarts(Node: TRegexNode): Boolean;
begin
  Result := Node.Kind in [nkByte, nkClass, nkChoice];
  case Node.Kind of
    nkByte: Starts[Node.Value] := True;
    nkClass:
      begin
        for var Member in Node.Members.Ascii do Starts[Member] := True;
        if Node.Members.Others or (Node.Members.Exceptions <> '') then
          for var Lead := $80 to $FF do Starts[Lead] := True;
      end;
    nkReference, nkBehind: HasStarts := False;
    nkChoice: for var Part in Node.Parts do Result := NoteStarts(Part) and Result;
    nkRepeat: Result := NoteStarts(Node.Parts[0]) and (Node.Least > 0);
    nkSequence, nkCapture, nkAtomic: for var Part in Node.Parts do Result := Result or NoteStarts(Part);
  end;
end;

constructor TRegexCode.Create(var Parser: TRegexParser);
begin
  var Root := Parser.Parse();
  IgnoreCase := Parser.IgnoreCase;
  SlotCount := 2 * (Parser.GroupCount + 1);
  // With a backreference, what can match depends on more than the instruction and the position.
  FRemember := Parser.LastReference = 0;
  EmitNode(Root);
  Emit(opAccept);
  HasStarts := True;
  if not NoteStarts(Root) then HasStarts := False;
  for var Step in Code do
    when
      Step.Op = opByte: Prefix := Prefix + Chr(Step.Value);
      Step.Op = opAnchor: Anchored := Anchored or (Step.Value = Ord(anTextStart));
      Step.Op <> opSave: Break;
    end;
end;

end.
