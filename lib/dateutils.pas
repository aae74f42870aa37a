// Dates, times, instants and durations, held as integers and written as in ISO 8601. A date or time that
// does not exist, text in another form, or a result out of range raises EDateTimeError.
unit DateUtils;

interface

uses Internal.Calendar;

type
  EDateTimeError = Internal.Calendar.EDateTimeError;

  // How far a local time is ahead of UTC.
  TTimeZoneOffset = record
    TotalSeconds: Integer;
    // The two parts, without the sign.
    function Hours: Integer;
    function Minutes: Integer;
    // Such as +05:30, or Z for none.
    function ToString: string;
  end;

  // A day of the Gregorian calendar.
  TDate = record
    Year, Month, Day: Integer;
    // 1 for Monday to 7 for Sunday.
    function DayOfWeek: Integer;
    // Whether its year has 366 days.
    function IsLeapYear: Boolean;
    // The length of its month.
    function DaysInMonth: Integer;
    // Such as 2025-05-15.
    function ToString: string;
  end;

  // A time of day.
  TTime = record
    Hour, Minute, Second, Nanosecond: Integer;
    // Such as 14:30:45.
    function ToString: string;
    // Such as 14:30:45.250000000.
    function ToStringNano: string;
  end;

  // A date and time in no particular zone.
  TDateTime = record
    Date: TDate;
    Time: TTime;
    // Such as 2025-05-15T14:30:45.
    function ToString: string;
  end;

  // A length of time, up to 292 years either way.
  TDuration = record
    Nanoseconds: Int64;
    // The whole length in one unit, without the fraction.
    function TotalMilliseconds: Int64;
    function TotalSeconds: Int64;
    function TotalMinutes: Int64;
    function TotalHours: Int64;
    function TotalDays: Int64;
    // Whether it is under zero.
    function IsNegative: Boolean;
    // The length without its sign.
    function Abs: TDuration;
    // Such as PT3H25M10S or -PT5S, in whole seconds.
    function ToString: string;
  end;

  // A moment between the years 1677 and 2262.
  TInstant = record
    // The time since 1970 began in UTC.
    Nanoseconds: Int64;
    // What clocks show at this moment.
    function ToUtcDateTime: TDateTime;
    function ToLocalDateTime(Offset: TTimeZoneOffset): TDateTime;
    // Unix time, rounded down.
    function ToUnixSeconds: Int64;
    function ToUnixMillis: Int64;
    // Such as 2025-05-15T14:30:45Z.
    function ToString: string;
    // Such as 2025-05-15T20:00:45+05:30.
    function ToStringOffset(Offset: TTimeZoneOffset): string;
    // The time since Other.
    function Subtract(Other: TInstant): TDuration;
    // A later or earlier moment.
    function AddDuration(Span: TDuration): TInstant;
    function SubtractDuration(Span: TDuration): TInstant;
    // Compare with another moment.
    function IsAfter(Other: TInstant): Boolean;
    function IsBefore(Other: TInstant): Boolean;
    function Equals(Other: TInstant): Boolean;
  end;

// A date, a time or both, from their parts.
function MakeDate(Year, Month, Day: Int): TDate;
function MakeTime(Hour, Minute, Second: Int): TTime;
function MakeTimeNano(Hour, Minute, Second, Nanosecond: Int): TTime;
function MakeDateTime(Date: TDate; Time: TTime): TDateTime;
// A duration from a count of one unit.
function MakeDurationSeconds(Seconds: Int64): TDuration;
function MakeDurationMillis(Millis: Int64): TDuration;
function MakeDurationNanos(Nanos: Int64): TDuration;
// A moment from Unix time.
function MakeInstantUnix(Seconds: Int64): TInstant;
function MakeInstantUnixMillis(Millis: Int64): TInstant;
// The moment when clocks show this date and time.
function MakeInstantUtc(Date: TDate; Time: TTime): TInstant;
function MakeInstantLocal(Date: TDate; Time: TTime; Offset: TTimeZoneOffset): TInstant;
// An offset. Negative hours make the minutes count backwards too.
function MakeOffset(Hours, Minutes: Int): TTimeZoneOffset;

