unit Registry;

interface

type
  TItem = class
    destructor Destroy(); override;
  end;
  TShelf<T> = class
    static var Item: T;
  end;

implementation

destructor TItem.Destroy(); begin WriteLn('destroyed') end;

initialization
  TShelf<TItem>.Item := TItem.Create();
finalization
  WriteLn('first unit sees it: ', TShelf<TItem>.Item <> nil);
end.
