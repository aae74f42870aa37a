// An XML document as a tree. GetXML in Xml.Reader makes one from text. Names keep their prefixes.
unit Xml.Types;

interface

uses Generics.Collections, Internal.Members, Xml.Writer;

type
  // The kinds of node.
  TXMLNodeType = (xtElement, xtText, xtCData, xtComment, xtProcessingInstruction);

  // A node of any kind.
  TXMLNode = class
  protected
    function GetNodeType: TXMLNodeType; virtual; abstract;
  public
    // Writes the node and all that it holds.
    procedure WriteTo(Writer: TXMLWriter); virtual; abstract;
    // The node as text with no added white space.
    function AsXML: string;
    // The node as indented text.
    function FormatXML(Indent: Int = 2): string;
    // The kind of node.
    property NodeType: TXMLNodeType read GetNodeType;
  end;

  // The ancestor of the nodes that are just a string.
  TXMLCharacterData = class(TXMLNode)
  protected
    FValue: string;
  public
    constructor Create(const AValue: string);
    // The string, with nothing escaped.
    property Value: string read FValue write FValue;
  end;

  // Text.
  TXMLText = class(TXMLCharacterData)
  protected
    function GetNodeType: TXMLNodeType; override;
  public
    procedure WriteTo(Writer: TXMLWriter); override;
  end;

  // A CDATA section.
  TXMLCData = class(TXMLCharacterData)
  protected
    function GetNodeType: TXMLNodeType; override;
  public
    procedure WriteTo(Writer: TXMLWriter); override;
  end;

  // A comment.
  TXMLComment = class(TXMLCharacterData)
  protected
    function GetNodeType: TXMLNodeType; override;
  public
    procedure WriteTo(Writer: TXMLWriter); override;
  end;

  // A processing instruction.
  TXMLProcessingInstruction = class(TXMLNode)
  protected
    FTarget, FContent: string;
    function GetNodeType: TXMLNodeType; override;
  public
    constructor Create(const ATarget, AContent: string);
    procedure WriteTo(Writer: TXMLWriter); override;
    property Target: string read FTarget write FTarget;
    property Content: string read FContent write FContent;
  end;

  // An element, whose attributes and children keep their order. A bad index raises EListError.
  TXMLElement = class(TXMLNode)
  private
    FName: string;
    FAttributes: TMembers<string>;
    FChildren: array of TXMLNode;
    function GetAttributeCount: Int;
    function GetCount: Int;
    function GetItem(Index: Int): TXMLNode;
    procedure AppendText(var Target: string; Depth: Int);
    function GetText: string;
    procedure SetText(const Value: string);
  protected
    function GetNodeType: TXMLNodeType; override;
  public
    constructor Create(const AName: string);
    procedure WriteTo(Writer: TXMLWriter); override;
    // Read and write Attributes.
    function GetAttribute(const AName: string): string;
    procedure SetAttribute(const AName, Value: string);
    // Whether there is such an attribute.
    function HasAttribute(const AName: string): Boolean;
    // Removes an attribute, and tells whether there was one.
    function RemoveAttribute(const AName: string): Boolean;
    // The name or value of the attribute at Index.
    function AttributeName(Index: Int): string;
    function AttributeValue(Index: Int): string;
    // Appends a child and gives its index.
    function Add(Node: TXMLNode): Int;
    // Appends a new element, with any text, and gives it.
    function AddElement(const AName: string; const AText: string = ''): TXMLElement;
    // Append a new node.
    procedure AddText(const AText: string);
    procedure AddCData(const AText: string);
    procedure AddComment(const AText: string);
    // The first child element called AName, or nil.
    function Find(const AName: string): TXMLElement;
    // The text of the first child element called AName, or ''.
    function ChildText(const AName: string): string;
    // A new list of the child elements called AName, or of them all.
    function Elements(const AName: string = ''): TList<TXMLElement>;
    // Removes the child at Index and gives it.
    function Extract(Index: Int): TXMLNode;
    // Removes the child at Index.
    procedure Delete(Index: Int);
    // Removes every child.
    procedure Clear;
    // The tag's name.
    property Name: string read FName write FName;
    // The number of attributes.
    property AttributeCount: Int read GetAttributeCount;
    // The attributes by name; '' if there is none.
    property Attributes[AName: string]: string read GetAttribute write SetAttribute;
    // The number of children.
    property Count: Int read GetCount;
    // The children, from 0.
    property Items[Index: Int]: TXMLNode read GetItem; default;
    // All the text and CDATA within, at any depth. Writing it replaces the children.
    property Text: string read GetText write SetText;
  end;

  // A root element with its XML declaration.
  TXMLDocument = class
  private
    FRoot: TXMLElement;
    FVersion, FEncoding: string;
    function Written(Writer: TXMLWriter): string;
  public
    constructor Create;
    // The document as text with no added white space.
    function AsXML: string;
    // The document as indented text.
    function FormatXML(Indent: Int = 2): string;
    // The outermost element.
    property Root: TXMLElement read FRoot write FRoot;
    // What the declaration says: 1.0 and UTF-8 at first. Writing converts nothing.
    property Version: string read FVersion write FVersion;
    property Encoding: string read FEncoding write FEncoding;
  end;

