program Mistake;
var A: array[0..3] of Byte;
begin
  FillChar(A, SizeOf(A), 0)
end.