// This moment, by the system's clock.
function InstantNow: TInstant;
// What clocks at Offset show now.
function LocalNow(Offset: TTimeZoneOffset): TDateTime;
// The offset of the system's time zone, which TZ can name, now or at another moment.
function SystemOffset: TTimeZoneOffset; overload;
function SystemOffset(Moment: TInstant): TTimeZoneOffset; overload;

// Read what ToString writes. Seconds may have a fraction, and a duration may count days: P1DT12H.
function ParseDate(const S: string): TDate;
function ParseTime(const S: string): TTime;
function ParseDateTime(const S: string): TDateTime;
function ParseInstant(const S: string): TInstant;
function ParseDuration(const S: string): TDuration;
function ParseOffset(const S: string): TTimeZoneOffset;

// A later date, or an earlier one for a negative count. A day that the new month lacks becomes its last.
function DateAddDays(Date: TDate; Days: Integer): TDate;
function DateAddMonths(Date: TDate; Months: Integer): TDate;
function DateAddYears(Date: TDate; Years: Integer): TDate;
// The days from A to B.
function DateDiffDays(A, B: TDate): Integer;
// Compare A with B.
function DateEquals(A, B: TDate): Boolean;
function DateBefore(A, B: TDate): Boolean;
function DateAfter(A, B: TDate): Boolean;

// Arithmetic on durations.
function DurationAdd(A, B: TDuration): TDuration;
function DurationSubtract(A, B: TDuration): TDuration;
function DurationNegate(Span: TDuration): TDuration;

// Whether Year has 366 days.
function IsLeapYear(Year: Int): Boolean;
// The length of a month.
function DaysInMonth(Year, Month: Int): Integer;
// 1 for Monday to 7 for Sunday.
function DayOfWeek(Date: TDate): Integer;

implementation

uses Core.Intrinsics, Core.Linux, Internal.DateScanner, Internal.TimeZones;

const
  NanosPerMilli = 1000000;
  NanosPerDay = SecondsPerDay * NanosPerSecond;
  MaxYear = 999999;

procedure CheckPart(const Name: string; Value, First, Last: Int);
begin
  if (Value < First) or (Value > Last) then
    raise EDateTimeError.Create(Format('The %s is %d, which is not in %d..%d', [Name, Value, First, Last]));
end;

// Adds Value with leading zeros, and then Mark.
procedure AppendField(var Target: string; Value, Width: Int; const Mark: string);
begin
  if Value < 0 then Target := Target + '-';
  var Digits := IntToStr(Abs(Value));
  for var I := Length(Digits) to Width - 1 do Target := Target + '0';
  Target := Target + Digits + Mark;
end;

function NumberOf(Date: TDate): Int;
begin
  Result := DayNumber(Date.Year, Date.Month, Date.Day);
end;

function IsLeapYear(Year: Int): Boolean;
begin
  Result := (Year mod 4 = 0) and ((Year mod 100 <> 0) or (Year mod 400 = 0));
end;

function DaysInMonth(Year, Month: Int): Integer;
const
  Lengths: array[1..12] of Byte = (31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31);
begin
  CheckPart('month', Month, 1, 12);
  Result := Lengths[Month] + Ord((Month = 2) and IsLeapYear(Year));
end;

function DayOfWeek(Date: TDate): Integer;
begin
  Result := FloorMod(NumberOf(Date) + 3, 7) + 1;
end;

function TTimeZoneOffset.Hours: Integer;
begin
  Result := Abs(TotalSeconds) div 3600;
end;

function TTimeZoneOffset.Minutes: Integer;
begin
  Result := Abs(TotalSeconds) div 60 mod 60;
end;

function TTimeZoneOffset.ToString: string;
begin
  if TotalSeconds = 0 then Exit('Z');
  if TotalSeconds < 0 then Result := '-' else Result := '+';
  AppendField(Result, Hours(), 2, ':');
  AppendField(Result, Minutes(), 2, '');
end;

function TDate.DayOfWeek: Integer;
begin
  Result := DateUtils.DayOfWeek(Self);
end;

function TDate.IsLeapYear: Boolean;
begin
  Result := DateUtils.IsLeapYear(Year);
end;

function TDate.DaysInMonth: Integer;
begin
  Result := DateUtils.DaysInMonth(Year, Month);
end;

