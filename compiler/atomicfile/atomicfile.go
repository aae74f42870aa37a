// Package atomicfile writes files that appear whole or not at all.
package atomicfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
)

// TempPrefix starts the name of a file that is being written. Only a killed process leaves one.
const TempPrefix = ".blaise-tmp-"

// busy is held for reading while there are temporary files.
var busy sync.RWMutex

// Hold makes Stop wait until release is called. The holder must not call Write meanwhile.
func Hold() (release func()) {
	busy.RLock()
	return busy.RUnlock
}

// Stop waits for the writes under way and blocks all later ones, so that the process can exit
// without leaving a temporary file.
func Stop() { busy.Lock() }

// Write replaces the file at path. An error gives the cause alone, and the old file is then intact.
func Write(path string, data []byte, mode fs.FileMode) error {
	defer Hold()()
	temp := filepath.Join(filepath.Dir(path), fmt.Sprintf("%s%016x", TempPrefix, rand.Uint64()))
	f, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return Cause(err)
	}
	_, err = f.Write(data)
	if err = cmp.Or(err, f.Close()); err == nil {
		err = os.Rename(temp, path)
	}
	if err != nil {
		os.Remove(temp)
	}
	return Cause(err)
}

// Cause strips the operation and the path from a file's error.
func Cause(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	if failure, ok := errors.AsType[*os.LinkError](err); ok {
		return failure.Err
	}
	return err
}
