// A JSON document as a tree. GetJSON in Json.Reader makes one from text.
unit Json.Types;

interface

uses Internal.Members, Json.Writer;

type
  // The kinds of value.
  TJSONType = (jtNull, jtBoolean, jtNumber, jtString, jtArray, jtObject);

  // A value of any kind.
  TJSONData = class
  protected
    function GetJSONType: TJSONType; virtual; abstract;
    function GetCount: Integer; virtual;
    function GetAsString: string; virtual;
    function GetAsInt64: Int64; virtual;
    function GetAsFloat: Double; virtual;
    function GetAsBoolean: Boolean; virtual;
  public
    // Writes the value and all that it holds.
    procedure WriteTo(Writer: TJSONWriter); virtual; abstract;
    // Whether this is null.
    function IsNull: Boolean;
    // The value as text with no white space.
    function AsJSON: string;
    // The value as indented text.
    function FormatJSON(Indent: Int = 2): string;
    // The kind of value.
    property JSONType: TJSONType read GetJSONType;
    // The number of items in an array or object, and otherwise 0.
    property Count: Integer read GetCount;
    // A string's content, or the text of a number, Boolean or null.
    property AsString: string read GetAsString;
    // A number without its fraction, a string read as one, or 1 for true; otherwise 0.
    // One that cannot be read or does not fit raises EConvertError.
    property AsInt64: Int64 read GetAsInt64;
    // A number, or a string read as one; otherwise 0.
    property AsFloat: Double read GetAsFloat;
    // True for true, "true" and a number other than 0.
    property AsBoolean: Boolean read GetAsBoolean;
  end;

  // null.
  TJSONNull = class(TJSONData)
  protected
    function GetJSONType: TJSONType; override;
    function GetAsString: string; override;
  public
    procedure WriteTo(Writer: TJSONWriter); override;
  end;

  // true or false.
  TJSONBoolean = class(TJSONData)
  protected
    FValue: Boolean;
    function GetJSONType: TJSONType; override;
    function GetAsString: string; override;
    function GetAsInt64: Int64; override;
    function GetAsBoolean: Boolean; override;
  public
    constructor Create(AValue: Boolean);
    procedure WriteTo(Writer: TJSONWriter); override;
    property Value: Boolean read FValue write FValue;
  end;

  // A string.
  TJSONString = class(TJSONData)
  protected
    FValue: string;
    function GetJSONType: TJSONType; override;
    function GetAsString: string; override;
    function GetAsInt64: Int64; override;
    function GetAsFloat: Double; override;
    function GetAsBoolean: Boolean; override;
  public
    constructor Create(const AValue: string);
    procedure WriteTo(Writer: TJSONWriter); override;
    property Value: string read FValue write FValue;
  end;

  // A number. One that was parsed is written back with the same digits, however many.
  TJSONNumber = class(TJSONData)
  private
    // With no text, FInt is the number; with text, it is 1 if that is an integer.
    FText: string;
    FInt: Int64;
    function GetIsInteger: Boolean;
  protected
    function GetJSONType: TJSONType; override;
    function GetAsString: string; override;
    function GetAsInt64: Int64; override;
    function GetAsFloat: Double; override;
    function GetAsBoolean: Boolean; override;
  public
    constructor CreateInt(Value: Int64);
    // Infinity and NaN raise EJSONWriterError.
    constructor CreateFloat(Value: Double);
    // Text must be a JSON number.
    constructor CreateText(const Text: string; Whole: Boolean);
    procedure WriteTo(Writer: TJSONWriter); override;
    // Whether it has neither fraction nor exponent.
    property IsInteger: Boolean read GetIsInteger;
  end;

  // An array. A bad index raises EListError.
  TJSONArray = class(TJSONData)
  private
    FItems: array of TJSONData;
    FCount: Int;
  protected
    function GetJSONType: TJSONType; override;
    function GetCount: Integer; override;
  public
    // Append a value and give its index. nil stands for null.
    function Add(Value: TJSONData): Int; overload;
    function Add(const Value: string): Int; overload;
    function Add(Value: Int64): Int; overload;
    function Add(Value: Boolean): Int; overload;
    function Add(Value: Double): Int; overload;
    function AddNull: Int;
    // Removes the item at Index and gives it.
    function Extract(Index: Int): TJSONData;
    // Removes the item at Index.
    procedure Delete(Index: Int);
    // Removes every item.
    procedure Clear;
    // Reads Items.
    function GetItem(Index: Int): TJSONData;
    procedure WriteTo(Writer: TJSONWriter); override;
    // The items, from 0.
    property Items[Index: Int]: TJSONData read GetItem; default;
  end;

  // An object, whose members keep their order. Where a name is repeated, the first is found.
  TJSONObject = class(TJSONData)
  private
    FMembers: TMembers<TJSONData>;
  protected
    function GetJSONType: TJSONType; override;
    function GetCount: Integer; override;
  public
    // Append a member and give its index. nil stands for null.
    function Add(const Name: string; Value: TJSONData): Int; overload;
    function Add(const Name, Value: string): Int; overload;
    function Add(const Name: string; Value: Int64): Int; overload;
    function Add(const Name: string; Value: Boolean): Int; overload;
    function Add(const Name: string; Value: Double): Int; overload;
    function AddNull(const Name: string): Int;
    // The value called Name, or nil.
    function Find(const Name: string): TJSONData;
    function GetByName(const Name: string): TJSONData;
    // Whether a member is called Name.
    function Contains(const Name: string): Boolean;
    // Removes a member and gives its value, or nil.
    function Extract(const Name: string): TJSONData;
    // Removes a member, and tells whether there was one.
    function Remove(const Name: string): Boolean;
    // Removes the member at Index.
    procedure Delete(Index: Int);
    // Removes every member.
    procedure Clear;
    // Read Names and ItemsByIndex.
    function GetName(Index: Int): string;
    function GetItem(Index: Int): TJSONData;
    procedure WriteTo(Writer: TJSONWriter); override;
    // The values by name; nil if there is none.
    property Values[Name: string]: TJSONData read Find; default;
    // The names and the values, from 0. A bad index raises EListError.
    property Names[Index: Int]: string read GetName;
    property ItemsByIndex[Index: Int]: TJSONData read GetItem;
  end;

