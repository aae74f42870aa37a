// The jobs of speed.pas, with Free Pascal's units.
program Speed;

{$mode objfpc}{$H+}

uses
  SysUtils, Classes, Contnrs, DateUtils, Base64, BufStream, Generics.Collections, Generics.Defaults, fpjson, jsonparser,
  Math, FmtBCD, Process, md5, sha1, StreamEx, StrUtils, RegExpr, DOM, XMLRead;

const
  Patterns: array[0..3] of string = ('error \w+', '(\w+)@(\w+)\.com', '[0-9]+\.[0-9]+', '(cat|dog|bird)s? ');

var
  Input: string;
  Document: TJSONData;

function Scattered(I: Int64): Integer; inline;
begin
  Result := (I * 1103515245 + 12345) and $3FFFFFFF;
end;

function Ascending(constref A, B: Integer): Integer;
begin
  Result := A - B;
end;

function ListJob(Count: Integer): Int64;
var
  Items: specialize TList<Integer>;
  I: Integer;
begin
  Result := 0;
  Items := specialize TList<Integer>.Create;
  for I := 1 to Count do Items.Add(Scattered(I));
  Items.Sort(specialize TComparer<Integer>.Construct(@Ascending));
  for I in Items do Result := (3 * Result + I) and $FFFFFF;
  Items.Free;
end;

function QueueJob(Count: Integer): Int64;
var
  Queue: specialize TQueue<Integer>;
  Stack: specialize TStack<Integer>;
  Turn, I: Integer;
begin
  Result := 0;
  Queue := specialize TQueue<Integer>.Create;
  Stack := specialize TStack<Integer>.Create;
  for Turn := 1 to 8 do
  begin
    for I := 1 to Count do Queue.Enqueue(I);
    while Queue.Count > 0 do Stack.Push(Queue.Dequeue);
    while Stack.Count > 0 do Inc(Result, Stack.Pop);
  end;
  Queue.Free;
  Stack.Free;
end;

function NumbersJob(Count: Integer): Int64;
var
  Map: specialize TDictionary<Integer, Integer>;
  I, Value: Integer;
begin
  Result := 0;
  Map := specialize TDictionary<Integer, Integer>.Create;
  for I := 1 to Count do Map.AddOrSetValue(Scattered(I), I);
  for I := 1 to Count do
    if Map.TryGetValue(Scattered(Scattered(I) mod (2 * Count)), Value) then Inc(Result, Value);
  for I := 1 to Count div 2 do Map.Remove(Scattered(2 * I));
  Inc(Result, Map.Count);
  Map.Free;
end;

// TStringHelper.Split takes quadratic time, so the pieces are cut out by hand.
function NextPiece(Delimiter: Char; var Start: Integer; var Piece: string): Boolean;
var
  Stop: Integer;
begin
  Result := Start <= Length(Input) + 1;
  if not Result then Exit;
  Stop := PosEx(Delimiter, Input, Start);
  if Stop = 0 then Stop := Length(Input) + 1;
  Piece := Copy(Input, Start, Stop - Start);
  Start := Stop + 1;
end;

function WordsJob: Int64;
var
  Map: specialize TDictionary<string, Integer>;
  Piece: string;
  Start, Seen: Integer;
begin
  Map := specialize TDictionary<string, Integer>.Create;
  Start := 1;
  while NextPiece(' ', Start, Piece) do
    if Map.TryGetValue(Piece, Seen) then Map.AddOrSetValue(Piece, Seen + 1) else Map.Add(Piece, 1);
  Result := Map.Count;
  Map.Free;
end;

function StringListJob: Int64;
var
  Lines: TStringList;
begin
  Lines := TStringList.Create;
  Lines.CaseSensitive := True;
  Lines.UseLocale := False;
  Lines.Text := Input;
  Lines.Sort;
  Result := Length(Lines.Text) + Length(Lines[0]);
  Lines.Free;
end;

function ObjectListJob(Count: Integer): Int64;
var
  Objects: Contnrs.TObjectList;
  I: Integer;
begin
  Result := 0;
  Objects := Contnrs.TObjectList.Create(True);
  for I := 1 to Count do Objects.Add(TObject.Create);
  for I := 0 to Count - 1 do Inc(Result, Ord(Objects[I] <> nil));
  Objects.Free;
end;

function StringsJob: Int64;
var
  Builder: TStringBuilder;
  Line: string;
  Start: Integer;
