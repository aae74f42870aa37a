// Files, folders and child processes.
program Files;

procedure UseFolder(const Root: string);
begin
  WriteLn(ForceDirectories(Root + '/a/b'), ' ', DirectoryExists(Root + '/a'), ' ', FileExists(Root + '/a/c'));
  WriteFile(Root + '/a/c', 'one'#0);
  AppendFile(Root + '/a/c', StringOfChar('x', 100000));
  WriteLn(Length(ReadFile(Root + '/a/c')), ' ', FileAge(Root + '/a/c') > 0, ' ', FileAge(Root + '/none'));
  WriteLn(RenameFile(Root + '/a/c', Root + '/a/b/d'), ' ', Length(ListDir(Root + '/a')), ' ', ListDir(Root + '/a/b')[0]);
  WriteLn(FileExists(Root + '/a/b/d'#0'x'));
  try
    ReadFile(Root + '/a');
  except
    on E: EInOutError do WriteLn(E.Message = 'Cannot read "' + Root + '/a": is a directory');
  end;
  DeleteFile(Root + '/a/b/d');
  RemoveDir(Root + '/a/b');
  RemoveDir(Root + '/a');
  RemoveDir(Root);
  WriteLn(DirectoryExists(Root));
end;

// Waits before it reads, which must not stall a child that has much to say.
procedure RunChild(const Words: array of string);
var
  Child: Pointer;
  Output, Piece: string;
begin
  Child := ProcessCreate();
  ProcessSetExe(Child, Words[0]);
  for var I := 1 to High(Words) do
    ProcessAddArg(Child, Words[I]);
  ProcessExecute(Child);
  ProcessWaitOnExit(Child);
  repeat
    Piece := ProcessReadOutput(Child);
    Output := Output + Piece;
  until Piece = '';
  WriteLn(ProcessExitCode(Child), ' ', Length(Output), ' [', Copy(Output, 0, 8), ']');
  ProcessFree(Child);
end;

var
  Root: string;

begin
  Root := GetTempFileName('', 'blaise');
  DeleteFile(Root);
  UseFolder(Root);
  WriteLn(ExtractFileName('a.x/b.c'), ' ', ExtractFileDir('a.x/b'), ' [', ExtractFileExt('a.x/b'), '] ', ChangeFileExt('a/b.c', '.d'));
  try
    WriteFile('/dev/full', 'x');
  except
    on E: EInOutError do WriteLn(E.Message);
  end;
  Write('before ');
  WriteLn(Exec('echo child; exit 3'));
  RunChild(['sh', '-c', 'printf "%s|%s|" "$1" "$2"; exit 4', 'sh', '$x;', '']);
  RunChild(['/bin/sh', '-c', 'printf %0200000d 0 >&2']);
  RunChild(['no-such-program']);
end.
