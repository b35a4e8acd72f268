package catalog

import (
	"cmp"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/text"
)

// Kind is where an entry's files are.
type Kind uint8

// The kinds, each with the form of its address.
const (
	Unfetchable Kind = iota // none
	Folder                  // a slash path that stays inside the marketplace's root
	Repository              // URL[#[REF][:FOLDER]], never of a local path
	Package                 // npm:NAME[@VERSION] or pypi:NAME[==VERSION]
	Archive                 // an http or https URL
)

// A Source says how to fetch an entry. Its host is a stranger's choice, and is not checked here.
type Source struct {
	Kind    Kind
	Address string
	// Pinned is set when it can only ever mean the same bytes.
	Pinned bool
	// SHA256 is an archive's digest in hex, and Registry a package's registry, if the entry names one.
	SHA256, Registry string
	// Problem says why it is Unfetchable.
	Problem string
}

var (
	ownerAndName = text.Lazy(`^\w[\w-]*/[\w.-]*\w[\w.-]*$`)
	remoteGit    = text.Lazy(`^(?i:(?:git\+)?(?:https?|ssh|git)://)|^[\w.-]+@[\w.-]+:`)
	// webPage matches the page of a folder, from which a scan would take another ref than the entry's.
	webPage  = text.Lazy(`(?i)^(?:git\+)?https?://[^/]+(?:/.*/-/|/+[^/]+/[^/]+/(?:tree|blob|raw|blame|commit)/.)`)
	commitID = text.Lazy(`^(?:[0-9a-f]{40}|[0-9a-f]{64})$`)
)

func unfetchable(format string, args ...any) Source {
	return Source{Problem: fmt.Sprintf(format, args...)}
}

// PluginSource reads the "source" of a plugin, or of a marketplace in a client's settings.
// pluginRoot is the folder that the marketplace puts before a bare name.
func PluginSource(source *document.Value, pluginRoot string) Source {
	field := func(keys ...string) string { return source.First(keys...).String() }
	switch kind, written := field("source", "type"), source.String(); {
	case remoteGit().MatchString(written) || strings.HasPrefix(written, "github:"):
		return repository(strings.TrimPrefix(written, "github:"), "", "", "")
	case written != "":
		return folder(written, pluginRoot)
	case kind == "github":
		return repository(field("repo"), field("sha"), field("ref"), field("path"))
	case kind == "url" || kind == "git" || kind == "git-subdir":
		return repository(field("url"), field("sha"), field("ref"), field("path"))
	case kind == "npm":
		return registryPackage(fact.NPM, field("package"), field("version"), field("registry"))
	case kind == "archive":
		return archive(field("url"), field("sha256"))
	case kind == "command":
		return unfetchable("a command makes its files, on the user's machine")
	case (kind == "local" || kind == "") && field("path") != "" && field("repo", "url", "package") == "":
		return folder(field("path"), pluginRoot)
	case kind == "":
		return unfetchable("it names no source")
	default:
		return unfetchable("its source is of the unknown kind %q", kind)
	}
}

func folder(written, pluginRoot string) Source {
	if written != "." && !strings.HasPrefix(written, "./") && !path.IsAbs(written) {
		written = path.Join(pluginRoot, written)
	}
	inside, ok := plainPath(written)
	if !ok {
		return unfetchable("its source %q is no folder inside the marketplace", written)
	}
	return Source{Kind: Folder, Address: inside}
}

// plainPath refuses what leaves its root, on any system.
func plainPath(written string) (string, bool) {
	clean := path.Clean(written)
	return clean, fs.ValidPath(clean) && !strings.ContainsAny(clean, `\:`) && clean[0] != '~'
}

// repository prefers the commit to the ref, as the clients do.
func repository(location, commit, ref, subfolder string) Source {
	location, fragment, _ := strings.Cut(location, "#")
	if ownerAndName().MatchString(location) {
		location = "https://github.com/" + strings.TrimSuffix(location, ".git") + ".git"
	}
	commit, ref = strings.ToLower(commit), cmp.Or(ref, fragment)
	inside, isPlain := plainPath(subfolder)
	unescaped, _ := url.PathUnescape(location)
	switch {
	case !remoteGit().MatchString(location) || webPage().MatchString(unescaped):
		return unfetchable("its source %q is not the address of a remote repository", location)
	case commit != "" && !commitID().MatchString(commit):
		return unfetchable("its sha %q is not a full commit ID", commit)
	case !isPlain || strings.Contains(ref, ":"):
		return unfetchable("its path or ref is not a plain name inside the repository")
	}
	ref = cmp.Or(commit, ref)
	if inside != "." {
		location += "#" + ref + ":" + inside
	} else if ref != "" {
		location += "#" + ref
	}
	return Source{Kind: Repository, Address: location, Pinned: commitID().MatchString(ref)}
}

func registryPackage(ecosystem fact.Ecosystem, name, version, registry string) Source {
	if name == "" {
		return unfetchable("it names no package")
	}
	return Source{Kind: Package, Address: fact.Source(ecosystem, name, version), Pinned: packages.Named(ecosystem, name, version).Pinned, Registry: registry}
}

func archive(address, sha256 string) Source {
	if _, ok := text.ParseHTTP(address); !ok {
		return unfetchable("its archive %q is not at an http or https URL", address)
	}
	return Source{Kind: Archive, Address: address, Pinned: sha256 != "", SHA256: strings.ToLower(sha256)}
}

// serverSources reads a server.json in each of its spellings. Its "repository" is only a claim, which no client installs.
func serverSources(server *document.Value) (sources []Source) {
	for p := range server.Get("packages").Items() {
		field := func(keys ...string) string { return p.First(keys...).String() }
		switch kind, name := fact.Ecosystem(field("registryType", "registry_type", "registry_name")), field("identifier", "name"); kind {
		case fact.NPM, fact.PyPI:
			sources = append(sources, registryPackage(kind, name, field("version"), field("registryBaseUrl", "registry_base_url")))
		case "mcpb":
			sources = append(sources, archive(name, field("fileSha256", "file_sha256")))
		default:
			sources = append(sources, unfetchable("its package %q is of the type %q, which is not downloaded", name, kind))
		}
	}
	if sources == nil {
		return []Source{unfetchable("it has no package, so its code runs only on its own server")}
	}
	return sources
}
