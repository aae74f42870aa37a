package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// matrixType is a kind of type T. Its statement makes Result from a positive N, and its expression
// gets N back from X, or 0 from the value that variables start with.
type matrixType struct{ name, definition, make, number string }

var matrixTypes = []matrixType{
	{"byte", "Byte", "Result := N + 256", "X"},
	{"int8", "Int8", "Result := -N", "-X"},
	{"uint64", "UInt64", "Result := UInt64(N) shl 58", "Int(X shr 58)"},
	{"single", "Single", "Result := N / 4", "Round(X * 4)"},
	{"double", "Double", "Result := N / 8", "Round(X * 8)"},
	{"enum", "(Zero, Last = 99)", "Result := T(N)", "Ord(X)"},
	{"string", "string", "Result := StringOfChar('x', N)", "Length(X)"},
	{"small set", "set of 0..20", "Result := [N]", "First(X)"},
	{"large set", "set of Byte", "Result := [N + 200]", "First(X) mod 200"},
	{"pointer", "^Byte", "Result := Pointer(N)", "Int(X)"},
	{"object", "TItem", "Result := TItem.Create(N)", "NumberOf(X)"},
	{"interface", "IItem", "Result := TItem.Create(N)", "Ord(X <> nil) * NumberOfItem(X)"},
	{"metaclass", "class of TItem", "Result := T(Pointer(N))", "Int(Pointer(X))"},
	{"routine", "function(): Int", "Result := Constants[N]", "CallPlain(X)"},
	{"method", "function(): Int of object", "Result := @Kept[N].Number", "CallClosure(X)"},
	{"closure", "reference to function(): Int", "var Item := TItem.Create(N); Result := () -> Item.Number()", "CallClosure(X)"},
	{"static array", "array[-1..2] of Int16", "Result[-1] := N; Result[2] := N", "(X[-1] + X[2]) div 2"},
	{"array of objects", "array[1..3] of TItem", "Result[3] := TItem.Create(N)", "NumberOf(X[3])"},
	{"dynamic array", "array of string", "SetLength(Result, N); Result[0] := IntToStr(N)", "Length(X)"},
	{"small record", "record A: Byte; B: Single end", "Result.A := N; Result.B := N", "Round(X.A + X.B) div 2"},
	{"packed record", "packed record A: Byte; B: Int64; C: Word end", "Result.B := N; Result.C := N", "(X.B + X.C) div 2"},
	{"counted record", "record S: string; I: IItem end", "Result.S := IntToStr(N); Result.I := TItem.Create(N)", "NumberOfItem(X.I)"},
	{"weak record", "record Owner: TItem; [Weak] Seen: TItem end", "Result.Owner := TItem.Create(N); Result.Seen := Result.Owner", "NumberOf(X.Seen)"},
	{"large record", "record A, B, C, D, E: string; F: TItem end", "Result.E := IntToStr(N); Result.F := TItem.Create(N)", "NumberOf(X.F)"},
	{"option", "TOption<TItem>", "Result := Some(TItem.Create(N))", "match X of Some(I): NumberOf(I); None: 0 end"},
	{
		"overlaid variant", "variant Empty; Real(D: Double); Item(I: TItem); Halves(A: Single; B: Int16); end",
		"case N mod 3 of 0: Result := Real(N); 1: Result := Item(TItem.Create(N)); 2: Result := Halves(2 * N, -N) end",
		"match X of Real(D): Round(D); Item(I): NumberOf(I); Halves(A, B): Round(A) + B; else 0 end",
	},
	{
		"large variant", "variant Plain(A, B, C, D: Int); Items(L: TItems); end",
		"var L: TItems; L[1] := TItem.Create(N); if Odd(N) then Result := Items(L) else Result := Plain(1, 2, 3, N)",
		"match X of Plain(_, _, _, D): D; Items(L): NumberOf(L[1]) end",
	},
}

// matrixPlace is a kind of place. Its routine Run does @steps to the place, or else the main block does.
type matrixPlace struct {
	name, place, routine string
	// isProperty says that it has no address.
	isProperty bool
}

func inRoutine(variables, before string) string {
	return "procedure Run(); var " + variables + "; begin " + before + "; @steps end;"
}

