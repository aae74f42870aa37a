// The closure types that the collections take.
unit Functional;

interface

uses Generics.Defaults;

type
  // A function of one argument.
  TFunc<T, R> = reference to function(Value: T): R;
  // A function of two arguments.
  TFunc2<T1, T2, R> = reference to function(First: T1; Second: T2): R;
  // A test of a value.
  TPredicate<T> = reference to function(Value: T): Boolean;
  // Something to do with a value.
  TAction<T> = reference to procedure(Value: T);
  // Negative if Left comes before Right, positive if after, and otherwise 0. The result has 32 bits,
  // so compare wide numbers with Math's CompareValue and not by subtraction.
  TComparison<T> = reference to function(Left, Right: T): Integer;

  // Presents a comparison as an IComparer.
  TDelegatedComparer<T> = class(IComparer<T>)
  private
    FComparison: TComparison<T>;
  public
    constructor Create(Comparison: TComparison<T>);
    function Compare(A, B: T): Integer;
  end;

implementation

constructor TDelegatedComparer<T>.Create(Comparison: TComparison<T>);
begin
  FComparison := Comparison;
end;

function TDelegatedComparer<T>.Compare(A, B: T): Integer;
begin
  Result := FComparison(A, B);
end;

end.
