// Writing XML piece by piece, without building a tree.
unit Xml.Writer;

interface

type
  // A call would have made the text something other than XML.
  EXMLWriterError = class(Exception);

  // An element that a TXMLWriter has begun and not ended.
  TXMLOpenElement = record
    Name: string;
    HasMarkup, HasText: Boolean;
  end;

  // Builds a document, and does the escaping and indentation.
  TXMLWriter = class
  private
    FText: string;
    FOpen: array of TXMLOpenElement;
    FDepth, FIndent: Int;
    FPretty, FInTag: Boolean;
    procedure CloseTag;
    procedure BeginMarkup;
    procedure BeginText(const What: string);
  public
    constructor Create;
    // Writes the XML declaration and a line feed.
    procedure WriteDeclaration(const Version: string = '1.0'; const Encoding: string = 'UTF-8');
    // Begin and end an element. One with no content is written as a single tag.
    procedure BeginElement(const Name: string);
    procedure EndElement;
    // Adds an attribute to the element just begun.
    procedure WriteAttribute(const Name, Value: string);
    // Writes text, escaped.
    procedure WriteText(const Text: string);
    // Writes a whole element that holds only text.
    procedure WriteElement(const Name, Text: string);
    // Writes text as a CDATA section, or as several if it holds the closing bracket.
    procedure WriteCData(const Text: string);
    // Writes a comment, which cannot hold two hyphens together or end with one.
    procedure WriteComment(const Text: string);
    // Writes a processing instruction.
    procedure WriteProcessingInstruction(const Target, Content: string);
    // Writes content that is XML already. It is not checked.
    procedure WriteRaw(const Fragment: string);
    // The text so far.
    function ToString: string; override;
    // Starts an empty document.
    procedure Reset;
    // Whether each tag gets a line of its own, until its element has text.
    property Pretty: Boolean read FPretty write FPretty;
    // The spaces for each level when Pretty is set: 2 at first.
    property Indent: Int read FIndent write FIndent;
  end;

// S as it must be written between tags. A control character that XML forbids raises EXMLWriterError.
function XMLEscapeText(const S: string): string;
// S as it must be written between an attribute's double quotes.
function XMLEscapeAttr(const S: string): string;
// Raises EXMLWriterError if an element cannot lie within Depth others. The limit of 10,000 stops a tree
// that contains itself before the stack runs out.
procedure CheckDepth(Depth: Int);

implementation

uses Internal.Text, StrUtils;

procedure CheckDepth(Depth: Int);
const
  MaxDepth = 10000;
begin
  if Depth >= MaxDepth then raise EXMLWriterError.Create(Format('Elements are nested over %d deep', [MaxDepth]));
end;

procedure CheckByte(Value: Int);
begin
  if (Value < ' ') and not (Value in [9, 10, 13]) then
    raise EXMLWriterError.Create('XML cannot hold the control character ' + IntToStr(Value));
end;

procedure CheckVerbatim(const Text, Forbidden: string);
begin
  for var I := 0 to High(Text) do CheckByte(Text[I]);
  if (Forbidden <> '') and ContainsStr(Text, Forbidden) then
    raise EXMLWriterError.Create(Quoted(Text) + ' cannot be written here, as it makes ' + Forbidden);
end;

procedure CheckName(const Name: string);
begin
  if (Name = '') or (XMLNameEnd(PChar(Name), 0) < Length(Name)) then
    raise EXMLWriterError.Create(Quoted(Name) + ' is not an XML name');
end;

procedure AppendEscaped(var Target: string; const S: string; InAttribute: Boolean);
begin
  var Start := 0;
  for var I := 0 to High(S) do
  begin
    if not (S[I] in [0..31, '"', '&', '<', '>']) or (not InAttribute and (S[I] in [9, 10, '"'])) then Continue;
    CheckByte(S[I]);
    AppendSlice(Target, S, Start, I);
    Start := I + 1;
    case S[I] of
      '"': Target := Target + '&quot;';
      '&': Target := Target + '&amp;';
      '<': Target := Target + '&lt;';
      '>': Target := Target + '&gt;';
    else
      Target := Target + '&#' + IntToStr(S[I]) + ';';
    end;
  end;
  AppendSlice(Target, S, Start, Length(S));
