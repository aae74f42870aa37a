// Write, WriteLn and ReadLn. Handle is 1 or 2. Width is 0 if absent, and pads on the right if negative.
unit Core.Console;

interface

procedure WriteString(Handle: Int; const S: string; Width: Int);
procedure WritePChar(Handle: Int; Text: PChar; Width: Int);
procedure WriteInt(Handle, Value, Width: Int);
procedure WriteUInt(Handle: Int; Value: UInt64; Width: Int);
procedure WriteBoolean(Handle: Int; Value: Boolean; Width: Int);
// Decimals is -1 if absent.
procedure WriteDouble(Handle: Int; Value: Double; Width, Decimals: Int);
procedure WriteSingle(Handle: Int; Value: Single; Width, Decimals: Int);
// Ends a WriteLn. A Write needs no ending.
procedure WriteLine(Handle: Int);

// ReadLn reads each variable with one of these, and then calls SkipLine.
// The rest of the line, without its ending.
function ReadString: string;
// The next word, which must be a number; 0 at the end of the input.
function ReadInt: Int;
function ReadDouble: Double;
procedure SkipLine;
function InputEnded: Boolean;

procedure FlushOutput;
// Gives 0, or the negated error number.
[NoRaise] function TryFlushOutput: Int;
// Precedes a call of a C routine, which may write to standard output itself.
[NoRaise] procedure FlushForC;

implementation

end.
