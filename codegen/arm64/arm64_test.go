package arm64

import (
	"testing"

	"blaise/codegen/backendtest"
	"blaise/codegen/native"
	"blaise/codegen/obj"
)

var encoding = backendtest.Native(obj.ARM64, Target, native.Options{})

func TestRandomRoutines(t *testing.T) { backendtest.RandomRoutines(t, encoding, 40) }

func TestRandomRoutinesUnoptimised(t *testing.T) {
	backendtest.RandomRoutines(t, backendtest.Native(obj.ARM64, Target, native.Options{Debug: true, Fast: true}), 10)
}

func TestRandomSignatures(t *testing.T) { backendtest.RandomSignatures(t, encoding, 100) }

func TestSyntaxes(t *testing.T) {
	for _, syntax := range native.Syntaxes(Target) {
		t.Run(syntax, func(t *testing.T) {
			backend := backendtest.Assembled(obj.ARM64, Target, syntax)
			backendtest.RandomRoutines(t, backend, 3)
			backendtest.RandomSignatures(t, backend, 10)
		})
	}
}
