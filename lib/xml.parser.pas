// Reading XML. A DOCTYPE is skipped, so nothing outside the text is ever read, and the only named
// entities are the five built-in ones. The text is UTF-8 or ASCII, or ISO-8859-1, which is converted.
unit Xml.Parser;

// Every scan stops at the NUL that ends the text.
{$R-}

interface

uses Internal.Text, Xml.Types;

const
  // How deep elements may be nested.
  MaxXMLDepth = 1000;

type
  // The text is not well-formed XML. The message gives the line and column.
  EXMLParseError = class(Exception);

  // Parses one document.
  TXMLParser = class
  private
    FText: string;
    FNext: Int;
    FNames: TNameCache;
    FPreserveWhitespace: Boolean;
    [NoReturn] [Cold] procedure Fail(const Fault: string);
    function Accept(const Text: string): Boolean; inline;
    procedure Expect(const Text: string);
    function SkipSpace: Boolean;
    function ParseUntil(const Closer, What: string): string;
    function ParseName: string;
    function ParseReference: string;
    function ParseCharacters(Closer: Int): string;
    procedure ParseAttributes(Element: TXMLElement);
    function ParseInstruction: TXMLNode;
    procedure ParseText(Element: TXMLElement);
    procedure ParseContent(Element: TXMLElement; Depth: Int);
    function ParseElement(Depth: Int): TXMLElement;
    procedure ConvertToUtf8(Document: TXMLDocument);
    procedure ParseDeclaration(Document: TXMLDocument);
    procedure SkipDoctype;
    procedure SkipOutside;
  public
    constructor Create(const Text: string);
    // The document.
    function Parse: TXMLDocument;
    // Whether to keep text that is only white space. At first it is dropped.
    property PreserveWhitespace: Boolean read FPreserveWhitespace write FPreserveWhitespace;
  end;

implementation

uses Core.Input, Math, StrUtils;

