// How a program starts and ends, and how C enters it.
unit Core.Start;

interface

// Begins the C entry at Entry: finds or makes the thread block, and says whether Blaise code called.
[NoRaise] [NoInline] function EnterEntry(Entry: Pointer): Boolean;
// Ends a C entry. An exception that would return into C ends the program.
[NoRaise] [NoInline] procedure LeaveEntry(FromBlaise: Boolean);

implementation

end.