// The same as Data's methods of these names.
function AsJSON(Data: TJSONData): string;
function FormatJSON(Data: TJSONData; Indent: Int = 2): string;

implementation

uses Internal.Arrays, Internal.Checks, Internal.Text, SysUtils;

function TJSONData.GetCount: Integer;
begin
  Result := 0;
end;

function TJSONData.GetAsString: string;
begin
  Result := '';
end;

function TJSONData.GetAsInt64: Int64;
begin
  Result := 0;
end;

function TJSONData.GetAsFloat: Double;
begin
  Result := 0;
end;

function TJSONData.GetAsBoolean: Boolean;
begin
  Result := False;
end;

function TJSONData.IsNull: Boolean;
begin
  Result := JSONType = jtNull;
end;

function TJSONData.AsJSON: string;
begin
  var Writer := TJSONWriter.Create();
  WriteTo(Writer);
  Result := Writer.ToString();
end;

function TJSONData.FormatJSON(Indent: Int): string;
begin
  var Writer := TJSONWriter.Create();
  Writer.Pretty := True;
  Writer.Indent := Indent;
  WriteTo(Writer);
  Result := Writer.ToString();
end;

function TJSONNull.GetJSONType: TJSONType;
begin
  Result := jtNull;
end;

function TJSONNull.GetAsString: string;
begin
  Result := 'null';
end;

procedure TJSONNull.WriteTo(Writer: TJSONWriter);
begin
  Writer.WriteNullValue();
end;

constructor TJSONBoolean.Create(AValue: Boolean);
begin
  FValue := AValue;
end;

function TJSONBoolean.GetJSONType: TJSONType;
begin
  Result := jtBoolean;
end;

function TJSONBoolean.GetAsString: string;
begin
  if FValue then Result := 'true' else Result := 'false';
end;

function TJSONBoolean.GetAsInt64: Int64;
begin
  Result := Ord(FValue);
end;

function TJSONBoolean.GetAsBoolean: Boolean;
begin
  Result := FValue;
end;

procedure TJSONBoolean.WriteTo(Writer: TJSONWriter);
begin
  Writer.WriteBoolValue(FValue);
end;

constructor TJSONString.Create(const AValue: string);
begin
  FValue := AValue;
end;

function TJSONString.GetJSONType: TJSONType;
begin
  Result := jtString;
end;

function TJSONString.GetAsString: string;
begin
  Result := FValue;
end;

function TJSONString.GetAsInt64: Int64;
begin
  Result := StrToInt64(FValue);
end;

function TJSONString.GetAsFloat: Double;
begin
  Result := StrToFloat(FValue);
end;

function TJSONString.GetAsBoolean: Boolean;
begin
  Result := FValue = 'true';
end;

procedure TJSONString.WriteTo(Writer: TJSONWriter);
begin
  Writer.WriteStringValue(FValue);
end;

constructor TJSONNumber.CreateInt(Value: Int64);
begin
  FInt := Value;
end;

constructor TJSONNumber.CreateFloat(Value: Double);
begin
  FText := JSONFloat(Value);
end;

constructor TJSONNumber.CreateText(const Text: string; Whole: Boolean);
begin
  FText := Text;
  if Text <> '' then FInt := Ord(Whole);
end;

function TJSONNumber.GetIsInteger: Boolean;
begin
  Result := (FText = '') or (FInt = 1);
end;

function TJSONNumber.GetJSONType: TJSONType;
begin
  Result := jtNumber;
end;

function TJSONNumber.GetAsString: string;
begin
  if FText = '' then Result := IntToStr(FInt) else Result := FText;
end;

function TJSONNumber.GetAsInt64: Int64;
const
  Limit = 9223372036854775808.0;
begin
  if FText = '' then Exit(FInt);
  if IsInteger then Exit(StrToInt64(FText));
  var Value := GetAsFloat();
  if (Value < -Limit) or (Value >= Limit) then raise EConvertError.Create(Quoted(FText) + ' does not fit in an Int64');
  Result := Trunc(Value);