end;

function XMLEscapeText(const S: string): string;
begin
  AppendEscaped(Result, S, False);
end;

function XMLEscapeAttr(const S: string): string;
begin
  AppendEscaped(Result, S, True);
end;

constructor TXMLWriter.Create;
begin
  FIndent := 2;
end;

procedure TXMLWriter.CloseTag;
begin
  if FInTag then FText := FText + '>';
  FInTag := False;
end;

procedure TXMLWriter.BeginMarkup;
begin
  CloseTag();
  if FDepth = 0 then Exit;
  FOpen[FDepth - 1].HasMarkup := True;
  if FPretty and not FOpen[FDepth - 1].HasText then AppendNewLine(FText, FDepth * FIndent);
end;

procedure TXMLWriter.BeginText(const What: string);
begin
  if FDepth = 0 then raise EXMLWriterError.Create(What + ' must be inside an element');
  CloseTag();
  FOpen[FDepth - 1].HasText := True;
end;

procedure TXMLWriter.WriteDeclaration(const Version, Encoding: string);
begin
  FText := FText + '<?xml version="' + XMLEscapeAttr(Version) + '" encoding="' + XMLEscapeAttr(Encoding) + '"?>'#10;
end;

procedure TXMLWriter.BeginElement(const Name: string);
begin
  CheckName(Name);
  CheckDepth(FDepth);
  BeginMarkup();
  if FDepth = Length(FOpen) then SetLength(FOpen, 2 * FDepth + 8);
  FOpen[FDepth].Name := Name;
  FOpen[FDepth].HasMarkup := False;
  // Within text, added white space would become part of it.
  FOpen[FDepth].HasText := (FDepth > 0) and FOpen[FDepth - 1].HasText;
  Inc(FDepth);
  FText := FText + '<' + Name;
  FInTag := True;
end;

procedure TXMLWriter.EndElement;
begin
  if FDepth = 0 then raise EXMLWriterError.Create('There is no open element to end');
  Dec(FDepth);
  if FPretty and FOpen[FDepth].HasMarkup and not FOpen[FDepth].HasText then AppendNewLine(FText, FDepth * FIndent);
  if FInTag then FText := FText + '/>' else FText := FText + '</' + FOpen[FDepth].Name + '>';
  FInTag := False;
end;

procedure TXMLWriter.WriteAttribute(const Name, Value: string);
begin
  if not FInTag then raise EXMLWriterError.Create('The attribute ' + Quoted(Name) + ' must follow BeginElement');
  CheckName(Name);
  FText := FText + ' ' + Name + '="';
  AppendEscaped(FText, Value, True);
  FText := FText + '"';
end;

procedure TXMLWriter.WriteText(const Text: string);
begin
  BeginText('Text');
  AppendEscaped(FText, Text, False);
end;

procedure TXMLWriter.WriteElement(const Name, Text: string);
begin
  BeginElement(Name);
  if Text <> '' then WriteText(Text);
  EndElement();
end;

procedure TXMLWriter.WriteCData(const Text: string);
begin
  CheckVerbatim(Text, '');
  BeginText('CDATA');
  FText := FText + '<![CDATA[' + ReplaceAll(Text, ']]>', ']]]]><![CDATA[>') + ']]>';
end;

procedure TXMLWriter.WriteComment(const Text: string);
begin
  CheckVerbatim(Text + '-', '--');
  BeginMarkup();
  FText := FText + '<!--' + Text + '-->';
end;

procedure TXMLWriter.WriteProcessingInstruction(const Target, Content: string);
begin
  CheckName(Target);
  CheckVerbatim(Content, '?>');
  BeginMarkup();
  FText := FText + '<?' + Target;
  if Content <> '' then FText := FText + ' ' + Content;
  FText := FText + '?>';
end;

procedure TXMLWriter.WriteRaw(const Fragment: string);
begin
  CloseTag();
  FText := FText + Fragment;
end;

function TXMLWriter.ToString: string;
begin
  Result := FText;
end;

procedure TXMLWriter.Reset;
begin
  FText := '';
  FDepth := 0;
  FInTag := False;
end;

end.
