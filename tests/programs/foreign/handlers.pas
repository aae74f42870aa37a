// glibc keeps these three routines out of its shared library.
program Handlers;

type
  THandler = procedure;

function atexit(Handler: THandler): Integer; external 'libc';
function at_quick_exit(Handler: THandler): Integer; external 'libc.so';
function pthread_atfork(Prepare, Parent, Child: THandler): Integer; external 'pthread';
function fork: Integer; external;
function wait(Status: Pointer): Integer; external;
procedure quick_exit(Status: Integer); external;

procedure Forked;
begin
  WriteLn('forked');
end;

procedure Hurried;
begin
  WriteLn('the child ends');
end;

procedure Ended;
begin
  WriteLn('the parent ends');
end;

begin
  WriteLn(atexit(@Ended), at_quick_exit(@Hurried), pthread_atfork(nil, nil, @Forked));
  if fork() = 0 then
    quick_exit(0);
  wait(nil);
end.
