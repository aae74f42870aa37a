program Mistake;
const
  Width = Height;
  Height = Width;
begin
end.
