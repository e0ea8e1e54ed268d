// Package shell runs a command line from the user's own settings.
package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"memtend/config"
	"memtend/core/home"
	"memtend/core/textfile"
)

// Draft is a text in a private file, for the user's editor.
type Draft struct {
	Path   string
	Editor *exec.Cmd
}

// unsaved is the date of a new draft. It lies in the past, so that saving changes it however coarse the clock is.
var unsaved = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// Edited is what came back from the editor.
type Edited struct {
	Text string
	// Abandoned says that the person left without saving, or emptied the draft. Saving it as it was is a yes.
	Abandoned bool
}

// NewDraft writes the file and prepares the editor, which the caller runs on its terminal.
// It opens at the line, if that is past the first and the editor is one that can be told so.
func NewDraft(env config.Environment, editor, text string, line int) (*Draft, error) {
	dir := home.Drafts.Path(env)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	file, err := os.CreateTemp(dir, "memtend-*.md")
	if err != nil {
		return nil, err
	}
	_, err = file.WriteString(text)
	err = errors.Join(err, file.Close(), os.Chtimes(file.Name(), unsaved, unsaved))
	editor = cmp.Or(editor, env.Get("VISUAL"), env.Get("EDITOR"), defaultEditor)
	return &Draft{file.Name(), Command(context.Background(), env, editor, atLine(editor, file.Name(), line)...)}, err
}

func atLine(editor, path string, line int) []string {
	program, _ := cutProgram(editor)
	if line > 1 {
		switch strings.ToLower(strings.TrimSuffix(filepath.Base(program), filepath.Ext(program))) {
		case "vi", "vim", "nvim", "gvim", "nano", "emacs", "emacsclient", "micro", "kak", "joe":
			return []string{"+" + strconv.Itoa(line), path}
		case "hx", "helix", "subl", "zed":
			return []string{path + ":" + strconv.Itoa(line)}
		case "code", "codium", "cursor":
			return []string{"--goto", path + ":" + strconv.Itoa(line)}
		}
	}
	return []string{path}
}

// Read returns the text, given how the editor ended.
func (d *Draft) Read(ended error) (Edited, error) {
	if ended != nil {
		return Edited{}, fmt.Errorf(
			"the editor failed (%w), so nothing was changed; check EDITOR or the editor setting", ended)
	}
	text, info, err := textfile.Read(d.Path, textfile.MaxNote)
	if err != nil {
		return Edited{}, err
	}
	return Edited{text, info.ModTime().Equal(unsaved) || strings.TrimSpace(text) == ""}, nil
}

// Close removes the file once its text is saved. After a failure it stays, and the error says where.
func (d *Draft) Close(failure error) error {
	if failure != nil {
		return fmt.Errorf("%w. Your text is kept in %s", failure, d.Path)
	}
	return os.Remove(d.Path)
}
