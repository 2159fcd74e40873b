package compat_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

var (
	commandInHelp = regexp.MustCompile(`(?m)^  (?:[a-z-]+ )?([a-z][a-z-]+) {2,}[A-Z]`)
	flagInHelp    = regexp.MustCompile(`(?m)^  (?:-\w, |    )?(--[a-z\[][a-z\]-]+)`)
)

func TestEveryReleasedFlagIsStillTaken(t *testing.T) {
	t.Parallel()
	checkBaseline(t, "flags.txt", flagsOf(t))
}

func flagsOf(t *testing.T, command ...string) (lines []string) {
	help := rig.Command(t, nil, append(slices.Clone(command), "--help")...).Stdout
	for _, match := range flagInHelp.FindAllStringSubmatch(help, -1) {
		lines = append(lines, strings.Join(slices.Concat([]string{"hookferry"}, command, match[1:]), " "))
	}
	for _, match := range commandInHelp.FindAllStringSubmatch(help, -1) {
		lines = append(lines, flagsOf(t, slices.Concat(command, match[1:])...)...)
	}
	return lines
}

// A database that has already applied a migration would never get the edit.
func TestReleasedMigrationsAreNeverEdited(t *testing.T) {
	const folder = root + "/services/internal/storage/sqldb/migrations/"
	files, err := fs.Glob(os.DirFS(folder), "*/*.sql")
	require.NoError(t, err)
	var lines []string
	for _, file := range files {
		lines = append(lines, fmt.Sprintf("%s %x", file, sha256.Sum256(read(t, folder+file))))
	}
	checkBaseline(t, "migrations.txt", lines)
}
