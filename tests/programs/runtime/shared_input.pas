// Threads that read at once get whole lines, and draw each random number once. The input has a byte-order mark.
program SharedInput;

uses
  Classes;

const
  Draws = 100000;

type
  TReader = class(TThread)
    Products, Drawn: Int;
    procedure Execute; override;
    var
      A, B: Int;
    begin
      while not Eof() do
      begin
        ReadLn(A, B);
        Inc(Products, A * B);
      end;
      for var I := 1 to Draws do Inc(Drawn, Random(1000));
    end;
  end;

var
  Readers: array[1..4] of TReader;
  Products, Drawn: Int;

begin
  for var I := 1 to 4 do Readers[I] := TReader.Create(False);
  for var Reader in Readers do
  begin
    Reader.WaitFor();
    Inc(Products, Reader.Products);
    Inc(Drawn, Reader.Drawn);
  end;
  RandSeed := 0;
  for var I := 1 to 4 * Draws do Dec(Drawn, Random(1000));
  WriteLn(Products, ' ', Drawn);
end.
