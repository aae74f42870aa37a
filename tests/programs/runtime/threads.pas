// Eight threads share strings, objects and weak references, and every count stays exact.
// An argument gives the number of rounds, for a longer run.
program Threads;

uses
  Classes;

const
  WorkerCount = 8;
  SlotCount = 16;

type
  TToken = class
    Text: string;
    Number: Int;
    constructor Create(ANumber: Int);
    destructor Destroy; override;
  end;

  TWatcher = class
    [Weak] Token: TToken;
  end;

  TWorker = class(TThread)
    Seed, Faults: Int;
    procedure Execute; override;
  end;

var
  Guard: TCriticalSection;
  Slots: array[0..SlotCount - 1] of TToken;
  Prefix: string;
  Rounds, Alive: Int;

threadvar
  Latest: TToken;

procedure Count(Change: Int);
begin
  Guard.Enter();
  Inc(Alive, Change);
  Guard.Leave();
end;

constructor TToken.Create(ANumber: Int);
begin
  Number := ANumber;
  Text := Prefix + IntToStr(Number) + StringOfChar('.', Number mod 700);
  Count(1);
end;

destructor TToken.Destroy;
begin
  Count(-1);
end;

function IsIntact(Token: TToken): Boolean;
begin
  Result := (Token = nil) or (StrToInt(Copy(Token.Text, Length(Prefix), 20)) = Token.Number);
end;

function Exchange(Slot: Int; Token: TToken): TToken;
begin
  Guard.Enter();
  Result := Slots[Slot];
  Slots[Slot] := Token;
  Guard.Leave();
end;

procedure TWorker.Execute;
var
  Watcher: TWatcher;
  Token: TToken;
  Held: string;
begin
  Watcher := TWatcher.Create();
  for var Round := 1 to Rounds do
  begin
    Seed := (Seed * 1103515245 + 12345) and MaxInt;
    Held := Prefix;
    Held := Held + 'x';
    Token := TToken.Create(Seed shr 8);
    Watcher.Token := Token;
    Token := Exchange((Seed shr 16) mod SlotCount, Token);
    if Round mod 100 = 0 then
      Latest := Token;
    for var Look := 1 to 3 do
      if not IsIntact(Watcher.Token) then
        Inc(Faults);
    try
      if Round mod 50 = 0 then
        raise Exception.Create(Held);
    except
      on E: Exception do Inc(Faults, Ord(E.Message <> Prefix + 'x'));
    end;
    Inc(Faults, Ord(not IsIntact(Token)));
  end;
end;

procedure Run;
var
  Workers: array[1..WorkerCount] of TWorker;
  Faults: Int;
begin
  for var I := 1 to WorkerCount do
  begin
    Workers[I] := TWorker.Create(True);
    Workers[I].Seed := I;
    Workers[I].Start();
  end;
  for var Worker in Workers do
  begin
    Worker.WaitFor();
    Inc(Faults, Worker.Faults + Ord(not Worker.Finished));
  end;
  for var Slot := 0 to SlotCount - 1 do
    Slots[Slot] := nil;
  WriteLn('faults ', Faults, ', alive ', Alive);
end;

begin
  Rounds := 10000;
  if ParamCount() > 0 then
    Rounds := StrToInt(ParamStr(1));
  Guard := TCriticalSection.Create();
  Prefix := 'token' + IntToStr(0) + ':';
  Run();
end.
