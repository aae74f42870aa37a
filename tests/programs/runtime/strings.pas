// Strings change in place only when unshared, and may be their own operands.
program Strings;

procedure Run;
var
  S, Held: string;
begin
  S := IntToStr(12);
  S := S + S;
  S := S + '-' + S + '-' + S;
  WriteLn(S);
  Held := S;
  S := S + Chr(33);
  S[0] := 'x';
  WriteLn(S, ' ', Held);
  S := IntToStr(123);
  Insert(S, S, 1);
  Insert('<', S, -5);
  Insert('>', S, 99);
  WriteLn(S);
  Held := S;
  Delete(S, 1, 3);
  Delete(S, 4, High(Int));
  Delete(S, -1, 2);
  WriteLn(S, ' ', Held);
  SetLength(S, 2);
  SetLength(S, 4);
  WriteLn(S[1], ' ', S[2], ' ', S[3]);
  WriteLn(Copy('hello', -3, 2), '|', Copy('hello', 3, -1), '|', Copy('hello', 9, 2), '|', Copy('hello', 1, High(Int)));
  S := Chr(65);
  S[0] := 'B';
  WriteLn(S, Chr(65));
  S := '';
  for var I := 1 to 1000000 do
    S := S + 'abc';
  WriteLn(Length(S), ' ', PosEx('ca', S, 2999990), ' ', PosEx('cab', S, 2999997), ' ', PosEx('a', S, High(Int)));
  WriteLn(UpperCase('`az{ and @AZ[ café'), ' ', LowerCase('`az{ AND @AZ[ CAFÉ'), ' [', Trim(#9' a b '#10), ']');
  WriteLn(CompareText('apple', 'APPLY'), ' ', SameText('Hello', 'hELLO'), ' ', UpCase('q'), UpCase(Ord('r')));
  S := 'aé€'#$1F600 + Chr($C0) + Chr($80) + Chr($ED) + Chr($A0) + Chr($80) + Chr($E2) + Chr($82);
  var Point: Integer;
  for Point in S do
    Write(IntToHex(Point), ' ');
  WriteLn('.');
end;

begin
  Run();
end.
