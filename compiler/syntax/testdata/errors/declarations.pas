unit Declarations;
interface
uses A in 'a.pas', B; // ERROR --unit-path
label Done; // ERROR no labels
resourcestring S = 'a'; // ERROR write 'const'
type
  TA = class
    class var N: Integer; // ERROR 'static var'
    class function F(): Integer; // ERROR 'static function'
    property P: Integer index 1 read F; // ERROR no 'index'
    Out: Integer; // ERROR reserved word
  end;
  IA = interface
    ['{00000000-0000-0000-0000-000000000000}'] // ERROR no GUID
    procedure P(var X); // ERROR needs a type
  end;
  TB = record
    case Byte of // ERROR variant
      0: (A: Byte; B: Byte);
      1: (C: Word)
  end;
  TC = class helper for TA // ERROR no helpers
    procedure P(constref X: Byte); // ERROR write 'const'
  end;
  generic TD<T> = class end; // ERROR no 'generic'
  TE<T>=class end; // ERROR put a space
  TF = type Integer; // ERROR no distinct
  TG = packed array[0..1] of Byte; // ERROR only a record
  TH = string[20]; // ERROR no fixed length
  TI = file of Byte; // ERROR no file types
  TJ = function(); // ERROR needs a result type
var
  X: Byte absolute Y; // ERROR no 'absolute'
  Z: Byte := 1; // ERROR follows '='
procedure P();
begin // ERROR only headings
end;
implementation
begin // ERROR 'initialization'
end.
