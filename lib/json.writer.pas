// Writing JSON piece by piece, without building a tree.
unit Json.Writer;

interface

type
  // A call would have made the text something other than JSON.
  EJSONWriterError = class(Exception);

  // An object or an array.
  TJSONContainerKind = (ckObject, ckArray);

  // Builds a document, and puts in the commas, quotes and indentation.
  TJSONWriter = class
  private
    FText: string;
    FOpen: array of TJSONContainerKind;
    FDepth, FIndent: Int;
    FPretty, FHasItems, FHasKey: Boolean;
    function Inside(Kind: TJSONContainerKind): Boolean;
    procedure NextItem;
    procedure BeginValue;
    procedure Open(Kind: TJSONContainerKind);
    procedure Close(Kind: TJSONContainerKind);
    procedure AppendString(const S: string);
  public
    constructor Create;
    // Begin and end an object, which is itself a value.
    procedure BeginObject;
    procedure EndObject;
    // Begin and end an array, which is itself a value.
    procedure BeginArray;
    procedure EndArray;
    // Write an object's member.
    procedure WriteString(const Name, Value: string);
    procedure WriteInt(const Name: string; Value: Int64);
    procedure WriteBool(const Name: string; Value: Boolean);
    procedure WriteFloat(const Name: string; Value: Double);
    procedure WriteNull(const Name: string);
    // Writes a member's name. Its value must follow.
    procedure WriteKey(const Name: string);
    // Write a value.
    procedure WriteStringValue(const Value: string);
    procedure WriteIntValue(Value: Int64);
    procedure WriteBoolValue(Value: Boolean);
    procedure WriteFloatValue(Value: Double);
    procedure WriteNullValue;
    // Writes a value that is JSON already. It is not checked.
    procedure WriteRaw(const Fragment: string);
    // The text so far.
    function ToString: string; override;
    // Starts an empty document.
    procedure Reset;
    // Whether each item gets a line of its own.
    property Pretty: Boolean read FPretty write FPretty;
    // The spaces for each level when Pretty is set: 2 at first.
    property Indent: Int read FIndent write FIndent;
  end;

// S as it must be written between a JSON string's quotes.
function JSONEscape(const S: string): string;
// A short JSON number that reads back as exactly Value. Infinity and NaN raise EJSONWriterError.
function JSONFloat(Value: Double): string;

implementation

uses Core.Floats, Internal.Text;

const
  // Stops a tree that contains itself before the stack runs out.
  MaxDepth = 10000;
  Openers = '{[';
  Closers = '}]';

