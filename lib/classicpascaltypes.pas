// The type names of other Pascals. Integer, Cardinal, Word, Double and their like are built in.
unit ClassicPascalTypes;

interface

type
  // A signed 8-bit integer.
  ShortInt = Int8;
  // A signed 32-bit integer.
  LongInt = Int32;
  // An unsigned 32-bit integer.
  LongWord = UInt32;
  // A signed integer of a pointer's size.
  NativeInt = Int;
  // An unsigned integer of a pointer's size.
  NativeUInt = UInt;
  // A signed integer of a pointer's size.
  PtrInt = Int;
  // A 64-bit float.
  Real = Float64;
  // A 64-bit float: there is no 80-bit type.
  Extended = Float64;
  // A signed 64-bit integer.
  Comp = Int64;

  // Pointers to the types above.
  PShortInt = ^ShortInt;
  PLongInt = ^LongInt;
  PLongWord = ^LongWord;
  PNativeInt = ^NativeInt;
  PNativeUInt = ^NativeUInt;
  PPtrInt = ^PtrInt;
  PReal = ^Real;
  PExtended = ^Extended;
  PComp = ^Comp;

implementation

end.
