// What the runtime asks of the C library, in a program that has one.
unit Core.Libc;

interface

[Optional] procedure LibcStartMain(Main: Pointer; Count: Integer; Arguments, Init, Fini, LoaderFini,
  StackEnd: Pointer); external 'c' name '__libc_start_main';
[Optional] procedure LibcExit(Status: Integer); external 'c' name 'exit';
[Optional] procedure LibcFlush(Stream: Pointer); external 'c' name 'fflush';
[Optional] function LibcGetEnv(Key: Pointer): PChar; external 'c' name 'getenv';
[Optional] procedure LibcExec(Path, Arguments: Pointer); external 'c' name 'execv';
[Optional] function PthreadCreate(Id, Attributes, Code, Argument: Pointer): Integer; external 'c' name 'pthread_create';
[Optional] procedure PthreadJoin(Id: Int; Status: Pointer); external 'c' name 'pthread_join';
[Optional] procedure PthreadKeyCreate(Key, ExitCode: Pointer); external 'c' name 'pthread_key_create';
[Optional] function PthreadGetSpecific(Key: UInt32): Pointer; external 'c' name 'pthread_getspecific';
[Optional] procedure PthreadSetSpecific(Key: UInt32; Value: Pointer); external 'c' name 'pthread_setspecific';

implementation

end.