constructor TXMLParser.Create(const Text: string);
begin
  // XML reads every line ending as a line feed.
  FText := ReplaceAll(ReplaceAll(Text, #13#10, #10), #13, #10);
  if FText = '' then FText := ' ';
end;

procedure TXMLParser.Fail(const Fault: string);
begin
  raise EXMLParseError.Create('Invalid XML at ' + PlaceIn(FText, FNext) + ': ' + Fault);
end;

function TXMLParser.Accept(const Text: string): Boolean;
begin
  Result := (FText[FNext] = Text[0]) and ((Length(Text) = 1) or HasAt(FText, FNext, Text));
  if Result then Inc(FNext, Length(Text));
end;

procedure TXMLParser.Expect(const Text: string);
begin
  if not Accept(Text) then Fail('expected ' + Text);
end;

function TXMLParser.SkipSpace: Boolean;
begin
  var Next := FNext;
  while FText[Next] in [9, 10, 32] do Inc(Next);
  Result := Next > FNext;
  FNext := Next;
end;

function TXMLParser.ParseUntil(const Closer, What: string): string;
begin
  var Stop := PosEx(Closer, FText, FNext);
  if Stop < 0 then Fail(What + ' is not closed');
  Result := Copy(FText, FNext, Stop - FNext);
  FNext := Stop + Length(Closer);
end;

function TXMLParser.ParseName: string;
begin
  var Stop := XMLNameEnd(PChar(FText), FNext);
  if Stop = FNext then Fail('expected a name');
  Result := FNames.Get(PChar(FText) + FNext, Stop - FNext);
  FNext := Stop;
end;

// What the reference after an ampersand stands for.
function TXMLParser.ParseReference: string;
begin
  if Accept('#') then
  begin
    var Radix := 10;
    if Accept('x') or Accept('X') then Radix := 16;
    var Value := 0;
    while InRange(HexValue(FText[FNext]), 0, Radix - 1) and (Value <= $10FFFF) do
    begin
      Value := Radix * Value + HexValue(FText[FNext]);
      Inc(FNext);
    end;
    if not InRange(Value, 1, $10FFFF) or InRange(Value, $D800, $DFFF) then Fail('the reference is not to a character');
    Result := CodePointToString(Value);
  end
  else
  begin
    if XMLNameEnd(PChar(FText), FNext) = FNext then Fail('a plain & must be written &amp;');
    var Name := ParseName();
    var Known := IndexStr(Name, ['amp', 'lt', 'gt', 'quot', 'apos']);
    if Known < 0 then Fail('the entity &' + Name + '; is not known');
    Result := Copy('&<>"''', Known, 1);
  end;
  Expect(';');
end;

// The text up to a tag or Closer, with its references replaced.
function TXMLParser.ParseCharacters(Closer: Int): string;
begin
  var Text := PChar(FText);
  while True do
  begin
    var Stop := FNext;
    while (Text[Stop] >= ' ') and (Text[Stop] <> Closer) and (Text[Stop] <> '<') and (Text[Stop] <> '&') do Inc(Stop);
    if Result = '' then Result := Copy(FText, FNext, Stop - FNext) else AppendSlice(Result, FText, FNext, Stop);
    FNext := Stop;
    when
      (Text[Stop] >= ' ') and (Text[Stop] <> '&'): Exit;
      Accept('&'): Result := Result + ParseReference();
      Stop = Length(FText): Exit;
      Accept(#9) or Accept(#10):
        if Closer = '<' then Result := Result + Chr(Text[Stop]) else Result := Result + ' ';
    else
      Fail(Format('the control character %d is not allowed', [Text[Stop]]));
    end;
  end;
end;

procedure TXMLParser.ParseAttributes(Element: TXMLElement);
begin
  while SkipSpace() and not (FText[FNext] in ['>', '/', '?']) do
  begin
    var Name := ParseName();
    if Element.HasAttribute(Name) then Fail('the attribute ' + Quoted(Name) + ' is repeated');
    SkipSpace();
    Expect('=');
    SkipSpace();
    var Quote := FText[FNext];
    if not (Accept('"') or Accept('''')) then Fail('expected a value in quotes');
    Element.SetAttribute(Name, ParseCharacters(Quote));
    Expect(Chr(Quote));
  end;
end;

function TXMLParser.ParseInstruction: TXMLNode;
begin
  var Target := ParseName();
  SkipSpace();
  Result := TXMLProcessingInstruction.Create(Target, ParseUntil('?>', 'the processing instruction'));
end;

procedure TXMLParser.ParseText(Element: TXMLElement);
begin
  var Start := FNext;
  SkipSpace();
  if not FPreserveWhitespace and (FText[FNext] = '<') then Exit;
  FNext := Start;
  Element.AddText(ParseCharacters(Ord('<')));
end;

procedure TXMLParser.ParseContent(Element: TXMLElement; Depth: Int);
begin
  while True do
    when
      FNext = Length(FText): Fail('<' + Element.Name + '> is not closed');
      not Accept('<'): ParseText(Element);
      Accept('/'): Break;
      Accept('!--'): Element.AddComment(ParseUntil('-->', 'the comment'));
      Accept('![CDATA['): Element.AddCData(ParseUntil(']]>', 'the CDATA section'));
      Accept('?'): Element.Add(ParseInstruction());
    else
      Element.Add(ParseElement(Depth + 1));
    end;
  var Name := ParseName();
  if Name <> Element.Name then Fail('expected </' + Element.Name + '>, not </' + Name + '>');
  SkipSpace();
  Expect('>');
end;

// The element after a <.
function TXMLParser.ParseElement(Depth: Int): TXMLElement;
begin
  if Depth > MaxXMLDepth then Fail(Format('elements are nested over %d deep', [MaxXMLDepth]));
  Result := TXMLElement.Create(ParseName());
  ParseAttributes(Result);
  if Accept('/>') then Exit;
  Expect('>');
  ParseContent(Result, Depth);
end;

// Text that is all ASCII is UTF-8 already, and keeps its declaration.
procedure TXMLParser.ConvertToUtf8(Document: TXMLDocument);
begin
  var Converted := LeftStr(FText, FNext);
  for var I := FNext to High(FText) do Converted := Converted + CodePointToString(FText[I]);
  if Converted = FText then Exit;
  if IndexText(Document.Encoding, ['ISO-8859-1', 'latin1']) < 0 then
    Fail('the encoding ' + Quoted(Document.Encoding) + ' cannot be read; save the text as UTF-8');
  FText := Converted;
  Document.Encoding := 'UTF-8';
end;

procedure TXMLParser.ParseDeclaration(Document: TXMLDocument);
begin
  if (XMLNameEnd(PChar(FText), Min(FNext + 2, Length(FText))) <> FNext + 5) or not Accept('<?xml') then Exit;
  var Declaration := TXMLElement.Create('xml');
  ParseAttributes(Declaration);
  Expect('?>');
  if Declaration.HasAttribute('version') then Document.Version := Declaration.Attributes['version'];
  if Declaration.HasAttribute('encoding') then Document.Encoding := Declaration.Attributes['encoding'];
  if IndexText(Document.Encoding, ['UTF-8', 'UTF8']) < 0 then ConvertToUtf8(Document);
end;

procedure TXMLParser.SkipDoctype;
begin
  var Open := 1;
  while Open > 0 do
    when
      FNext = Length(FText): Fail('the DOCTYPE is not closed');
      Accept('<!--'): ParseUntil('-->', 'the comment');
      Accept('"') or Accept(''''): ParseUntil(Chr(FText[FNext - 1]), 'the quotation');
      Accept('<'): Inc(Open);
      Accept('>'): Dec(Open);
    else
      Inc(FNext);
    end;
end;

// Passes what may come before and after the root element.
procedure TXMLParser.SkipOutside;
begin
  while True do
    when
      SkipSpace(): Continue;
      Accept('<!--'): ParseUntil('-->', 'the comment');
      Accept('<!DOCTYPE'): SkipDoctype();
      Accept('<?'): ParseInstruction();
    else
      Exit;
    end;
end;

function TXMLParser.Parse: TXMLDocument;
begin
  FNext := 0;
  if IsWideText(FText) then Fail(WideTextFault);
  Accept(ByteOrderMark);
  Result := TXMLDocument.Create();
  ParseDeclaration(Result);
  SkipOutside();
  if not Accept('<') then Fail('expected the root element');
  Result.Root := ParseElement(1);
  SkipOutside();
  if FNext < Length(FText) then Fail('expected nothing after the root element');
end;

end.
