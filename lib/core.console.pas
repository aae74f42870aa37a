// Write and WriteLn. Handle is 1 or 2. Width is 0 if absent, and pads on the right if negative.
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

procedure FlushOutput;
// Flushes without the lock, for a program that is dying.
[NoRaise] procedure RescueOutput;
// Precedes a call of a C routine, which may write to standard output itself.
[NoRaise] procedure FlushForC;
// Precedes a call of a plain procedural value, which may be a C routine if the program has any.
[NoRaise] procedure FlushIfC; inline;

implementation

uses
  Core.Intrinsics, Core.Linux, Core.Libc, Core.State, Core.Bytes, Core.Digits, Core.Floats, Core.Errors;

const
  StdOut = 1;
  BufferSize = 65536;
  LineFeed = 10;

type
  TOutputMode = (Unknown, Buffered, Terminal);

var
  Output: array[0..BufferSize - 1] of Byte;
  OutputUsed: Int;
  // Writes that end below this go straight into the buffer. It is 0 if they need a flush or a lock.
  QuickLimit: Int;
  OutputMode: TOutputMode;
  // A failure that could not be raised when it happened.
  OutputStatus: Int;
  OutputLock: TMutex;

// What C has buffered is older than what we have, since ours is flushed before every call of C.
[NoRaise] procedure Send(Bytes: Pointer; Count: Int);
var
  Status: Int;
begin
  if ImageHas(ImageDynamic) then
    LibcFlush(nil);
  Status := WriteAll(StdOut, Bytes, Count);
  if Status < 0 then
    OutputStatus := Status;
end;

procedure RescueOutput;
begin
  Send(@Output, OutputUsed);
  OutputUsed := 0;
end;

[NoRaise] [NoInline] procedure LockAndFlush;
begin
  Lock(OutputLock);
  RescueOutput();
  Unlock(OutputLock);
end;

procedure FlushForC;
begin
  if OutputUsed > 0 then
    LockAndFlush();
end;

[NoRaise] [Cold] [NoInline] procedure FlushSeldom;
begin
  FlushForC()
end;

procedure FlushIfC;
begin
  if ImageHas(ImageDynamic) then
    FlushSeldom();
end;

procedure RaiseIfFailed;
var
  Status: Int;
begin
  Status := OutputStatus;
  if Status = 0 then
    Exit;
  OutputStatus := 0;
  RaiseInOutError('write to', 'standard output', Status);
end;

procedure FlushOutput;
begin
  LockAndFlush();
  RaiseIfFailed();
end;

[NoRaise] procedure ChooseMode;
const
  GetTerminalSettings = $5401;
var
  Settings: array[0..7] of Int;
begin
  OutputMode := Buffered;
  if Syscall(SysIoctl, StdOut, GetTerminalSettings, Int(@Settings)) = 0 then
    OutputMode := Terminal
  else if not ImageHas(ImageThreaded) then
    QuickLimit := BufferSize;
end;

[NoRaise] procedure Buffer(Bytes: Pointer; Count: Int); inline;
var
  Target: Pointer;
begin
  Target := Pointer(@Output) + OutputUsed;
  Inc(OutputUsed, Count);
  MoveBytes(Bytes, Target, Count);
end;

procedure EmitError(Bytes: Pointer; Count: Int);
var
  Status: Int;
begin
  FlushForC();
  Status := WriteAll(StdErr, Bytes, Count);
  if Status < 0 then
    RaiseInOutError('write to', 'standard error', Status);
end;

[NoInline] procedure Emit(Handle: Int; Bytes: Pointer; Count: Int);
begin
  if Handle <> StdOut then
  begin
    EmitError(Bytes, Count);
    Exit;
  end;
  Lock(OutputLock);
  if OutputMode = Unknown then
    ChooseMode();
  if OutputUsed + Count > BufferSize then
    RescueOutput();
  if (Count > BufferSize) or (OutputMode = Terminal) then
    Send(Bytes, Count)
  else
    Buffer(Bytes, Count);
  Unlock(OutputLock);
  RaiseIfFailed();
end;

procedure Pad(Handle, Count: Int);
const
  Spaces = '                                ';
begin
  while Count > Length(Spaces) do
  begin
    WriteString(Handle, Spaces, 0);
    Dec(Count, Length(Spaces));
  end;
  if Count > 0 then
    Emit(Handle, PChar(Spaces), Count);
end;

[NoRaise] function IsQuick(Handle, Count, Width: Int): Boolean; inline;
begin
  Result := (Handle = StdOut) and (Width = 0) and (OutputUsed + Count < QuickLimit);
end;

[NoInline] procedure WriteBytes(Handle: Int; Bytes: Pointer; Count, Width: Int);
begin
  if IsQuick(Handle, Count, Width) then
  begin
    Buffer(Bytes, Count);
    Exit;
  end;
  Pad(Handle, Width - Count);
  Emit(Handle, Bytes, Count);
  Pad(Handle, -Width - Count);
end;

procedure WriteString(Handle: Int; const S: string; Width: Int);
begin
  WriteBytes(Handle, Pointer(S), Length(S), Width);
end;

procedure WritePChar(Handle: Int; Text: PChar; Width: Int);
begin
  WriteBytes(Handle, Text, CLength(Text), Width);
end;

procedure WriteInt(Handle, Value, Width: Int);
var
  Digits: TIntegerText;
begin
  if IsQuick(Handle, SizeOf(Digits), Width) then
    Inc(OutputUsed, PutInt(Pointer(@Output) + OutputUsed, Value))
  else
    WriteBytes(Handle, @Digits, PutInt(@Digits, Value), Width);
end;

procedure WriteUInt(Handle: Int; Value: UInt64; Width: Int);
var
  Digits: TIntegerText;
begin
  WriteBytes(Handle, @Digits, PutUInt(@Digits, Value), Width);
end;

procedure WriteBoolean(Handle: Int; Value: Boolean; Width: Int);
begin
  if Value then
    WriteString(Handle, 'True', Width)
  else
    WriteString(Handle, 'False', Width);
end;

procedure WriteFloat(Handle: Int; Value: Double; Width, Decimals, Precision: Int);
begin
  if Decimals < 0 then
    WriteString(Handle, GeneralText(Value, Precision), Width)
  else
    WriteString(Handle, FixedText(Value, Decimals), Width);
end;

procedure WriteDouble(Handle: Int; Value: Double; Width, Decimals: Int);
begin
  WriteFloat(Handle, Value, Width, Decimals, DoubleDigits);
end;

procedure WriteSingle(Handle: Int; Value: Single; Width, Decimals: Int);
begin
  WriteFloat(Handle, Value, Width, Decimals, SingleDigits);
end;

procedure WriteLine(Handle: Int);
begin
  if IsQuick(Handle, 1, 0) then
  begin
    Output[OutputUsed] := LineFeed;
    Inc(OutputUsed);
  end
  else
    Emit(Handle, PChar(LineEnding), 1);
end;

end.
