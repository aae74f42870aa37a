unit Formats.Tests;

interface

implementation

uses blaise.testing, Json.Parser, Json.Reader, Json.Types, Json.Writer, StrUtils, Xml.Parser, Xml.Reader, Xml.Types,
  Xml.Writer;

function JsonFault(const Text: string): string;
begin
  try
    GetJSON(Text);
  except
    on E: EJSONParseError do Result := E.Message;
  end;
end;

function XmlFault(const Text: string): string;
begin
  try
    GetXML(Text);
  except
    on E: EXMLParseError do Result := E.Message;
  end;
end;

type
  TFormatTests = class(TTestCase)
  published
    procedure JsonFaultsSayWhere;
    begin
      AssertEquals('Invalid JSON at line 2, column 6: expected '':'', not ''1''', JsonFault('{'#10' "é" 1}'));
      AssertContains('but the text ends', JsonFault(''));
      AssertContains('nested over', JsonFault(DupeString('[', 100000)));
      AssertEquals('', JsonFault(#$FEFF'[]'));
    end;

    procedure JsonNumbersKeepTheirDigits;
    begin
      var Text := '[1.50,-0,123456789012345678901234567890,1e400]';
      var Items := GetJSON(Text) as TJSONArray;
      AssertEquals(Text, Items.AsJSON());
      AssertRaises('EConvertError', procedure begin WriteLn(Items[2].AsInt64) end);
      AssertEquals('0.30000000000000004', TJSONNumber.CreateFloat(0.1 + 0.2).AsJSON());
      AssertRaises('EJSONWriterError', procedure begin Items.Add(Items[3].AsFloat) end);
    end;

    procedure LargeJsonObjectsFindTheFirstOfAName;
    begin
      var Members := TJSONObject.Create();
      for var I := 0 to 199 do Members.Add(IntToStr(I mod 100), I);
      AssertEquals(7, Members['7'].AsInt64);
      AssertTrue(Members.Remove('7'));
      AssertEquals(107, Members['7'].AsInt64);
      AssertEquals(8, Members['8'].AsInt64);
      AssertTrue(Members.Remove('7'));
      AssertNull(Members['7']);
    end;

    procedure LargeJsonObjectsFollowRemovals;
    begin
      var Members := TJSONObject.Create();
      for var Turn := 1 to 3000 do
      begin
        var Name := IntToStr(Random(60));
        when
          (Members.Count < 40) or (Random(2) = 0): Members.Add(Name, Turn);
          Random(2) = 0: Members.Remove(Name);
        else
          Members.Delete(Random(Members.Count));
        end;
        var First: TJSONData := nil;
        for var I := Members.Count - 1 downto 0 do
          if Members.Names[I] = Name then First := Members.ItemsByIndex[I];
        AssertSame(First, Members[Name]);
      end;
    end;

    procedure RemovingNearTheEndIsQuick;
    begin
      var Items := TJSONArray.Create();
      for var I := 0 to 300000 do Items.Add(I);
      while Items.Count > 2 do Items.Delete(Items.Count - 2);
      AssertEquals('[0,300000]', Items.AsJSON());
    end;

    procedure DeepTreesAreRefusedAndDropped;
    begin
      var Root := TXMLElement.Create('a');
      var Inner := Root;
      var Items := TJSONArray.Create();
      for var Depth := 1 to 100000 do
      begin
        Inner := Inner.AddElement('a');
        var Outer := TJSONArray.Create();
        Outer.Add(Items);
        Items := Outer;
      end;
      AssertRaises('EXMLWriterError', procedure begin Root.AsXML() end);
      AssertRaises('EXMLWriterError', procedure begin WriteLn(Root.Text) end);
      AssertRaises('EJSONWriterError', procedure begin Items.AsJSON() end);
    end;

    procedure JsonWriterRefusesMisuse;
    begin
      var Writer := TJSONWriter.Create();
      Writer.BeginObject();
      AssertRaises('EJSONWriterError', procedure begin Writer.WriteIntValue(1) end);
      AssertRaises('EJSONWriterError', procedure begin Writer.EndArray() end);
      Writer.WriteKey('a');
      AssertRaises('EJSONWriterError', procedure begin Writer.EndObject() end);
    end;

    procedure XmlReadsBack;
    begin
      var Root := TXMLElement.Create('a');
      Root.Attributes['k'] := '"<'#9#10;
      Root.AddElement('b', 'x & y'#13);
      Root.AddCData(']]>');
      var Again := GetXML(Root.FormatXML()).Root;
      AssertEquals('"<'#9#10, Again.Attributes['k']);
      AssertEquals('x & y'#13']]>', Again.Text);
    end;

    procedure XmlAsUsersSaveIt;
    begin
      var Document := GetXML(#$FEFF'<?xml version="1.0"?>'#13#10'<!DOCTYPE a [<!ENTITY e ">">]>'#13#10 +
        '<a>1'#13#10'&#x20AC;</a>'#13#10'<!-- end -->');
      AssertEquals('1'#10'€', Document.Root.Text);
    end;

    procedure OtherEncodingsAreConvertedOrNamed;
    begin
      var Body := '"?><a>' + Chr($E9) + '</a>';
      AssertEquals('é', GetXML('<?xml version="1.0" encoding="iso-8859-1' + Body).Root.Text);
      AssertContains('"KOI8-R" cannot be read', XmlFault('<?xml version="1.0" encoding="KOI8-R' + Body));
      AssertContains('UTF-16', XmlFault(Chr($FF) + Chr($FE) + '<'#0));
      AssertContains('UTF-16', JsonFault('['#0']'#0));
    end;

    procedure XmlFaultsSayWhere;
    begin
      AssertEquals('Invalid XML at line 2, column 7: expected </b>, not </a>', XmlFault('<a>'#10'<b></a>'));
      AssertContains('nested over', XmlFault(DupeString('<a>', 100000)));
      var Whole := '<?xml version="1.0"?><!DOCTYPE a><a b="&#65;"><![CDATA[x]]><!--c--><?p q?>&lt;<c/></a>';
      AssertEquals('', XmlFault(Whole));
      for var Count := 0 to High(Whole) do AssertNotEquals('', XmlFault(LeftStr(Whole, Count)));
    end;

    procedure XmlTextStaysText;
    begin
      var Writer := TXMLWriter.Create();
      Writer.BeginElement('a');
      AssertRaises('EXMLWriterError', procedure begin Writer.WriteAttribute('b="c" d', '') end);
      AssertRaises('EXMLWriterError', procedure begin Writer.WriteComment('--><b/>') end);
      AssertRaises('EXMLWriterError', procedure begin Writer.WriteProcessingInstruction('p', '?>') end);
      AssertRaises('EXMLWriterError', procedure begin Writer.WriteText(#1) end);
    end;
  end;

initialization
  RegisterTest(TFormatTests);
end.