var matrixPlaces = []matrixPlace{
	{name: "local", place: "V", routine: inRoutine("V: T", "")},
	{name: "global", place: "Global", routine: "procedure Run(); begin @steps end;"},
	{name: "main block", place: "MainOnly"},
	{name: "thread", place: "PerThread", routine: "procedure Run(); begin @steps end;"},
	{name: "static", place: "THolder.Common", routine: "procedure Run(); begin @steps end;"},
	{name: "block", place: "V", routine: "procedure Run(); begin for var Pass := 1 to 2 do begin var V: T; @steps end end;"},
	{name: "record field", place: "R.Inner", routine: inRoutine("R: TWrapper", "")},
	{name: "object field", place: "H.Field", routine: inRoutine("H: THolder", "H := THolder.Create()")},
	{name: "generic field", place: "B.Content", routine: inRoutine("B: TBox<T>", "B := TBox<T>.Create()")},
	{name: "element", place: "A[I]", routine: inRoutine("A: array[2..4] of T; I: Int", "I := 3")},
	{name: "dynamic element", place: "A[1][Index()]", routine: inRoutine("A: array of array of T", "SetLength(A, 2); SetLength(A[1], 2)")},
	{name: "pointer", place: "P^", routine: "procedure Run(); var P: ^T; begin New(P); @steps; Dispose(P) end;"},
	{name: "chain", place: "A[1]^.Holder.Wrapped[Index()].Inner", routine: inRoutine(
		"A: array[0..1] of ^TLink; L: TLink", "L.Holder := THolder.Create(); A[1] := @L")},
	{name: "value parameter", place: "V", routine: "procedure Work(V: T); begin @steps end; " + fromRoutine("Work(L)")},
	{name: "var parameter", place: "V", routine: "procedure Work(var V: T); begin @steps end; " + fromRoutine("Work(L)")},
	{name: "open array", place: "V[1]", routine: "procedure Work(var V: array of T); begin @steps end; " +
		"procedure Run(); var A: array[5..6] of T; begin Work(A) end;"},
	{name: "result", place: "Result", routine: "function Run(): T; begin @steps end;"},
	{name: "outer", place: "V", routine: "procedure Run(); var V: T; procedure Work(); begin @steps end; begin Work() end;"},
	{name: "outer frame", place: "V", routine: "procedure Run(); var U, V, W: T; procedure Work(); begin U := W; @steps; W := V end; begin Work() end;"},
	{name: "outer result", place: "Result", routine: "function Run(): T; procedure Work(); begin @steps end; begin Work() end;"},
	{name: "captured", place: "V", routine: "procedure Run(); var V: T; begin Perform(procedure begin @steps end) end;"},
	{name: "captured twice", place: "V", routine: "procedure Work(V: T); begin Perform(procedure begin Perform(procedure begin @steps end) end) end; " +
		fromRoutine("Work(L)")},
	{name: "captured result", place: "Result", routine: "function Run(): T; begin Perform(procedure begin @steps end) end;"},
	{name: "property", place: "H.Computed", routine: inRoutine("H: THolder", "H := THolder.Create()"), isProperty: true},
	{name: "indexed property", place: "H[Index()]", routine: inRoutine("H: THolder", "H := THolder.Create()"), isProperty: true},
}

func fromRoutine(call string) string { return "procedure Run(); var L: T; begin " + call + " end;" }

const matrixSteps = `
  Expect('start', Number(@place), 0);
  @place := Make(1);
  Expect('write', Number(@place), 1);
  @place := @place;
  Expect('itself', Number(@place), 1);
  @place := Next(@place);
  Expect('by value', ByConst(@place), 2);
  var Saved: T := @place;
  @place := Same<T>(Make(3));
  Expect('copy', Number(Saved) * 10 + Number(@place), 23);
  Expect('list', Total([@place, Make(4), Saved]), 9);
  try
    @place := Second(Make(5), Fail(@place))
  except
    Expect('unwind', Number(@place), 3)
  end;
  Expect('payload', match Wrap(@place) of Ok(Held): Number(Held); Err(_): -1 end, 3);
  Expect('plain value', Number(ViaPlain(@place)), 4);
  Expect('closure', Number(ViaClosure(@place)), 4);
  Expect('overwritten', Scaled(@place, Overwrite(@lent)), 3)`

