{ when nests, works in generics and closures, and releases its guards' temporaries. }
program Whens;
type TNamer = reference to function(N: Integer): string;

function Sign<T>(X: T): Integer;
begin
  when
    X > 0: Result := 1;
    X < 0: Result := -1;
  end
end;

var Namer: TNamer;
begin
  Namer := function(N: Integer): string
    begin
      when
        IntToStr(N) = '1': Exit('one');
        N > 1: when Odd(N): Result := 'odd' else Result := 'even' end;
      else
        Result := 'no';
        Result := Result + 'ne'
      end
    end;
  for var I := 0 to 9 do
  begin
    when I = 4: Break; I < 0: ; end;
    WriteLn(Namer(I), ' ', Sign(I - 1.0))
  end
end.
