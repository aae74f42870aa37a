// Package cache keeps files under the hashes of their inputs. It takes no locks: entries are
// replaced whole, and a reader checks what it gets. Every failure is only a miss.
package cache

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"blaise/compiler/atomicfile"
)

// DefaultLimit is the size, in bytes, that a cache trims itself to.
const DefaultLimit = 1 << 30

const (
	// An entry's date says when it was last used, to within touchAfter.
	touchAfter = time.Hour
	maxAge     = 30 * 24 * time.Hour
	// A temporary file this old belongs to a build that was killed.
	maxTempAge = time.Hour
	// The cache is trimmed daily, and after about this share of its limit has been written.
	trimEvery = 24 * time.Hour
	trimShare = 16

	entrySuffix = ".unit"
	stampName   = "trimmed"
)

// Key names an entry.
type Key [sha256.Size]byte

// Cache is a folder of entries. A nil Cache keeps nothing.
type Cache struct {
	folder  string
	limit   int64
	written atomic.Int64
}

// Open returns the cache under root, which need not exist yet.
func Open(root string, limit int64) *Cache {
	return &Cache{folder: filepath.Join(root, "units"), limit: limit}
}

func (c *Cache) path(key Key) string {
	return filepath.Join(c.folder, hex.EncodeToString(key[:])+entrySuffix)
}

// Get returns an entry, which may be damaged, or nil.
func (c *Cache) Get(key Key) []byte {
	if c == nil {
		return nil
	}
	f, err := os.Open(c.path(key))
	if err != nil {
		return nil
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil || info.Size() > max(c.limit, DefaultLimit) {
		return nil
	}
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(f, data); err != nil {
		return nil
	}
	if now := time.Now(); now.Sub(info.ModTime()) > touchAfter {
		_ = os.Chtimes(f.Name(), now, now)
	}
	return data
}

// Put stores an entry if it can.
func (c *Cache) Put(key Key, data []byte) {
	if c == nil {
		return
	}
	err := atomicfile.Write(c.path(key), data, 0o666)
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(c.folder, 0o777) == nil {
		err = atomicfile.Write(c.path(key), data, 0o666)
	}
	if err == nil {
		c.written.Add(int64(len(data)))
	}
}

// Trim removes the entries that were used longest ago, if it is time to. Processes share no count
// of what they wrote, so each trims with a chance in proportion to its own part.
func (c *Cache) Trim() {
	if c == nil {
		return
	}
	written := c.written.Swap(0)
	if written == 0 {
		return
	}
	stamp := filepath.Join(c.folder, stampName)
	if info, err := os.Stat(stamp); err == nil && time.Since(info.ModTime()) < trimEvery && rand.Int64N(c.limit/trimShare+1) >= written {
		return
	}
	_ = os.WriteFile(stamp, nil, 0o666)
	files, _ := c.files()
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var size int64
	for _, file := range files {
		size += file.Size()
		stale := size > c.limit || time.Since(file.ModTime()) > maxAge
		if isTemporary(file.Name()) {
			stale = time.Since(file.ModTime()) > maxTempAge
		}
		if stale {
			os.Remove(filepath.Join(c.folder, file.Name()))
		}
	}
}

// Clean removes every entry, and nothing else that the folder may hold. It returns the bytes freed.
func (c *Cache) Clean() (int64, error) {
	if c == nil {
		return 0, nil
	}
	files, err := c.files()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, err
	}
	var freed int64
	for _, file := range files {
		if err := os.Remove(filepath.Join(c.folder, file.Name())); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return freed, err
		}
		freed += file.Size()
	}
	os.Remove(filepath.Join(c.folder, stampName))
	os.Remove(c.folder)
	return freed, nil
}

// files lists the entries and temporary files.
func (c *Cache) files() ([]fs.FileInfo, error) {
	entries, err := os.ReadDir(c.folder)
	var files []fs.FileInfo
	for _, entry := range entries {
		if name := entry.Name(); isEntry(name) || isTemporary(name) {
			if info, err := entry.Info(); err == nil {
				files = append(files, info)
			}
		}
	}
	return files, err
}

func isEntry(name string) bool {
	return len(name) == 2*len(Key{})+len(entrySuffix) && strings.HasSuffix(name, entrySuffix)
}

func isTemporary(name string) bool { return strings.HasPrefix(name, atomicfile.TempPrefix) }
