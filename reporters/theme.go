package reporters

import (
	"io"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"github.com/vetgate/vetgate/scan/finding"
)

// The terminal's own palette, which its user has matched to its background.
// An adaptive colour would query the terminal, and stall on one that is silent.
const (
	black       = lipgloss.Color("0")
	red         = lipgloss.Color("1")
	green       = lipgloss.Color("2")
	yellow      = lipgloss.Color("3")
	magenta     = lipgloss.Color("5")
	cyan        = lipgloss.Color("6")
	brightWhite = lipgloss.Color("15")
)

// A style dresses text that has no line break.
type style func(...string) string

func dressed(texts []string, dress style) []string {
	return mapped(texts, func(s string) string { return dress(s) })
}

// A theme is every style in use. Colour never carries a meaning alone.
type theme struct {
	plain, strong, faint, link, fix style

	grades   [finding.Critical + 1]style
	verdicts map[finding.Verdict]style
	badges   map[finding.Verdict]style
}

func newTheme(color bool) theme {
	profile, padding := termenv.Ascii, 0
	if color {
		profile, padding = termenv.ANSI, 1
	}
	renderer := lipgloss.NewRenderer(io.Discard, termenv.WithProfile(profile))
	renderer.SetColorProfile(profile)

	var (
		plain = renderer.NewStyle()
		bold  = plain.Bold(true)
		badge = plain.Padding(0, padding)
	)
	return theme{
		plain:  plain.Render,
		strong: bold.Render,
		faint:  plain.Faint(true).Render,
		link:   plain.Foreground(cyan).Render,
		fix:    bold.Foreground(green).Render,
		grades: [...]style{
			finding.Info:     plain.Faint(true).Render,
			finding.Low:      plain.Foreground(cyan).Render,
			finding.Medium:   bold.Foreground(yellow).Render,
			finding.High:     bold.Foreground(magenta).Render,
			finding.Critical: bold.Foreground(red).Render,
		},
		verdicts: map[finding.Verdict]style{
			finding.Vetted:       bold.Foreground(green).Render,
			finding.Review:       bold.Foreground(yellow).Render,
			finding.DoNotInstall: bold.Foreground(red).Render,
		},
		badges: map[finding.Verdict]style{
			finding.Vetted:       badge.Foreground(black).Background(green).Render,
			finding.Review:       badge.Foreground(black).Background(yellow).Render,
			finding.DoNotInstall: badge.Foreground(brightWhite).Background(red).Bold(true).Render,
		},
	}
}
