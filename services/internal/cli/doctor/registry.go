package doctor

import "context"

func (c Config) checkRegistry(ctx context.Context, out *collector) {
	if c.Registry == nil {
		return
	}
	if err := c.Registry.Open(); err != nil {
		out.add(Fault, err.Error(), "give fanout the files and variables that schema_registry names; where fanout does not run, name the services to check, as in doctor api")
	} else if err := c.step(ctx, c.Registry.Check); err != nil {
		out.add(Fault, err.Error(), "check schema_registry in the config file, and that the registry is up; its sources wait meanwhile")
	} else {
		out.ok("the schema registry at %s answers", c.Registry.URL())
	}
}
