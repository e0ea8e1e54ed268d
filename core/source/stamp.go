package source

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"memtend/core/memory"
	"memtend/core/textfile"
)

const (
	// A second write within the file system's clock tick would leave a stamp the same.
	clockTick = 2 * time.Second
	maxDepth  = 8
)

// Stamp sums up the names, sizes and change times of some files. The zero value is ready to use.
type Stamp struct {
	sum    uint64
	newest int64
}

// facts is what one stat says. Changed is the inode's change time where the
// system has one, since edits may keep a file's size and mtime.
type facts struct {
	kind                    fs.FileMode
	size, modified, changed int64
}

// Add includes one file, or its absence.
func (s *Stamp) Add(path string) {
	found, _ := stat(path)
	s.add(path, found)
}

// AddText includes something other than a file on which a reading depends.
func (s *Stamp) AddText(text string) { s.add(text, facts{}) }

// Join includes another folder's stamp.
func (s *Stamp) Join(name string, other Stamp) {
	s.add(name, facts{size: int64(other.sum), changed: other.newest})
}

func (s *Stamp) add(name string, found facts) {
	const prime = 1099511628211
	hash := uint64(14695981039346656037)
	for i := range len(name) {
		hash = (hash ^ uint64(name[i])) * prime
	}
	for _, number := range []int64{found.size, found.modified, found.changed} {
		hash = (hash ^ hash>>32 ^ uint64(number)) * prime
	}
	s.sum += hash ^ hash>>29
	s.newest = max(s.newest, found.changed)
}

func (s Stamp) String() string { return strconv.FormatUint(s.sum, 16) }

// Settled reports whether any further write is sure to change the stamp.
func (s Stamp) Settled() bool { return time.Since(time.Unix(0, s.newest)).Abs() > clockTick }

// Listing is the files under a folder.
type Listing struct {
	Files    []string // relative, with forward slashes, in no order
	Folders  []string // absolute, the top one first
	Stamp    Stamp
	Warnings []memory.Warning

	withHidden bool
}

// List finds the files under dir whose names end in suffix, in any letter case.
// It follows links, and leaves out dot files and the top-level folders in skip.
func List(dir, suffix string, skip ...string) Listing {
	var listing Listing
	listing.walk(dir, "", suffix, skip, nil)
	return listing
}

// ListAll finds every file under dir, dot files too. Only git's own folders are left out.
func ListAll(dir string) Listing {
	listing := Listing{withHidden: true}
	listing.walk(dir, "", "", nil, nil)
	return listing
}

func (l *Listing) walk(dir, prefix, suffix string, skip []string, above []fs.FileInfo) {
	folder, err := openFolder(dir)
	if err != nil {
		if !absent(err) {
			l.Warnings = append(l.Warnings, textfile.Warn(dir, err))
		}
		return
	}
	defer folder.Close()
	self, err := folder.Stat()
	if err != nil || slices.ContainsFunc(above, func(other fs.FileInfo) bool { return os.SameFile(self, other) }) {
		return // a link back to a folder that is being listed
	}
	if len(above) > maxDepth {
		l.Warnings = append(l.Warnings,
			memory.Warning{Path: dir, Problem: "more than 8 folders deep; move its files up"})
		return
	}
	names, err := folder.Readdirnames(-1)
	if err != nil {
		l.Warnings = append(l.Warnings, textfile.Warn(dir, err))
	}
	l.Folders = append(l.Folders, dir)
	l.Files = slices.Grow(l.Files, len(names))
	for _, name := range names {
		if name[0] == '.' && (!l.withHidden || name == ".git") {
			continue
		}
		wanted := len(name) > len(suffix) && strings.EqualFold(name[len(name)-len(suffix):], suffix)
		switch found, _ := statIn(folder, name); {
		case found.kind.IsDir():
			if !slices.Contains(skip, name) {
				l.walk(filepath.Join(dir, name), prefix+name+"/", suffix, nil, append(above, self))
			}
		case wanted: // reading it says what is wrong with a broken link or a pipe
			l.Files = append(l.Files, prefix+name)
			l.Stamp.add(prefix+name, found)
		}
	}
}
