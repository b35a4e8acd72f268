package policy

import "go.yaml.in/yaml/v3"

// Guard holds the guard's settings.
type Guard struct {
	// AcceptProxyVariables lets a server start where its egress cannot be
	// enforced, with proxy variables that it is free to ignore.
	AcceptProxyVariables bool
}

func (r *reader) guard(n *yaml.Node) Guard {
	fields := r.fields(n, "guard", "accept_proxy_variables")
	return Guard{AcceptProxyVariables: r.choice(fields["accept_proxy_variables"], "accept_proxy_variables", "false", "true") == "true"}
}
