package claudecode

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"memtend/core/memory"
	"memtend/core/textfile"
)

// settingsFile is the part of one settings.json that bears on memory.
type settingsFile struct {
	AutoMemoryDirectory string   `json:"autoMemoryDirectory"`
	AutoMemoryEnabled   *bool    `json:"autoMemoryEnabled"`
	Excludes            []string `json:"claudeMdExcludes"`
	ClaudeMd            string   `json:"claudeMd"`
	Env                 struct {
		DisableMemory       json.RawMessage `json:"CLAUDE_CODE_DISABLE_AUTO_MEMORY"`
		DisableInstructions json.RawMessage `json:"CLAUDE_CODE_DISABLE_CLAUDE_MDS"`
	} `json:"env"`
	Plugins map[string]struct {
		Options struct {
			InstructionFiles string `json:"instructionFiles"`
		} `json:"options"`
	} `json:"pluginConfigs"`

	path    string
	warning *memory.Warning
}

func (in *Installation) settingsAt(path string) settingsFile {
	return in.settings.get(path, func() settingsFile {
		file := settingsFile{path: path}
		err := readJSON(path, &file)
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
			warning := textfile.Warn(path, err)
			file.warning = &warning
		}
		return file
	})
}

func readJSON[Value any](path string, into *Value) error {
	text, _, err := textfile.Read(path, textfile.MaxLog)
	if err != nil || strings.TrimSpace(text) == "" {
		return err
	}
	value, err := textfile.ParseJSON(text)
	if err == nil {
		value.Standardize()
		err = json.Unmarshal(value.Pack(), into)
	}
	if err != nil {
		return fmt.Errorf("%w; its settings are ignored until you correct it", err)
	}
	return nil
}

func (in *Installation) userSettings() settingsFile {
	return in.settingsAt(filepath.Join(in.dir, "settings.json"))
}

func (in *Installation) managedSettings() settingsFile {
	return in.settingsAt(filepath.Join(in.config.ManagedDir, "managed-settings.json"))
}

// layers returns the settings that apply to a project, the strongest first.
func (in *Installation) layers(project memory.Project) []settingsFile {
	layers := []settingsFile{in.managedSettings()}
	if project.Root != "" && filepath.Join(project.Dir, ".claude") != in.dir {
		if in.level(project.Root).hasDotClaude {
			layers = append(layers, in.settingsAt(filepath.Join(project.Root, ".claude", "settings.local.json")))
		}
		if in.level(project.Dir).hasDotClaude {
			layers = append(layers, in.settingsAt(filepath.Join(project.Dir, ".claude", "settings.json")))
		}
	}
	return append(layers, in.userSettings())
}

// Switch is a setting that keeps memory from loading.
type Switch struct {
	Setting string
	Path    string // of the settings file; empty for the environment
}

// SwitchedOff returns what keeps a project's auto memory from loading, if anything does.
func (in *Installation) SwitchedOff(project memory.Project) (Switch, bool) {
	layers := in.layers(project)
	variable := func(name string, of func(settingsFile) json.RawMessage) (Switch, string) {
		for _, layer := range layers {
			if value := of(layer); value != nil {
				return Switch{name, layer.path}, strings.ToLower(strings.Trim(string(value), `"`))
			}
		}
		return Switch{Setting: name}, strings.ToLower(in.env.Get(name))
	}
	noInstructions := func(f settingsFile) json.RawMessage { return f.Env.DisableInstructions }
	noMemory := func(f settingsFile) json.RawMessage { return f.Env.DisableMemory }
	if off, value := variable("CLAUDE_CODE_DISABLE_CLAUDE_MDS", noInstructions); value == "1" || value == "true" {
		return off, true
	}
	switch off, value := variable("CLAUDE_CODE_DISABLE_AUTO_MEMORY", noMemory); value {
	case "1", "true":
		return off, true
	case "0", "false":
		return Switch{}, false
	}
	for _, layer := range layers {
		if layer.AutoMemoryEnabled != nil {
			return Switch{"autoMemoryEnabled", layer.path}, !*layer.AutoMemoryEnabled
		}
	}
	return Switch{}, false
}

// state is the part of ~/.claude.json that names projects and records approvals.
type state struct {
	Projects map[string]approvals `json:"projects"`
}

type approvals struct {
	Trusted bool `json:"hasTrustDialogAccepted"`
	Imports bool `json:"hasClaudeMdExternalIncludesApproved"`
}

// readState gives no approvals for a file that cannot be read, which is the safe side.
func readState(path string) (read state) {
	if readJSON(path, &read) != nil {
		return state{}
	}
	return read
}

func (in *Installation) approvals(project memory.Project) approvals {
	if in.trusts(project) {
		return approvals{true, true}
	}
	root, dir := in.state().Projects[filepath.ToSlash(project.Root)], in.state().Projects[filepath.ToSlash(project.Dir)]
	return approvals{root.Trusted || dir.Trusted, root.Imports || dir.Imports}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
