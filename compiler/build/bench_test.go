package build

import (
	"flag"
	"testing"
)

var benchProgram = flag.String("program", "../../tests/bench/vm.pas", "the `program` that BenchmarkBuild compiles")

// BenchmarkBuild compiles with no cache, so that -cpuprofile and -memprofile show the whole compiler.
func BenchmarkBuild(b *testing.B) {
	for name, flags := range map[string]Flags{"optimised": {}, "O0": {NoOptimise: true}} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if result := Build(b.Context(), *benchProgram, Executable, Options{Flags: flags}); result.Failed() {
					b.Fatal(result.Diagnostics.String())
				}
			}
		})
	}
}
