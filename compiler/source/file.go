package source

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileSize is the most bytes that a source, included or embedded file may have.
const MaxFileSize = 256 << 20

// The reasons for which a file is refused.
var (
	ErrTooLarge = errors.New("the file is larger than the limit of 256 MiB")
	ErrBinary   = errors.New("this is a binary file, not source text; if it is text, save it as UTF-8")
)

// FileID stands for a path, for the life of the process. Zero is no file.
type FileID uint16

type file struct {
	path   string
	loaded bool
	text   string
	starts []int32 // the offset of each line, found when one is first asked for
}

var files struct {
	sync.Mutex
	byPath map[string]FileID
	list   []*file
}

// FileFor returns the id of a path, which is how diagnostics will spell it. Unless SetText is
// called, the text is read from disk when a line of it is first wanted. Paths after the first
// 65,535 get the zero id.
func FileFor(path string) FileID {
	files.Lock()
	defer files.Unlock()
	id, known := files.byPath[path]
	if !known && len(files.list) < math.MaxUint16 {
		if files.byPath == nil {
			files.byPath = make(map[string]FileID)
		}
		files.list = append(files.list, &file{path: path})
		id = FileID(len(files.list))
		files.byPath[path] = id
	}
	return id
}

// entry needs the lock.
func (id FileID) entry() *file {
	if id == 0 || int(id) > len(files.list) {
		return &file{loaded: true}
	}
	return files.list[id-1]
}

// Path returns the file's path, or "" for no file.
func (id FileID) Path() string {
	files.Lock()
	defer files.Unlock()
	return id.entry().path
}

// SetText gives the file its decoded text, in place of any that it had.
func (id FileID) SetText(text string) {
	files.Lock()
	defer files.Unlock()
	f := id.entry()
	f.loaded, f.text, f.starts = true, text, nil
}

// Text returns the file's decoded text, or "" if that cannot be had.
func (id FileID) Text() string {
	files.Lock()
	defer files.Unlock()
	return id.entry().load()
}

func (f *file) load() string {
	if !f.loaded {
		f.loaded = true
		f.text, _ = ReadText(f.path)
	}
	return f.text
}

// Line returns a 1-based line without its line break, and whether the file has that line.
func (id FileID) Line(line int) (string, bool) {
	files.Lock()
	defer files.Unlock()
	f := id.entry()
	text := f.load()
	if f.starts == nil && text != "" {
		f.starts = append(f.starts, 0)
		for i := range len(text) {
			if text[i] == '\n' {
				f.starts = append(f.starts, int32(i+1))
			}
		}
	}
	if line < 1 || line > len(f.starts) {
		return "", false
	}
	text, _, _ = strings.Cut(text[f.starts[line-1]:], "\n")
	return strings.TrimSuffix(text, "\r"), true
}

// ReadFile is os.ReadFile for files of at most MaxFileSize.
func ReadFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	var data bytes.Buffer
	if info.Size() <= MaxFileSize {
		data.Grow(int(info.Size()) + bytes.MinRead)
		// A pipe or a device has no size to go by.
		if _, err := data.ReadFrom(io.LimitReader(f, MaxFileSize+1)); err != nil {
			return nil, err
		}
	}
	if info.Size() > MaxFileSize || data.Len() > MaxFileSize {
		return nil, &fs.PathError{Op: "read", Path: path, Err: ErrTooLarge}
	}
	return data.Bytes(), nil
}

// ReadText reads and decodes a file.
func ReadText(path string) (string, error) {
	data, err := ReadFile(path)
	if err != nil {
		return "", err
	}
	return Decode(data)
}

// Decode turns a file's bytes into text. A byte-order mark selects UTF-8 or UTF-16; without one
// the bytes are kept as they are.
func Decode(data []byte) (string, error) {
	if len(data) > MaxFileSize {
		return "", ErrTooLarge
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return "", err
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return "", ErrBinary
	}
	return string(data), nil
}

// Encode undoes Decode: it returns text with the byte-order mark, and in the encoding, of an earlier file.
func Encode(text, earlier []byte) ([]byte, error) {
	switch {
	case bytes.HasPrefix(earlier, []byte("\xFF\xFE")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(text)
	case bytes.HasPrefix(earlier, []byte("\xFE\xFF")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().Bytes(text)
	case bytes.HasPrefix(earlier, []byte("\uFEFF")):
		return append([]byte("\uFEFF"), text...), nil
	}
	return text, nil
}
