unit Stats;

interface

type
  TSummary<T> = record
    Least, Most, Total: T;
  end;

// Values must not be empty.
function Summarise<T>(const Values: array of T): TSummary<T>;

implementation

function Summarise<T>(const Values: array of T): TSummary<T>;
begin
  Result.Least := Values[0];
  Result.Most := Values[0];
  for var Value in Values do
  begin
    if Value < Result.Least then
      Result.Least := Value;
    if Value > Result.Most then
      Result.Most := Value;
    Result.Total := Result.Total + Value;
  end;
end;

end.
