// Assembler routines follow the C convention. Other architectures get the same answers in Blaise.
program Assembler;

type TPair = record Low, High: Int32 end;

{$IFDEF CPUX86_64}
function Add(A, B: Int64): Int64; assembler; nostackframe;
asm
  leaq (%rdi,%rsi), %rax
  ret
end;

function Negate(A: Int32): Int32;
asm
  movl %edi, %eax
  negl %eax
end;

function Halve(X: Double): Double;
asm
  movl $2, %eax
  cvtsi2sdl %eax, %xmm1
  divsd %xmm1, %xmm0
end;

function Swap(P: TPair): TPair;
asm
  movq %rdi, %rax
  rolq $32, %rax
end;
{$ELSE}
function Add(A, B: Int64): Int64; begin Result := A + B end;
function Negate(A: Int32): Int32; begin Result := -A end;
function Halve(X: Double): Double; begin Result := X / 2 end;
function Swap(P: TPair): TPair; begin Result.Low := P.High; Result.High := P.Low end;
{$ENDIF}

var
  P: TPair;
  Operation: function(A, B: Int64): Int64;
begin
  P.Low := 1;
  P.High := -2;
  P := Swap(P);
  Operation := @Add;
  WriteLn(Add(40, 2), ' ', Negate(5), ' ', Halve(5), ' ', P.Low, ' ', P.High, ' ', Operation(1, 2))
end.