implementation

uses Internal.Checks;

function PrettyWriter(Indent: Int): TXMLWriter;
begin
  Result := TXMLWriter.Create();
  Result.Pretty := True;
  Result.Indent := Indent;
end;

function TXMLNode.AsXML: string;
begin
  var Writer := TXMLWriter.Create();
  WriteTo(Writer);
  Result := Writer.ToString();
end;

function TXMLNode.FormatXML(Indent: Int): string;
begin
  var Writer := PrettyWriter(Indent);
  WriteTo(Writer);
  Result := Writer.ToString();
end;

constructor TXMLCharacterData.Create(const AValue: string);
begin
  FValue := AValue;
end;

function TXMLText.GetNodeType: TXMLNodeType;
begin
  Result := xtText;
end;

procedure TXMLText.WriteTo(Writer: TXMLWriter);
begin
  Writer.WriteText(FValue);
end;

function TXMLCData.GetNodeType: TXMLNodeType;
begin
  Result := xtCData;
end;

procedure TXMLCData.WriteTo(Writer: TXMLWriter);
begin
  Writer.WriteCData(FValue);
end;

function TXMLComment.GetNodeType: TXMLNodeType;
begin
  Result := xtComment;
end;

procedure TXMLComment.WriteTo(Writer: TXMLWriter);
begin
  Writer.WriteComment(FValue);
end;

constructor TXMLProcessingInstruction.Create(const ATarget, AContent: string);
begin
  FTarget := ATarget;
  FContent := AContent;
end;

function TXMLProcessingInstruction.GetNodeType: TXMLNodeType;
begin
  Result := xtProcessingInstruction;
end;

procedure TXMLProcessingInstruction.WriteTo(Writer: TXMLWriter);
begin
  Writer.WriteProcessingInstruction(FTarget, FContent);
end;

constructor TXMLElement.Create(const AName: string);
begin
  FName := AName;
end;

function TXMLElement.GetNodeType: TXMLNodeType;
begin
  Result := xtElement;
end;

procedure TXMLElement.WriteTo(Writer: TXMLWriter);
begin
  Writer.BeginElement(FName);
  for var I := 0 to FAttributes.Count - 1 do Writer.WriteAttribute(AttributeName(I), AttributeValue(I));
  for var Child in FChildren do Child.WriteTo(Writer);
  Writer.EndElement();
end;

function TXMLElement.GetAttribute(const AName: string): string;
begin
  var Index := FAttributes.IndexOf(AName);
  if Index >= 0 then Result := AttributeValue(Index);
end;

procedure TXMLElement.SetAttribute(const AName, Value: string);
begin
  var Index := FAttributes.IndexOf(AName);
  if Index >= 0 then FAttributes.SetValue(Index, Value) else FAttributes.Add(AName, Value);
