// Inlined and generic bodies mean their own unit's names, never the importer's.
program StoredBodiesReachPrivateNames;

uses Tickets;

const
  Step = 1000;

var
  Last: Int;
  Printer: TPrinter;

begin
  Printer.Copies := 4;
  WriteLn(Next(), ' ', Next(), ' ', Last + Step, ' ', Printer.Total());
  WriteLn(Stamp<Int>(1));
  WriteLn(Stamp<string>('a'));
end.
