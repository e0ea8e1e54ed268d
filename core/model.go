package core

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"

	"memtend/config"
	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/search/embed"
)

// DefaultModel handles Chinese and English, and one against the other.
const DefaultModel = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

func isModelName(name string) bool {
	return regexp.MustCompile(`^\w[\w.-]*(/\w[\w.-]*)?$`).MatchString(name)
}

// modelDir is where a model is: the folder that the setting names, or the one that pulling it fills.
func modelDir(env config.Environment, model string) string {
	if filepath.IsAbs(model) || !isModelName(model) {
		// A relative folder must not move with the working directory, which may be a stranger's repository.
		env.WorkDir = env.ConfigDir
		return env.Abs(model)
	}
	return filepath.Join(env.DataDir, "models", filepath.FromSlash(model))
}

// ModelDir is the folder of a model that has this name or path.
func (c *Curator) ModelDir(model string) string { return modelDir(c.Env, model) }

// PullModel downloads a model, and checks that it runs.
func (c *Curator) PullModel(ctx context.Context, name string, progress func(done, total int64)) error {
	if !isModelName(name) {
		return fmt.Errorf("%q is not a model's name; write it like %s", name, DefaultModel)
	}
	hub := embed.Hub{Endpoint: cmp.Or(c.Env.Get("HF_ENDPOINT"), "https://huggingface.co"), Progress: progress}
	if err := hub.Pull(ctx, name, c.ModelDir(name)); err != nil {
		return err
	}
	_, err := embed.OpenLocal(c.ModelDir(name), filepath.Join(c.Env.CacheDir, "models"))
	return err
}

// UseModel plans setting the model; an empty name switches meaning off.
func (c *Curator) UseModel(name string) (*change.Plan, error) {
	draft := change.NewDraft(c.Env.Now())
	text, err := draft.Read(c.Env.SettingsFile())
	if err == nil {
		err = draft.Write(c.Env.SettingsFile(), config.WithSetting(text, "model", name))
	}
	plan := draft.Plan(memory.Say("Switched meaning on, with %s", name))
	if name == "" {
		plan.Title = memory.Say("Switched the model off")
	}
	plan.Projects = []string{c.project.Key}
	return plan, err
}

// TryMeaning embeds one text, so that the status says whether the model works.
func (c *Curator) TryMeaning(ctx context.Context) MeaningStatus {
	if cache := c.meaning.cache(); cache != nil {
		_, err := cache.Embed(ctx, []string{"memory"})
		c.meaning.note(ctx, err)
	}
	return c.Meaning()
}

// MentionMeaning reports true once on each machine, and only while no model is set.
func (c *Curator) MentionMeaning() bool {
	told := filepath.Join(c.Env.StateDir, "mentioned-meaning")
	if c.meaning.name != "" || exists(told) {
		return false
	}
	source.WriteCache(told, nil)
	return true
}
