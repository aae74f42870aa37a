// The failures that the collections share.
unit Internal.Checks;

interface

// Raises EListError unless Index is in 0..Count - 1.
procedure CheckIndex(Index, Count: Int); inline;
[NoReturn] [Cold] [NoInline] procedure RaiseListIndex(Index, Count: Int);
[NoReturn] [Cold] [NoInline] procedure RaiseListError(const Message: string);
// The message shows the key if it is a string or an integer.
[NoReturn] [Cold] [NoInline] procedure RaiseMissingKey(const Key: string); overload;
[NoReturn] [Cold] [NoInline] procedure RaiseMissingKey(const Key: Int32); overload;
[NoReturn] [Cold] [NoInline] procedure RaiseMissingKey(const Key: Int64); overload;
[NoReturn] [Cold] [NoInline] procedure RaiseMissingKey<K>(const Key: K); overload;

implementation

uses Internal.Text, SysUtils;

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

procedure RaiseMissingKey(const Key: string);
begin
  RaiseListError('The key ' + Quoted(Key) + ' is not in the dictionary');
end;

procedure RaiseMissingKey(const Key: Int32);
begin
  RaiseMissingKey(Int64(Key));
end;

procedure RaiseMissingKey(const Key: Int64);
begin
  RaiseListError('The key ' + IntToStr(Key) + ' is not in the dictionary');
end;

procedure RaiseMissingKey<K>(const Key: K);
begin
  RaiseListError('The key is not in the dictionary');
end;

end.
