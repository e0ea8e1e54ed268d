//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"memtend/core"
	"memtend/core/home"
	"memtend/core/review"
)

func (s *scene) tryEndReview() error {
	curator, err := core.Open(s.t.Context(), s.env, core.Options{})
	must(s.t, err)
	return curator.EndReview(s.t.Context(), review.All)
}

func (s *scene) endReview() { must(s.t, s.tryEndReview()) }

func TestWhatSomethingElseDeletesIsInTheArchiveAfterAReview(t *testing.T) {
	// Each returns the path of a file that says pangolin.
	for name, past := range map[string]func(*scene) string{
		"archived and undone since the review": func(s *scene) string {
			id := s.noteOf(pangolin)
			s.endReview()
			s.after("archive", id)
			s.succeed("undo")
			return s.pathOf(id)
		},
		"restored since the review": func(s *scene) string {
			id := s.after("archive", s.noteOf(pangolin))
			s.endReview()
			return s.pathOf(s.after("restore", id))
		},
		"unreadable during a review": func(s *scene) string {
			path := s.pathOf(s.noteOf(pangolin))
			s.endReview()
			s.write(path, "\xff\x00")
			s.endReview()
			return path
		},
		"an index with facts of its own": func(s *scene) string {
			index := filepath.Join(s.memoryDir(), "MEMORY.md")
			s.write(index, s.read(index)+"- "+pangolin+"\n")
			s.endReview()
			return index
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newScene(t)
			path := past(s)
			must(t, os.Remove(path))
			s.endReview()
			s.succeed("restore", s.found("pangolin is:archived"), "--yes")
			says(t, s.read(path), pangolin)
		})
	}
}

func TestADamagedReviewIsReportedOnceAndKept(t *testing.T) {
	s := newScene(t)
	s.endReview()
	paths, err := filepath.Glob(home.Reviews.Path(s.env, "*"))
	must(t, err)
	torn := s.read(paths[0])[:100]
	s.write(paths[0], torn)
	says(t, fmt.Sprint(s.tryEndReview()), "damaged", paths[0]+".damaged")
	s.endReview()
	says(t, s.read(paths[0]+".damaged"), torn)
}

func TestAReviewThatCannotBeSavedSaysSo(t *testing.T) {
	s := newScene(t)
	must(t, os.MkdirAll(s.env.DataDir, 0o700))
	must(t, os.Symlink(s.env.Abs("~/unmounted/reviews"), home.Reviews.Path(s.env)))
	says(t, fmt.Sprint(s.tryEndReview()), "could not be saved", home.Reviews.Path(s.env))
}
