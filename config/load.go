package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxSettingsBytes = 1 << 20

// Config holds the settings for all projects and the overrides for some.
type Config struct {
	Settings
	projects map[string]Settings // by lower-case name
}

// For returns the settings of the first of names that has a [projects.NAME] table.
func (c Config) For(names ...string) Settings {
	for _, name := range names {
		if settings, ok := c.projects[strings.ToLower(name)]; ok {
			return settings
		}
	}
	return c.Settings
}

// MemoryDirs lists the stores that the settings name.
func (c Config) MemoryDirs() []string {
	dirs := []string{c.MemoryDir}
	for _, settings := range c.projects {
		dirs = append(dirs, settings.MemoryDir)
	}
	return dirs
}

// WithMemoryDir returns the settings with every project's store in one folder, as the flag asks.
func (c Config) WithMemoryDir(dir string) Config {
	c.MemoryDir, c.projects = dir, maps.Clone(c.projects)
	for name, settings := range c.projects {
		settings.MemoryDir = dir
		c.projects[name] = settings
	}
	return c
}

// Load reads the settings file, if there is one, and lays MEMTEND_<KEY> variables over it.
func Load(env Environment) (Config, error) {
	path := env.SettingsFile()
	data, err := readSettings(path)
	if err != nil {
		return Config{}, err
	}
	file := struct {
		Settings
		Projects map[string]Settings `toml:"projects"`
	}{Settings: defaults(env)}
	if err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(&file); err != nil {
		return Config{}, explain(path, err)
	}
	// A second, untyped pass tells which keys each project's table really sets.
	var present struct {
		Projects map[string]map[string]any `toml:"projects"`
	}
	if err := toml.Unmarshal(data, &present); err != nil {
		return Config{}, explain(path, err)
	}
	config := Config{Settings: file.Settings, projects: map[string]Settings{}}
	if err := config.finish(env, path); err != nil {
		return Config{}, err
	}
	for name, overrides := range file.Projects {
		settings := file.Settings
		to, from := settings.fields(), overrides.fields()
		for key := range present.Projects[name] {
			key = strings.ToLower(key)
			to[key].Set(from[key])
		}
		if err := settings.finish(env, fmt.Sprintf("%s: [projects.%s]", path, name)); err != nil {
			return Config{}, err
		}
		config.projects[strings.ToLower(name)] = settings
	}
	return config, nil
}

func readSettings(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil && (!info.Mode().IsRegular() || info.Size() > maxSettingsBytes) {
		return nil, fmt.Errorf("%s: not a plain file under 1 MiB; move it away", path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%w; make the settings file readable or move it away", err)
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return data, err
}

// finish applies the environment, then checks and completes the settings.
func (s *Settings) finish(env Environment, origin string) error {
	if err := s.validate(); err != nil {
		return fmt.Errorf("%s: %w", origin, err)
	}
	// A relative folder in the file must not move with the working directory.
	beside := env
	beside.WorkDir = filepath.Dir(env.SettingsFile())
	s.MemoryDir, s.ManagedDir = beside.Abs(s.MemoryDir), beside.Abs(s.ManagedDir)

	for key, field := range s.fields() {
		name := "MEMTEND_" + strings.ToUpper(key)
		value := env.Get(name)
		if value == "" {
			continue
		}
		if err := setFromText(field, value); err != nil {
			return fmt.Errorf("%s is %q; %w", name, value, err)
		}
		if err := s.validate(); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	s.MemoryDir, s.ManagedDir = env.Abs(s.MemoryDir), env.Abs(s.ManagedDir)
	return nil
}

// fields maps each key of the settings file to the field that it sets.
func (s *Settings) fields() map[string]reflect.Value {
	fields := map[string]reflect.Value{}
	for field, value := range reflect.ValueOf(s).Elem().Fields() {
		fields[field.Tag.Get("toml")] = value
	}
	return fields
}

func setFromText(field reflect.Value, text string) (err error) {
	switch target := field.Addr().Interface().(type) {
	case *string:
		*target = text
	case *[]string:
		*target = strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' })
	case *int:
		if *target, err = strconv.Atoi(text); err != nil {
			return errors.New("use a whole number")
		}
	case *float64:
		if *target, err = strconv.ParseFloat(text, 64); err != nil {
			return errors.New("use a number")
		}
	case *bool:
		if *target, err = strconv.ParseBool(text); err != nil {
			return errors.New("use true or false")
		}
	default:
		return errors.New("set this in the settings file")
	}
	return nil
}

// firstByteOfWideCharacter matches how the parser names a character outside ASCII, as if it were Latin-1.
func firstByteOfWideCharacter() *regexp.Regexp { return regexp.MustCompile(`U\+00[C-F]`) }

func explain(path string, err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := unknown.Errors[0]
		line, _ := first.Position()
		known := slices.Sorted(maps.Keys(new(Settings).fields()))
		return fmt.Errorf("%s:%d: unknown setting %q; use one of %s",
			path, line, strings.Join(first.Key(), "."), strings.Join(known, ", "))
	}
	if broken, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := broken.Position()
		path = fmt.Sprintf("%s:%d", path, line)
	}
	cause := strings.TrimPrefix(err.Error(), "toml: ")
	switch {
	case firstByteOfWideCharacter().MatchString(cause):
		cause = "a curly quote, a full-width mark or a no-break space stands where TOML needs the plain one"
	case strings.Contains(cause, "escape"), strings.Contains(cause, "hex"):
		cause = errBackslash.Error()
	case strings.HasPrefix(cause, "cannot decode"):
		cause = "the value has the wrong type (text needs quotes; numbers, true and false take none)"
	}
	return fmt.Errorf("%s: %s; correct it, or see `memtend help settings`", path, cause)
}
