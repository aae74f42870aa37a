{ Instances that breed without end are refused at once, even when each has two children. }
program Endless;
type
  TLeft<T> = record Item: T end;
  TRight<T> = record Item: T end;

procedure Grow<T>(); begin Grow<TLeft<T>>(); Grow<TRight<T>>() end; // ERROR

begin
  Grow<Byte>()
end.
