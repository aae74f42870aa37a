// Prints the balance of each account in a journal, exactly, in each currency.
//
//   blaise run ledger.pas testdata/journal.txt 2026-01-31
//
// A line of the journal is "DATE FROM TO AMOUNT CURRENCY", and # starts a comment. A date after the
// journal's name leaves out any later entries.
program Ledger;

uses Classes, DateUtils, Generics.Collections, Numerics.Decimal, Numerics.Money, StrUtils, SysUtils;

type
  TTransfer = record
    Date: TDate;
    Source, Target: string;
    Amount: TMoney;
  end;

  TAccount = record
    Name, Currency: string;
  end;

  TBalances = TDictionary<TAccount, TMoney>;

function ParseTransfer(Fields: TList<string>): TTransfer;
begin
  if Fields.Count <> 5 then raise EConvertError.Create('Expected DATE FROM TO AMOUNT CURRENCY');
  Result.Date := ParseDate(Fields[0]);
  Result.Source := Fields[1];
  Result.Target := Fields[2];
  Result.Amount := MoneyFromStr(Fields[3], Fields[4], rmUnnecessary);
end;

procedure Post(Balances: TBalances; const Name: string; const Amount: TMoney);
var
  Account: TAccount;
begin
  Account.Name := Name;
  Account.Currency := Amount.CurrencyCode();
  Balances[Account] := match Balances.Find(Account) of Some(Held): Held + Amount; None: Amount end;
end;

function ReadJournal(const Path: string; Last: TDate): TBalances;
begin
  Result := TBalances.Create();
  var Lines := TStringList.Create();
  Lines.LoadFromFile(Path);
  for var I := 0 to Lines.Count - 1 do
    try
      var Entry := ReplaceAll(SplitChar(Lines[I], Ord('#')).First(), #9, ' ');
      var Fields := SplitChar(Entry, Ord(' ')).Where(Field -> Field <> '');
      if Fields.IsEmpty() then Continue;
      var Transfer := ParseTransfer(Fields);
      if DateAfter(Transfer.Date, Last) then Continue;
      Post(Result, Transfer.Source, Transfer.Amount.Negate());
      Post(Result, Transfer.Target, Transfer.Amount);
    except
      on E: Exception do raise EConvertError.Create(Format('%s:%d: %s', [Path, I + 1, E.Message]));
    end;
end;

procedure Run;
begin
  var Last := MakeDate(9999, 12, 31);
  if ParamCount() = 2 then Last := ParseDate(ParamStr(2));
  var Rows := TList<string>.Create();
  for var Balance in ReadJournal(ParamStr(1), Last) do
    Rows.Add(Format('%-20s %16s', [Balance.Key.Name, Balance.Value.ToString()]));
  Rows.Sort();
  for var Row in Rows do WriteLn(Row);
end;

begin
  if not (ParamCount() in [1, 2]) then
  begin
    WriteLn(StdErr, 'usage: ledger JOURNAL [DATE]');
    Halt(2);
  end;
  try
    Run();
  except
    on E: Exception do
    begin
      WriteLn(StdErr, 'ledger: ', E.Message);
      ExitCode := 1;
    end;
  end;
end.
