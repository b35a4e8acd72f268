package guard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/vetgate/vetgate/internal/gate/planner"
	"github.com/vetgate/vetgate/internal/live"
	"github.com/vetgate/vetgate/internal/live/sandbox"
	"github.com/vetgate/vetgate/internal/policy"
)

// findApproval returns the server's entry in the allowlist, or an empty one: that
// with its name, else that with its URL or with the package that it launches.
func (s Setup) findApproval() (*policy.Approval, error) {
	list := s.Vetter.Policy.Allowlist()
	if list == nil {
		return new(policy.Approval), nil
	}
	if found := cmp.Or(list.Service(s.Name), list.Remote(s.Server.URL)); found != nil {
		return found, nil
	}
	var exact, found []*policy.Approval
	for _, launched := range (planner.Reader{Getenv: s.Options.Getenv}).Launch(s.Name, s.Server.Argv, s.Server.Env).Installs {
		for _, approval := range list.Package(launched.Ecosystem, launched.Name) {
			found = append(found, approval)
			if approval.Version == launched.Version {
				exact = append(exact, approval)
			}
		}
	}
	if len(exact) > 0 {
		found = exact
	}
	if len(found) == 0 {
		return new(policy.Approval), nil
	}
	for _, other := range found[1:] {
		if !reflect.DeepEqual(other.Egress, found[0].Egress) {
			return nil, fmt.Errorf("the allowlist's entries %q and %q both fit this server, and differ in egress; choose one with --name", found[0].Service, other.Service)
		}
	}
	return found[0], nil
}

// limitEgress changes s.Server so that it reaches only the listed hosts, until stop is called.
func (s *Setup) limitEgress(ctx context.Context, egress *policy.Egress) (stop func(), err error) {
	if s.Server.URL != "" {
		// The client follows no redirect to another host, so this covers all its connections.
		address, err := live.ParseURL(s.Server.URL)
		if err == nil && !egress.Allows(address.Hostname()) {
			err = fmt.Errorf("its host %q is not on its egress list; add it there, or leave the list out", address.Hostname())
		}
		return func() {}, err
	}
	rules := sandbox.Rules{Egress: egress, ReadOnly: []string{s.PolicyPath, s.LockPath}, Note: s.Log.Note}
	launch, err := sandbox.Confine(ctx, s.Server.Argv, s.Server.Env, rules)
	if errors.Is(err, sandbox.ErrUnenforceable) {
		if !s.Vetter.Policy.Guard().AcceptProxyVariables {
			return nil, fmt.Errorf("%w; to rely on proxy variables, which a server can ignore, put \"guard: {accept_proxy_variables: true}\" in the policy", err)
		}
		s.Log.Note(fmt.Sprintf("only proxy variables hold %q, which it can ignore, since %v", s.Name, err))
		launch, err = sandbox.Advise(ctx, s.Server.Argv, s.Server.Env, rules)
	}
	s.Server.Argv, s.Server.Env, s.Options.Files = launch.Argv, launch.Env, launch.Files
	return launch.Close, err
}
