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
	temp, err := writeBeside(path, data, mode)
	if err == nil {
		if err = os.Rename(temp, path); err != nil {
			os.Remove(temp)
		}
	}
	return Cause(err)
}

// Rewrite changes a file's contents from old to data in place, so that it keeps its owner, permissions
// and other names. The old contents are put back after an error, and stay beside it after a kill.
func Rewrite(path string, old, data []byte) error {
	defer Hold()()
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return Cause(err)
	}
	defer f.Close()
	backup, err := writeBeside(path, old, 0o600)
	if err != nil {
		return Cause(err)
	}
	if err = overwrite(f, data); err != nil && overwrite(f, old) != nil {
		return fmt.Errorf("%w; its text is now in %s", Cause(err), backup)
	}
	os.Remove(backup)
	return Cause(err)
}

func overwrite(f *os.File, data []byte) error {
	if _, err := f.WriteAt(data, 0); err != nil {
		return err
	}
	return f.Truncate(int64(len(data)))
}

// writeBeside makes a temporary file in path's folder, unless it fails.
func writeBeside(path string, data []byte, mode fs.FileMode) (string, error) {
	temp := filepath.Join(filepath.Dir(path), fmt.Sprintf("%s%016x", TempPrefix, rand.Uint64()))
	f, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return "", err
	}
	_, err = f.Write(data)
	if err = cmp.Or(err, f.Close()); err != nil {
		os.Remove(temp)
	}
	return temp, err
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
