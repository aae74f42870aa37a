// Numbers as text.
program Numbers;

var
  Zero, Power10: Double;
  N: Int;

begin
  WriteLn(0, ' ', -1, ' ', 99999999, ' ', 100000000, ' ', Low(Int64), ' ', High(UInt64));
  WriteLn(IntToStr(-99999999), ' ', IntToStr(-100000000), ' ', IntToStr(High(UInt64)), ' ', IntToStr(10000000000000000));
  WriteLn(StrToInt('-12x'), ' ', StrToInt('$fF'), ' ', StrToInt(''), ' ', StrToInt64('-9223372036854775808'));
  N := -1;
  WriteLn(IntToHex(255, 4), ' ', IntToHex(N, 2), ' ', IntToHex(N, 16), ' ', IntToHex(0));
  WriteLn(1.0, ' ', 1 / 3, ' ', 1e15, ' ', 1e14, ' ', 0.1 + 0.2, ' ', 1e-5, ' ', 0.0001, ' ', 999999999999999.9);
  WriteLn(1 / Zero, ' ', -1 / Zero, ' ', Zero / Zero, ' ', Zero, ' ', -Zero, ' ', 5e-324, ' ', Single(0.1));
  WriteLn('[', 42:5, '][', 42:-5, '][', 'ab':3, '][', True:5, '][', 3.14159:8:2, '][', 2.5:0:0, '][', 0.004:0:2, ']');
  Power10 := 1e22;
  WriteLn(Power10:0:1, ' ', 0.1:0:30, ' ', 9.995:0:2, ' ', 99.996:0:2);
  WriteLn(Format('%d|%5d|%-5d|%05d|%s|%x|%.4x|%u|%%|%q|%d', [1, 2, 3, 4, 5, 255, 255, -1]));
  WriteLn(Format('%f|%.1f|%e|%.0e|%g|%g|%s|%d|%s|%', [1.5, 0.25, 1.5, 250.0, 1e-5, 1234567.0, 0.1, 'text', True]));
  WriteLn(StrToDouble(' 1.5e3x'), ' ', StrToDouble('-.5'), ' ', StrToDouble('1e999'), ' ', StrToDouble('1e'), ' ', StrToDouble('x'));
  WriteLn(Power(2, 10), ' ', Power(-2, 3), ' ', Power(-8, 0.5), ' ', Power(0, -1), ' ', Log10(1000), ' ', Log2(8), ' ', Frac(-2.25));
end.
