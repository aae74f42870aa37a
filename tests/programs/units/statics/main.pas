// A static variable of a generic instance lasts until the last unit that uses it has finished.
program Main;

uses Visitor;

begin
  WriteLn('main')
end.
