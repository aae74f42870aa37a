// Interfaces for ordering and equality.
unit Generics.Defaults;

interface

type
  // Tells whether two values are equal.
  IEqualityComparer<T> = interface
    function Equals(A, B: T): Boolean;
    // Equal values have equal hash codes.
    function GetHashCode(Value: T): Integer;
  end;

  // Puts values in order.
  IComparer<T> = interface
    // Negative if A comes before B, positive if after, and otherwise 0.
    function Compare(A, B: T): Integer;
  end;

  // Equality of integers, each of which is its own hash code.
  TIntegerEqualityComparer = class(IEqualityComparer<Integer>)
    function Equals(A, B: Integer): Boolean;
    function GetHashCode(Value: Integer): Integer;
  end;

  // Integers in ascending order.
  TIntegerComparer = class(IComparer<Integer>)
    function Compare(A, B: Integer): Integer;
  end;

implementation

function TIntegerEqualityComparer.Equals(A, B: Integer): Boolean;
begin
  Result := A = B;
end;

function TIntegerEqualityComparer.GetHashCode(Value: Integer): Integer;
begin
  Result := Value;
end;

function TIntegerComparer.Compare(A, B: Integer): Integer;
begin
  Result := Ord(A > B) - Ord(A < B);
end;

end.
