// The system's time zone.
unit Internal.TimeZones;

interface

// The seconds by which local time is ahead of UTC at a Unix time, from TZ or else /etc/localtime.
function LocalOffset(Time: Int): Int;

implementation

uses Internal.Calendar, Internal.Text, StrUtils;

type
  // A zone as POSIX writes it, such as CET-1CEST,M3.5.0,M10.5.0/3.
  TZoneRule = record
    Text: string;
    Next: Int;
    function Accept(const Part: string): Boolean;
    function SkipName: Boolean;
    function Number: Int;
    function Clock: Int;
    function Change(Year: Int): Int;
    function OffsetAt(Time: Int): Int;
  end;

function TZoneRule.Accept(const Part: string): Boolean;
begin
  Result := HasAt(Text, Next, Part);
  if Result then Inc(Next, Length(Part));
end;

function TZoneRule.SkipName: Boolean;
begin
  var Start := Next;
  if Accept('<') then
    while (Next < Length(Text)) and not Accept('>') do Inc(Next)
  else
    while OrdAt(Text, Next) in ['A'..'Z', 'a'..'z'] do Inc(Next);
  Result := Next > Start;
end;

function TZoneRule.Number: Int;
begin
  while IsDigit(OrdAt(Text, Next)) do
  begin
    Result := 10 * Result + Text[Next] - Ord('0');
    Inc(Next);
  end;
end;

// Signed hours, with any minutes and seconds.
function TZoneRule.Clock: Int;
begin
  var Negative := not Accept('+') and Accept('-');
  Result := 3600 * Number();
  if Accept(':') then Inc(Result, 60 * Number());
  if Accept(':') then Inc(Result, Number());
  if Negative then Result := -Result;
end;

// The local time, as seconds from 1970, at which the clocks change in a year.
function TZoneRule.Change(Year: Int): Int;
var
  Day: Int;
begin
  when
    Accept('M'):
      begin
        var Month := Number();
        Accept('.');
        var Week := Number();
        Accept('.');
        Day := DayNumber(Year, Month, 1);
        Inc(Day, FloorMod(Number() - (Day + 4), 7) + 7 * (Week - 1));
        if Day >= DayNumber(Year, Month + 1, 1) then Dec(Day, 7);
      end;
    Accept('J'):
      begin
        Day := Number();
        if Day < 60 then Day := DayNumber(Year, 1, Day) else Day := DayNumber(Year, 3, Day - 59);
      end;
  else
    Day := DayNumber(Year, 1, 1) + Number();
  end;
  Result := Day * SecondsPerDay;
  if Accept('/') then Inc(Result, Clock()) else Inc(Result, 7200);
end;

function TZoneRule.OffsetAt(Time: Int): Int;
var
  Year, Month, Day: Integer;
begin
  SkipName();
  Result := -Clock();
  if not SkipName() then Exit;
  var Summer := Result + 3600;
  if OrdAt(Text, Next) in ['+', '-', '0'..'9'] then Summer := -Clock();
  if Next = Length(Text) then Text := Text + ',M3.2.0,M11.1.0';
  if not Accept(',') then Exit;
  SplitDayNumber(FloorDiv(Time + Result, SecondsPerDay), Year, Month, Day);
  var Starts := Change(Year) - Result;
  Accept(',');
  var Ends := Change(Year) - Summer;
  // South of the equator, summer time ends earlier in the year than it starts.
  if ((Time >= Starts) <> (Time >= Ends)) = (Starts < Ends) then Result := Summer;
end;

function RuleOffset(const Text: string; Time: Int): Int;
var
  Rule: TZoneRule;
begin
  Rule.Text := Text;
  Result := Rule.OffsetAt(Time);
end;

// A signed big-endian integer.
function NumberAt(const Data: string; Offset, Size: Int): Int;
begin
  Result := -Ord(OrdAt(Data, Offset) >= $80);
  for var I := 0 to Size - 1 do Result := (Result shl 8) or OrdAt(Data, Offset + I);
end;

// The size of the header at Start with its block of data, in which a time has Width bytes.
function BlockSize(const Data: string; Start, Width: Int): Int;
begin
  Result := 44 + NumberAt(Data, Start + 20, 4) + NumberAt(Data, Start + 24, 4) +
    (Width + 4) * NumberAt(Data, Start + 28, 4) + (Width + 1) * NumberAt(Data, Start + 32, 4) +
    6 * NumberAt(Data, Start + 36, 4) + NumberAt(Data, Start + 40, 4);
end;

// Reads the second, 64-bit block of a TZif file (RFC 8536), and the rule after it.
function FileOffset(const Data: string; Time: Int): Int;
begin
  var Header := BlockSize(Data, 0, 4);
  var Footer := Header + BlockSize(Data, Header, 8);
  if not StartsStr('TZif', Data) or (Footer >= Length(Data)) then Exit;
  var Count := NumberAt(Data, Header + 32, 4);
  var Times := Header + 44;
  var Passed := 0;
  while (Passed < Count) and (NumberAt(Data, Times + 8 * Passed, 8) <= Time) do Inc(Passed);
  var Rule := Trim(Copy(Data, Footer, Length(Data)));
  if (Passed = Count) and (Rule <> '') then Exit(RuleOffset(Rule, Time));
  var Kind := 0;
  if Passed > 0 then Kind := OrdAt(Data, Times + 8 * Count + Passed - 1);
  Result := NumberAt(Data, Times + 9 * Count + 6 * Kind, 4);
end;

function LocalOffset(Time: Int): Int;
begin
  var Zone := RemovePrefix(GetEnvVar('TZ'), ':');
  var Path := Zone;
  when
    Zone = '': Path := '/etc/localtime';
    Zone[0] <> '/': Path := '/usr/share/zoneinfo/' + Zone;
  end;
  if FileExists(Path) then Result := FileOffset(ReadFile(Path), Time) else Result := RuleOffset(Zone, Time);
end;

end.
