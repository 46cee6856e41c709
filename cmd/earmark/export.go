package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/earmark/earmark/internal/session"
	"github.com/earmark/earmark/internal/transfer"
)

func exportCommand(c *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "export FOLDER -o FILE",
		Short: "Write a session's labels",
		Example: `  earmark export photos/ -o labels.csv
  earmark export photos/ -o gTruth.mat --format mat-groundtruth
  earmark export photos/ -o counts.csv --format counts --include all`,
		Args: cobra.ExactArgs(1),
	}
	to, include := addDestination(command, transfer.Formats, "the `FILE` or folder to write"), "verified"
	command.Flags().Var(oneOf(&include, "verified", "all"), "include", "all adds edited and detected photos")
	command.RunE = c.action(func(ctx context.Context, args []string) error {
		format, err := to.choose()
		if err != nil {
			return err
		}
		state, err := readSession(ctx, args[0])
		if err != nil {
			return err
		}
		set, notes, err := transfer.Collect(state, include == "all")
		if c.warn(notes...); err != nil {
			return fmt.Errorf("%w, so nothing was written; --include all adds edited and detected photos", err)
		}
		return c.writeSet(ctx, set, format, to.path)
	})
	return command
}

// readSession reads a session, with photos that have changed since flagged.
func readSession(ctx context.Context, folder string) (*session.State, error) {
	s, err := session.Read(folder)
	if err != nil {
		return nil, err
	}
	defer s.Abandon()
	s.CheckPhotos(ctx, nil)
	return s.State(), ctx.Err()
}
