//go:build unix

// Command picture runs the demo on a pseudo-terminal and prints its screen as SVG.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"html"
	"image/color"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"

	"memtend/config"
)

const (
	columns, rows         = 110, 26
	cellWidth, cellHeight = 9, 19
	keyPause              = 150 * time.Millisecond
)

func main() {
	binary := flag.String("binary", ".build/memtend", "the memtend to run")
	keys := flag.String("keys", "", "what to type first; a ↵ is Enter")
	language := flag.String("language", "en", "the screen's language")
	flag.Parse()
	screen, err := capture(*binary, *keys, *language)
	if err != nil {
		fmt.Fprintln(os.Stderr, "picture:", err)
		os.Exit(1)
	}
	fmt.Print(draw(screen))
}

func capture(binary, keys, language string) (*vt.SafeEmulator, error) {
	home, err := os.MkdirTemp("", "memtend-picture-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(home)
	demo := exec.Command(binary, "demo")
	demo.Env = config.Isolated(home, time.Now).With("PATH", os.Getenv("PATH")).With("TMPDIR", home).
		With("TERM", "xterm-256color").With("MEMTEND_THEME", "dark").With("MEMTEND_LANGUAGE", language).Vars
	tty, err := pty.StartWithSize(demo, &pty.Winsize{Cols: columns, Rows: rows})
	if err != nil {
		return nil, err
	}
	screen := vt.NewSafeEmulator(columns, rows)
	go func() { _, _ = io.Copy(tty, screen) }()
	go func() { _, _ = io.Copy(screen, tty) }()
	time.Sleep(2 * time.Second)
	for _, key := range strings.ReplaceAll(keys, "↵", "\r") {
		_, failure := tty.WriteString(string(key))
		err = cmp.Or(err, failure)
		time.Sleep(keyPause)
	}
	time.Sleep(time.Second)
	return screen, errors.Join(err, demo.Process.Kill())
}

// draw places each character in its cell, so that the picture holds in any font.
func draw(screen *vt.SafeEmulator) string {
	var grounds, letters strings.Builder
	for y := range rows {
		style, positions, run := "", []string{}, ""
		flush := func() {
			if run != "" {
				fmt.Fprintf(&letters, "<text x=\"%s\" y=\"%d\" %s>%s</text>\n",
					strings.Join(positions, " "), (y+1)*cellHeight-5, style, html.EscapeString(run))
			}
			positions, run = nil, ""
		}
		for x := range columns {
			cell := screen.CellAt(x, y)
			if cell.Style.Bg != nil {
				fmt.Fprintf(&grounds, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`,
					x*cellWidth, y*cellHeight, cell.Width*cellWidth+1, cellHeight, hex(cell.Style.Bg))
			}
			if strings.TrimSpace(cell.Content) == "" {
				flush() // librsvg reads only the first position of a run
				continue
			}
			own := `fill="` + hex(cell.Style.Fg) + `"`
			if cell.Style.Attrs&uv.AttrBold != 0 {
				own += ` font-weight="bold"`
			}
			if own != style {
				flush()
			}
			style, positions, run = own, append(positions, strconv.Itoa(x*cellWidth)), run+cell.Content
		}
		flush()
	}
	const margin = 10
	width, height := columns*cellWidth+2*margin, rows*cellHeight+2*margin
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" `+
		`font-family="'DejaVu Sans Mono',Menlo,Consolas,monospace" font-size="15">
<rect width="100%%" height="100%%" rx="8" fill="#1c1c1c"/><g transform="translate(%d %[3]d)">
%s
%s</g></svg>
`, width, height, margin, grounds.String(), letters.String())
}

func hex(c color.Color) string {
	if c == nil {
		return "#d0d0d0"
	}
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}
