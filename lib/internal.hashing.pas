// The hash table behind sets and dictionaries.
//
// Entries lie in an array in the order of their insertion. A removed one leaves a gap until the next
// rebuild. Slots index them by linear probing and are at most half full: a slot's low bits are an entry's
// index plus one, and the others are the same bits of its hash, so a probe seldom reads the wrong entry.
unit Internal.Hashing;

{$R-}

interface

type
  THashEntry<K, V> = record
    Key: K;
    Value: V;
    // 0 marks a gap.
    Hash: UInt32;
  end;

  THashSlots = array of UInt32;

  // Where a loop over a table has got to; Index starts as -1. A rebuild moves the entries, but leaves its
  // old slots, which tell how far.
  THashCursor = record
    Index, Rebuilds: Int;
    Slots: THashSlots;
  end;

  THashTable<K, V> = record
  private
    FSlots: THashSlots;
    FMask: Int;
    // How many rebuilds there have been, and which of them last moved an entry.
    FRebuilds, FLastMove: Int;
    // FBefore entries lie below index FWalker. FWalked counts its steps since the gaps were closed.
    FWalker, FBefore, FWalked: Int;
    function Probe(const Key: K; Hash: Int): Int; inline;
    procedure Unlink(Slot: Int);
    procedure Reset(Entered: Int);
    procedure Walk(Position: Int);
    procedure Rebuild(Capacity: Int);
    [NoInline] [Cold] procedure Grow;
  public
    Entries: array of THashEntry<K, V>;
    // The Count entries and their gaps lie in First..Used - 1.
    Count, First, Used: Int;
    // The index of Key's entry, or -1.
    function Find(const Key: K): Int;
    // The index of Key's entry, which is added if there is none.
    function Claim(const Key: K): Int;
    procedure Remove(const Key: K);
    procedure Clear;
    // Moves to the next entry, and tells whether there is one.
    function Advance(var Cursor: THashCursor): Boolean; inline;
    // The index of the entry that has Position others before it.
    function Nth(Position: Int): Int;
    // How many entries come before Key's, or -1.
    function PositionOf(const Key: K): Int;
  end;

// Where a cursor belongs once the gaps between the entries of Slots are closed. Later counts the rebuilds
// from that one to the last that moved an entry.
[NoInline] [Cold] function IndexWithoutGaps(Index: Int; const Slots: THashSlots; Later: Int): Int;

implementation

uses Core.Intrinsics, Internal.Checks;

const
  // Set in every hash, so that none is 0.
  Occupied = $80000000;
  SmallestCapacity = 4;

function IndexWithoutGaps(Index: Int; const Slots: THashSlots; Later: Int): Int;
begin
  if Later > 0 then RaiseListError('The collection changed too much in one turn of a loop over it');
  Result := -1;
  for var Slot in Slots do Inc(Result, Ord((Slot <> 0) and ((Slot and High(Slots)) <= Index + 1)));
end;

// The slot that holds Key, or the empty one where it belongs.
function THashTable<K, V>.Probe(const Key: K; Hash: Int): Int;
begin
  var Mask := FMask;
  Result := Hash and Mask;
  while FSlots[Result] <> 0 do
  begin
    var Found: Int := FSlots[Result];
    if ((Found xor Hash) <= Mask) and SameKey(Entries[(Found and Mask) - 1].Key, Key) then Exit;
    Result := (Result + 1) and Mask;
  end;
end;

function THashTable<K, V>.Find(const Key: K): Int;
begin
  if Count = 0 then Exit(-1);
  var Slot := Probe(Key, Int(HashOf(Key) shr 32) or Occupied);
  Result := (FSlots[Slot] and FMask) - 1;
end;

function THashTable<K, V>.Claim(const Key: K): Int;
begin
  if Length(Entries) = 0 then Grow();
  var Hash: Int := Int(HashOf(Key) shr 32) or Occupied;
  var Slot := Probe(Key, Hash);
  if FSlots[Slot] <> 0 then Exit((FSlots[Slot] and FMask) - 1);
  if Used = Length(Entries) then
  begin
    Grow();
    Slot := Probe(Key, Hash);
  end;
  Result := Used;
  Entries[Result].Key := Key;
  Entries[Result].Hash := Hash;
  FSlots[Slot] := (Hash and not FMask) or (Result + 1);
  Inc(Used);
  Inc(Count);
end;

// Empties a slot, and moves back those that would otherwise be cut off from where their probes start.
procedure THashTable<K, V>.Unlink(Slot: Int);
begin
  var Later: Int := (Slot + 1) and FMask;
  while FSlots[Later] <> 0 do
  begin
    var Home: Int := Entries[(FSlots[Later] and FMask) - 1].Hash;
    if ((Later - Home) and FMask) >= ((Later - Slot) and FMask) then
    begin
      FSlots[Slot] := FSlots[Later];
      Slot := Later;
    end;
    Later := (Later + 1) and FMask;
  end;
  FSlots[Slot] := 0;
