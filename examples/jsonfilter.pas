// Prints the parts of a JSON document that a path selects.
//
//   blaise run jsonfilter.pas 'orders.*.[status=open].customer.name' testdata/orders.json
//
// A step is a member's name, an index, * for every item, or [name=value] to keep only the objects that
// have that member. With no file, the document is read from standard input.
program JsonFilter;

uses Generics.Collections, Json.Reader, Json.Types, Streams, StrUtils, SysUtils;

function ItemOf(Value: TJSONData; Index: Int): TJSONData;
begin
  if Value is TJSONArray then Result := TJSONArray(Value)[Index] else Result := TJSONObject(Value).ItemsByIndex[Index];
end;

function MemberOf(Value: TJSONData; const Name: string): TJSONData;
begin
  if Value is TJSONObject then Exit(TJSONObject(Value)[Name]);
  match ParseInt(Name) of
    Some(Index): if (Index >= 0) and (Index < Value.Count) then Result := ItemOf(Value, Index);
    None: Result := nil;
  end;
end;

function Passes(Value: TJSONData; const Test: string): Boolean;
begin
  var Equals := Pos('=', Test);
  if Equals < 0 then raise EConvertError.Create('[' + Test + '] needs an =');
  var Member := MemberOf(Value, LeftStr(Test, Equals));
  Result := (Member <> nil) and (Member.AsString = Copy(Test, Equals + 1, Length(Test)));
end;

procedure Select(Value: TJSONData; Steps: TList<string>; Done: Int);
begin
  when
    Value = nil: Exit;
    Done = Steps.Count: WriteLn(Value.FormatJSON());
    Steps[Done] = '*': for var I := 0 to Value.Count - 1 do Select(ItemOf(Value, I), Steps, Done + 1);
    StartsStr('[', Steps[Done]):
      if Passes(Value, RemoveSuffix(RemovePrefix(Steps[Done], '['), ']')) then Select(Value, Steps, Done + 1);
  else
    Select(MemberOf(Value, Steps[Done]), Steps, Done + 1);
  end;
end;

function ReadInput: string;
begin
  if ParamCount() = 2 then Exit(ReadFile(ParamStr(2)));
  Result := TStreamReader.Create(TFileInputStream.CreateStandardInput()).ReadAll();
end;

begin
  if not (ParamCount() in [1, 2]) then
  begin
    WriteLn(StdErr, 'usage: jsonfilter PATH [FILE]');
    Halt(2);
  end;
  try
    Select(GetJSON(ReadInput()), SplitChar(ParamStr(1), Ord('.')).Where(Step -> Step <> ''), 0);
  except
    on E: Exception do
    begin
      WriteLn(StdErr, 'jsonfilter: ', E.Message);
      ExitCode := 1;
    end;
  end;
end.
