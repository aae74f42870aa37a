   program   Crammed ;uses SysUtils,Math;
{ Comments stay. }



const Limit=10;Names:array[0..1]of string=('a','b');
type TPair<T> =record private A,B:T; public function Sum():T;begin Result:=A+B end; static function Zero():TPair<T>; property First:T read A; end;
PNode=^TPair<Integer>;
      TShape=variant
  Box(W,H:Integer);Empty;end;
TCounter=class
private static var Made:Integer;
[Weak]Owner:TObject;
public
static function Next():Integer;
end;
function Fill<T;const N:Integer>(var X:T;
const Y:T):Integer;var I:Integer;P:PNode;
procedure Inner();begin P^.A:=-I end;
begin for I:=0 to N-1 do begin
X:=Y;   // trailing
if(I>1)and not(I<3)then begin WriteLn(I:4,1.5:6:2);
Break end else if I in[1,5..7]then
Continue else
Exit(I*-2)
// before end
end;
{$IFDEF NEVER}
      left   as  it is
{$ENDIF}
try case I of 0:;1,2:begin I:=1;
I:=2 end else I:=3 end finally repeat Dec(I)until I=0 end;
when(I>0):WriteLn('''
   text
   ''');
end
end;
procedure Raw();assembler;
asm
      nop
end;
begin Apply(procedure(N:Integer)begin
WriteLn(N)end,(A,B)->A+B,@Raw)end.
