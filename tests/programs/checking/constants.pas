{ Variants and PChars are constants too. }
program Constants;
type
  TToken = variant Stop; Word(Text: string; Line: Integer); Wide(A, B, C, D, E: Int64); end;
  TLexer = class
  type
    TMode = (Plain, Quoted);
  end;
const
  Hello = Word('hello', 3);
  Table: array[0..2] of TOption<TToken> = (Some(Wide(1, 2, 3, 4, 5)), None, Some(Hello));
  Greeting: PChar = PChar('x');
  Sizes: array[0..1] of record Name: string; Bytes: Integer end = ((Name: 'one'; Bytes: 1), (Name: 'two'; Bytes: 2));
var
  Current: TOption<string> = Some('first');

function Show(const Token: TToken = Hello): string;
begin
  Result := match Token of Stop: 'stop'; Word(Text, Line): Text + IntToStr(Line); Wide(_, _, _, _, E): IntToStr(E) end
end;

begin
  for var Entry in Table do Write(match Entry of Some(Token): Show(Token); None: Show() end, ' ');
  Current := match Current of Some(S): Some(S + '!'); None: None end;
  WriteLn(match Current of Some(S): S; None: '' end, ' ', Greeting, ' ', TLexer.Quoted, ' ', Sizes[1].Name)
  {$IF SizeOf(Pointer) <> 8} {$ERROR pointers have 8 bytes} {$ENDIF}
end.
