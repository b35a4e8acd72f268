package gitrepo

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/vetgate/vetgate/scan/text"
)

// An Address names a repository, and optionally a ref and a folder in it. Its
// URL may hold credentials, so print it only through String.
type Address struct {
	URL, Ref, Subfolder string
	// browsed means that Ref is the REF/SUBFOLDER of a browser URL, which only
	// the repository's own refs can split.
	browsed bool
	// ShowsFile is set for the page of a file, which stands for the bundle that holds it.
	ShowsFile bool
}

var (
	schemes    = []string{"https", "http", "ssh", "git", "file"}
	pages      = []string{"tree", "blob", "raw", "blame", "commit"}
	scpLike    = text.Lazy(`^[\w.-]+@(?:[\w.-]+|\[[0-9A-Fa-f:]+\]):`)
	repository = text.Lazy(`^\w[\w-]*/[\w.-]*\w[\w.-]*$`)
	badRef     = text.Lazy(`^[-+/.]|[\s~^:?*\[\\]|\.\.|@\{|//|/\.|[/.]$`)
	userinfo   = text.Lazy(`(?i)([a-z]+://)\S*@`)
	query      = text.Lazy(`(://[^\s?]*)\?[^\s']*`)
)

// Parse reads a git URL, git@HOST:PATH or github:OWNER/NAME, followed by #REF,
// #REF:SUBFOLDER or #:SUBFOLDER, or else a forge's page of a folder or a file.
// It reports ok false if s is no git address, and ok true with an error if s is
// a faulty one.
func Parse(s string) (a Address, ok bool, err error) {
	location, fragment, _ := strings.Cut(s, "#")
	location = strings.TrimPrefix(location, "git+")
	if name, short := strings.CutPrefix(location, "github:"); short {
		if !repository().MatchString(name) {
			return Address{}, true, errors.New("write a GitHub repository as github:OWNER/NAME")
		}
		location = "https://github.com/" + strings.TrimSuffix(name, ".git") + ".git"
	}
	if scheme, rest, found := strings.Cut(location, "://"); found && slices.Contains(schemes, strings.ToLower(scheme)) {
		location = strings.ToLower(scheme) + "://" + rest
	} else if !scpLike().MatchString(location) {
		return Address{}, false, nil
	}
	if a, err = fromPage(location); err != nil {
		return Address{}, true, err
	}
	// The fragment of a page is an anchor, such as #readme.
	if a.Ref == "" {
		a.Ref, a.Subfolder, _ = strings.Cut(fragment, ":")
		a.Subfolder = strings.Trim(strings.TrimPrefix(a.Subfolder, "./"), "/")
	}
	if err := a.check(); err != nil {
		return Address{}, true, err
	}
	return a, true, nil
}

// fromPage splits the URL of a page into its repository and what the page
// shows. Any other location is the repository itself.
func fromPage(location string) (Address, error) {
	u, _ := url.Parse(location)
	if u == nil || !strings.HasPrefix(u.Scheme, "http") {
		return Address{URL: location}, nil
	}
	parts := strings.Split(strings.Trim(u.Path, "/"), "/")
	var page []string
	if dash := slices.Index(parts, "-"); dash >= 2 {
		parts, page = parts[:dash], parts[dash+1:]
	} else if len(parts) > 3 && slices.Contains(pages, parts[2]) {
		parts, page = parts[:2], parts[2:]
	} else {
		return Address{URL: location}, nil
	}
	if len(page) < 2 || !slices.Contains(pages, page[0]) {
		return Address{}, errors.New("the URL shows no folder or file of a repository; pass one with /tree/REF/FOLDER")
	}
	root := url.URL{Scheme: u.Scheme, User: u.User, Host: u.Host, Path: "/" + strings.Join(parts, "/")}
	return Address{URL: root.String(), Ref: strings.Join(page[1:], "/"), browsed: len(page) > 2, ShowsFile: len(page) > 2 && page[0] != "tree"}, nil
}

