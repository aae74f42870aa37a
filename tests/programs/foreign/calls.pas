// Calls to the C library, and back from it.
program Calls;

type
  TDivision = record Quotient, Remainder: Int32 end;
  TLongDivision = record Quotient, Remainder: Int64 end;
  TComplex = record Re, Im: Double end;
  TComparison = function(var A, B: Int32): Int32;

function Divide(A, B: Int32): TDivision; external 'c' name 'div';
function DivideLong(A, B: Int64): TLongDivision; external 'c' name 'ldiv';
function Conjugate(Z: TComplex): TComplex; external 'm' name 'conj';
function Magnitude(Z: TComplex): Double; external 'm' name 'cabs';
function atoi(Text: PChar): Int32; external 'c';
function strlen(Text: PChar): UInt64; external 'c';
function snprintf(Buffer: PChar; Size: UInt64; Pattern: PChar): Int32; varargs; external 'c';
function Put(Handle: Int32; Text: PChar; Size: UInt64): Int64; external 'c' name 'write';
function dlsym(Handle: Pointer; Name: PChar): Pointer; external 'dl';
procedure qsort(Items: Pointer; Count, Size: UInt64; Compare: TComparison); external 'c';

function Descending(var A, B: Int32): Int32;
begin
  try
    if A = 3 then raise Exception.Create('handled before C sees it')
  except
  end;
  Result := B - A
end;

function Fails(var A, B: Int32): Int32; begin raise Exception.Create('seen by Blaise') end;

var
  Z: TComplex;
  Buffer: array[0..63] of Byte;
  Items: array[0..3] of Int32 = (2, 9, 3, -4);
  Compare: TComparison;
  Parse: function(Text: PChar): Int32;
  Found: function(Handle: Int32; Text: PChar; Size: UInt64): Int64;
  Empty: string;
begin
  WriteLn(Divide(-17, 5).Quotient, ' ', Divide(-17, 5).Remainder, ' ', DivideLong(1 shl 40, 3).Quotient);
  Z.Re := 3;
  Z.Im := 4;
  WriteLn(Conjugate(Z).Im, ' ', Magnitude(Z));
  Parse := @atoi;
  Empty := '';
  WriteLn(atoi(PChar('-5')), ' ', Parse(PChar('-6')), ' ', strlen(PChar(Empty)));
  snprintf(PChar(@Buffer), 64, PChar('%d %.2f %s %ld'), Items[3], Z.Re, PChar('text'), 1 shl 40);
  WriteLn(string(PChar(@Buffer)));
  Write('Blaise, ');
  Put(1, PChar('then C'#10), 7);
  Pointer(Found) := dlsym(nil, PChar('write'));
  Write('Blaise, ');
  Found(1, PChar('then C'#10), 7);
  qsort(@Items, 4, 4, @Descending);
  WriteLn(Items[0], ' ', Items[1], ' ', Items[2], ' ', Items[3]);
  Compare := @Fails;
  try Compare(Items[0], Items[1]) except on E: Exception do WriteLn(E.Message) end
end.
