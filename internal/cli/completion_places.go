package cli

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/vetgate/vetgate/internal/client/hooksettings"
	"github.com/vetgate/vetgate/rules"
)

// A place is a point on a command line, and what may be typed there.
type place struct {
	// Key is the words that lead to it: "vetgate hook install" for an argument,
	// "vetgate scan -" for a flag, and "vetgate scan --format" for a flag's value.
	Key   string
	Words []offer
	// Paths is "files", "folders" or empty.
	Paths string
}

type offer struct{ Word, Help string }

func offers(words ...string) (all []offer) {
	for _, word := range words {
		all = append(all, offer{Word: word})
	}
	return all
}

func completionPlaces(in *invocation) []place {
	var places []place
	var names []offer
	for _, c := range listedCommands() {
		names = append(names, offer{c.name, c.summary})
		blank := &invocation{Streams: in.Streams, getenv: in.getenv}
		c.defineFlags(blank)
		key := "vetgate " + c.name
		places = slices.Concat(places, argumentPlaces(key, c), flagPlaces(key, blank.flags))
	}
	return append(places,
		place{Key: "vetgate", Words: append(slices.Clone(names), offer{"help", "Show a command's help"})},
		place{Key: "vetgate -", Words: []offer{{"--help", "list the commands"}, {"--version", "print the version"}}},
		place{Key: "vetgate help", Words: names},
	)
}

func argumentPlaces(key string, c command) []place {
	_, arguments, _ := strings.Cut(c.usage, " ")
	switch {
	case c.name == "hook":
		var clients []offer
		for _, client := range hooksettings.Clients() {
			clients = append(clients, offer{client.Name, client.Title})
		}
		return installPlaces(key, place{Words: clients}, "status")
	case c.name == "guard":
		return installPlaces(key, place{Paths: "files"})
	case arguments == "RULE":
		var ids []offer
		for _, rule := range rules.All() {
			ids = append(ids, offer{rule.ID, rule.Title})
		}
		return []place{{Key: key, Words: ids}}
	case arguments == "SHELL":
		return []place{{Key: key, Words: offers(slices.Sorted(maps.Keys(shellQuoters()))...)}}
	case arguments == "" || arguments == `"COMMAND"`:
		return []place{{Key: key}}
	}
	return []place{{Key: key, Paths: "files"}}
}

// installPlaces are for a command with the subcommands install, uninstall and others, which all take object.
func installPlaces(key string, object place, others ...string) []place {
	places := []place{{Key: key, Words: offers(append([]string{"install", "uninstall"}, others...)...)}}
	for _, verb := range places[0].Words {
		object.Key = key + " " + verb.Word
		places = append(places, object)
	}
	return places
}

// flagPlaces lists a command's flags, and has a place for each that takes a value.
// The flag's help says what that is: a path, by the value's name, or one of
// the words that follow a colon, as in "the list's `FORMAT`: terminal or json".
func flagPlaces(key string, flags *pflag.FlagSet) []place {
	choices := regexp.MustCompile(`: ((?:[a-z-]+, )*[a-z-]+ or [a-z-]+)(?:;|$)`)
	var names []offer
	var places []place
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden {
			return
		}
		valueName, help := pflag.UnquoteUsage(flag)
		names = append(names, offer{"--" + flag.Name, help})
		if flag.NoOptDefVal != "" {
			return
		}
		value := place{Key: key + " --" + flag.Name}
		switch valueName {
		case "FILE", "REPORT", "TARGET", "CONFIG":
			value.Paths = "files"
		case "FOLDER":
			value.Paths = "folders"
		}
		if match := choices.FindStringSubmatch(help); match != nil {
			value.Words = offers(strings.Split(strings.Replace(match[1], " or ", ", ", 1), ", ")...)
		}
		places = append(places, value)
		if flag.Shorthand != "" {
			value.Key = key + " -" + flag.Shorthand
			places = append(places, value)
		}
	})
	return append(places, place{Key: key + " -", Words: append(names, offer{"--help", "show this command's help"})})
}
