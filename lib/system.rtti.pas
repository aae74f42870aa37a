// Published methods and attributes. Ancestors are searched too, method names are case-sensitive,
// and each read of an attribute constructs a new one.
unit System.Rtti;

interface

// The procedural value of a published method, or nil.
[NoRaise] function MethodAddress(Obj: TObject; const Method: string): Pointer;

[NoRaise] function HasClassAttribute(Subject, Attribute: TClass): Boolean;
// The attribute, or nil.
function GetClassAttribute(Subject, Attribute: TClass): TObject;
[NoRaise] function HasMethodAttribute(Subject: TClass; const Method: string; Attribute: TClass): Boolean;
function GetMethodAttribute(Subject: TClass; const Method: string; Attribute: TClass): TObject;
[NoRaise] function MethodAttributeCount(Subject: TClass; const Method: string): Integer;
function GetMethodAttributeAt(Subject: TClass; const Method: string; Index: Int): TObject;

implementation

uses
  Core.Intrinsics, Core.Objects, Core.Errors;

[NoRaise] function OwnMethod(Table: PClassTable; const Method: string): PMethodEntry;
begin
  Result := Table^.Methods;
  while (Result <> nil) and (Result^.Name <> nil) do
  begin
    if string(Result^.Name) = Method then
      Exit;
    Inc(Result, SizeOf(TMethodEntry));
  end;
  Result := nil;
end;

// The attributes that a class itself puts on a method or, if OfClass, on the class.
[NoRaise] function OwnAttributes(Table: PClassTable; OfClass: Boolean; const Method: string): PAttributeEntry;
var
  Entry: PMethodEntry;
begin
  if OfClass then
    Exit(Table^.Attributes);
  Entry := OwnMethod(Table, Method);
  if Entry <> nil then
    Result := Entry^.Attributes;
end;

// Finds the attribute that follows Skip others of its kind, counting Skip down as it goes.
[NoRaise] function Search(Subject: Pointer; OfClass: Boolean; const Method: string; Kind: Pointer;
  var Skip: Int): PAttributeEntry;
var
  Depth: Int;
begin
  if Subject <> nil then
    for Depth := PClassTable(Subject)^.Depth downto 0 do
    begin
      Result := OwnAttributes(AncestorAt(Subject, Depth), OfClass, Method);
      while (Result <> nil) and (Result^.AttributeClass <> nil) do
      begin
        if ClassInherits(Result^.AttributeClass, Kind) then
        begin
          if Skip = 0 then
            Exit;
          Dec(Skip);
        end;
        Inc(Result, SizeOf(TAttributeEntry));
      end;
    end;
  Result := nil;
end;

[NoRaise] function Find(Subject: Pointer; OfClass: Boolean; const Method: string; Kind: Pointer;
  Skip: Int = 0): PAttributeEntry;
begin
  Result := Search(Subject, OfClass, Method, Kind, Skip);
end;

function Construct(Entry: PAttributeEntry): TObject;
var
  Made, Error: Pointer;
  Failure: TObject;
begin
  if Entry = nil then
    Exit(nil);
  Made := CallCode0(Entry^.Factory);
  Error := TakeException();
  if Error <> nil then
  begin
    PPointer(@Failure)^ := Error;
    raise Failure;
  end;
  PPointer(@Result)^ := Made;
end;

function MethodAddress(Obj: TObject; const Method: string): Pointer;
var
  Table: Pointer;
  Depth: Int;
  Entry: PMethodEntry;
begin
  if Obj = nil then
    Exit(nil);
  Table := PPointer(Pointer(Obj))^;
  for Depth := PClassTable(Table)^.Depth downto 0 do
  begin
    Entry := OwnMethod(AncestorAt(Table, Depth), Method);
    if Entry <> nil then
      Exit(Entry^.Address);
  end;
end;

function HasClassAttribute(Subject, Attribute: TClass): Boolean;
begin
  Result := Find(Subject, True, '', Attribute) <> nil;
end;

function GetClassAttribute(Subject, Attribute: TClass): TObject;
begin
  Result := Construct(Find(Subject, True, '', Attribute));
end;

function HasMethodAttribute(Subject: TClass; const Method: string; Attribute: TClass): Boolean;
begin
  Result := Find(Subject, False, Method, Attribute) <> nil;
end;

function GetMethodAttribute(Subject: TClass; const Method: string; Attribute: TClass): TObject;
begin
  Result := Construct(Find(Subject, False, Method, Attribute));
end;

function MethodAttributeCount(Subject: TClass; const Method: string): Integer;
var
  Skip: Int;
begin
  Skip := MaxInt;
  Search(Subject, False, Method, Pointer(TObject), Skip);
  Result := MaxInt - Skip;
end;

function GetMethodAttributeAt(Subject: TClass; const Method: string; Index: Int): TObject;
begin
  Result := Construct(Find(Subject, False, Method, Pointer(TObject), Index));
end;

end.
