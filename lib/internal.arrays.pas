// Arrays of which only the first Count elements are in use.
unit Internal.Arrays;

{$R-}

interface

// Moves the elements after Index down, and zeroes the last. The one at Index is released before that, so
// a caller whose destructors may look at the array holds it.
procedure RemoveItem<T>(var Items: array of T; Index, Count: Int); inline;

implementation

uses Core.Bytes;

procedure RemoveItem<T>(var Items: array of T; Index, Count: Int);
var
  Zero: T;
begin
  Items[Index] := Zero;
  if Index = Count - 1 then Exit;
  MoveBytes(@Items[Index + 1], @Items[Index], (Count - 1 - Index) * SizeOf(T));
  FillBytes(@Items[Count - 1], SizeOf(T), 0);
end;

end.
