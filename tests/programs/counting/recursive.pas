// Values that contain their own kind, assigned from a part of themselves.
program Recursive;

type
  TTree = record Name: string; Children: array of TTree end;
  TTerm = variant
    Number(N: Int);
    List(Items: array of TTerm);
    Maybe(O: TOption<string>);
    Outcome(R: TResult<Int, string>);
  end;

function Show(const Term: TTerm): string;
begin
  match Term of
    Number(N): Result := IntToStr(N);
    List(Items):
      begin
        for var Item in Items do Result := Result + Show(Item) + ';';
        Result := '[' + Result + ']'
      end;
    Maybe(O): Result := match O of Some(S): S; None: 'none' end;
    Outcome(R): match R of Ok(N): Exit(IntToStr(N)); Err(Message): Exit(Message) end;
  end
end;

var
  Tree: TTree;
  Term: TTerm;
begin
  SetLength(Tree.Children, 1);
  Tree.Children[0].Name := IntToStr(55);
  SetLength(Tree.Children[0].Children, 2);
  Tree := Tree.Children[0];
  WriteLn(Tree.Name, ' ', Length(Tree.Children));
  Term := List([Number(1), List([Maybe(Some(Tree.Name + '?')), Maybe(None)]), Outcome(Ok(3)), Outcome(Err(Tree.Name + '!'))]);
  WriteLn(Show(Term));
  match Term of
    List(Items):
      begin
        Term := Items[1];
        WriteLn(Length(Items), ' ', Show(Term))
      end
  else
  end
end.
