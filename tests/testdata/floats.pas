// Answers one question about floats for each pair of input lines: an operation, and its operands.
// A Double travels as its bits.
program Floats;

function FromBits(Bits: Int): Double;
begin
  Result := PDouble(@Bits)^;
end;

function Bits(X: Double): string;
begin
  Result := IntToStr(PInt(@X)^);
end;

function Apply(const Operation: string; X, Y: Double): Double;
begin
  case Operation of
    'Exp': Result := Exp(X);
    'Ln': Result := Ln(X);
    'Log2': Result := Log2(X);
    'Log10': Result := Log10(X);
    'Power': Result := Power(X, Y);
    'Sin': Result := Sin(X);
    'Cos': Result := Cos(X);
    'Tan': Result := Tan(X);
    'Sinh': Result := Sinh(X);
    'Cosh': Result := Cosh(X);
    'Tanh': Result := Tanh(X);
    'ArcSin': Result := ArcSin(X);
    'ArcCos': Result := ArcCos(X);
    'ArcTan': Result := ArcTan(X);
    'ArcTan2': Result := ArcTan2(X, Y);
  end;
end;

var
  Operation, Text: string;
  X, Y: Int;

begin
  while not Eof() do
  begin
    ReadLn(Operation);
    if Operation = 'Parse' then
    begin
      ReadLn(Text);
      WriteLn(Bits(StrToDouble(Text)));
      Continue;
    end;
    ReadLn(X, Y);
    if Operation[0] = '%' then
      WriteLn(Format(Operation, [FromBits(X)]))
    else
      WriteLn(Bits(Apply(Operation, FromBits(X), FromBits(Y))));
  end;
end.
