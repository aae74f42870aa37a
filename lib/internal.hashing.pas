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

  THashTable<K, V> = record
  private
    FSlots: array of UInt32;
    FMask: Int;
    // FBefore entries lie below index FCursor. FWalked counts its steps since the gaps were closed.
    FCursor, FBefore, FWalked: Int;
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
    // The index of the first entry after Index, or -1.
    function Next(Index: Int): Int; inline;
    // The index of the entry that has Position others before it.
    function Nth(Position: Int): Int;
    // How many entries come before Key's, or -1.
    function PositionOf(const Key: K): Int;
  end;

implementation

uses Core.Intrinsics;

const
  // Set in every hash, so that none is 0.
  Occupied = $80000000;
  SmallestCapacity = 4;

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
  if Index < FCursor then Dec(FBefore);
  while (First < Used) and (Entries[First].Hash = 0) do Inc(First);
  while (Used > First) and (Entries[Used - 1].Hash = 0) do Dec(Used);
  if FCursor > Used then FCursor := Used;
end;

// Notes that the first Entered entries are all there are.
procedure THashTable<K, V>.Reset(Entered: Int);
begin
  Count := Entered;
  First := 0;
  Used := Entered;
  FCursor := 0;
  FBefore := 0;
  FWalked := 0;
end;

// Closes the gaps and indexes the entries afresh. Capacity is a power of two.
procedure THashTable<K, V>.Rebuild(Capacity: Int);
var
  Gap: THashEntry<K, V>;
  Slots: array of UInt32;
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

function THashTable<K, V>.Next(Index: Int): Int;
begin
  Result := Index + 1;
  if Result < First then Result := First;
  while Result < Used do
  begin
    if Entries[Result].Hash <> 0 then Exit;
    Inc(Result);
  end;
  Result := -1;
end;

// Moves the cursor to the entry at Position.
procedure THashTable<K, V>.Walk(Position: Int);
begin
  var Start := FCursor;
  while FBefore > Position do
  begin
    Dec(FCursor);
    Dec(FBefore, Ord(Entries[FCursor].Hash <> 0));
  end;
  while (FBefore < Position) or (Entries[FCursor].Hash = 0) do
  begin
    Inc(FBefore, Ord(Entries[FCursor].Hash <> 0));
    Inc(FCursor);
  end;
  Inc(FWalked, Abs(FCursor - Start));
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
  Result := FCursor;
end;

function THashTable<K, V>.PositionOf(const Key: K): Int;
begin
  if Used - First > Count then Rebuild(Length(Entries));
  Result := Find(Key);
  if Result >= 0 then Dec(Result, First);
end;

end.