end;

procedure THashTable<K, V>.Remove(const Key: K);
var
  // Holding the entry delays its destructors until the table is whole again.
  Removed, Gap: THashEntry<K, V>;
begin
  if Count = 0 then Exit;
  var Slot := Probe(Key, Int(HashOf(Key) shr 32) or Occupied);
  var Index: Int := (FSlots[Slot] and FMask) - 1;
  if Index < 0 then Exit;
  Unlink(Slot);
  Removed := Entries[Index];
  Entries[Index] := Gap;
  Dec(Count);
  if Index < FWalker then Dec(FBefore);
  while (First < Used) and (Entries[First].Hash = 0) do Inc(First);
  while (Used > First) and (Entries[Used - 1].Hash = 0) do Dec(Used);
  if FWalker > Used then FWalker := Used;
end;

// Notes that the first Entered entries are all there are.
procedure THashTable<K, V>.Reset(Entered: Int);
begin
  Count := Entered;
  First := 0;
  Used := Entered;
  FWalker := 0;
  FBefore := 0;
  FWalked := 0;
end;

// Closes the gaps and indexes the entries afresh. Capacity is a power of two.
procedure THashTable<K, V>.Rebuild(Capacity: Int);
var
  Gap: THashEntry<K, V>;
  Slots: THashSlots;
begin
  SetLength(Slots, 2 * Capacity);
  SetLength(Entries, Capacity);
  var Mask: Int := 2 * Capacity - 1;
  var Kept := 0;
  for var I := First to Used - 1 do
  begin
    var Hash: Int := Entries[I].Hash;
    if Hash = 0 then Continue;
    if I <> Kept then
    begin
      Entries[Kept] := Entries[I];
      Entries[I] := Gap;
    end;
    Inc(Kept);
    var Slot: Int := Hash and Mask;
    while Slots[Slot] <> 0 do Slot := (Slot + 1) and Mask;
    Slots[Slot] := (Hash and not Mask) or Kept;
  end;
  FSlots := Slots;
  FMask := Mask;
  Inc(FRebuilds);
  if Kept < Used then FLastMove := FRebuilds;
  Reset(Kept);
end;

procedure THashTable<K, V>.Grow;
begin
  // Closing the gaps is enough if they are half of the entries.
  var Capacity := Used shl Ord(Count > Used div 2);
  if Capacity >= Occupied then raise EOutOfMemory.Create('A hash table cannot hold over 2^30 entries');
  if Used = 0 then Rebuild(SmallestCapacity) else Rebuild(Capacity);
end;

procedure THashTable<K, V>.Clear;
begin
  Reset(0);
  FSlots := nil;
  Entries := nil;
end;

function THashTable<K, V>.Advance(var Cursor: THashCursor): Boolean;
begin
  var Index := Cursor.Index;
  if Cursor.Rebuilds <> FRebuilds then
  begin
    if (Index >= 0) and (FLastMove > Cursor.Rebuilds) then
      Index := IndexWithoutGaps(Index, Cursor.Slots, FLastMove - Cursor.Rebuilds - 1);
    Cursor.Rebuilds := FRebuilds;
    Cursor.Slots := FSlots;
  end;
  Inc(Index);
  if Index < First then Index := First;
  while (Index < Used) and (Entries[Index].Hash = 0) do Inc(Index);
  Cursor.Index := Index;
  Result := Index < Used;
end;

// Moves the cursor to the entry at Position.
procedure THashTable<K, V>.Walk(Position: Int);
begin
  var Start := FWalker;
  while FBefore > Position do
  begin
    Dec(FWalker);
    Dec(FBefore, Ord(Entries[FWalker].Hash <> 0));
  end;
  while (FBefore < Position) or (Entries[FWalker].Hash = 0) do
  begin
    Inc(FBefore, Ord(Entries[FWalker].Hash <> 0));
    Inc(FWalker);
  end;
  Inc(FWalked, Abs(FWalker - Start));
end;

// A loop over positions that removes as it goes takes short walks. Long ones pay for closing the gaps.
function THashTable<K, V>.Nth(Position: Int): Int;
const
  WalksPerRebuild = 8;
begin
  if Position = Count - 1 then Exit(Used - 1);
  if (Position = 0) or (Used - First = Count) then Exit(First + Position);
  if FWalked > WalksPerRebuild * Length(Entries) then
  begin
    Rebuild(Length(Entries));
    Exit(Position);
  end;
  Walk(Position);
  Result := FWalker;
end;

function THashTable<K, V>.PositionOf(const Key: K): Int;
begin
  if Used - First > Count then Rebuild(Length(Entries));
  Result := Find(Key);
  if Result >= 0 then Dec(Result, First);
end;

end.
