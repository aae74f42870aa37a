// An asm routine names global variables, Pascal routines and C routines.
program AssemblerNames;

function labs(X: Int64): Int64; cdecl; external 'c';

var
  Total: Int64 = 5;

function Twice(X: Int64): Int64;
begin
  Result := 2 * X;
end;

{$IFDEF CPUX86_64}
function Accumulate(X: Int64): Int64;
asm
  call labs@PLT
  mov %rax, %rdi
  call Twice { the stack is aligned once the frame is made }
  add %rax, total(%rip)
  mov Total(%rip), %rax
end;

function Doubled(X: Int64): Int64; nostackframe;
asm
  jmp Twice
end;
{$ELSE}
function Accumulate(X: Int64): Int64;
begin
  Total := Total + Twice(labs(X));
  Result := Total;
end;

function Doubled(X: Int64): Int64;
begin
  Result := Twice(X);
end;
{$ENDIF}

begin
  WriteLn(Total);
  WriteLn(Accumulate(-10));
  WriteLn(Doubled(Total));
end.
