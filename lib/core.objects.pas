// Making, testing and destroying objects.
unit Core.Objects;

interface

type
  PAttributeEntry = ^TAttributeEntry;
  TAttributeEntry = record
    AttributeClass, Factory: Pointer;
  end;

  PMethodEntry = ^TMethodEntry;
  TMethodEntry = record
    Name, Address: Pointer;
    Attributes: PAttributeEntry;
  end;

  PInterfaceEntry = ^TInterfaceEntry;
  TInterfaceEntry = record
    Identity, Methods: Pointer;
  end;

  // Ancestors lie before a class table, and virtual methods after it.
  PClassTable = ^TClassTable;
  TClassTable = record
    Size: Int;
    ReleaseFields, DestroyCode, Name: Pointer;
    Depth: Int;
    Interfaces: PInterfaceEntry;
    Methods: PMethodEntry;
    Attributes: PAttributeEntry;
  end;

// An object with count 1 and its class set. Size is the table's; the caller zeroes bytes 8 to Size.
function NewObject(Table: Pointer; Size: Int): Pointer; inline;
// An object with count 1 and zeroed fields.
function NewInstance(Table: Pointer): Pointer;
// The drop routine of objects, interfaces and closure environments.
[NoRaise] [NoInline] procedure DropObject(Obj: Pointer);
// The body of the drop routine of an array with counted elements.
[NoRaise] [NoInline] procedure DropElements(Elements, ReleaseCode: Pointer);

// Both are False for nil.
[NoRaise] function IsInstance(Obj, Table: Pointer): Boolean; inline;
[NoRaise] function ClassInherits(Table, Ancestor: Pointer): Boolean; inline;
// The object's method table for an interface; nil if it has none or is nil.
[NoRaise] function FindInterface(Obj, Identity: Pointer): Pointer;
[NoRaise] function NameOfClass(Table: Pointer): string;

implementation

end.