function TDate.ToString: string;
begin
  AppendField(Result, Year, 4, '-');
  AppendField(Result, Month, 2, '-');
  AppendField(Result, Day, 2, '');
end;

function TTime.ToString: string;
begin
  AppendField(Result, Hour, 2, ':');
  AppendField(Result, Minute, 2, ':');
  AppendField(Result, Second, 2, '');
end;

function TTime.ToStringNano: string;
begin
  Result := ToString() + '.';
  AppendField(Result, Nanosecond, 9, '');
end;

function TDateTime.ToString: string;
begin
  Result := Date.ToString() + 'T' + Time.ToString();
end;

function TDuration.TotalMilliseconds: Int64;
begin
  Result := Nanoseconds div NanosPerMilli;
end;

function TDuration.TotalSeconds: Int64;
begin
  Result := Nanoseconds div NanosPerSecond;
end;

function TDuration.TotalMinutes: Int64;
begin
  Result := TotalSeconds() div 60;
end;

function TDuration.TotalHours: Int64;
begin
  Result := TotalSeconds() div 3600;
end;

function TDuration.TotalDays: Int64;
begin
  Result := Nanoseconds div NanosPerDay;
end;

function TDuration.IsNegative: Boolean;
begin
  Result := Nanoseconds < 0;
end;

function TDuration.Abs: TDuration;
begin
  if IsNegative() then Result := DurationNegate(Self) else Result := Self;
end;

function TDuration.ToString: string;
begin
  var Seconds := TotalSeconds();
  if Seconds < 0 then Exit('-' + MakeDurationSeconds(-Seconds).ToString());
  Result := 'PT';
  if Seconds >= 3600 then AppendField(Result, Seconds div 3600, 1, 'H');
  if Seconds div 60 mod 60 > 0 then AppendField(Result, Seconds div 60 mod 60, 1, 'M');
  if (Seconds mod 60 > 0) or (Seconds = 0) then AppendField(Result, Seconds mod 60, 1, 'S');
end;

function TInstant.ToUtcDateTime: TDateTime;
begin
  Result := ToLocalDateTime(MakeOffset(0, 0));
end;

function TInstant.ToLocalDateTime(Offset: TTimeZoneOffset): TDateTime;
begin
  var Seconds := ToUnixSeconds() + Offset.TotalSeconds;
  SplitDayNumber(FloorDiv(Seconds, SecondsPerDay), Result.Date.Year, Result.Date.Month, Result.Date.Day);
  Seconds := FloorMod(Seconds, SecondsPerDay);
  Result.Time := MakeTimeNano(Seconds div 3600, Seconds div 60 mod 60, Seconds mod 60,
    FloorMod(Nanoseconds, NanosPerSecond));
end;

function TInstant.ToUnixSeconds: Int64;
begin
  Result := FloorDiv(Nanoseconds, NanosPerSecond);
end;

function TInstant.ToUnixMillis: Int64;
begin
  Result := FloorDiv(Nanoseconds, NanosPerMilli);
end;

function TInstant.ToString: string;
begin
  Result := ToUtcDateTime().ToString() + 'Z';
end;

function TInstant.ToStringOffset(Offset: TTimeZoneOffset): string;
begin
  Result := ToLocalDateTime(Offset).ToString() + Offset.ToString();
end;

function TInstant.Subtract(Other: TInstant): TDuration;
begin
  Result.Nanoseconds := Difference(Nanoseconds, Other.Nanoseconds);
end;

function TInstant.AddDuration(Span: TDuration): TInstant;
begin
  Result.Nanoseconds := Sum(Nanoseconds, Span.Nanoseconds);
end;

function TInstant.SubtractDuration(Span: TDuration): TInstant;
begin
  Result.Nanoseconds := Difference(Nanoseconds, Span.Nanoseconds);
end;

function TInstant.IsAfter(Other: TInstant): Boolean;
begin
  Result := Nanoseconds > Other.Nanoseconds;
end;

function TInstant.IsBefore(Other: TInstant): Boolean;
begin
  Result := Nanoseconds < Other.Nanoseconds;
end;

function TInstant.Equals(Other: TInstant): Boolean;
begin
  Result := Nanoseconds = Other.Nanoseconds;
end;

