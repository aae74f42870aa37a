program Mistake;
type TPool = class
  class function Size(): Integer;
end;
static function TPool.Size(): Integer; begin end;
begin
end.
