package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// numbered repeats a text, with each # replaced by the numbers from 1 and each ? by those from 0.
func numbered(count int, text string) string {
	var all strings.Builder
	for i := range count {
		all.WriteString(strings.ReplaceAll(strings.ReplaceAll(text, "#", fmt.Sprint(i+1)), "?", fmt.Sprint(i)))
	}
	return all.String()
}

func nested(count int, open, core, close string) string {
	return strings.Repeat(open, count) + core + strings.Repeat(close, count)
}

func TestLimitsAreRefused(t *testing.T) {
	for _, c := range []struct{ name, text, message string }{
		{"brackets", "begin WriteLn(" + nested(100000, "(", "1", ")") + ")", "nested more than 2000"},
		{"blocks", "begin " + nested(100000, "begin ", "", " end"), "nested more than 2000"},
		{"routines", nested(100000, "procedure P; ", "", "begin end; ") + "begin", "nested more than 2000"},
		{"selectors", "type T = class F: T end; var X: T; begin X := X" + strings.Repeat(".F", 1000000), "nested more than 2000"},
		{"generic routines", "procedure P<T>(X: T); begin P(Some(X)) end; begin P(1)", "200"},
		{"generic types", "type T<A> = record F: T<T<A>> end; var X: T<Byte>; begin WriteLn(SizeOf(X))", "200"},
		{"doubling generics", "type T<A, B> = record end; procedure P<A>; begin P<T<A, A>>() end; begin P<Byte>()", "200"},
		{"branching generics", "type T<A> = record end; U<A> = record end; procedure P<A>; begin P<T<A>>(); P<U<A>>() end; begin P<Byte>()", "200"},
		{"constant generics", "procedure P<const N: Integer>; begin P<N + 1>() end; begin P<0>()", "200"},
		{"inclusion", "{$I large.pas}{$I large.pas} begin", "200"},
		{"array", "var A: array[0..1 shl 31] of Byte; begin A[0] := 1", "2 GiB"},
		{"wrapping array", "var A: array[0..1 shl 30, 0..1 shl 30, 0..1 shl 30] of Int64; begin A[0, 0, 0] := 1", "2 GiB"},
		{"record", "type T = record A, B, C: array[0..1 shl 30] of Byte end; begin WriteLn(SizeOf(T))", "2 GiB"},
		{"static data", "var A, B, C: array[0..1 shl 30] of Byte; begin ReadLn(A[0], B[0], C[0])", "2 GiB"},
		{"frame", "procedure P; var A, B, C: array[0..1 shl 30] of Byte; begin ReadLn(A[0], B[0], C[0]) end; begin P()", "2 GiB"},
		{"doubling constants", "const S0 = 'ab'; " + numbered(60, "S# = S? + S?; ") + "begin WriteLn(S60)", "iB"},
		{"embedded file", "const S = {$EMBEDSTR 'huge'}; begin", "256 MiB"},
	} {
		t.Run(c.name, func(t *testing.T) {
			folder := t.TempDir()
			writeZeros(t, filepath.Join(folder, "huge"), 256<<20+1)
			result := buildText(t, filepath.Join(folder, "large.pas"), "program Large; "+c.text+" end.", optimised.options())
			if report := result.Diagnostics.String(); !result.Failed() || !strings.Contains(report, c.message) || strings.Contains(report, "internal") || len(report) > 1<<16 {
				t.Errorf("want an error about %q, but got %d bytes:\n%.1000s", c.message, len(report), report)
			}
		})
	}
}

func writeZeros(t testing.TB, path string, size int) {
	if err := os.WriteFile(path, nil, 0o666); err != nil {
		t.Fatal(err)
	}
	if err := os.Truncate(path, int64(size)); err != nil {
		t.Fatal(err)
	}
}

// largeProgram prints its size.
type largeProgram struct {
	name string
	size int
	text func(size int) string
}

// countingRoutine has N start as zero, though the compiler cannot know that.
func countingRoutine(format string, args ...any) string {
	return "procedure P(N: Int64); var S: string; A: array of Int64; begin " + fmt.Sprintf(format, args...) + "; WriteLn(N) end; begin P(ParamCount())"
}

