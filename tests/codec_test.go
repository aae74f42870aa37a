package tests

import (
	"math/rand/v2"
	"path/filepath"
	"testing"

	"blaise/compiler/diag"
	"blaise/compiler/source"
	"blaise/compiler/syntax"
	"blaise/compiler/wire"
	"blaise/gen/ast"
	"blaise/gen/bif"
	"blaise/gen/randast"
)

func encode(m *ast.Module) wire.Chunk {
	var w wire.Writer
	bif.EncodeModule(&w, m)
	return w.Finish()
}

func decode(chunk wire.Chunk) (*ast.Module, error) {
	var r wire.Reader
	r.Reset(chunk)
	m := bif.DecodeModule(&r, new(ast.Arena))
	return m, r.Err()
}

func checkRoundTrip(t *testing.T, name string, m *ast.Module) {
	t.Helper()
	decoded, err := decode(encode(m))
	if err != nil || !ast.Equal(m, decoded) {
		t.Errorf("%s does not survive encoding and decoding: %v", name, err)
	}
	if !ast.Equal(m, ast.Clone(new(ast.Arena), m)) {
		t.Errorf("%s does not survive cloning", name)
	}
}

func randomModule(seed uint64, depth int) *ast.Module {
	files := []source.FileID{source.FileFor("unit.pas"), source.FileFor("included.inc")}
	g := randast.Generator{Rand: rand.New(rand.NewPCG(seed, 0)), Files: files}
	return g.NewModule(depth)
}

func TestSourcesRoundTrip(t *testing.T) {
	for _, folder := range filepath.SplitList(*caseFolders + ":bench:../lib") {
		for _, c := range findSources(t, folder) {
			checkRoundTrip(t, c.path, syntax.Parse(c.path, readFile(t, c.path), syntax.Options{}, new(diag.List)))
		}
	}
}

func TestRandomTreesRoundTrip(t *testing.T) {
	previous := randomModule(0, 8)
	for seed := uint64(1); seed <= 300; seed++ {
		m := randomModule(seed, 8)
		checkRoundTrip(t, "a random tree", m)
		if ast.Equal(m, previous) {
			t.Fatalf("the trees of seeds %d and %d are equal", seed-1, seed)
		}
		previous = m
	}
}

func TestTruncatedTreesAreRefused(t *testing.T) {
	whole := encode(randomModule(1, 5))
	for size := range len(whole.Shape) {
		if _, err := decode(wire.Chunk{Shape: whole.Shape[:size], Positions: whole.Positions, Origins: whole.Origins}); err == nil {
			t.Fatalf("the first %d of %d bytes were accepted", size, len(whole.Shape))
		}
	}
}

// FuzzDecode wants an error, or else a whole tree: one that can be encoded again.
func FuzzDecode(f *testing.F) {
	for seed := range uint64(8) {
		chunk := encode(randomModule(seed, 4))
		f.Add(chunk.Shape, chunk.Positions)
	}
	origins := []wire.Origin{{File: 1, Line: 5000}, {File: 2, Line: 5000}}
	f.Fuzz(func(t *testing.T, shape, positions []byte) {
		if m, err := decode(wire.Chunk{Shape: shape, Positions: positions, Origins: origins}); err == nil {
			checkRoundTrip(t, "a decoded tree", m)
		}
	})
}
