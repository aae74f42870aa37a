// A thread starts after its constructors, is destroyed once, and is waited for however its destructor is written.
program ThreadLives;

uses
  Classes;

type
  TCount = class
    Guard: TCriticalSection;
    Value: Int;
    function Add(Change: Int): Int;
    begin
      Guard.Enter();
      Inc(Value, Change);
      Result := Value;
      Guard.Leave();
    end;
  end;

  TLate = class(TThread)
    Given, Seen: string;
    constructor Create(const Text: string); virtual;
    begin
      inherited Create(False);
      Sleep(20);
      if Text = '' then raise Exception.Create('no text');
      Given := Text;
      if Text = 'impatient' then WaitFor();
    end;
    procedure Execute; override;
    begin
      Seen := Given;
      Runs.Add(1);
    end;
  end;

  TForgetful = class(TThread)
    destructor Destroy; override;
    begin
      Terminate();
    end;
    procedure Execute; override;
    begin
      while not Terminated do Sleep(1);
      Sleep(20);
      WriteLn('finished first');
    end;
  end;

  // It counts itself up and down while its maker drops it.
  TRestless = class(TThread)
    Held: TObject;
    destructor Destroy; override;
    begin
      Destroyed.Add(1);
      Terminate();
      inherited Destroy();
    end;
    procedure Hold(Target: TObject); virtual;
    begin
      Held := Target;
    end;
    procedure Execute; override;
    begin
      Runs.Add(1);
      while not Terminated do
      begin
        Hold(Self);
        Hold(nil);
      end;
      Ended.Add(1);
    end;
  end;

var
  Runs, Destroyed, Ended: TCount;

function NewCount: TCount;
begin
  Result := TCount.Create();
  Result.Guard := TCriticalSection.Create();
end;

procedure Show(Thread: TLate);
begin
  Thread.WaitFor();
  WriteLn(Thread.Seen);
end;

procedure DropRestless(Number: Int);
begin
  var Thread := TRestless.Create(False);
  while Runs.Add(0) < Number do Sleep(0);
  Thread.Free();
  while Ended.Add(0) < Number do Sleep(0);
end;

var
  Kind: class of TLate;

begin
  Runs := NewCount();
  Destroyed := NewCount();
  Ended := NewCount();
  Kind := TLate;
  Show(TLate.Create('named'));
  Show(Kind.Create('through a metaclass'));
  Show(TLate.Create('impatient'));
  try
    TLate.Create('');
  except
    on E: Exception do WriteLn(E.Message, ', runs ', Runs.Value);
  end;
  TForgetful.Create(False);
  WriteLn('dropped');
  Runs := NewCount();
  for var I := 1 to 50 do DropRestless(I);
  WriteLn('destroyed ', Destroyed.Add(0));
end.
