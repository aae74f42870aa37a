// The Gregorian calendar, as days from 1970-01-01, and time as nanoseconds.
unit Internal.Calendar;

interface

const
  SecondsPerDay = 86400;
  NanosPerSecond = 1000000000;

type
  // What went wrong with a date or time.
  EDateTimeError = class(Exception);

// Division that rounds down, by a positive number.
function FloorDiv(A, B: Int): Int; inline;
function FloorMod(A, B: Int): Int; inline;
// A Month of 13 is January of the next year.
function DayNumber(Year, Month, Day: Int): Int;
procedure SplitDayNumber(Number: Int; out Year, Month, Day: Integer);
// Arithmetic on nanoseconds, which raises EDateTimeError if it overflows. Size is positive.
function Sum(A, B: Int): Int;
function Difference(A, B: Int): Int;
function Product(Count, Size: Int): Int;

implementation

const
  // Years are counted from March, which puts the leap day last, and in eras of 400.
  DaysPerEra = 146097;
  DaysBeforeEpoch = 719468;

function FloorDiv(A, B: Int): Int;
begin
  Result := A div B - Ord(A mod B < 0);
end;

function FloorMod(A, B: Int): Int;
begin
  Result := A - FloorDiv(A, B) * B;
end;

function DayNumber(Year, Month, Day: Int): Int;
begin
  Dec(Year, Ord(Month < 3));
  var OfEra := FloorMod(Year, 400);
  var OfYear := (153 * ((Month + 9) mod 12) + 2) div 5 + Day - 1;
  Result := FloorDiv(Year, 400) * DaysPerEra + 365 * OfEra + OfEra div 4 - OfEra div 100 + OfYear - DaysBeforeEpoch;
end;

procedure SplitDayNumber(Number: Int; out Year, Month, Day: Integer);
begin
  var OfEra := FloorMod(Number + DaysBeforeEpoch, DaysPerEra);
  var Years := (OfEra - OfEra div 1460 + OfEra div 36524 - OfEra div (DaysPerEra - 1)) div 365;
  var OfYear := OfEra - (365 * Years + Years div 4 - Years div 100);
  var Months := (5 * OfYear + 2) div 153;
  Day := OfYear - (153 * Months + 2) div 5 + 1;
  Month := (Months + 2) mod 12 + 1;
  Year := 400 * FloorDiv(Number + DaysBeforeEpoch, DaysPerEra) + Years + Ord(Months >= 10);
end;

procedure RaiseOverflow;
begin
  raise EDateTimeError.Create('An instant or duration is out of range: the limit is 292 years from 1970 or 0');
end;

function Sum(A, B: Int): Int;
begin
  Result := A + B;
  if ((A xor Result) and (B xor Result)) < 0 then RaiseOverflow();
end;

function Difference(A, B: Int): Int;
begin
  Result := A - B;
  if ((A xor B) and (A xor Result)) < 0 then RaiseOverflow();
end;

function Product(Count, Size: Int): Int;
begin
  if (Count > High(Int) div Size) or (Count < Low(Int) div Size) then RaiseOverflow();
  Result := Count * Size;
end;

end.
