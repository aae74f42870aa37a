// ReadLn takes either line ending, and a last line that has none.
program Input;

var
  Line: string;
  A, B: Integer;
  X: Double;

begin
  ReadLn(A, B, X);
  WriteLn(A, ' ', B, ' ', X);
  try
    ReadLn(A);
  except
    on E: EInOutError do WriteLn(E.Message);
  end;
  ReadLn();
  while not Eof() do
  begin
    ReadLn(Line);
    WriteLn('[', Line, ']');
  end;
  ReadLn(A);
  WriteLn(A);
end.