end;

function TJSONNumber.GetAsFloat: Double;
begin
  if FText = '' then Result := FInt else Result := StrToDouble(FText);
end;

function TJSONNumber.GetAsBoolean: Boolean;
begin
  Result := GetAsFloat() <> 0;
end;

procedure TJSONNumber.WriteTo(Writer: TJSONWriter);
begin
  Writer.WriteRaw(GetAsString());
end;

function TJSONArray.GetJSONType: TJSONType;
begin
  Result := jtArray;
end;

function TJSONArray.GetCount: Integer;
begin
  Result := FCount;
end;

function TJSONArray.Add(Value: TJSONData): Int;
begin
  if Value = nil then Exit(AddNull());
  Result := FCount;
  if Result = Length(FItems) then SetLength(FItems, 2 * Result + 4);
  FItems[Result] := Value;
  Inc(FCount);
end;

function TJSONArray.Add(const Value: string): Int;
begin
  Result := Add(TJSONString.Create(Value));
end;

function TJSONArray.Add(Value: Int64): Int;
begin
  Result := Add(TJSONNumber.CreateInt(Value));
end;

function TJSONArray.Add(Value: Boolean): Int;
begin
  Result := Add(TJSONBoolean.Create(Value));
end;

function TJSONArray.Add(Value: Double): Int;
begin
  Result := Add(TJSONNumber.CreateFloat(Value));
end;

function TJSONArray.AddNull: Int;
begin
  Result := Add(TJSONNull.Create());
end;

function TJSONArray.Extract(Index: Int): TJSONData;
begin
  Result := GetItem(Index);
  RemoveItem<TJSONData>(FItems, Index, FCount);
  Dec(FCount);
end;

procedure TJSONArray.Delete(Index: Int);
begin
  Extract(Index);
end;

procedure TJSONArray.Clear;
begin
  FCount := 0;
  FItems := nil;
end;

function TJSONArray.GetItem(Index: Int): TJSONData;
begin
  CheckIndex(Index, FCount);
  Result := FItems[Index];
end;

procedure TJSONArray.WriteTo(Writer: TJSONWriter);
begin
  Writer.BeginArray();
  for var I := 0 to FCount - 1 do FItems[I].WriteTo(Writer);
  Writer.EndArray();
end;

function TJSONObject.GetJSONType: TJSONType;
begin
  Result := jtObject;
end;

function TJSONObject.GetCount: Integer;
begin
  Result := FMembers.Count;
end;

function TJSONObject.Add(const Name: string; Value: TJSONData): Int;
begin
  if Value = nil then Result := AddNull(Name) else Result := FMembers.Add(Name, Value);
end;

function TJSONObject.Add(const Name, Value: string): Int;
begin
  Result := Add(Name, TJSONString.Create(Value));
end;

function TJSONObject.Add(const Name: string; Value: Int64): Int;
begin
  Result := Add(Name, TJSONNumber.CreateInt(Value));
end;

function TJSONObject.Add(const Name: string; Value: Boolean): Int;
begin
  Result := Add(Name, TJSONBoolean.Create(Value));
end;

function TJSONObject.Add(const Name: string; Value: Double): Int;
begin
  Result := Add(Name, TJSONNumber.CreateFloat(Value));
end;

function TJSONObject.AddNull(const Name: string): Int;
begin
  Result := Add(Name, TJSONNull.Create());
end;

function TJSONObject.Find(const Name: string): TJSONData;
begin
  var Index := FMembers.IndexOf(Name);
  if Index >= 0 then Result := GetItem(Index);
end;

function TJSONObject.GetByName(const Name: string): TJSONData;
begin
  Result := Find(Name);
end;

function TJSONObject.Contains(const Name: string): Boolean;
begin
  Result := FMembers.IndexOf(Name) >= 0;
end;

function TJSONObject.Extract(const Name: string): TJSONData;
begin
  Result := Find(Name);
  if Result <> nil then Delete(FMembers.IndexOf(Name));
end;

function TJSONObject.Remove(const Name: string): Boolean;
begin
  Result := Extract(Name) <> nil;
end;

procedure TJSONObject.Delete(Index: Int);
begin
  FMembers.RemoveAt(Index);
end;

procedure TJSONObject.Clear;
begin
  FMembers.Clear();
end;

function TJSONObject.GetName(Index: Int): string;
begin
  Result := FMembers.NameAt(Index);
end;

function TJSONObject.GetItem(Index: Int): TJSONData;
begin
  Result := FMembers.ValueAt(Index);
end;

procedure TJSONObject.WriteTo(Writer: TJSONWriter);
begin
  Writer.BeginObject();
  for var I := 0 to Count - 1 do
  begin
    Writer.WriteKey(GetName(I));
    GetItem(I).WriteTo(Writer);
  end;
  Writer.EndObject();
end;

function AsJSON(Data: TJSONData): string;
begin
  Result := Data.AsJSON();
end;

function FormatJSON(Data: TJSONData; Indent: Int): string;
begin
  Result := Data.FormatJSON(Indent);
end;

end.
