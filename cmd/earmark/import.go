package main

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/earmark/earmark/annotation/formats"
	"github.com/earmark/earmark/internal/session"
	"github.com/earmark/earmark/internal/transfer"
)

func importCommand(c *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "import FOLDER FILE",
		Short: "Bring labels into a folder's session",
		Long: "A person's labels come in as verified; scored boxes and challenge submissions come in as a run.\n" +
			"The import is one step, which the window can undo.",
		Example: `  earmark import photos/ labels.csv
  earmark import photos/ gTruth.mat --empty verified --not-counted weed
  earmark import photos/ yolo/ --replace`,
		Args: cobra.ExactArgs(2),
	}
	labels := addReadingFlags(command)
	replace := command.Flags().Bool("replace", false, "overwrite photos on which a person has made different boxes")
	command.RunE = c.action(func(_ context.Context, args []string) error {
		set, err := formats.Read(args[1])
		if err != nil {
			return err
		}
		s, err := session.Open(args[0])
		if err != nil {
			return err
		}
		defer s.Abandon()
		plan, err := transfer.PlanImport(s.State(), filepath.Base(args[1]), set, labels.reading())
		if err != nil {
			return fmt.Errorf("cannot import %s: %w", args[1], err)
		}
		if c.warn(plan.Apply(s, *replace)...); len(plan.Conflicts) > 0 && !*replace {
			c.warn("use --replace to overwrite them")
		}
		if err := s.Flush(); err != nil {
			return err
		}
		c.say("%s held %s", args[1], plan.Summary())
		return nil
	})
	return command
}
