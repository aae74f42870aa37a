// Reading JSON in one call.
unit Json.Reader;

interface

uses Json.Types;

// The tree of a JSON document. Bad input raises Json.Parser's EJSONParseError.
function GetJSON(const Text: string): TJSONData;

implementation

uses Json.Parser;

function GetJSON(const Text: string): TJSONData;
begin
  Result := TJSONParser.Create(Text).Parse();
end;

end.
