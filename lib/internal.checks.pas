// The failures that the collections share.
unit Internal.Checks;

interface

// Raises EListError unless Index is in 0..Count - 1.
procedure CheckIndex(Index, Count: Int); inline;
[NoReturn] [Cold] [NoInline] procedure RaiseListIndex(Index, Count: Int);
[NoReturn] [Cold] [NoInline] procedure RaiseListError(const Message: string);

implementation

uses SysUtils;

procedure CheckIndex(Index, Count: Int);
begin
  if UInt64(Index) >= UInt64(Count) then RaiseListIndex(Index, Count);
end;

procedure RaiseListIndex(Index, Count: Int);
begin
  raise EListError.Create(Format('List index %d is out of bounds: the count is %d', [Index, Count]));
end;

procedure RaiseListError(const Message: string);
begin
  raise EListError.Create(Message);
end;

end.