// check refuses whatever git or ssh could take for an option, a refspec or a helper.
func (a Address) check() error {
	ref := a.Ref
	if a.browsed {
		ref, _, _ = strings.Cut(ref, "/")
	}
	switch {
	case strings.ContainsFunc(a.URL+a.Ref+a.Subfolder, unicode.IsControl):
		return errors.New("the git address holds a control character")
	case badRef().MatchString(ref) || a.browsed && !fs.ValidPath(a.Ref):
		return fmt.Errorf("%q is not the name of a branch, a tag or a commit", a.Ref)
	case a.Subfolder != "" && !fs.ValidPath(a.Subfolder):
		return fmt.Errorf("subfolder %q is not a plain path inside the repository", a.Subfolder)
	}
	var user, host, path string
	if prefix := scpLike().FindString(a.URL); prefix != "" {
		user, host, _ = strings.Cut(prefix, "@")
		path = a.URL[len(prefix):]
	} else if u, err := url.Parse(a.URL); err == nil && slices.Contains(schemes, u.Scheme) && strings.HasPrefix(a.URL, u.Scheme+"://") {
		user, host, path = u.User.Username(), u.Host, u.Path
	} else {
		// The URL is left out, since there is no telling where its credentials lie.
		return errors.New("the git address is not a valid URL; percent-encode any special characters")
	}
	switch {
	case strings.Trim(path, "/") == "" || host == "" && a.scheme() != "file":
		return fmt.Errorf("%q names no repository", a)
	case strings.HasPrefix(user, "-") || strings.HasPrefix(host, "-") || strings.HasPrefix(path, "-"):
		return fmt.Errorf("%q has a user, a host or a path that starts with a dash", a)
	}
	return nil
}

func (a Address) scheme() string { return a.Location().Scheme }

// IsHTTP reports whether the repository is reached over http or https.
func (a Address) IsHTTP() bool { return a.scheme() == "https" || a.scheme() == "http" }

// At returns the address of a path from the commit's root, which is "." for the root itself.
func (a Address) At(name string) Address {
	if a.Subfolder = name; name == "." {
		a.Subfolder = ""
	}
	return a
}

// filePages is where each forge that has them keeps the pages of a commit's files.
var filePages = map[string]string{"github.com": "blob", "gitlab.com": "-/blob"}

// Permalink is the page of a path in a commit of the repository, or "" if its host is not known to have one.
func (a Address) Permalink(commit, name string) string {
	u := a.Location()
	host := strings.ToLower(u.Host)
	if filePages[host] == "" {
		return ""
	}
	return (&url.URL{Scheme: "https", Host: host, Path: path.Join(strings.TrimSuffix(path.Clean(u.Path), ".git"), filePages[host], commit, name)}).String()
}

// Location is where the repository is, as a URL even if it was written as git@HOST:PATH.
func (a Address) Location() *url.URL {
	if prefix := scpLike().FindString(a.URL); prefix != "" {
		user, host, _ := strings.Cut(strings.TrimSuffix(prefix, ":"), "@")
		return &url.URL{Scheme: "ssh", User: url.User(user), Host: host, Path: "/" + strings.TrimPrefix(a.URL[len(prefix):], "/")}
	}
	u, _ := url.Parse(a.URL)
	return cmp.Or(u, new(url.URL))
}

// String is the address without credentials or a query, in a form that Parse reads.
func (a Address) String() string {
	s := a.URL
	if u, err := url.Parse(s); err == nil {
		name := u.User.Username()
		u.User, u.RawQuery = nil, ""
		// Over HTTP the name is often the token.
		if u.Scheme == "ssh" && name != "" {
			u.User = url.User(name)
		}
		s = u.String()
	} else {
		s = hideCredentials(s)
	}
	page := "/tree/"
	if a.ShowsFile {
		page = "/blob/"
	}
	switch {
	case a.browsed && strings.Contains(s, "://github."):
		return s + page + a.Ref
	case a.browsed:
		return s + "/-" + page + a.Ref
	case a.Subfolder != "":
		return s + "#" + a.Ref + ":" + a.Subfolder
	case a.Ref != "":
		return s + "#" + a.Ref
	}
	return s
}

// hideCredentials drops the user and the query from each URL in s.
func hideCredentials(s string) string {
	return query().ReplaceAllString(userinfo().ReplaceAllString(s, "$1"), "$1")
}
