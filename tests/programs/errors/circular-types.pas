program CircularTypes;
var
  P: ^array[0..SizeOf(P^)] of Byte; // ERROR
  A: array of array[0..SizeOf(A[0])] of Byte; // ERROR
  F: function(): array[0..SizeOf(F())] of Byte; // ERROR
  Misspelt: array of Intger; // ERROR
begin
end.
