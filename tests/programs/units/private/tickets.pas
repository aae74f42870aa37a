unit Tickets;

interface

type
  TPrinter = record
    Copies: Int;
    function Total(): Int;
    begin
      Result := Copies * 2;
    end;
  end;

function Next(): Int;
function Show(N: Int): string; overload;
function Stamp<T>(Value: T): string;

implementation

type
  TMood = (Calm, Busy);
  TSeal = class
    function Text(): string; virtual;
  end;

const
  Step = 10;
  Moods: array[TMood] of string = ('calm', 'busy');

var
  Last: Int = 5;

function TSeal.Text(): string;
begin
  Result := 'sealed';
end;

procedure Advance();
begin
  Inc(Last, Step);
end;

function Next(): Int;
begin
  Advance();
  Result := Tickets.Last;
end;

function Show(N: Int): string;
begin
  Result := 'number';
end;

function Show(const S: string): string; overload;
begin
  Result := 'text';
end;

function Stamp<T>(Value: T): string;
begin
  Result := Show(Value) + ' ' + Moods[Busy] + ' ' + TSeal.Create().Text();
end;

finalization
  WriteLn(Last);
end.
