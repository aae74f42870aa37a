unit Visitor;

interface

implementation

uses Registry;

finalization
  WriteLn('second unit sees it: ', TShelf<TItem>.Item <> nil);
end.
