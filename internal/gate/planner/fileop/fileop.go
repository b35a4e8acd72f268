// Package fileop tells from a command's words what it does to the files that it names.
package fileop

import (
	_ "embed"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/scan/table"
)

// A Role is what a command does to files. It is empty if none is known.
type Role string

// The roles.
const (
	Remove  Role = "remove"  // takes away or disables its operands, and all that is in them
	Mode    Role = "mode"    // sets their permissions
	Owner   Role = "owner"   // hands them to another user
	Edit    Role = "edit"    // changes their text as its arguments say
	Rewrite Role = "rewrite" // changes their text in some other way
	Restore Role = "restore" // gives them the text that a repository has
	Copy    Role = "copy"    // see [Command.Transfers]
	Move    Role = "move"    // also takes the sources away
	Link    Role = "link"    // gives the sources a second name
	Find    Role = "find"    // acts on what it finds
	Place   Role = "place"   // puts files where it is told, in a way that is not followed
	Look    Role = "look"    // reads, packs or formats them, and brings no others
)

// A Command is a program and its arguments.
type Command struct {
	Role Role
	// Name has the verb of a program such as git joined on, as in "git-mv". Args follow that.
	Name string
	Args []string
	// Folders are those that it enters first, in turn, and Tree is the one that git is told to work on.
	Folders []string
	Tree    string
}

//go:embed programs.txt
var programsText string

// sections holds the rows of each section by the programs that they are for.
var sections = sync.OnceValue(func() map[string]map[string][][]string {
	all := map[string]map[string][][]string{}
	for section, column := range map[string]int{"roles": 1, "verbed": 0, "valued": 0, "destinations": 0, "parameters": 0} {
		all[section] = map[string][][]string{}
		for _, row := range table.Parse(programsText).Rows(section) {
			for name := range strings.SplitSeq(row[column], "|") {
				all[section][name] = append(all[section][name], row)
			}
		}
	}
	return all
})

// wordsFor returns the rest of the row of a section that a name opens.
func wordsFor(section, name string) []string {
	if rows := sections()[section][name]; rows != nil {
		return rows[0][1:]
	}
	return nil
}

// Parse takes a program's name as shell.ProgramName gives it.
func Parse(name string, args []string) Command {
	c := Command{Name: name, Args: args}
	for valued := wordsFor("verbed", name); valued != nil && len(c.Args) > 0 && c.Name == name; c.Args = c.Args[1:] {
		option, value, isJoined := strings.Cut(c.Args[0], "=")
		if slices.Contains(valued, option) && !isJoined && len(c.Args) > 1 {
			c.Args, value = c.Args[1:], c.Args[1]
		}
		switch {
		case option == "-C":
			c.Folders = append(c.Folders, value)
		case option == "--work-tree":
			c.Tree = value
		case !strings.HasPrefix(option, "-"):
			c.Name += "-" + option
		}
	}
	rows := sections()["roles"][c.Name]
	if i := slices.IndexFunc(rows, func(row []string) bool { return c.meets(row[2:]) }); i >= 0 {
		c.Role = Role(rows[i][0])
	}
	return c
}

func (c Command) meets(conditions []string) bool {
	var wants, has bool
	for _, glob := range conditions {
		if unwanted, ok := strings.CutPrefix(glob, "!"); !ok {
			wants, has = true, has || IsGiven(glob, c.Args)
		} else if IsGiven(unwanted, c.Args) {
			return false
		}
	}
	return wants == has
}

// IsGiven reports whether a glob matches any of the arguments. Its * matches slashes too.
func IsGiven(glob string, args []string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		matches, _ := path.Match(strings.ReplaceAll(glob, "/", "|"), strings.ReplaceAll(arg, "/", "|"))
		return matches
	})
}

// Operands returns the arguments that are no options.
func Operands(args []string) []string {
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "" || arg[0] == '-' })
}

// PathIn returns the path that an argument may name: itself, or the value of an option or a variable.
func PathIn(arg string) string {
	if name, value, isPair := strings.Cut(arg, "="); isPair && !strings.Contains(name, "/") {
		return value
	} else if strings.HasPrefix(arg, "--") {
		return ""
	} else if strings.HasPrefix(arg, "-") {
		return arg[min(2, len(arg)):]
	}
	return arg
}

// UnpacksInto returns the folder over which a command of the role Place spreads its files, if it is one that does.
func (c Command) UnpacksInto() (folder string, unpacks bool) {
	ways := wordsFor("destinations", c.Name)
	for _, way := range ways {
		if n, err := strconv.Atoi(way); err == nil && len(Operands(c.Args)) >= n {
			return Operands(c.Args)[n-1], true
		}
		for i, arg := range c.Args {
			if arg == way && way[0] == '-' && i+1 < len(c.Args) {
				return c.Args[i+1], true
			} else if strings.HasPrefix(arg, way) && way[0] == '-' {
				return PathIn(arg), true
			}
		}
	}
	return ".", ways != nil
}
