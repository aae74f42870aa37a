{ What a call's target, a lambda's body and an array's bounds say about generic arguments. }
program Inference;
uses Functional, Generics.Collections;

type
  TTotal = record
    Sum: Integer;
    class operator Add(const Total: TTotal; More: TOption<Integer>): TTotal;
    begin
      Result.Sum := Total.Sum + match More of Some(N): N; None: 0 end
    end;
  end;

function Nothing<T>(): TOption<T>; begin Result := None end;

function Bind<T, U, E>(From: TResult<T, E>; Next: TFunc<T, TResult<U, E>>): TResult<U, E>;
begin
  Result := match From of Ok(V): Next(V); Err(Why): Err(Why) end
end;

function Map<T, U>(const Items: array of T; Change: TFunc<T, U>): array of U;
begin
  for var Item in Items do Result := Result + [Change(Item)]
end;

function Count<T; const N: Integer>(const Items: array[0..N - 1] of T): Integer; begin Result := N end;

var
  Small: TOption<Byte>;
  Outcome: TResult<Integer, string>;
  Numbers: TList<Integer>;
  Five: array[0..4] of string;
begin
  Small := Nothing();
  WriteLn(match Small of Some(_): 'some'; None: 'none' end, ' ', Count(Five));
  Outcome := Bind(Outcome, N -> Ok(N + 1));
  var Text := Bind(Outcome, N -> begin if N < 0 then Exit(Err('negative')); Result := Ok(IntToStr(N) + '!') end);
  var Swapped := match Text of Ok(S): Err(S); Err(S): Ok(Length(S)) end;
  WriteLn(match Swapped of Ok(N): IntToStr(N); Err(S): S end);
  Numbers := TList<Integer>.Create();
  Numbers.Add(4);
  Numbers := Numbers.Map(N -> N * 2);
  WriteLn(Numbers[0], ' ', SizeOf(Map([1, 2], (N: Word) -> N)[0]), ' ', Map([1], N -> begin Result := N / 2 end)[0]);
  var Listed := [3, 1, 3];
  for var N in [3, 1, 3] do Write(N);
  var Total: TTotal;
  WriteLn(' ', Listed[2], ' ', (Total + Some(2) + None).Sum)
end.
