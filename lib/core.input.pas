// ReadLn and Eof. A thread takes a whole line at a time, so threads that read at once get different lines.
unit Core.Input;

interface

const
  ByteOrderMark = #$FEFF;
  // The byte-order marks of UTF-16, which no reader accepts.
  WideMarks: array[0..1] of string = (Chr(255) + Chr(254), Chr(254) + Chr(255));
  WideTextFault = 'the text seems to be UTF-16, and must be UTF-8';

[NoRaise] function HasWideMark(const Text: string): Boolean;

// ReadLn reads each variable with one of these, and then calls SkipLine.
// The rest of the line, without its ending.
function ReadString: string;
// The next word, which must be a number; 0 at the end of the input.
function ReadInt: Int;
function ReadDouble: Double;
procedure SkipLine;
function InputEnded: Boolean;

implementation

uses
  Core.Linux, Core.State, Core.Bytes, Core.Strings, Core.Digits, Core.Floats, Core.Errors, Core.Console;

const
  StdIn = 0;
  BufferSize = 65536;
  LineFeed = 10;
  CarriageReturn = 13;

var
  Buffer: array[0..BufferSize - 1] of Byte;
  Next, Used: Int;
  HasBegun: Boolean;
  InputLock: TMutex;

threadvar
  // The line that a ReadLn under way has reached Column of.
  Line: string;
  Column: Int;
  HoldsLine: Boolean;

function HasWideMark(const Text: string): Boolean;
begin
  Result := (Length(Text) > 1) and (Text[0] >= 254) and (Text[1] = (Text[0] xor 1));
end;

// Adds to the buffer, and tells whether there was more.
function ReadMore: Boolean;
begin
  FlushOutput();
  var Count := ReadSome(StdIn, @Buffer[Used], BufferSize - Used);
  if Count < 0 then
    RaiseInOutError('read', 'standard input', Count);
  Inc(Used, Count);
  Result := Count > 0;
end;

[NoInline] function Refill: Boolean;
begin
  Next := 0;
  Used := 0;
  Result := ReadMore();
  if HasBegun or not Result then
    Exit;
  HasBegun := True;
  while (Used < Length(ByteOrderMark)) and (Buffer[Used - 1] > 127) and ReadMore() do
    Continue;
  var Start := StringFromBytes(@Buffer, Used);
  if HasWideMark(Start) then
    raise EInOutError.Create('Cannot read standard input: ' + WideTextFault);
  if Copy(Start, 0, Length(ByteOrderMark)) = ByteOrderMark then
    Next := Length(ByteOrderMark);
  Result := (Next < Used) or Refill();
end;

function HasInput: Boolean; inline;
begin
  Result := (Next < Used) or Refill();
end;

// Moves on to the next line, and tells whether there was one.
[NoInline] function TakeLine: Boolean;
var
  Text: string;
begin
  Lock(InputLock);
  try
    while HasInput() do
    begin
      Result := True;
      var Count := FindByte(@Buffer[Next], Used - Next, LineFeed);
      var Ends := Count >= 0;
      if not Ends then
        Count := Used - Next;
      AppendBytes(Text, @Buffer[Next], Count);
      Inc(Next, Count + Ord(Ends));
      if Ends then
        Break;
    end;
  finally
    Unlock(InputLock);
  end;
  if (Text <> '') and (Text[High(Text)] = CarriageReturn) then
    SetLength(Text, High(Text));
  Line := Text;
  Column := 0;
  HoldsLine := True;
end;

function InputEnded: Boolean;
begin
  Lock(InputLock);
  try
    Result := not HoldsLine and not HasInput();
  finally
    Unlock(InputLock);
  end;
end;

function ReadString: string;
begin
  if not HoldsLine then
    TakeLine();
  if Column = 0 then
    Result := Line
  else
    Result := Copy(Line, Column, Length(Line));
  Column := Length(Line);
end;

procedure SkipLine;
begin
  if not HoldsLine then
    TakeLine();
  Line := '';
  HoldsLine := False;
end;

// Passes blanks and line endings.
function NextWord: PChar;
begin
  repeat
    while (Column < Length(Line)) and (Line[Column] <= ' ') do
      Inc(Column);
  until (Column < Length(Line)) or not TakeLine();
  Result := PChar(Line) + Column;
end;

// Passes a word, of which Count bytes were a number.
procedure EndWord(Count: Int);
begin
  var Start := Column;
  while (Column < Length(Line)) and (Line[Column] > ' ') do
    Inc(Column);
  if Column > Start + Count then
    raise EInOutError.Create('Cannot read standard input: "' + Copy(Line, Start, Column - Start) +
      '" is not a valid number');
end;

function ReadInt: Int;
begin
  EndWord(ScanInt(NextWord(), Result));
end;

function ReadDouble: Double;
begin
  EndWord(ScanDouble(NextWord(), Result));
end;

end.
