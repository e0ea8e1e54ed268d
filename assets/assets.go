// Package assets embeds memtend's data: word lists, secret rules, interface
// strings, demo data and the manual.
package assets

import "embed"

// FS holds every folder of assets.
//
//go:embed capture demo docs/*.md lang prompts search secrets words config.toml
var FS embed.FS
