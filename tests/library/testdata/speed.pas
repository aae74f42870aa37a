// The jobs of BenchmarkLibrary: speed JOB FILE REPEATS. speed.pp does the same with Free Pascal's units.
program Speed;

uses
  Classes, Contnrs, DateUtils, Encoding.Base64, Generics.Collections, Json.Reader, Json.Types, Math, Numerics.Decimal,
  Process, Security.Crypto, Streams, StrUtils, SysUtils, Text.Regex, Uuid, Xml.Reader;

var
  Input: string;
  Document: TJSONData;

function Scattered(I: Int): Integer;
begin
  Result := (I * 1103515245 + 12345) and $3FFFFFFF;
end;

function ListJob(Count: Int): Int;
begin
  var Items := TList<Integer>.Create();
  for var I := 1 to Count do Items.Add(Scattered(I));
  Items.Sort((A, B) -> A - B);
  for var Item in Items do Result := (3 * Result + Item) and $FFFFFF;
end;

function QueueJob(Count: Int): Int;
begin
  var Queue := TQueue<Integer>.Create();
  var Stack := TStack<Integer>.Create();
  for var Turn := 1 to 8 do
  begin
    for var I := 1 to Count do Queue.Enqueue(I);
    while Queue.Count > 0 do Stack.Push(Queue.Dequeue());
    while Stack.Count > 0 do Inc(Result, Stack.Pop());
  end;
end;

function NumbersJob(Count: Int): Int;
var
  Value: Integer;
begin
  var Map := TDictionary<Integer, Integer>.Create();
  for var I := 1 to Count do Map.AddOrSetValue(Scattered(I), I);
  for var I := 1 to Count do
    if Map.TryGetValue(Scattered(Scattered(I) mod (2 * Count)), Value) then Inc(Result, Value);
  for var I := 1 to Count div 2 do Map.Remove(Scattered(2 * I));
  Inc(Result, Map.Count);
end;

function WordsJob: Int;
var
  Seen: Integer;
begin
  var Map := TDictionary<string, Integer>.Create();
  for var Piece in SplitChar(Input, Ord(' ')) do
    if Map.TryGetValue(Piece, Seen) then Map.AddOrSetValue(Piece, Seen + 1) else Map.Add(Piece, 1);
  Result := Map.Count;
end;

function StringListJob: Int;
begin
  var Lines := TStringList.Create();
  Lines.Text := Input;
  Lines.Sort();
  Result := Length(Lines.Text) + Length(Lines[0]);
end;

function ObjectListJob(Count: Int): Int;
begin
  var Objects := TObjectList.Create(True);
  for var I := 1 to Count do Objects.Add(TObject.Create());
  for var I := 0 to Count - 1 do Inc(Result, Ord(Objects[I] <> nil));
end;

function StringsJob: Int;
begin
  var Builder := TStringBuilder.Create();
  for var Line in SplitChar(Input, 10) do
    if ContainsText(Line, 'ERROR') or StartsStr('a', Line) then Builder.Append(PadLeft(Line, 100));
  Result := Builder.Length + Length(ReplaceAll(Input, 'error', 'fault!'));
end;

function ConvertJob(Count: Int): Int;
begin
  for var I := 1 to Count do Inc(Result, Min(StrToInt(IntToStr(Scattered(I))), 1000));
end;

function LinesJob: Int;
begin
  var Reader := TStreamReader.Create(TFileInputStream.Create(ParamStr(2)));
  var Writer := TStreamWriter.Create(TBufferedOutputStream.Create(TFileOutputStream.Create('/dev/null')));
  while not Reader.EndOfStream() do
  begin
    Writer.WriteLine(Reader.ReadLine());
    Inc(Result);
  end;
  Writer.Close();
end;

function RegexJob: Int;
begin
  for var Pattern in ['error \w+', '(\w+)@(\w+)\.com', '[0-9]+\.[0-9]+', '(cat|dog|bird)s? '] do
    Inc(Result, TRegex.Create(Pattern).Matches(Input).Count);
end;

function DecimalJob(Count: Int): Int;
begin
  var Rate := DecFromStr('1.0825');
  var Total := DecFromInt(0);
  for var I := 1 to Count do Total := Total + DecFromStr(IntToStr(I) + '.25') * Rate;
  Result := Total.ToInt64();
end;

function DatesJob(Count: Int): Int;
begin
  var Start := MakeDate(1990, 1, 1);
  for var I := 1 to Count do Inc(Result, ParseDate(DateAddDays(Start, I mod 20000).ToString()).DayOfWeek());
end;

function UuidJob(Count: Int): Int;
begin
  for var I := 1 to Count do Inc(Result, Ord(not TUuid.Parse(TUuid.RandomUuid().ToString()).IsEmpty()));
end;

function ProcessJob: Int;
begin
  var Child := TProcess.Create();
  Child.Executable := '/bin/cat';
  Child.Parameters.Add(ParamStr(2));
  Child.Execute();
  Result := Length(Child.ReadAllOutput());
  Child.WaitOnExit();
end;

function Run(const Job: string): Int;
begin
  var Count := Length(Input) div 10;
  case Job of
    'list': Result := ListJob(Count);
    'queue': Result := QueueJob(Count);
    'numbers': Result := NumbersJob(Count);
    'words': Result := WordsJob();
    'stringlist': Result := StringListJob();
    'objectlist': Result := ObjectListJob(Count);
    'strings': Result := StringsJob();
    'convert': Result := ConvertJob(Count);
    'lines': Result := LinesJob();
    'regex': Result := RegexJob();
    'decimal': Result := DecimalJob(Count div 4);
    'dates': Result := DatesJob(Count div 4);
    'uuid': Result := UuidJob(Count div 40);
    'process': Result := ProcessJob();
    'base64': Result := Length(Base64Decode(Base64Encode(Input)));
    'md5': Result := OrdAt(Md5(Input), 0);
    'sha1': Result := OrdAt(Sha1(Input), 0);
    'sha256': Result := OrdAt(Sha256(Input), 0);
    'json-read': Result := GetJSON(Input).Count;
    'json-write':
      begin
        if Document = nil then Document := GetJSON(Input);
        Result := Ord(Document.AsJSON() <> '');
      end;
    'xml-read': Result := GetXML(Input).Root.Count;
  end;
end;

var
  Total: Int;

begin
  Input := ReadFile(ParamStr(2));
  for var Turn := 1 to StrToInt(ParamStr(3)) do Inc(Total, Run(ParamStr(1)));
  WriteLn(Total);
end.
