// Command dist builds the release archives and their checksums.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"memtend/config"
)

func main() {
	version, out := flag.String("version", "dev", "the version to build"),
		flag.String("out", ".build/dist", "the folder to fill")
	native := flag.String("binary", ".build/memtend",
		"a memtend that runs here, to write the completions and the man page")
	flag.Parse()
	if err := release(*version, *native, *out); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func release(version, native, out string) error {
	stage, err := os.MkdirTemp("", "memtend-dist-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage)
	if err := errors.Join(os.MkdirAll(out, 0o755), stageDocuments(native, stage)); err != nil {
		return err
	}
	var checksums bytes.Buffer
	for _, system := range []string{"linux", "darwin", "windows"} {
		for _, arch := range []string{"amd64", "arm64"} {
			name, archive, err := pack(version, system, arch, stage)
			if err != nil {
				return err
			}
			fmt.Fprintf(&checksums, "%x  %s\n", sha256.Sum256(archive), name)
			if err := os.WriteFile(filepath.Join(out, name), archive, 0o644); err != nil {
				return err
			}
		}
	}
	return os.WriteFile(filepath.Join(out, "memtend_"+version+"_checksums.txt"), checksums.Bytes(), 0o644)
}

func stageDocuments(native, stage string) error {
	readme, err := os.ReadFile("README.md")
	err = errors.Join(err, os.WriteFile(filepath.Join(stage, "README.md"), readme, 0o644),
		os.CopyFS(filepath.Join(stage, "assets", "docs"), os.DirFS("assets/docs")),
		os.Mkdir(filepath.Join(stage, "completions"), 0o755))
	for file, args := range map[string]string{
		"memtend.1": "man", "completions/memtend.bash": "completion bash", "completions/_memtend": "completion zsh",
		"completions/memtend.fish": "completion fish", "completions/memtend.ps1": "completion powershell",
	} {
		command := exec.Command(native, strings.Fields(args)...)
		command.Env = config.Isolated(stage, time.Now).Vars
		text, runErr := command.Output()
		err = errors.Join(err, runErr, os.WriteFile(filepath.Join(stage, file), text, 0o644))
	}
	return err
}

// pack builds for one system, and returns the staged folder as an archive.
func pack(version, system, arch, stage string) (name string, archive []byte, err error) {
	name, binary := fmt.Sprintf("memtend_%s_%s_%s", version, system, arch), filepath.Join(stage, "memtend")
	if system == "windows" {
		binary += ".exe"
	}
	defer os.Remove(binary)
	build := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w -X main.version="+version, "-o", binary,
		"./cmd/memtend")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch), os.Stderr
	if err := build.Run(); err != nil {
		return name, nil, fmt.Errorf("%s: %w", name, err)
	}
	var packed bytes.Buffer
	if system == "windows" {
		files := zip.NewWriter(&packed)
		err = errors.Join(files.AddFS(os.DirFS(stage)), files.Close())
		return name + ".zip", packed.Bytes(), err
	}
	compressed := gzip.NewWriter(&packed)
	files := tar.NewWriter(compressed)
	err = errors.Join(files.AddFS(os.DirFS(stage)), files.Close(), compressed.Close())
	return name + ".tar.gz", packed.Bytes(), err
}
