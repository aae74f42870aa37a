program Mistake;
var O: TOption<Integer>;
begin
  match O of Some(N): WriteLn(N) end
end.