var largePrograms = []largeProgram{
	{"sum", 100000, func(n int) string { return countingRoutine("Inc(N); N := 0%s", strings.Repeat(" + N", n)) }},
	{"literals joined", 100000, func(n int) string { return countingRoutine("N := Length(''%s)", strings.Repeat(" + 'a'", n)) }},
	{"strings joined", 100000, func(n int) string {
		return countingRoutine("S := IntToStr(N); N := Length(S%s)", strings.Repeat(" + S", n-1))
	}},
	{"calls joined", 10000, func(n int) string { return countingRoutine("N := Length(''%s)", strings.Repeat(" + IntToStr(N)", n)) }},
	{"else if", 100000, func(n int) string {
		return countingRoutine("Inc(N, %d); %sN := 0", n-1, numbered(n, "if N = ? then N := # else "))
	}},
	{"else if ordered", 100000, func(n int) string {
		return countingRoutine("Inc(N, %d); %sN := 0", n-1, numbered(n, "if N < # then N := # else "))
	}},
	{"or", 10000, func(n int) string {
		return countingRoutine("if (N = 0)%s then N := %d", numbered(n, " or (N * N = #)"), n)
	}},
	{"case", 10000, func(n int) string { return countingRoutine("case N + %d of %s end", n-1, numbered(n, "?: N := #; ")) }},
	{"string case", 10000, func(n int) string {
		return countingRoutine("case IntToStr(N + %d) of %s end", n-1, numbered(n, "'?': N := #; "))
	}},
	{"elements", 50000, func(n int) string {
		return countingRoutine("SetLength(A, N + %d); %sN := A[%d]", n+1, numbered(n, "A[#] := A[N + ?] + 1; "), n)
	}},
	{"branches", 50000, func(n int) string { return countingRoutine("%s", numbered(n, "if N * 2 < # * 2 then Inc(N); ")) }},
	{"appends", 50000, func(n int) string {
		return countingRoutine("%sN := Length(S)", strings.Repeat("S := S + IntToStr(N); ", n))
	}},
	{"loops", 10000, func(n int) string {
		return countingRoutine("SetLength(A, N + 1); %sN := A[0]", strings.Repeat("for var I := 0 to N do Inc(A[I]); ", n))
	}},
	{"handlers", 10000, func(n int) string {
		return countingRoutine("%s", strings.Repeat("try N := N div N * N + 1 except N := 1 end; ", n))
	}},
	{"string variables", 5000, func(n int) string {
		return countingRoutine("%s", numbered(n, "var S# := IntToStr(N); N := StrToInt(S#) + 1; "))
	}},
	{"constants", 50000, func(n int) string {
		return "const " + numbered(n, "C? = C# + 1; ") + fmt.Sprintf("C%d = 0; begin WriteLn(C0)", n)
	}},
	{"call chain", 20000, func(n int) string {
		return "function F0(N: Int64): Int64; begin Result := N end; " +
			numbered(n, "function F#(N: Int64): Int64; begin Result := F?(N) + 1 end; ") + fmt.Sprintf("begin WriteLn(F%d(ParamCount()))", n)
	}},
	{"embedded file", 20 << 20, func(int) string {
		return "const Data: array of Byte = {$EMBED 'zeros'}; begin WriteLn(Length(Data) + Data[ParamCount()])"
	}},
}

func (p largeProgram) compile(t testing.TB, size int) []byte {
	folder := t.TempDir()
	writeZeros(t, filepath.Join(folder, "zeros"), size)
	options := optimised.options()
	options.Verify = false
	result := buildText(t, filepath.Join(folder, "large.pas"), "program Large; "+p.text(size)+" end.", options)
	if result.Failed() {
		t.Fatalf("%.2000s", result.Diagnostics.String())
	}
	return result.Output
}

func TestLargePrograms(t *testing.T) {
	for _, p := range largePrograms {
		t.Run(p.name, func(t *testing.T) {
			if _, output, errors := optimised.run(t, p.compile(t, p.size), nil); string(output) != fmt.Sprintln(p.size) || len(errors) > 0 {
				t.Errorf("printed %q and %q, want %d", output, errors, p.size)
			}
		})
	}
}

// BenchmarkGrowth reports the time for each program over that for a quarter of it: 4 if it is in proportion.
func BenchmarkGrowth(b *testing.B) {
	for _, p := range largePrograms {
		b.Run(p.name, func(b *testing.B) {
			p.compile(b, 1)
			start := time.Now()
			p.compile(b, p.size/4)
			quarter := time.Since(start)
			for b.Loop() {
				p.compile(b, p.size)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(quarter), "growth")
		})
	}
}
