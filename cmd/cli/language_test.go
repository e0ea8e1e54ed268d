package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"memtend/config"
	"memtend/core/testhome"
)

var han = regexp.MustCompile(`\p{Han}`)

// saidBy runs a command with one more variable, and returns all that it wrote.
func saidBy(t *testing.T, env config.Environment, variable string, args ...string) (said string, status int) {
	t.Helper()
	env.Vars = append(slices.Clone(env.Vars), variable)
	var out strings.Builder
	status = App{Env: env, In: strings.NewReader(""), Out: &out, Err: &out, Version: "1"}.Run(t.Context(), args)
	return out.String(), status
}

func TestCommandsSpeakChineseWhenItIsSet(t *testing.T) {
	env := testhome.New(t).Project("shop").Env
	for _, step := range []struct {
		args, want string
		status     int
	}{
		{"record Nothing to change.", "已记下“Nothing to change", exitDone},
		{"list", "事实  Nothing to change", exitDone},
		{"check", "没有需要你处理的。", exitDone},
		{"history", "你  已记下", exitDone},
		{"doctor", "尚未设置；请运行", exitDone},
		{"undo", "已撤销：已记下", exitDone},
		{"show ffffffff", `找不到 id "ffffffff"；`, exitFailed},
		{"keep ffffffff", "；发现的 id 见", exitFailed},
		{"import none.txt", "没有这个文件", exitFailed},
		{"setup", "要执行吗？", exitFailed},
		{"show", "show 需要给出一个 id；见", exitUsage},
		{"list --loud", "未知的选项：--loud", exitUsage},
		{"search --limit x y", `"x" 不能作为选项 "--limit" 的值：无法解析`, exitUsage},
		{"lsit", `没有 "lsit" 这个命令`, exitUsage},
	} {
		said, status := saidBy(t, env, "MEMTEND_LANGUAGE=zh", strings.Fields(step.args)...)
		if !strings.Contains(said, step.want) || status != step.status {
			t.Errorf("%s: status %d\n%s", step.args, status, said)
		}
	}
}

func TestScriptsGetTheSameInAnyLanguage(t *testing.T) {
	env := testhome.New(t).Project("shop").Env
	saidBy(t, env, "MEMTEND_LANGUAGE=zh", "record", "--sticky", "Fonts are self-hosted.")
	for variable, commands := range map[string][]string{
		"MEMTEND_LANGUAGE=zh": {"list --json", "doctor --json", "history --json", "history 1 --json", "recall", "man"},
		"LC_ALL=zh_CN.UTF-8":  {"list", "check", "show ffffffff", "--help"}, // into a pipe
	} {
		for _, command := range commands {
			english, _ := saidBy(t, env, "MEMTEND_LANGUAGE=en", strings.Fields(command)...)
			said, _ := saidBy(t, env, variable, strings.Fields(command)...)
			if said != english || han.MatchString(said) {
				t.Errorf("%s with %s:\n%s\nin English:\n%s", command, variable, said, english)
			}
		}
	}
}

func TestBrokenSettingsAreExplainedInTheirLanguage(t *testing.T) {
	env := testhome.New(t).Project("shop").Env
	if err := os.MkdirAll(filepath.Dir(env.SettingsFile()), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, fault := range []string{"top_k = -1", "top_k = [", "topk = 1"} {
		if err := os.WriteFile(env.SettingsFile(), []byte("language = 'zh'\n"+fault), 0o600); err != nil {
			t.Fatal(err)
		}
		if said, _ := saidBy(t, env, "LANG=C", "list"); !strings.Contains(said, "请") {
			t.Errorf("%s: %s", fault, said)
		}
	}
}

func TestEveryLineOfHelpIsChinese(t *testing.T) {
	env := testhome.New(t).Project("shop").Env
	typed := regexp.MustCompile(`(?m)^(用法|示例)：\n(  .*\n)+`)
	var read func(command *cobra.Command)
	read = func(command *cobra.Command) {
		args := strings.Fields(command.CommandPath() + " --help")[1:]
		said, _ := saidBy(t, env, "MEMTEND_LANGUAGE=zh", args...)
		for line := range strings.Lines(typed.ReplaceAllString(said, "")) {
			if !han.MatchString(line) && line != "\n" && line != "Claude Code：\n" {
				t.Errorf("%v: %s", args, line)
			}
		}
		for _, child := range command.Commands() {
			if !child.Hidden {
				read(child)
			}
		}
	}
	read(rootCommand(&call{}))
}
