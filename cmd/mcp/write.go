package mcp

import (
	"context"
	"errors"

	"memtend/cmd/report"
	"memtend/core/bundle"
	"memtend/core/check"
	"memtend/core/edit"
	"memtend/core/memory"
)

type storeInput struct {
	Content string   `json:"content,omitempty" jsonschema:"one fact that stands alone"`
	Key     string   `json:"key,omitempty" jsonschema:"names a fact whose value changes; a new value supersedes the old"`
	Value   string   `json:"value,omitempty" jsonschema:"the key's value"`
	Kind    string   `json:"kind,omitempty" jsonschema:"decision, code, preference, fact (the default), question or summary"`
	Tags    []string `json:"tags,omitempty"`
	Global  bool     `json:"global,omitempty" jsonschema:"true when it holds in every project"`
}

type storeOutput struct {
	ID       string           `json:"id"`
	Notes    []string         `json:"notes"`
	Findings []report.Finding `json:"findings" jsonschema:"the duplicates and conflicts that it creates"`
}

func (t tools) store(ctx context.Context, in storeInput) (storeOutput, error) {
	if (in.Content == "") == (in.Value == "") || in.Value != "" && in.Key == "" {
		return storeOutput{}, errors.New("give either content, or a key and a value")
	}
	loaded, err := t.load(ctx, false)
	if err != nil {
		return storeOutput{}, err
	}
	text := bundle.Strip(in.Content)
	if in.Value != "" {
		text = in.Key + ": " + in.Value
	}
	// A server for all projects is in none of them.
	plan, entry, err := loaded.Edit.Record(edit.NewEntry{
		Text: text, Key: in.Key, Kind: in.Kind, Tags: in.Tags, Global: in.Global || loaded.All, Actor: memory.Model,
	})
	if err != nil {
		return storeOutput{}, err
	}
	near, err := loaded.Recall.Near(ctx, entry.Text, check.Neighbours)
	if err != nil {
		return storeOutput{}, err
	}
	clashes, _ := page(check.Clashes(entry, near), 0, mostListed, t.finding)
	return storeOutput{entry.ID, t.report.Plan(plan, true, "").Notes, clashes}, t.curator.Apply(ctx, plan)
}

type deleteInput struct {
	IDs []string `json:"ids"`
}

type deleteOutput struct {
	Archived []string `json:"archived"`
	Notes    []string `json:"notes"`
}

func (t tools) delete(ctx context.Context, in deleteInput) (deleteOutput, error) {
	loaded, entries, err := t.byIDs(ctx, in.IDs)
	if err != nil {
		return deleteOutput{}, err
	}
	plan, err := loaded.Edit.Archive(entries, memory.Model)
	if err != nil {
		return deleteOutput{}, err
	}
	reported := t.report.Plan(plan, true, "")
	return deleteOutput{reported.Entries, reported.Notes}, t.curator.Apply(ctx, plan)
}
