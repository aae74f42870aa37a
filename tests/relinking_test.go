package tests

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"blaise/compiler/build"
)

var relinkingSeeds = flag.Uint64("relinkings", 3, "how many programs of random links to check")

// Show prints which nodes are alive and what they reach. It then cuts their links, as a shuffle may
// have made a cycle.
const relinkingFrame = `program Relinking;
type TNode = class Id: Int; Name: string; Left, Right: TNode; [Weak] Back: TNode end;
var Row: array of TNode; G: TNode; Made, Total: Int;
function Fresh(): TNode;
begin Inc(Made); Result := TNode.Create(); Result.Id := Made; Result.Name := IntToStr(Made) end;
function Sum(N: TNode; Depth: Int): Int;
begin
  if (N = nil) or (Depth = 0) then Exit(0);
  Result := N.Id + Length(N.Name) + 3 * Sum(N.Left, Depth - 1) + 5 * Sum(N.Right, Depth - 1) + 7 * Sum(N.Back, Depth div 2)
end;
type TWatch = class [Weak] Node: TNode end;
var Watched: array of TWatch;
function Tree(Depth: Int): TNode;
begin
  Result := Fresh();
  Watched := Watched + [TWatch.Create()];
  Watched[High(Watched)].Node := Result;
  if Depth > 0 then begin Result.Left := Tree(Depth - 1); Result.Right := Tree(Depth - 1) end
end;
procedure Fill; begin G := Tree(2); for var I := 0 to 3 do Row[I] := Tree(2) end;
procedure Show;
begin
  Write(Total, ' ', Sum(G, 4));
  for var N in Row do Write(' ', Sum(N, 4));
  for var W in Watched do
  begin
    var N := W.Node;
    if N <> nil then begin Write(N.Id mod 10); N.Left := nil; N.Right := nil end
  end;
  WriteLn();
  Watched := nil
end;
%s
begin
  SetLength(Row, 4);
  for var Round := 0 to 24 do
  begin
%s  end
end.`

// relinkingRoutine shuffles references with no call between them, and may fail a check half way.
func relinkingRoutine(random *rand.Rand, name string) string {
	pick := func(choices string) string {
		words := strings.Fields(choices)
		return words[random.IntN(len(words))]
	}
	place := func() string {
		return pick("A B C G Row[I] Row[J] Row[I+1] Row[0]") + strings.Trim(pick("- - - .Left .Right .Left.Right"), "-")
	}
	var body strings.Builder
	for range 2 + random.IntN(6) {
		switch x, y := place(), place(); random.IntN(8) {
		case 0, 1:
			fmt.Fprintf(&body, "T := %s; %[1]s := %s; %[2]s := T; ", x, y)
		case 2:
			fmt.Fprintf(&body, "%s := nil; ", x)
		case 3:
			fmt.Fprintf(&body, "%s.Back := %s; Inc(Total, Ord(%s.Back = nil)); ", x, y, place())
		case 4:
			fmt.Fprintf(&body, "S := %s.Name; %[1]s.Name := %s.Name; %[2]s.Name := S; ", x, y)
		default:
			fmt.Fprintf(&body, "%s := %s; ", x, y)
		}
	}
	return fmt.Sprintf("procedure %s(I, J: Int; A: TNode; var B: TNode); var C, T: TNode; S: string; begin C := Row[2]; %sInc(Total, Sum(C, 2)) end;\n", name, &body)
}

// TestRelinking compares optimised counting of linked nodes with the plain counting of -O0.
func TestRelinking(t *testing.T) {
	for seed := range *relinkingSeeds {
		random := rand.New(rand.NewPCG(seed, 0))
		var routines, calls strings.Builder
		for i := range 60 {
			name := fmt.Sprint("Shuffle", i)
			routines.WriteString(relinkingRoutine(random, name))
			fmt.Fprintf(&calls, "    Fill(); try %s(Round mod 5, Round div 5, Row[1], Row[3]) except Inc(Total) end; Show();\n", name)
		}
		path := filepath.Join(t.TempDir(), "relinking.pas")
		if err := os.WriteFile(path, fmt.Appendf(nil, relinkingFrame, &routines, &calls), 0o666); err != nil {
			t.Fatal(err)
		}
		var outputs []string
		for _, s := range setups[:2] {
			state, output, errors := s.run(t, s.compile(t, path, build.Executable, s.options()).Output, nil)
			if outputs = append(outputs, string(output)); !state.Success() || outputs[0] != string(output) {
				t.Fatalf("seed %d, %s: %s, or the outputs differ: %.500s", seed, s.name, state, errors)
			}
		}
	}
}
