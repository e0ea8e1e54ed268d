package setup

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memtend/config"
	"memtend/core/textfile"
)

// desktopFiles returns the settings of each Claude Desktop that has some, or else the file to create.
// system is a value of GOOS.
func desktopFiles(env config.Environment, system string) []string {
	dirs := []string{cmp.Or(env.Get("XDG_CONFIG_HOME"), filepath.Join(env.Home, ".config"))}
	switch system {
	case "darwin":
		dirs = []string{filepath.Join(env.Home, "Library", "Application Support")}
	case "windows":
		dirs = append(storeDirs(env), cmp.Or(env.Get("APPDATA"), filepath.Join(env.Home, "AppData", "Roaming")))
	}
	var files []string
	for _, dir := range dirs {
		files = append(files, filepath.Join(dir, "Claude", "claude_desktop_config.json"))
	}
	existing := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !textfile.Exists(file) })
	if len(existing) == 0 {
		return files[:1]
	}
	return existing
}

// storeDirs are what Windows gives the Microsoft Store's build of Claude Desktop in place of APPDATA.
func storeDirs(env config.Environment) (dirs []string) {
	packages := filepath.Join(cmp.Or(env.Get("LOCALAPPDATA"), filepath.Join(env.Home, "AppData", "Local")), "Packages")
	installed, _ := os.ReadDir(packages)
	for _, app := range installed {
		if strings.HasPrefix(app.Name(), "Claude_") {
			dirs = append(dirs, filepath.Join(packages, app.Name(), "LocalCache", "Roaming"))
		}
	}
	return dirs
}
