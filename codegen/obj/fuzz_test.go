package obj_test

import (
	"bytes"
	"testing"

	"blaise/codegen/link"
	"blaise/codegen/obj"
)

// FuzzObject mends the checksums, so that the damage reaches the decoder and the linker.
func FuzzObject(f *testing.F) {
	f.Add(obj.Sample(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		data = bytes.Clone(data)
		if obj.Seal(data) != nil {
			return
		}
		file, err := obj.Open(data)
		if err != nil {
			return
		}
		_, _ = file.Section(".blaise.bif")
		unit, err := file.Unit()
		if err != nil {
			return
		}
		options := link.Options{Arch: unit.Arch}
		for _, join := range []func([]*obj.Unit, link.Options) ([]byte, error){link.Executable, link.CObject} {
			if out, _ := join([]*obj.Unit{unit}, options); len(out) > 1000*len(data) {
				t.Errorf("an object of %d bytes made a program of %d", len(data), len(out))
			}
		}
	})
}
