package source_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"blaise/compiler/source"
)

func TestNames(t *testing.T) {
	a, b := source.Intern("Total"), source.Intern("TOTAL")
	if a == b || a != source.Intern("Total") || a.Key() != b.Key() || a.Key().String() != "total" || !source.Intern("").IsZero() {
		t.Error(a, b, a.Key(), b.Key())
	}
}

func TestPositionsSaturate(t *testing.T) {
	if p := source.MakePos(3, 7, 1<<30); p.File() != 3 || p.Line() != 7 || p >= source.MakePos(3, 8, 1) {
		t.Error(p.File(), p.Line(), p.Column())
	}
}

func TestLargeFileIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "large.pas")
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, source.MaxFileSize+1)); err != nil {
		t.Fatal(err)
	}
	if _, err := source.ReadFile(path); !errors.Is(err, source.ErrTooLarge) {
		t.Error(err)
	}
}
