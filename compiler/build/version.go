package build

import (
	"crypto/rand"
	"crypto/sha256"
	"debug/elf"
	"fmt"
	"os"
	"sync"

	"blaise/compiler/iface"
)

// Version identifies this compiler, with its library, to the objects that it writes.
var Version = sync.OnceValue(func() iface.Version {
	return iface.Current(fmt.Sprintf("%.8x", sha256.Sum256(identity())))
})

// identity returns bytes that differ between any two builds of the compiler. Go's build id is a hash
// of the executable, and is far quicker to read than all of it.
func identity() []byte {
	// Unlike its path, this is still the running file after an upgrade has replaced it.
	if self, err := elf.Open("/proc/self/exe"); err == nil {
		defer self.Close()
		const emptyNote = 16
		if note := self.Section(".note.go.buildid"); note != nil && note.Size > emptyNote {
			if id, err := note.Data(); err == nil {
				return id
			}
		}
	}
	path, _ := os.Executable()
	if whole, err := os.ReadFile(path); err == nil {
		return whole
	}
	// A compiler that cannot tell what it is must trust no object.
	return []byte(rand.Text())
}
