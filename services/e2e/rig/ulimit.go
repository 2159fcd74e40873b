package rig

import (
	"fmt"
	"os/exec"
)

// limitOpenFiles goes through a shell, since Go cannot set a limit for a child alone.
func (s *System) limitOpenFiles(command *exec.Cmd) {
	if s.OpenFiles > 0 {
		command.Path = "/bin/sh"
		command.Args = append([]string{"sh", "-c", fmt.Sprintf(`ulimit -n %d && exec "$0" "$@"`, s.OpenFiles)}, command.Args...)
	}
}
