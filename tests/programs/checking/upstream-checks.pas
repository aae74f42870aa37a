{ The rest of what upstream leaves out, does not check, or gets wrong: see also upstream-faults.pas. }
program Checks;
type
  IScaled = interface function Half(X: Double): Double; end;
  TScaled = class(TObject, IScaled)
    function Half(X: Double): Double; begin Result := X / 2 end;
    function Name(): string; begin Result := 'named' end;
    destructor Destroy(); override; begin WriteLn('destroyed') end;
  end;
const
  Level = 2;
var
  Scaled: IScaled;
  Absent: TScaled;
  Bytes: array[0..3] of Byte;
  Cursor: PChar;
  Inline: record Kind: (Small, Large); Digit: 0..9 end;

function Made(): TScaled; begin Result := TScaled.Create() end;
procedure Take(Item: TScaled); begin Write('taken ') end;

begin
  Scaled := Made();
  WriteLn(Scaled.Half(+5), ' ', (Scaled as TScaled).Name());
  Scaled := nil;
  Take(Made());
  try Absent.Name() except on E: EAccessViolation do WriteLn('nil') end;
  {$IF Level < 2} WriteLn('first') {$ELSE} WriteLn('second') {$ENDIF};
  Cursor := @Bytes[0];
  Cursor^ := 'o';
  Cursor[1] := 'k';
  Inline.Kind := Large;
  WriteLn(Cursor, ' ', Inline.Kind, ' ', Odd(3), ' ', Sqr(3), ' ', Frac(1.5), ' ', Exp(0), ' ', IntToHex(255, 4), StringOfChar('!', 2))
end.
