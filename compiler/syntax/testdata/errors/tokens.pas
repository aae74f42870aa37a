program Tokens(Input); // ERROR no parameters
{$mode objfpc} // WARNING unknown directive
{$ENDIF} // ERROR has no {$IF}
{$IF Missing > 1} {$ENDIF} // ERROR has no value
{$I missing.inc} // ERROR cannot read
{$IFDEF Never} ? "skipped" 99999999999999999999 {$ENDIF}
begin
  X := 0xFF; // ERROR written $FF
  X := 18446744073709551616; // ERROR 64 bits
  X := 1e999; // ERROR too large
  X := #$D800; // ERROR code point
  X := ‘a’; // ERROR plain single quotes
  Größe := 1; // ERROR A to Z
  WriteLn('open); // ERROR not closed
  X := 1
end.
