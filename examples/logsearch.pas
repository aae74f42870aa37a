// Searches log files of any size with a regular expression.
//
//   blaise run logsearch.pas '"GET (\S+)[^"]*" 5\d\d' testdata/access.log
//
// It prints each line that matches. If the pattern has a group, it instead counts the lines for each text
// that the first group matched, and prints the most frequent first.
program LogSearch;

uses Generics.Collections, Math, Streams, Text.Regex;

type
  TCounts = TDictionary<string, Int>;

procedure Search(Pattern: TRegex; const Path: string; Counts: TCounts);
begin
  var Reader := TStreamReader.Create(TFileInputStream.Create(Path));
  var Number := 0;
  while not Reader.EndOfStream() do
  begin
    var Line := Reader.ReadLine();
    var Found := Pattern.Match(Line);
    Inc(Number);
    when
      not Found.Success: Continue;
      Pattern.GroupCount = 0: WriteLn(Path, ':', Number, ': ', Line);
    else
      Counts[Found.GroupValue(1)] := match Counts.Find(Found.GroupValue(1)) of Some(Seen): Seen + 1; None: 1 end;
    end;
  end;
end;

procedure Run;
begin
  var Pattern := TRegex.Create(ParamStr(1));
  var Counts := TCounts.Create();
  for var I := 2 to ParamCount() do Search(Pattern, ParamStr(I), Counts);

  var Ranking := TList<TPair<string, Int>>.Create();
  for var Entry in Counts do Ranking.Add(Entry);
  Ranking.Sort((A, B) -> CompareValue(B.Value, A.Value));
  for var Entry in Ranking do WriteLn(Entry.Value:7, '  ', Entry.Key);
end;

begin
  if ParamCount() < 2 then
  begin
    WriteLn(StdErr, 'usage: logsearch PATTERN FILE...');
    Halt(2);
  end;
  try
    Run();
  except
    on E: Exception do
    begin
      WriteLn(StdErr, 'logsearch: ', E.Message);
      ExitCode := 1;
    end;
  end;
end.
