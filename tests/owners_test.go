package tests

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"blaise/compiler/build"
)

var ownerPrograms = flag.Uint64("owners", 25, "how many programs of random ownership to check")

// ownerGrammar gives the choices for each {name}. L, Q and T are places of testdata/owners.pas that
// hold a TLoud, a TQuiet and a string. A name with a digit, such as {L1}, stays the same within one choice.
var ownerGrammar = map[string]string{
	"LRoot": "L0|L1|L2|PL|VL|L0|L1|PL|GL0|GL1|GR.L|R.L|Louds[N and 1]|WL",
	"QRoot": "Q0|Q1|Q2|PQ|Q0|Q1|GQ0|GQ1|Quiets[0]|Quiets[N and 1]|Quiets[N]|WQ",
	"Link":  ".A|.A|.B|.W",
	"L":     "{LRoot}|{LRoot}|{LRoot}{Link}",
	"Q":     "{QRoot}|{QRoot}|{QRoot}|{QRoot}{Link}|{QRoot}{Link}|{LRoot}.Q",
	"T":     "T0|T1|PT|T0|GT0|GT1|GR.S|R.S|{LRoot}.S|{QRoot}.S",
	"Test":  "{L} <> nil|{Q} <> nil|Odd(N)|Odd(Hash shr 3)|Length({T}) > 2",
	"Move": "{L} := {L}|{L} := {L}|{L} := nil|{L} := NewLoud()|{Q} := {Q}|{Q} := {Q}|{Q} := {Q}|{Q} := nil|{Q} := NewQuiet()|" +
		"{T} := {T}|{T} := {T} + {T}|{T1} := {T1} + 'y'|{T} := NewText()",
	"Swap":   "L2 := {L1}; {L1} := {L2}; {L2} := L2|Q2 := {Q1}; {Q1} := {Q2}; {Q2} := Q2|T1 := {T1}; {T1} := {T2}; {T2} := T1",
	"Near":   "Q0|Q1|Q2|GQ0|Quiets[0]|Quiets[N]|Q0.A|Q1.B|GQ0.A|GQ0.A.B|Quiets[0].A|Quiets[N and 1].B",
	"Relink": "{Near} := {Near}|{Near} := {Near}|{Near} := nil|Q2 := {Near1}; {Near1} := {Near2}; {Near2} := Q2",
	"Look": "if {L1} <> nil then Note({L1}.Id)|if {Q1} <> nil then Note({Q1}.Id)|if {T1} <> '' then Note({T1}[0])|" +
		"if {T1} <> '' then {T1}[0] := 48 + N",
	"Whole":  "V := GV|GV := V|V := HasLoud({L})|V := HasText({T})|V := HasQuiet({Q})|GV := HasNumber(N)|R := GR|GR := R",
	"Walker": "L0|L1|Q0|PQ|PL",
	"Call":   "Note(N)",
	"Simple": "{Move}|{Move}|{Move}|{Move}|{Swap}|{Look}|{Look}|{Whole}|{Call}",
	"Block":  "begin {Simple} end|begin {Simple}; {Simple} end|begin {Simple}; {Simple}; {Simple} end",
	"Statement": "{Block}|{Block}|{Block}|{Block}|{Relink}; {Relink}; {Relink}|{Relink}; {Relink}; {Relink}; {Relink}|" +
		"if {Test} then {Block} else {Block}|for var I := 0 to N and 3 do {Block}|" +
		"while ({Walker1} <> nil) and (Fuel > 0) do begin Dec(Fuel); {Simple}; {Walker1} := {Walker1}.A end|" +
		"try {Block} except {Simple} end|try {Block} finally {Move} end|if {Test} then Exit({L})|" +
		"match V of HasLoud(O): {L} := O; HasText(X): {T} := X; else {Block} end|match GV of HasQuiet(O): {Q} := O; else {Block} end",
	"Start": "L0 := GL0; Q0 := GQ0; T0 := GT0|L0 := NewLoud(); L1 := PL; Q0 := NewQuiet(); Q1 := PQ|L1 := GL1.A; Q1 := GQ1.A; T0 := NewText()|" +
		"L0 := PL; L1 := NewLoud(); Q0 := PQ; Q1 := NewQuiet(); T0 := PT",
	"Body":      "{Statement}|{Statement}; {Statement}|{Statement}; {Statement}; {Statement}; Result := {L}",
	"Arguments": "GL0, GQ0, GT0, GL1|NewLoud(), NewQuiet(), NewText(), GL0|GL0.A, GQ0.A, GT0, GR.L|GL0, NewQuiet(), GT0, GL0",
}

