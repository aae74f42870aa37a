// Weak references. All those to one object share a counted cell, which its death empties.
unit Core.Weak;

interface

// The object's cell, owned; nil for nil.
function WeakCell(Obj: Pointer): Pointer;
// The cell's object, owned; nil if the cell is nil or the object is dead.
[NoRaise] function WeakTarget(Cell: Pointer): Pointer;
[NoRaise] procedure DropWeakCell(Cell: Pointer);
// Empties the cell of an object whose count has reached zero.
[NoRaise] procedure ClearWeak(Obj: Pointer);

implementation

end.
