unit Counted;

interface

type
  TCounted<T> = class
    static var Made: Int;
    constructor Create();
  end;

implementation

constructor TCounted<T>.Create();
begin
  Inc(Made);
end;

end.
