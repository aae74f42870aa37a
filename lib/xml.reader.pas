// Reading XML in one call.
unit Xml.Reader;

interface

uses Xml.Types;

// The tree of an XML document, without any text that is only white space.
// Bad input raises Xml.Parser's EXMLParseError.
function GetXML(const Text: string): TXMLDocument;

implementation

uses Xml.Parser;

function GetXML(const Text: string): TXMLDocument;
begin
  Result := TXMLParser.Create(Text).Parse();
end;

end.
