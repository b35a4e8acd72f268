package lock

import "github.com/vetgate/vetgate/scan/fact"

// ForLaunch returns the pin, if any, in the form in which [LaunchOf] gives the entry.
func (s *Server) ForLaunch(fact.Server) *Server { return s }

// ForCatalog returns the pin, if any, in the form in which [Secrets.Record] gives the catalog.
func (s *Server) ForCatalog(Secrets, *fact.Catalog) *Server { return s }