const matrixProgram = `program Matrix;
type
  IItem = interface function Number(): Int; end;
  TItem = class(IItem)
    Value: Int;
    constructor Create(N: Int); begin Value := N end;
    destructor Destroy(); override; begin Value := -1 end;
    function Number(): Int; begin Result := Value end;
  end;
  TItems = array[0..1] of TItem;
  TPlain = function(): Int;
  TClosure = reference to function(): Int;
  TAction = reference to procedure();
  TBox<E> = class Content: E; end;
  T = @definition;
  TWrapper = record Before: Byte; Inner: T end;
  THolder = class
    Field: T;
    Wrapped: array[0..1] of TWrapper;
    function Get(): T; virtual; begin Result := Field end;
    procedure Put(const X: T); begin Field := X end;
    function GetAt(I: Int): T; begin Result := Wrapped[I].Inner end;
    procedure PutAt(I: Int; X: T); begin Wrapped[I].Inner := X end;
    property Computed: T read Get write Put;
    property Items[I: Int]: T read GetAt write PutAt; default;
    static var Common: T;
  end;
  TLink = record Holder: THolder end;
var
  Global, MainOnly, Spare: T;
  Kept: array[1..9] of TItem;
  Constants: array[1..6] of TPlain;
  ViaPlain: function(X: T): T;
  ViaClosure: reference to function(X: T): T;
  Place: string;
threadvar PerThread: T;

function One(): Int; begin Result := 1 end;
function Two(): Int; begin Result := 2 end;
function Three(): Int; begin Result := 3 end;
function Four(): Int; begin Result := 4 end;
function Six(): Int; begin Result := 6 end;
function NumberOf(X: TItem): Int; begin if X <> nil then Result := X.Value end;
function NumberOfItem(X: IItem): Int; begin if X <> nil then Result := X.Number() end;
function CallPlain(X: TPlain): Int; begin if Assigned(X) then Result := X() end;
function CallClosure(X: TClosure): Int; begin if Assigned(X) then Result := X() end;
function First<S>(X: S): Int; begin for var Member in X do Exit(Member) end;
function Same<E>(X: E): E; begin Result := X end;
function Index(): Int; begin Result := 1 end;
procedure Perform(Action: TAction); begin Action() end;

function Make(N: Int): T; begin @make end;
function Number(X: T): Int; begin Result := @number end;
function ByConst(const X: T): Int; begin Result := Number(X) end;
function Next(X: T): T; begin X := Make(Number(X) + 1); Result := X end;
function Second(A, B: T): T; begin Result := B end;
function Scaled(A: T; B: Int): Int; begin Result := Number(A) * B end;
function Overwrite(var X: T): Int; begin X := Make(6); Result := Number(X) - 5 end;
function Fail(X: T): T; begin Result := Next(X); raise TItem.Create(0) end;
function Wrap(X: T): TResult<T, string>; begin Result := Ok(X) end;
function Total(const List: array of T): Int; begin for var X in List do Inc(Result, Number(X)) end;

procedure Expect(const Step: string; Got, Wanted: Int);
begin
  if Got <> Wanted then WriteLn(Place, ', ', Step, ': ', Got, ' instead of ', Wanted)
end;
@routines
begin
  for var N := 1 to 9 do Kept[N] := TItem.Create(N);
  Constants[1] := @One; Constants[2] := @Two; Constants[3] := @Three; Constants[4] := @Four; Constants[6] := @Six;
  Constants[5] := @One;
  ViaPlain := @Next;
  ViaClosure := ViaPlain;
@calls
end.
`

// source returns a program that prints the name of each place, and then any step that went wrong there.
func (m matrixType) source() (text, output string) {
	var routines, calls, names strings.Builder
	for i, p := range matrixPlaces {
		lent := p.place
		if p.isProperty {
			lent = "Spare"
		}
		steps := strings.NewReplacer("@place", p.place, "@lent", lent).Replace(matrixSteps)
		run, work := fmt.Sprint("Run", i), fmt.Sprint("Work", i)
		fmt.Fprintln(&routines, strings.NewReplacer("@steps", steps, "Run", run, "Work", work).Replace(p.routine))
		if p.routine != "" {
			steps = run + "()"
		}
		fmt.Fprintf(&calls, "  Place := '%s'; WriteLn(Place); %s;\n", p.name, steps)
		fmt.Fprintln(&names, p.name)
	}
	return strings.NewReplacer("@definition", m.definition, "@make", m.make, "@number", m.number,
		"@routines", routines.String(), "@calls", calls.String()).Replace(matrixProgram), names.String()
}

// TestMatrix reads, writes, passes and returns each kind of type in each kind of place.
func TestMatrix(t *testing.T) {
	folder := t.TempDir()
	for _, m := range matrixTypes {
		source, output := m.source()
		for extension, text := range map[string]string{".pas": source, ".out": output} {
			if err := os.WriteFile(filepath.Join(folder, m.name+extension), []byte(text), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
	cases, _ := findCases(t, folder)
	runEverywhere(t, cases)
}
