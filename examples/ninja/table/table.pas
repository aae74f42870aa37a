unit Table;

interface

uses Stats;

procedure WriteRow(const Title: string; const Summary: TSummary<Int>);

implementation

{$I layout.inc}

procedure WriteRow(const Title: string; const Summary: TSummary<Int>);
begin
  WriteLn(Title:Width, Summary.Least:Width, Summary.Most:Width, Summary.Total:Width);
end;

end.
