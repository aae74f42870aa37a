// Offsets and constants on both sides of what one instruction can hold, in each kind of storage.
program LargeOffsets;

type
  TSpread = packed record
    Near: Byte;
    Odd: Int64;
    Gap1: array[1..300] of Byte;
    Unaligned: Int32;
    Gap2: array[1..40000] of Byte;
    Far: Double;
    Gap3: array[1..100002] of Byte;
    Farther: Int16;
  end;

  PVast = ^TVast;
  TVast = record
    Gap: array[1..17000001] of Byte;
    Spread: TSpread;
  end;

var
  Global: TSpread;
  Vast: TVast;

threadvar
  PerThread: TSpread;

[NoInline] procedure Fill(var Spread: TSpread; N: Integer);
begin
  Spread.Odd := N * 4097;
  Spread.Unaligned := N - 16777217;
  Spread.Far := N / 8;
  Spread.Farther := -N;
end;

[NoInline] function Through(P: PVast): Int64;
begin
  Result := P^.Spread.Odd + P^.Spread.Unaligned + Trunc(P^.Spread.Far * 8) + P^.Spread.Farther;
end;

// The last parameters arrive on the stack, beyond the locals.
[NoInline] function InFrame(A, B, C, D, E, F, G, H, I, J: Integer): Int64;
var
  First, Second: TSpread;
  Text: string;
begin
  Text := IntToStr(J);
  Fill(First, I);
  Second := First;
  Fill(First, A + B + C + D + E + F + G + H);
  Result := First.Farther + Second.Odd + Second.Unaligned + Trunc(Second.Far * 8) + Second.Farther + Length(Text);
end;

begin
  Fill(Global, 1);
  WriteLn(Global.Odd, ' ', Global.Unaligned, ' ', Trunc(Global.Far * 8), ' ', Global.Farther);
  Fill(PerThread, 2);
  WriteLn(PerThread.Odd, ' ', PerThread.Unaligned, ' ', Trunc(PerThread.Far * 8), ' ', PerThread.Farther);
  Fill(Vast.Spread, 3);
  WriteLn(Vast.Spread.Odd, ' ', Vast.Spread.Farther, ' ', Through(@Vast));
  WriteLn(InFrame(1, 1, 1, 1, 1, 1, 1, 1, 4, 100));
end.
