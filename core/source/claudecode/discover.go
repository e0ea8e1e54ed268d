package claudecode

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"memtend/core/home"
	"memtend/core/textfile"
)

const (
	maxTranscriptHead = 1 << 20
	maxTranscripts    = 40
)

// Home is one folder under Claude Code's projects.
type Home struct {
	Folder string
	// Dir is the directory that it was made for, which may be gone. It is empty when nothing on this machine says.
	Dir string
}

// Homes lists the folders under Claude Code's projects. A slug cannot be
// reversed, so each directory comes from a transcript, ~/.claude.json or the
// file system, and is confirmed by slugging it again.
func (in *Installation) Homes() []Home {
	folders, _ := os.ReadDir(in.ProjectsDir())
	cached := home.Sealed{Path: home.ClaudeDirectories.Path(in.env)}
	known, found := map[string]string{}, map[string]string{} // directory by slug
	home.ReadJSON(cached, &known)
	var homes []Home
	for _, folder := range folders {
		slug := folder.Name()
		if folder.Type().IsRegular() || slug[0] == '.' {
			continue
		}
		home := Home{Folder: filepath.Join(in.ProjectsDir(), slug), Dir: known[slug]}
		if home.Dir == "" {
			home.Dir = in.directoryOf(home.Folder)
		}
		if home.Dir != "" {
			found[slug] = home.Dir
		}
		homes = append(homes, home)
	}
	if !maps.Equal(known, found) {
		home.CacheJSON(cached, found)
	}
	return homes
}

func (in *Installation) directoryOf(folder string) string {
	if dirs := in.Claimants(folder); len(dirs) > 0 {
		return dirs[max(0, slices.IndexFunc(dirs, exists))]
	}
	root := filepath.VolumeName(in.env.Home) + string(filepath.Separator)
	return probe(root, filepath.Base(folder))
}

// Claimants returns the directories in which Claude Code was started and that
// have this folder's slug. More than one means that they share their memory.
func (in *Installation) Claimants(folder string) []string {
	slug := filepath.Base(folder)
	var dirs []string
	claim := func(dir string) {
		if dir = filepath.FromSlash(dir); HasSlug(dir, slug) && !textfile.HasPath(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	files, _ := os.ReadDir(folder)
	files = slices.DeleteFunc(files, func(file os.DirEntry) bool {
		return !file.Type().IsRegular() || !strings.HasSuffix(file.Name(), ".jsonl")
	})
	for _, file := range files[:min(len(files), maxTranscripts)] {
		claim(startedIn(filepath.Join(folder, file.Name())))
	}
	for dir := range in.state().Projects {
		claim(dir)
	}
	slices.Sort(dirs)
	return dirs
}

// HasSlug reports whether Claude Code may have named a folder so for a directory, however that was spelled.
func HasSlug(dir, slug string) bool { return textfile.HasPath(slugsOf(dir), slug) }

// slugsOf has two slugs on macOS for a name whose accents or kana are stored in parts.
func slugsOf(dir string) []string {
	if composed := norm.NFC.String(dir); composed != dir && textfile.SamePath(composed, dir) {
		return []string{Slug(composed), Slug(dir)}
	}
	return []string{Slug(dir)}
}

// folderOf is a directory's folder under Claude Code's projects.
func (in *Installation) folderOf(dir string) (folder string) {
	slugs := slugsOf(dir)
	for _, slug := range slugs {
		folder = filepath.Join(in.ProjectsDir(), slug)
		if len(slugs) > 1 && textfile.Exists(folder) {
			break
		}
	}
	return folder
}

// startedIn returns a transcript's first working directory; later ones follow a shell's cd.
func startedIn(transcript string) string {
	file, err := os.Open(transcript)
	if err != nil {
		return ""
	}
	defer file.Close()
	lines := bufio.NewScanner(io.LimitReader(file, maxTranscriptHead))
	lines.Buffer(nil, maxTranscriptHead)
	for lines.Scan() {
		var record struct {
			Dir string `json:"cwd"`
		}
		if bytes.Contains(lines.Bytes(), []byte(`"cwd"`)) &&
			json.Unmarshal(lines.Bytes(), &record) == nil && record.Dir != "" {
			return record.Dir
		}
	}
	return ""
}

// probe walks down from dir along the directories whose slugs start this one.
func probe(dir, slug string) string {
	leadsOn := func(start string) bool { return strings.HasPrefix(textfile.PathKey(slug), textfile.PathKey(start)+"-") }
	children, _ := os.ReadDir(dir)
	for _, child := range children {
		path := filepath.Join(dir, child.Name())
		switch {
		case !child.IsDir():
		case HasSlug(path, slug):
			return path
		case slices.ContainsFunc(slugsOf(path), leadsOn):
			if found := probe(path, slug); found != "" {
				return found
			}
		}
	}
	return ""
}
