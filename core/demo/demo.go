// Package demo lays out a throw-away home with invented memory, in English and Chinese.
package demo

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"memtend/assets"
	"memtend/config"
	"memtend/core"
	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/memory"
	"memtend/core/review"
	"memtend/core/source/claudecode"
)

// Open fills dir and returns a curator for its main project. Of the real
// environment it takes only what the terminal, the editor and the look need.
func Open(ctx context.Context, outside config.Environment, dir string) (*core.Curator, error) {
	env := config.Isolated(change.Resolve(dir), outside.Now)
	kept := slices.DeleteFunc(slices.Clone(outside.Vars), func(pair string) bool {
		return slices.ContainsFunc([]string{"CLAUDE", "MEMTEND_", "MEMORY_DIR=", "GIT_"},
			func(prefix string) bool { return strings.HasPrefix(pair, prefix) })
	})
	env.Vars = append(kept, env.Vars...)
	env.WorkDir = filepath.Join(env.Home, "code", "harbor-api")
	if err := errors.Join(unpack(env, "harbor-api", "harbor-api"), unpack(env, "tea-shop", "tea-shop")); err != nil {
		return nil, err
	}
	commitHistory(ctx, env)
	if err := reviewOnce(ctx, env); err != nil {
		return nil, err
	}
	curator, err := core.Open(ctx, env, core.Options{})
	if err != nil {
		return nil, err
	}
	if own, err := config.Load(outside); err == nil {
		look := &curator.Settings
		look.Language, look.Theme, look.Borders, look.Mouse, look.Editor, look.Keys = own.Language, own.Theme,
			own.Borders, own.Mouse, own.Editor, own.Keys
	}
	curator.Meaning.Mention()
	curator.Canned = cannedReply
	return curator, unpack(env, "since-review", "harbor-api")
}

// cannedReply answers the deep check, so that the demo never calls a model.
func cannedReply(project memory.Project) string {
	reply, err := assets.FS.ReadFile("demo/" + project.Name + ".reply.json")
	if err != nil {
		return `{"findings": []}`
	}
	return string(reply)
}

// unpack writes the files of one archive; the first one says what their headers mean.
func unpack(env config.Environment, archive, project string) error {
	data, err := assets.FS.ReadFile("demo/" + archive + ".txtar")
	data = regexp.MustCompile(`\{\{[+-]\d+\}\}`).ReplaceAllFunc(data, func(offset []byte) []byte {
		days, _ := strconv.Atoi(strings.Trim(string(offset), "{}"))
		return env.Now().AddDate(0, 0, days).AppendFormat(nil, time.DateOnly)
	})
	repo := filepath.Join(env.Home, "code", project)
	roots := map[string]string{
		"home": env.Home, "repo": repo,
		"memory": filepath.Join(env.ClaudeDir(), "projects", claudecode.Slug(repo), "memory"),
	}
	for _, file := range txtar.Parse(data).Files {
		name, age, _ := strings.Cut(file.Name, " ")
		root, rest, _ := strings.Cut(name, "/")
		days, _ := strconv.Atoi(age)
		path, when := filepath.Join(roots[root], rest), env.Now().AddDate(0, 0, -days)
		if len(file.Data) == 0 {
			err = errors.Join(err, os.Remove(path))
		} else {
			err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, file.Data, 0o600),
				os.Chtimes(path, when, when))
		}
	}
	return err
}

// commitHistory deletes a file that a note relies on. Without git, the demo only has one finding fewer.
func commitHistory(ctx context.Context, env config.Environment) {
	when := env.Now().AddDate(0, 0, -12).Format(time.RFC3339)
	for _, args := range []string{
		"init -q --template=", "add .", "commit -qm start", "rm -q src/auth/jwt.ts", "commit -qm cookies",
	} {
		git := exec.CommandContext(ctx, "git",
			strings.Fields("-c user.name=demo -c user.email=demo@example.com "+args)...)
		git.Dir, git.Env = env.WorkDir,
			append(slices.Clone(env.Vars), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull,
				"GIT_AUTHOR_DATE="+when, "GIT_COMMITTER_DATE="+when)
		if git.Run() != nil {
			return
		}
	}
}

// reviewOnce leaves a sticky preference and the record of a review three days ago.
func reviewOnce(ctx context.Context, env config.Environment) error {
	then := env.Now().AddDate(0, 0, -3)
	env.Now = func() time.Time { return then }
	curator, err := core.Open(ctx, env, core.Options{})
	if err != nil {
		return err
	}
	loaded, err := curator.Load(ctx)
	if err != nil {
		return err
	}
	plan, _, err := loaded.Edit.Record(edit.NewEntry{
		Text: "Reply in the language of the question; 代码注释一律用英文。", Sticky: true, Global: true,
	})
	if err != nil {
		return err
	}
	return errors.Join(curator.Apply(ctx, plan), curator.EndReview(ctx, review.All))
}
