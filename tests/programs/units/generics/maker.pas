unit Maker;

interface

[NoInline] function Make(): TObject;
[NoInline] function MadeHere(): Int;

implementation

uses Counted;

function Make(): TObject;
begin
  Result := TCounted<Int>.Create();
end;

function MadeHere(): Int;
begin
  Result := TCounted<Int>.Made;
end;

end.
