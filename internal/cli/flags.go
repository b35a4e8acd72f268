package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/spf13/pflag"

	"github.com/vetgate/vetgate/internal/sys/reach"
)

// defineHosts defines a flag that may be repeated, or take a list with commas.
func (in *invocation) defineHosts(hosts *[]string, name, usage string) {
	in.flags.Func(name, usage, func(list string) error {
		for entry := range strings.SplitSeq(list, ",") {
			if err := reach.CheckHost(entry); err != nil {
				return err
			}
			*hosts = append(*hosts, entry)
		}
		return nil
	})
}

func (v *vetting) defineExclude() {
	v.flags.Func("exclude", "leave out the files that match `GLOB`, unless a bundle runs or names them; may be repeated", func(glob string) error {
		if strings.Trim(glob, "./") == "" || strings.HasPrefix(glob, "../") || !doublestar.ValidatePattern(glob) {
			return errors.New("it takes a glob on paths inside the target, such as tests or 'docs/**/*.md'")
		}
		v.vetter.Options.Exclude = append(v.vetter.Options.Exclude, glob)
		return nil
	})
}

// repeat returns the words that give another run those of the named flags that this one was given.
func (v *vetting) repeat(names ...string) (words []string) {
	v.flags.Visit(func(flag *pflag.Flag) {
		switch {
		case !slices.Contains(names, flag.Name):
		case flag.Name == "exclude":
			for _, glob := range v.vetter.Options.Exclude {
				words = append(words, "--exclude", glob)
			}
		case flag.Value.Type() != "bool":
			words = append(words, "--"+flag.Name, flag.Value.String())
		case flag.Value.String() == "true":
			words = append(words, "--"+flag.Name)
		}
	})
	return words
}
