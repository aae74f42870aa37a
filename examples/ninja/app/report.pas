program Report;

uses Stats, Table;

begin
  WriteRow('north', Summarise<Int>([12, 7, 30]));
  WriteRow('south', Summarise<Int>([5, 41]));
end.