end;

function TXMLElement.HasAttribute(const AName: string): Boolean;
begin
  Result := FAttributes.IndexOf(AName) >= 0;
end;

function TXMLElement.RemoveAttribute(const AName: string): Boolean;
begin
  Result := HasAttribute(AName);
  if Result then FAttributes.RemoveAt(FAttributes.IndexOf(AName));
end;

function TXMLElement.AttributeName(Index: Int): string;
begin
  Result := FAttributes.NameAt(Index);
end;

function TXMLElement.AttributeValue(Index: Int): string;
begin
  Result := FAttributes.ValueAt(Index);
end;

function TXMLElement.GetAttributeCount: Int;
begin
  Result := FAttributes.Count;
end;

function TXMLElement.Add(Node: TXMLNode): Int;
begin
  Result := Count;
  Insert(Node, FChildren, Result);
end;

function TXMLElement.AddElement(const AName, AText: string): TXMLElement;
begin
  Result := TXMLElement.Create(AName);
  Result.Text := AText;
  Add(Result);
end;

procedure TXMLElement.AddText(const AText: string);
begin
  Add(TXMLText.Create(AText));
end;

procedure TXMLElement.AddCData(const AText: string);
begin
  Add(TXMLCData.Create(AText));
end;

procedure TXMLElement.AddComment(const AText: string);
begin
  Add(TXMLComment.Create(AText));
end;

function TXMLElement.Find(const AName: string): TXMLElement;
begin
  for var Child in FChildren do
    if (Child is TXMLElement) and (TXMLElement(Child).FName = AName) then Exit(TXMLElement(Child));
end;

function TXMLElement.ChildText(const AName: string): string;
begin
  var Child := Find(AName);
  if Child <> nil then Result := Child.Text;
end;

function TXMLElement.Elements(const AName: string): TList<TXMLElement>;
begin
  Result := TList<TXMLElement>.Create();
  for var Child in FChildren do
    if (Child is TXMLElement) and ((AName = '') or (TXMLElement(Child).FName = AName)) then
      Result.Add(TXMLElement(Child));
end;

function TXMLElement.Extract(Index: Int): TXMLNode;
begin
  Result := GetItem(Index);
  System.Delete(FChildren, Index, 1);
end;

procedure TXMLElement.Delete(Index: Int);
begin
  Extract(Index);
end;

procedure TXMLElement.Clear;
begin
  FChildren := nil;
end;

function TXMLElement.GetCount: Int;
begin
  Result := Length(FChildren);
end;

function TXMLElement.GetItem(Index: Int): TXMLNode;
begin
  CheckIndex(Index, Count);
  Result := FChildren[Index];
end;

procedure TXMLElement.AppendText(var Target: string; Depth: Int);
begin
  CheckDepth(Depth);
  for var Child in FChildren do
    case Child.NodeType of
      xtText, xtCData: Target := Target + (Child as TXMLCharacterData).Value;
      xtElement: (Child as TXMLElement).AppendText(Target, Depth + 1);
    end;
end;

function TXMLElement.GetText: string;
begin
  AppendText(Result, 0);
end;

procedure TXMLElement.SetText(const Value: string);
begin
  Clear();
  if Value <> '' then AddText(Value);
end;

constructor TXMLDocument.Create;
begin
  FVersion := '1.0';
  FEncoding := 'UTF-8';
end;

function TXMLDocument.Written(Writer: TXMLWriter): string;
begin
  Writer.WriteDeclaration(FVersion, FEncoding);
  if FRoot <> nil then FRoot.WriteTo(Writer);
  Result := Writer.ToString();
end;

function TXMLDocument.AsXML: string;
begin
  Result := Written(TXMLWriter.Create());
end;

function TXMLDocument.FormatXML(Indent: Int): string;
begin
  Result := Written(PrettyWriter(Indent));
end;

end.
