// Running other programs. Arguments reach the program as they are, never through a shell.
unit Process;

interface

uses Generics.Collections;

type
  // A child process whose standard output and standard error are captured together.
  TProcess = class
  private
    FHandle: Pointer;
    FExecutable: string;
    FParameters: TList<string>;
    procedure Forget;
    function Started: Pointer;
  public
    // Owner is ignored.
    constructor Create(Owner: TObject = nil);
    destructor Destroy; override;
    // Starts the program and does not wait for it.
    procedure Execute;
    // Waits for the next piece of output; '' at its end.
    function ReadOutput: string;
    // Waits for all of the remaining output.
    function ReadAllOutput: string;
    // Waits for the program to end.
    procedure WaitOnExit;
    // Read Running and ExitCode.
    function GetRunning: Boolean;
    function GetExitCode: Integer;
    // The program: a path, or a name to look for on PATH.
    property Executable: string read FExecutable write FExecutable;
    // Its arguments.
    property Parameters: TList<string> read FParameters;
    // Whether it has started and not yet ended.
    property Running: Boolean read GetRunning;
    // Waits for its exit status: 127 if it could not be run, or 128 plus the number of a signal that ended it.
    property ExitCode: Integer read GetExitCode;
  end;

implementation

constructor TProcess.Create(Owner: TObject);
begin
  FParameters := TList<string>.Create();
end;

destructor TProcess.Destroy;
begin
  Forget();
end;

procedure TProcess.Forget;
begin
  if FHandle <> nil then ProcessFree(FHandle);
  FHandle := nil;
end;

function TProcess.Started: Pointer;
begin
  if FHandle = nil then raise EInOutError.Create('The process "' + FExecutable + '" has not been started');
  Result := FHandle;
end;

procedure TProcess.Execute;
begin
  Forget();
  FHandle := ProcessCreate();
  ProcessSetExe(FHandle, FExecutable);
  for var Parameter in FParameters do ProcessAddArg(FHandle, Parameter);
  ProcessExecute(FHandle);
end;

function TProcess.ReadOutput: string;
begin
  Result := ProcessReadOutput(Started());
end;

function TProcess.ReadAllOutput: string;
var
  Piece: string;
begin
  repeat
    Piece := ReadOutput();
    Result := Result + Piece;
  until Piece = '';
end;

procedure TProcess.WaitOnExit;
begin
  ProcessWaitOnExit(Started());
end;

function TProcess.GetRunning: Boolean;
begin
  Result := (FHandle <> nil) and ProcessRunning(FHandle);
end;

function TProcess.GetExitCode: Integer;
begin
  WaitOnExit();
  Result := ProcessExitCode(Started());
end;

end.
