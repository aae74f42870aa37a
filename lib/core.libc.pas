// What the runtime asks of the C library, in a program that has one.
unit Core.Libc;

interface

[Optional] procedure LibcStartMain(Main: Pointer; Count: Integer; Arguments, Init, Fini, LoaderFini,
  StackEnd: Pointer); external 'c' name '__libc_start_main';
[Optional] procedure LibcExit(Status: Integer); external 'c' name 'exit';
[Optional] procedure LibcFlush(Stream: Pointer); external 'c' name 'fflush';
[Optional] function LibcGetEnv(Key: Pointer): PChar; external 'c' name 'getenv';
[Optional] procedure LibcExec(Path, Arguments: Pointer); external 'c' name 'execv';
// Before version 2.34, glibc has these in a library of their own.
[Optional] function PthreadCreate(Id, Attributes, Code, Argument: Pointer): Integer; external 'pthread' name 'pthread_create';
[Optional] procedure PthreadJoin(Id: Int; Status: Pointer); external 'pthread' name 'pthread_join';
[Optional] procedure PthreadKeyCreate(Key, ExitCode: Pointer); external 'pthread' name 'pthread_key_create';
[Optional] procedure PthreadKeyDelete(Key: UInt32); external 'pthread' name 'pthread_key_delete';
[Optional] function PthreadGetSpecific(Key: UInt32): Pointer; external 'pthread' name 'pthread_getspecific';
[Optional] procedure PthreadSetSpecific(Key: UInt32; Value: Pointer); external 'pthread' name 'pthread_setspecific';

// The linker puts these in the place of three routines that the shared C library lacks.
[CName('atexit')] [NoRaise] function AtExit(Code: Pointer): Integer;
[CName('at_quick_exit')] [NoRaise] function AtQuickExit(Code: Pointer): Integer;
[CName('pthread_atfork')] [NoRaise] function AtFork(Prepare, Parent, Child: Pointer): Integer;

implementation

[Optional] function RegisterExit(Code, Argument, Owner: Pointer): Integer; external 'c' name '__cxa_atexit';
[Optional] function RegisterQuickExit(Code, Owner: Pointer): Integer; external 'c' name '__cxa_at_quick_exit';
[Optional] function RegisterFork(Prepare, Parent, Child, Owner: Pointer): Integer; external 'c' name '__register_atfork';

function AtExit(Code: Pointer): Integer;
begin
  Result := RegisterExit(Code, nil, nil);
end;

function AtQuickExit(Code: Pointer): Integer;
begin
  Result := RegisterQuickExit(Code, nil);
end;

function AtFork(Prepare, Parent, Child: Pointer): Integer;
begin
  Result := RegisterFork(Prepare, Parent, Child, nil);
end;

end.
