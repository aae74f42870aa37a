{ Two units may export one name, and a unit's variable may start from an expression. }
program LastUnitWins;
uses Far, Near;
begin
  WriteLn(Name(), ' ', Far.Name(), ' ', Value, ' ', Far.Value)
end.
