// Output through C's buffer and through ours keeps its order, in callbacks and on C's threads too.
program COutput;

type
  TStart = function(Argument: Pointer): Pointer;

procedure PrintF(Pattern: PChar); varargs; external 'c' name 'printf';
procedure SetEnv(Key, Value: PChar; Overwrite: Integer); external 'c' name 'setenv';
procedure CreateThread(var Id: Int; Attributes: Pointer; Start: TStart; Argument: Pointer); external 'pthread' name 'pthread_create';
procedure JoinThread(Id: Int; Status: Pointer); external 'pthread' name 'pthread_join';

threadvar
  Note: string;

function Greet(Argument: Pointer): Pointer;
begin
  Note := Note + IntToStr(Int(Argument));
  WriteLn('thread ', Note);
end;

var
  Id: Int;

begin
  Write('a');
  PrintF(PChar('%d'), 1);
  Write('b');
  PrintF(PChar('%d'#10), 2);
  Note := 'main';
  for var I := 1 to 2 do
  begin
    CreateThread(Id, nil, @Greet, Pointer(I));
    JoinThread(Id, nil);
  end;
  SetEnv(PChar('SET_BY_C'), PChar('seen'), 1);
  PrintF(PChar('%s '), PChar(GetEnvVar('SET_BY_C')));
  Exec('echo $SET_BY_C');
  WriteLn(Note);
end.