procedure AppendEscaped(var Target: string; const S: string);
begin
  var Start := 0;
  for var I := 0 to High(S) do
  begin
    if (S[I] >= ' ') and (S[I] <> '"') and (S[I] <> '\') then Continue;
    AppendSlice(Target, S, Start, I);
    Start := I + 1;
    case S[I] of
      '"', '\': Target := Target + '\' + Chr(S[I]);
      8, 9, 10, 12, 13: Target := Target + '\' + Copy('btn fr', S[I] - 8, 1);
    else
      Target := Target + '\u00' + ToHex(Chr(S[I]));
    end;
  end;
  AppendSlice(Target, S, Start, Length(S));
end;

function JSONEscape(const S: string): string;
begin
  AppendEscaped(Result, S);
end;

function JSONFloat(Value: Double): string;
begin
  if IsNaN(Value) or IsInfinite(Value) then raise EJSONWriterError.Create('JSON has no number ' + DoubleToStr(Value));
  Result := RoundTripText(Value);
end;

constructor TJSONWriter.Create;
begin
  FIndent := 2;
end;

function TJSONWriter.Inside(Kind: TJSONContainerKind): Boolean;
begin
  Result := (FDepth > 0) and (FOpen[FDepth - 1] = Kind);
end;

procedure TJSONWriter.NextItem;
begin
  if FHasItems then FText := FText + ',';
  if FPretty then AppendNewLine(FText, FDepth * FIndent);
end;

procedure TJSONWriter.BeginValue;
begin
  when
    FHasKey: FHasKey := False;
    Inside(ckArray): NextItem();
    FDepth > 0: raise EJSONWriterError.Create('A value in an object needs a key');
    FHasItems: raise EJSONWriterError.Create('A document holds only one value');
  end;
  FHasItems := True;
end;

procedure TJSONWriter.Open(Kind: TJSONContainerKind);
begin
  if FDepth = MaxDepth then raise EJSONWriterError.Create(Format('Values are nested over %d deep', [MaxDepth]));
  BeginValue();
  if FDepth = Length(FOpen) then SetLength(FOpen, 2 * FDepth + 8);
  FOpen[FDepth] := Kind;
  Inc(FDepth);
  FHasItems := False;
  FText := FText + Chr(Openers[Ord(Kind)]);
end;

procedure TJSONWriter.Close(Kind: TJSONContainerKind);
begin
  if not Inside(Kind) then raise EJSONWriterError.Create('There is no open ' + Chr(Openers[Ord(Kind)]) + ' to end');
  if FHasKey then raise EJSONWriterError.Create('The last key has no value');
  Dec(FDepth);
  if FHasItems and FPretty then AppendNewLine(FText, FDepth * FIndent);
  FHasItems := True;
  FText := FText + Chr(Closers[Ord(Kind)]);
end;

procedure TJSONWriter.AppendString(const S: string);
begin
  FText := FText + '"';
  AppendEscaped(FText, S);
  FText := FText + '"';
end;

procedure TJSONWriter.BeginObject;
begin
  Open(ckObject);
end;

procedure TJSONWriter.EndObject;
begin
  Close(ckObject);
end;

procedure TJSONWriter.BeginArray;
begin
  Open(ckArray);
end;

procedure TJSONWriter.EndArray;
begin
  Close(ckArray);
end;

procedure TJSONWriter.WriteString(const Name, Value: string);
begin
  WriteKey(Name);
  WriteStringValue(Value);
end;

procedure TJSONWriter.WriteInt(const Name: string; Value: Int64);
begin
  WriteKey(Name);
  WriteIntValue(Value);
end;

procedure TJSONWriter.WriteBool(const Name: string; Value: Boolean);
begin
  WriteKey(Name);
  WriteBoolValue(Value);
end;

procedure TJSONWriter.WriteFloat(const Name: string; Value: Double);
begin
  var Number := JSONFloat(Value);
  WriteKey(Name);
  WriteRaw(Number);
end;

procedure TJSONWriter.WriteNull(const Name: string);
begin
  WriteKey(Name);
  WriteNullValue();
end;

procedure TJSONWriter.WriteKey(const Name: string);
begin
  if not Inside(ckObject) then raise EJSONWriterError.Create('The key ' + Quoted(Name) + ' is outside an object');
  if FHasKey then raise EJSONWriterError.Create('The key before ' + Quoted(Name) + ' has no value');
  NextItem();
  AppendString(Name);
  FText := FText + ':';
  if FPretty then FText := FText + ' ';
  FHasKey := True;
end;

procedure TJSONWriter.WriteStringValue(const Value: string);
begin
  BeginValue();
  AppendString(Value);
end;

procedure TJSONWriter.WriteIntValue(Value: Int64);
begin
  WriteRaw(IntToStr(Value));
end;

procedure TJSONWriter.WriteBoolValue(Value: Boolean);
begin
  if Value then WriteRaw('true') else WriteRaw('false');
end;

procedure TJSONWriter.WriteFloatValue(Value: Double);
begin
  WriteRaw(JSONFloat(Value));
end;

procedure TJSONWriter.WriteNullValue;
begin
  WriteRaw('null');
end;

procedure TJSONWriter.WriteRaw(const Fragment: string);
begin
  BeginValue();
  FText := FText + Fragment;
end;

function TJSONWriter.ToString: string;
begin
  Result := FText;
end;

procedure TJSONWriter.Reset;
begin
  FText := '';
  FDepth := 0;
  FHasItems := False;
  FHasKey := False;
end;

end.
