{ Scanning, parsing and evaluating formulas: stresses class hierarchies, interfaces and type tests. }
program formulas;

uses
  SysUtils, Generics.Collections;

type
  TKind = (Number, Name, Symbol, Stop);
  TToken = record
    Kind: TKind;
    Text: string;
  end;
  IScope = interface
    function Lookup(const Key: string): Int64;
  end;
  TScope = class(IScope)
    X: Int64;
    function Lookup(const Key: string): Int64;
  end;
  TNode = class
    function Value(Scope: IScope): Int64; virtual; abstract;
  end;
  TLiteral = class(TNode)
    Amount: Int64;
    function Value(Scope: IScope): Int64; override;
  end;
  TVariable = class(TNode)
    Key: string;
    function Value(Scope: IScope): Int64; override;
  end;
  TBinary = class(TNode)
    Op: Integer;
    Left, Right: TNode;
    constructor Create(AOp: Integer; ALeft, ARight: TNode);
    function Value(Scope: IScope): Int64; override;
  end;
  TParser = class
    Tokens: TList<TToken>;
    Next: Integer;
    procedure Scan(const Source: string);
    function Factor: TNode;
    function Term: TNode;
    function Sum: TNode;
  end;

var
  Seed: Int64 = 42;

function NextRandom(Limit: Integer): Integer;
begin
  Seed := (Seed * 1103515245 + 12345) and $7FFFFFFF;
  Result := Integer((Seed * Limit) shr 31);
end;

function TScope.Lookup(const Key: string): Int64;
begin
  if Key = 'width' then Result := X else Result := Length(Key);
end;

function TLiteral.Value(Scope: IScope): Int64;
begin
  Result := Amount;
end;

function TVariable.Value(Scope: IScope): Int64;
begin
  Result := Scope.Lookup(Key);
end;

constructor TBinary.Create(AOp: Integer; ALeft, ARight: TNode);
begin
  Op := AOp;
  Left := ALeft;
  Right := ARight;
end;

function TBinary.Value(Scope: IScope): Int64;
begin
  case Op of
    0: Result := Left.Value(Scope) + Right.Value(Scope);
    1: Result := Left.Value(Scope) - Right.Value(Scope);
  else
    Result := (Left.Value(Scope) * Right.Value(Scope)) and $FFFF;
  end;
end;

procedure TParser.Scan(const Source: string);
var
  I, Start: Integer;
  Token: TToken;
begin
  Tokens.Clear();
  Next := 0;
  I := 0;
  while I < Length(Source) do
  begin
    Start := I;
    Inc(I);
    if Source[Start] = ' ' then Continue;
    if (Source[Start] >= '0') and (Source[Start] <= '9') then
    begin
      while (I < Length(Source)) and (Source[I] >= '0') and (Source[I] <= '9') do Inc(I);
      Token.Kind := Number;
    end
    else if Source[Start] >= 'a' then
    begin
      while (I < Length(Source)) and (Source[I] >= 'a') do Inc(I);
      Token.Kind := Name;
    end
    else
      Token.Kind := Symbol;
    Token.Text := Copy(Source, Start, I - Start);
    Tokens.Add(Token);
  end;
  Token.Kind := Stop;
  Token.Text := '';
  Tokens.Add(Token);
end;

function TParser.Factor: TNode;
var
  Token: TToken;
begin
  Token := Tokens[Next];
  Inc(Next);
  case Token.Kind of
    Number:
    begin
      Result := TLiteral.Create();
      TLiteral(Result).Amount := StrToInt(Token.Text);
    end;
    Name:
    begin
      Result := TVariable.Create();
      TVariable(Result).Key := Token.Text;
    end;
  else
    Result := Sum();
    Inc(Next);
  end;
end;

function TParser.Term: TNode;
begin
  Result := Factor();
  while Tokens[Next].Text = '*' do
  begin
    Inc(Next);
    Result := TBinary.Create(2, Result, Factor());
  end;
end;

function TParser.Sum: TNode;
var
  Op: Integer;
begin
  Result := Term();
  while (Tokens[Next].Text = '+') or (Tokens[Next].Text = '-') do
  begin
    Op := Ord(Tokens[Next].Text = '-');
    Inc(Next);
    Result := TBinary.Create(Op, Result, Term());
  end;
end;

function Literals(Node: TNode): Integer;
begin
  if Node is TBinary then
    Result := Literals((Node as TBinary).Left) + Literals((Node as TBinary).Right)
  else
    Result := Ord(Node is TLiteral);
end;

function Formula(Depth: Integer): string;
const
  Operators: array[0..2] of string = (' + ', ' - ', ' * ');
  Names: array[0..2] of string = ('width', 'depth', 'n');
begin
  if Depth > 0 then
  begin
    Result := '(' + Formula(Depth - 1);
    Result := Result + Operators[NextRandom(3)];
    Result := Result + Formula(Depth - 1) + ')';
  end
  else if NextRandom(2) = 0 then
    Result := Names[NextRandom(3)]
  else
    Result := IntToStr(NextRandom(1000));
end;

procedure Run;
var
  Parser: TParser;
  Values: TScope;
  Scope: IScope;
  Tree: TNode;
  I, X: Integer;
  Total: Int64;
begin
  Parser := TParser.Create();
  Parser.Tokens := TList<TToken>.Create();
  Values := TScope.Create();
  Scope := Values;
  Total := 0;
  for I := 1 to 1500 do
  begin
    Parser.Scan(Formula(7));
    Tree := Parser.Sum();
    for X := 1 to 10 do
    begin
      Values.X := X;
      Total := (Total * 3 + Tree.Value(Scope) + Literals(Tree)) and $FFFFFFF;
    end;
  end;
  WriteLn(Total);
end;

begin
  Run();
end.