function MakeDate(Year, Month, Day: Int): TDate;
begin
  CheckPart('year', Year, -MaxYear, MaxYear);
  CheckPart('day', Day, 1, DaysInMonth(Year, Month));
  Result.Year := Year;
  Result.Month := Month;
  Result.Day := Day;
end;

function MakeTime(Hour, Minute, Second: Int): TTime;
begin
  Result := MakeTimeNano(Hour, Minute, Second, 0);
end;

function MakeTimeNano(Hour, Minute, Second, Nanosecond: Int): TTime;
begin
  CheckPart('hour', Hour, 0, 23);
  CheckPart('minute', Minute, 0, 59);
  CheckPart('second', Second, 0, 59);
  CheckPart('nanosecond', Nanosecond, 0, NanosPerSecond - 1);
  Result.Hour := Hour;
  Result.Minute := Minute;
  Result.Second := Second;
  Result.Nanosecond := Nanosecond;
end;

function MakeDateTime(Date: TDate; Time: TTime): TDateTime;
begin
  Result.Date := Date;
  Result.Time := Time;
end;

function MakeDurationSeconds(Seconds: Int64): TDuration;
begin
  Result.Nanoseconds := Product(Seconds, NanosPerSecond);
end;

function MakeDurationMillis(Millis: Int64): TDuration;
begin
  Result.Nanoseconds := Product(Millis, NanosPerMilli);
end;

function MakeDurationNanos(Nanos: Int64): TDuration;
begin
  Result.Nanoseconds := Nanos;
end;

function MakeInstantUnix(Seconds: Int64): TInstant;
begin
  Result.Nanoseconds := Product(Seconds, NanosPerSecond);
end;

function MakeInstantUnixMillis(Millis: Int64): TInstant;
begin
  Result.Nanoseconds := Product(Millis, NanosPerMilli);
end;

function MakeInstantUtc(Date: TDate; Time: TTime): TInstant;
begin
  Result := MakeInstantLocal(Date, Time, MakeOffset(0, 0));
end;

function MakeInstantLocal(Date: TDate; Time: TTime; Offset: TTimeZoneOffset): TInstant;
begin
  var Seconds: Int := NumberOf(Date) * SecondsPerDay + 3600 * Time.Hour + 60 * Time.Minute + Time.Second;
  Result.Nanoseconds := Sum(Product(Seconds - Offset.TotalSeconds, NanosPerSecond), Time.Nanosecond);
end;

function MakeOffset(Hours, Minutes: Int): TTimeZoneOffset;
begin
  CheckPart('offset''s hour', Hours, -23, 23);
  CheckPart('offset''s minute', Minutes, -59, 59);
  if Hours < 0 then Minutes := -Abs(Minutes);
  Result.TotalSeconds := 3600 * Hours + 60 * Minutes;
end;

function InstantNow: TInstant;
const
  RealTime = 0;
var
  Now: TTimeSpec;
begin
  Syscall(SysClockGetTime, RealTime, Int(@Now));
  Result.Nanoseconds := Now.Seconds * NanosPerSecond + Now.Nanos;
end;

function LocalNow(Offset: TTimeZoneOffset): TDateTime;
begin
  Result := InstantNow().ToLocalDateTime(Offset);
end;

function SystemOffset: TTimeZoneOffset;
begin
  Result := SystemOffset(InstantNow());
end;

function SystemOffset(Moment: TInstant): TTimeZoneOffset;
begin
  Result.TotalSeconds := LocalOffset(Moment.ToUnixSeconds());
end;

function ScanDate(var Scanner: TScanner): TDate;
begin
  Result.Year := Scanner.Digits(4, 0, 9999);
  Scanner.Expect(Ord('-'));
  Result.Month := Scanner.Digits(2, 1, 12);
  Scanner.Expect(Ord('-'));
  Result.Day := Scanner.Digits(2, 1, Result.DaysInMonth());
end;

function ScanTime(var Scanner: TScanner): TTime;
begin
  Result.Hour := Scanner.Digits(2, 0, 23);
  Scanner.Expect(Ord(':'));
  Result.Minute := Scanner.Digits(2, 0, 59);
  Scanner.Expect(Ord(':'));
  Result.Second := Scanner.Digits(2, 0, 59);
  Result.Nanosecond := Scanner.Fraction();
