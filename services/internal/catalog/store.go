package catalog

import "github.com/hookferry/hookferry/services/internal/store"

// Store is the database that the catalogue reads.
func (c *Catalog) Store() *store.Store { return c.store }
