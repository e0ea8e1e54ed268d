package gitfacts

import (
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// deletion is a commit's deleting the files at or under one path.
type deletion struct {
	commit commit
	path   string
	files  []string
}

func (in *inquiry) answerPaths(questions []Question, facts Facts) {
	absent := map[string]bool{}
	for _, q := range questions {
		switch {
		case !filepath.IsLocal(q.Name):
		case onDisk(in.top(), q.Name):
			facts[q] = Answer{State: Present, File: q.Name}
		default:
			absent[q.Name] = true
		}
	}
	if in.head == "" {
		return
	}
	for _, f := range in.files {
		for start, end := range stretches(f.Path) {
			q := Question{Kind: Path, Name: f.Path[start:end]}
			if absent[q.Name] && (start == 0 || facts[q].State == Unknown) {
				facts[q] = Answer{State: Present, File: f.Path[:end]}
			}
		}
	}
	deletions := in.deletions(absent)
	var lacking []Question
	for _, q := range questions {
		if !absent[q.Name] || facts[q].State == Present {
			continue
		}
		if answer := in.fate(q.Name, deletions[q.Name]); answer.State != Unknown {
			facts[q], lacking = answer, append(lacking, q)
		}
	}
	in.forgetIgnored(lacking, facts)
	in.forgetMadeByCode(lacking, facts)
}

var sourceEndings = strings.Fields(`.astro .bash .c .cc .cjs .cpp .cs .css .dart .ex .go .h .hpp .java .js .jsx .kt .lua
	.mjs .php .proto .ps1 .py .razor .rb .rs .scala .scss .sh .sql .svelte .swift .tf .ts .tsx .vue .zig`)

// IsSource is true of a file of code. One of any other kind may be made by a program, under a name that many use.
func IsSource(name string) bool { return slices.Contains(sourceEndings, path.Ext(name)) }

func isData(name string) bool { return path.Ext(name) != "" && !IsSource(name) }

// forgetMadeByCode takes back the answers about data files that the code still names. If no
// committed file has that name, the code makes it when it runs.
func (in *inquiry) forgetMadeByCode(questions []Question, facts Facts) {
	questions = slices.DeleteFunc(questions, func(q Question) bool {
		namesake := func(f file) bool { return path.Base(f.Path) == path.Base(q.Name) }
		return facts[q].State == Unknown || facts[q].Successor != "" || !isData(q.Name) ||
			slices.ContainsFunc(in.files, namesake)
	})
	if len(questions) == 0 {
		return
	}
	in.readCode()
	for _, q := range questions {
		named := termOf(opens, path.Base(q.Name))
		if slices.ContainsFunc(in.files, func(f file) bool { return in.known.Terms[f].has(named) }) {
			delete(facts, q)
		}
	}
}

func onDisk(top, name string) bool {
	_, err := os.Lstat(filepath.Join(top, name))
	return err == nil
}

// deletions returns, for each name, the last deletion of each path that ends with it.
func (in *inquiry) deletions(names map[string]bool) map[string][]*deletion {
	found := map[string][]*deletion{}
	for c, changed := range in.history(mostCommits) {
		for _, file := range changed.Deleted {
			for start, end := range stretches(file) {
				name := file[start:end]
				if !names[name] {
					continue
				}
				switch at := slices.IndexFunc(found[name], func(d *deletion) bool { return d.path == file[:end] }); {
				case at < 0:
					found[name] = append(found[name], &deletion{c, file[:end], []string{file}})
				case found[name][at].commit.id == c.id:
					found[name][at].files = append(found[name][at].files, file)
				}
			}
		}
	}
	return found
}

// fate tells what became of a path that is not there. The end of a path counts only if one file ever had it.
func (in *inquiry) fate(name string, deletions []*deletion) Answer {
	if len(deletions) == 0 {
		return in.missing(name)
	}
	whole := slices.IndexFunc(deletions, func(d *deletion) bool { return d.path == name })
	d := deletions[max(whole, 0)]
	if whole < 0 && (len(deletions) > 1 || d.files[0] != d.path) || onDisk(in.top(), d.path) {
		return Answer{}
	}
	successor := strings.TrimPrefix(in.successor(d), strings.TrimSuffix(d.path, name))
	return Answer{State: Gone, Commit: d.commit.cited(), File: d.path, Successor: successor}
}

// successor is where a file, or most of a folder, went. It follows later renames, and exists today.
func (in *inquiry) successor(d *deletion) string {
	const mostRenames = 5
	for range mostRenames {
		renames, votes, next := in.renames(d.commit), map[string]int{}, ""
		for _, file := range d.files {
			folder, kept := strings.CutSuffix(renames[file], file[len(d.path):])
			if !kept {
				continue
			}
			votes[folder]++
			if 2*votes[folder] > len(d.files) {
				next = folder
			}
		}
		if next == "" || slices.ContainsFunc(in.files, func(f file) bool { return within(f.Path, next) }) {
			return next
		}
		later := in.deletions(map[string]bool{next: true})[next]
		at := slices.IndexFunc(later, func(d *deletion) bool { return d.path == next })
		if at < 0 {
			break
		}
		d = later[at]
	}
	return ""
}

// missing answers for a path that no commit had, if its folder holds something of the same sort.
func (in *inquiry) missing(name string) Answer {
	folder := path.Dir(name)
	if folder == "." || in.shallow {
		return Answer{}
	}
	for _, f := range in.files {
		if !within(f.Path, folder) || f.Path == folder {
			continue
		}
		child, _, isFolder := strings.Cut(f.Path[len(folder)+1:], "/")
		ending := path.Ext(name)
		if isFolder && ending == "" || !isFolder && ending != "" && ending == path.Ext(child) {
			return Answer{State: Missing, File: name, Line: Line{Path: folder + "/" + child}}
		}
	}
	return Answer{}
}

// forgetIgnored takes back the answers about ignored paths, which each checkout makes for itself.
// A name counts as it is cited too, since the deleted file that ends with it may have been a copy.
func (in *inquiry) forgetIgnored(questions []Question, facts Facts) {
	var input strings.Builder
	for _, q := range questions {
		switch answer := facts[q]; {
		case behindLink(in.top(), answer.File), behindLink(in.top(), q.Name):
			delete(facts, q)
		case answer.Successor == "": // a pattern may be for folders only
			for _, name := range []string{answer.File, q.Name} {
				input.WriteString("./" + name + "\x00./" + name + "/\x00")
			}
		}
	}
	if input.Len() == 0 {
		return
	}
	out, ok := in.git(input.String(), "check-ignore", "--no-index", "--stdin", "-z")
	ignored := map[string]bool{}
	for name := range strings.SplitSeq(out, "\x00") {
		ignored[path.Clean(name)] = true
	}
	for _, q := range questions {
		if facts[q].Successor == "" && (!ok || ignored[facts[q].File] || ignored[q.Name]) {
			delete(facts, q)
		}
	}
}

// behindLink is true of a path that leads out of git's sight.
func behindLink(top, name string) bool {
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if info, err := os.Lstat(filepath.Join(top, folder)); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return true
		}
	}
	return false
}

// stretches yields the bounds of each run of whole components of a path.
func stretches(path string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for start := range len(path) {
			for end := start + 1; (start == 0 || path[start-1] == '/') && end <= len(path); end++ {
				if (end == len(path) || path[end] == '/') && !yield(start, end) {
					return
				}
			}
		}
	}
}

func endsWith(path, end string) bool {
	rest, ok := strings.CutSuffix(path, end)
	return ok && (rest == "" || strings.HasSuffix(rest, "/"))
}

func within(path, folder string) bool {
	rest, ok := strings.CutPrefix(path, folder)
	return ok && (rest == "" || rest[0] == '/')
}
