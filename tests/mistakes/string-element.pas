program Mistake;
var S, T: string;
begin
  T := S[0];
  T := T + S[1]
end.