end;

function ScanDateTime(var Scanner: TScanner): TDateTime;
begin
  Result.Date := ScanDate(Scanner);
  Scanner.Expect(Ord('T'));
  Result.Time := ScanTime(Scanner);
end;

function ScanOffset(var Scanner: TScanner): TTimeZoneOffset;
begin
  if Scanner.Accept(Ord('Z')) then Exit;
  var Negative := Scanner.Accept(Ord('-'));
  if not Negative and not Scanner.Accept(Ord('+')) then Scanner.Expected('Z, + or -');
  Result.TotalSeconds := 3600 * Scanner.Digits(2, 0, 23);
  Scanner.Expect(Ord(':'));
  Inc(Result.TotalSeconds, 60 * Scanner.Digits(2, 0, 59));
  if Negative then Result.TotalSeconds := -Result.TotalSeconds;
end;

function ParseDate(const S: string): TDate;
begin
  var Scanner := Scan(S);
  Result := ScanDate(Scanner);
  Scanner.Finish();
end;

function ParseTime(const S: string): TTime;
begin
  var Scanner := Scan(S);
  Result := ScanTime(Scanner);
  Scanner.Finish();
end;

function ParseDateTime(const S: string): TDateTime;
begin
  var Scanner := Scan(S);
  Result := ScanDateTime(Scanner);
  Scanner.Finish();
end;

function ParseInstant(const S: string): TInstant;
begin
  var Scanner := Scan(S);
  var Local := ScanDateTime(Scanner);
  Result := MakeInstantLocal(Local.Date, Local.Time, ScanOffset(Scanner));
  Scanner.Finish();
end;

function ParseDuration(const S: string): TDuration;
begin
  var Scanner := Scan(S);
  var Negative := Scanner.Accept(Ord('-'));
  Scanner.Expect(Ord('P'));
  if OrdAt(S, Scanner.Next) <> 'T' then Result.Nanoseconds := Scanner.Span('D', [SecondsPerDay]);
  if Scanner.Accept(Ord('T')) then Result.Nanoseconds := Sum(Result.Nanoseconds, Scanner.Span('HMS', [3600, 60, 1]));
  Scanner.Finish();
  if Negative then Result := DurationNegate(Result);
end;

function ParseOffset(const S: string): TTimeZoneOffset;
begin
  var Scanner := Scan(S);
  Result := ScanOffset(Scanner);
  Scanner.Finish();
end;

function DateAddDays(Date: TDate; Days: Integer): TDate;
begin
  SplitDayNumber(NumberOf(Date) + Days, Result.Year, Result.Month, Result.Day);
end;

function MonthsLater(Date: TDate; Months: Int): TDate;
begin
  Inc(Months, 12 * Date.Year + Date.Month - 1);
  Result := MakeDate(FloorDiv(Months, 12), FloorMod(Months, 12) + 1, 1);
  if Date.Day < Result.DaysInMonth() then Result.Day := Date.Day else Result.Day := Result.DaysInMonth();
end;

function DateAddMonths(Date: TDate; Months: Integer): TDate;
begin
  Result := MonthsLater(Date, Months);
end;

function DateAddYears(Date: TDate; Years: Integer): TDate;
begin
  Result := MonthsLater(Date, 12 * Years);
end;

function DateDiffDays(A, B: TDate): Integer;
begin
  Result := NumberOf(B) - NumberOf(A);
end;

function DateEquals(A, B: TDate): Boolean;
begin
  Result := NumberOf(A) = NumberOf(B);
end;

function DateBefore(A, B: TDate): Boolean;
begin
  Result := NumberOf(A) < NumberOf(B);
end;

function DateAfter(A, B: TDate): Boolean;
begin
  Result := NumberOf(A) > NumberOf(B);
end;

function DurationAdd(A, B: TDuration): TDuration;
begin
  Result.Nanoseconds := Sum(A.Nanoseconds, B.Nanoseconds);
end;

function DurationSubtract(A, B: TDuration): TDuration;
begin
  Result.Nanoseconds := Difference(A.Nanoseconds, B.Nanoseconds);
end;

function DurationNegate(Span: TDuration): TDuration;
begin
  Result.Nanoseconds := Difference(0, Span.Nanoseconds);
end;

end.
