package meaning

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"memtend/config"
	"memtend/core/change"
	"memtend/core/home"
	"memtend/core/memory"
	"memtend/search/embed"
)

// DefaultModel handles Chinese and English, and one against the other.
const DefaultModel = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

func isModelName(name string) bool {
	return regexp.MustCompile(`^\w[\w.-]*(/\w[\w.-]*)?$`).MatchString(name)
}

// Dir is where a model is: the folder that the setting names, or the one that pulling it fills.
func Dir(env config.Environment, model string) string {
	if filepath.IsAbs(model) || !isModelName(model) {
		// A relative folder must not move with the working directory, which may be a stranger's repository.
		env.WorkDir = env.ConfigDir
		return env.Abs(model)
	}
	return home.Models.Path(env, filepath.FromSlash(model))
}

// Pull downloads a model, and checks that it runs.
func Pull(ctx context.Context, env config.Environment, name string, progress func(done, total int64)) error {
	if !isModelName(name) {
		return fmt.Errorf("%q is not a model's name; write it like %s", name, DefaultModel)
	}
	hub := embed.Hub{
		Endpoint: cmp.Or(env.Get("HF_ENDPOINT"), "https://huggingface.co"),
		Token:    strings.TrimSpace(env.Get("HF_TOKEN")), Progress: progress, Rename: home.Rename,
	}
	if err := hub.Pull(ctx, name, Dir(env, name)); err != nil {
		return err
	}
	_, err := embed.OpenLocal(Dir(env, name), home.ModelTables.Path(env))
	return err
}

// Use plans setting the model; an empty name switches meaning off.
func Use(env config.Environment, project memory.Project, name string) (*change.Plan, error) {
	draft := change.NewDraft(env.Now())
	text, err := draft.Read(env.SettingsFile())
	if err == nil {
		err = draft.Write(env.SettingsFile(), config.WithSetting(text, "model", name))
	}
	plan := draft.Plan(memory.Say("Switched meaning on, with %s", name))
	if name == "" {
		plan.Title = memory.Say("Switched the model off")
	}
	plan.Projects = []string{project.Key}
	return plan, err
}