begin
  Builder := TStringBuilder.Create;
  Start := 1;
  while NextPiece(#10, Start, Line) do
    if ContainsText(Line, 'ERROR') or StartsStr('a', Line) then Builder.Append(PadLeft(Line, 100));
  Result := Builder.Length + Length(StringReplace(Input, 'error', 'fault!', [rfReplaceAll]));
  Builder.Free;
end;

function ConvertJob(Count: Integer): Int64;
var
  I: Integer;
begin
  Result := 0;
  for I := 1 to Count do Inc(Result, Min(StrToInt(IntToStr(Scattered(I))), 1000));
end;

function LinesJob: Int64;
var
  Reader: TStreamReader;
  Writer: TWriteBufStream;
  Line: string;
begin
  Result := 0;
  Reader := TStreamReader.Create(TFileStream.Create(ParamStr(2), fmOpenRead or fmShareDenyNone), 65536, True);
  Writer := TWriteBufStream.Create(TFileStream.Create('/dev/null', fmOpenWrite or fmShareDenyNone), 65536);
  Writer.SourceOwner := True;
  while not Reader.Eof do
  begin
    Line := Reader.ReadLine + #10;
    Writer.WriteBuffer(Line[1], Length(Line));
    Inc(Result);
  end;
  Writer.Free;
  Reader.Free;
end;

function RegexJob: Int64;
var
  Pattern: string;
  Regex: TRegExpr;
begin
  Result := 0;
  for Pattern in Patterns do
  begin
    Regex := TRegExpr.Create(Pattern);
    if Regex.Exec(Input) then
      repeat
        Inc(Result, Ord(Regex.Match[0] <> ''));
      until not Regex.ExecNext;
    Regex.Free;
  end;
end;

function DecimalJob(Count: Integer): Int64;
var
  Rate, Total: TBCD;
  I: Integer;
begin
  Rate := StrToBCD('1.0825');
  Total := IntegerToBCD(0);
  for I := 1 to Count do Total := Total + StrToBCD(IntToStr(I) + '.25') * Rate;
  Result := Trunc(BCDToDouble(Total));
end;

function DatesJob(Count: Integer): Int64;
var
  Start: TDateTime;
  I: Integer;
begin
  Result := 0;
  Start := EncodeDate(1990, 1, 1);
  for I := 1 to Count do
    Inc(Result, DayOfTheWeek(ScanDateTime('yyyy-mm-dd', FormatDateTime('yyyy-mm-dd', IncDay(Start, I mod 20000)))));
end;

function UuidJob(Count: Integer): Int64;
var
  I: Integer;
begin
  Result := 0;
  for I := 1 to Count do Inc(Result, Ord(not IsEqualGUID(StringToGUID(GUIDToString(TGUID.NewGuid)), GUID_NULL)));
end;

function ProcessJob: Int64;
var
  Output: string;
begin
  RunCommand('/bin/cat', [ParamStr(2)], Output);
  Result := Length(Output);
end;

function JsonJob: Int64;
var
  Parsed: TJSONData;
begin
  Parsed := GetJSON(Input);
  Result := Parsed.Count;
  Parsed.Free;
end;

function XmlJob: Int64;
var
  Parsed: TXMLDocument;
  Source: TStringStream;
begin
  Source := TStringStream.Create(Input);
  ReadXMLFile(Parsed, Source);
  Result := Parsed.DocumentElement.ChildNodes.Count;
  Parsed.Free;
  Source.Free;
end;

function Run(const Job: string): Int64;
var
  Count: Integer;
begin
  Count := Length(Input) div 10;
  case Job of
    'list': Result := ListJob(Count);
    'queue': Result := QueueJob(Count);
    'numbers': Result := NumbersJob(Count);
    'words': Result := WordsJob;
    'stringlist': Result := StringListJob;
    'objectlist': Result := ObjectListJob(Count);
    'strings': Result := StringsJob;
    'convert': Result := ConvertJob(Count);
    'lines': Result := LinesJob;
    'regex': Result := RegexJob;
    'decimal': Result := DecimalJob(Count div 4);
    'dates': Result := DatesJob(Count div 4);
    'uuid': Result := UuidJob(Count div 40);
    'process': Result := ProcessJob;
    'base64': Result := Length(DecodeStringBase64(EncodeStringBase64(Input)));
    'md5': Result := MD5String(Input)[0];
    'sha1': Result := SHA1String(Input)[0];
    'json-read': Result := JsonJob;
    'json-write':
      begin
        if Document = nil then Document := GetJSON(Input);
        Result := Ord(Document.AsJSON <> '');
      end;
    'xml-read': Result := XmlJob;
  else
    Halt(2);
  end;
end;

var
  Total: Int64;
  Turn: Integer;

begin
  Input := GetFileAsString(ParamStr(2));
  for Turn := 1 to StrToInt(ParamStr(3)) do Inc(Total, Run(ParamStr(1)));
  WriteLn(Total);
end.
