package claudecode

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"memtend/core/memory"
	"memtend/core/textfile"
)

// settingsFile is the part of one settings.json that bears on memory.
type settingsFile struct {
	AutoMemoryDirectory string                     `json:"autoMemoryDirectory"`
	AutoMemoryEnabled   *bool                      `json:"autoMemoryEnabled"`
	Excludes            []string                   `json:"claudeMdExcludes"`
	ClaudeMd            string                     `json:"claudeMd"`
	Env                 map[string]json.RawMessage `json:"env"`
	Plugins             map[string]struct {
		Options struct {
			InstructionFiles string `json:"instructionFiles"`
		} `json:"options"`
	} `json:"pluginConfigs"`

	path    string
	text    string
	warning *memory.Warning
	ignored *SettingsError
}

func (in *Installation) settingsAt(path string) settingsFile {
	return in.settings.get(path, func() settingsFile {
		file := settingsFile{path: path}
		text, _, err := textfile.Read(path, textfile.MaxLog)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
			return file
		}
		if path != in.managedPath() { // policy is not dropped for one bad value
			file.ignored = CheckSettings(text)
		}
		switch {
		case file.ignored != nil:
			err = file.ignored
		case err == nil:
			file.text, err = text, decodeJSON(text, &file)
		}
		if err != nil {
			warning := textfile.Warn(path, err)
			file.warning = &warning
		}
		return file
	})
}

func decodeJSON[Value any](text string, into *Value) error {
	if strings.TrimSpace(text) == "" {
		return nil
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

func (in *Installation) managedPath() string {
	return filepath.Join(in.config.ManagedDir, "managed-settings.json")
}

func (in *Installation) managedSettings() settingsFile { return in.settingsAt(in.managedPath()) }

// layers returns the settings that apply to a project, the strongest first.
func (in *Installation) layers(project memory.Project) []settingsFile {
	layers := []settingsFile{in.managedSettings()}
	add := func(dir, name string) {
		if in.level(dir).hasDotClaude {
			layers = append(layers, in.settingsAt(filepath.Join(dir, ".claude", name)))
		}
	}
	if project.Root != "" && filepath.Join(project.Dir, ".claude") != in.dir {
		add(project.Root, localSettings)
		if project.Dir != project.Root {
			add(project.Dir, localSettings)
		}
		add(project.Dir, "settings.json")
	}
	return append(layers, in.userSettings())
}

const localSettings = "settings.local.json"

// IgnoredFile is a settings file of which Claude Code uses nothing.
type IgnoredFile struct {
	Path string
	*SettingsError
}

// IgnoredSettings lists those that would apply to a project.
func (in *Installation) IgnoredSettings(project memory.Project) (files []IgnoredFile) {
	for _, layer := range in.layers(project) {
		if layer.ignored != nil {
			files = append(files, IgnoredFile{layer.path, layer.ignored})
		}
	}
	return files
}

// Switch is a setting that keeps memory from loading.
type Switch struct {
	Setting string
	Path    string // of the settings file; empty for the environment
}

// variable returns an environment variable as Claude Code has it, in lower case, and where it is set.
func (in *Installation) variable(project memory.Project, name string) (Switch, string) {
	from, value := Switch{Setting: name}, in.env.Get(name)
	for _, layer := range slices.Backward(in.layers(project)) {
		if given, ok := layer.Env[name]; ok {
			from.Path, value = layer.path, strings.Trim(string(given), `"`)
		}
	}
	return from, strings.ToLower(strings.TrimSpace(value))
}

func isYes(value string) bool { return slices.Contains([]string{"1", "true", "yes", "on"}, value) }
func isNo(value string) bool  { return slices.Contains([]string{"0", "false", "no", "off"}, value) }

// instructionsOff returns what keeps every instruction file, and the index too, from loading.
func (in *Installation) instructionsOff(project memory.Project) (Switch, bool) {
	off, value := in.variable(project, "CLAUDE_CODE_DISABLE_CLAUDE_MDS")
	return off, isYes(value)
}

// SwitchedOff returns what keeps a project's auto memory from loading, if anything does.
func (in *Installation) SwitchedOff(project memory.Project) (Switch, bool) {
	if off, ok := in.instructionsOff(project); ok {
		return off, true
	}
	switch off, value := in.variable(project, "CLAUDE_CODE_DISABLE_AUTO_MEMORY"); {
	case isYes(value):
		return off, true
	case isNo(value):
		return Switch{}, false
	}
	for _, layer := range in.layers(project) {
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
	text, _, _ := textfile.Read(path, textfile.MaxLog)
	if decodeJSON(text, &read) != nil {
		return state{}
	}
	return read
}

func (in *Installation) approvals(project memory.Project) approvals {
	if in.trusts(project) {
		return approvals{true, true}
	}
	var given approvals
	for path, own := range in.state().Projects {
		if textfile.HasPath([]string{project.Root, project.Dir}, filepath.FromSlash(path)) {
			given = approvals{given.Trusted || own.Trusted, given.Imports || own.Imports}
		}
	}
	return given
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
