{ Guards are plain branches, in order, and nothing follows one that always holds. }
program Whens;
begin
  when
    ParamCount() = 7: Halt(70);
    True: Halt(80);
    ParamCount() = 9: Halt(90);
  end
end.
// IR: eq %\w+, 7$
// IR: \b70$
// NO IR: \b90$