var ownerName = regexp.MustCompile(`\{([A-Za-z]+)(\d?)\}`)

// expandOwners replaces each name by a random choice. A call goes to one of the routines before number routine.
func expandOwners(random *rand.Rand, routine int, text string) string {
	fixed := map[string]string{}
	return ownerName.ReplaceAllStringFunc(text, func(name string) string {
		parts := ownerName.FindStringSubmatch(name)
		if parts[2] == "" || fixed[name] == "" {
			choices := strings.Split(ownerGrammar[parts[1]], "|")
			if parts[1] == "Call" && routine > 0 {
				choices = []string{fmt.Sprintf("{L} := F%d({L}, {Q}, {T}, L1, N + 1)", random.IntN(routine))}
			}
			fixed[name] = expandOwners(random, routine, choices[random.IntN(len(choices))])
		}
		return fixed[name]
	})
}

func randomOwners(seed uint64) string {
	random := rand.New(rand.NewPCG(seed, 0))
	var routines, calls strings.Builder
	for i := range 30 {
		locals := strings.Fields("L0:TLoud L1:TLoud L2:TLoud Q0:TQuiet Q1:TQuiet Q2:TQuiet T0:string T1:string V:TChoice R:TBoth")
		random.Shuffle(len(locals), func(a, b int) { locals[a], locals[b] = locals[b], locals[a] })
		fmt.Fprintf(&routines, "function F%d(PL: TLoud; PQ: TQuiet; PT: string; var VL: TLoud; N: Int): TLoud;\nvar %s;\nbegin %s end;\n",
			i, strings.Join(locals, "; "), expandOwners(random, i, "{Start}; {Body}"))
		fmt.Fprintf(&calls, "Reset(); try F%d(%s, N) except Note(-1) end; Show();\n", i, expandOwners(random, i, "{Arguments}"))
	}
	return fmt.Sprintf("%sbegin for var N := ParamCount() to 3 do begin\n%send end.\n", &routines, &calls)
}

// TestRandomOwners compares optimised counting with the plain counting of -O0: in when each object dies,
// and in what cycles leak. The model of tools/randprog does not know when objects die.
func TestRandomOwners(t *testing.T) {
	t.Parallel()
	frame, err := os.ReadFile("testdata/owners.pas")
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "owners.pas")
	for seed := range *ownerPrograms {
		rest := randomOwners(seed)
		if err := os.WriteFile(path, []byte(string(frame)+rest), 0o666); err != nil {
			t.Fatal(err)
		}
		var results [2]string
		for i, s := range setups[:2] {
			state, output, errors := s.run(t, s.compile(t, path, build.Executable, s.options()).Output, nil)
			if results[i] = fmt.Sprintf("%s%s%s", output, errors, state); state.ExitCode() != 0 && state.ExitCode() != 1 {
				t.Fatalf("seed %d, %s: %s: %.500s\n%s", seed, s.name, state, errors, rest)
			}
		}
		if diff := cmp.Diff(results[1], results[0]); diff != "" {
			t.Fatalf("seed %d (-O0, +optimised):\n%.1000s\n%s", seed, diff, rest)
		}
	}
}
