package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/earmark/earmark/internal/backup"
	"github.com/earmark/earmark/storage"
)

func restoreCommand(c *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "restore FOLDER",
		Short: "Put a session's latest backup in place of its database",
		Long:  "The database that is there is renamed, not deleted.",
		Example: `  earmark restore photos/ --list
  earmark restore photos/`,
		Args: cobra.ExactArgs(1),
	}
	list := command.Flags().Bool("list", false, "only print the backups, the latest first")
	command.RunE = c.action(func(_ context.Context, args []string) error {
		backups := backup.List(args[0])
		if len(backups) == 0 {
			return errors.New("this computer has no backup of a session in that folder; move " + storage.FileName + " away to start again")
		}
		if *list {
			for _, b := range backups {
				fmt.Fprintln(c.out, b.Path)
			}
			return nil
		}
		aside, err := backup.Restore(args[0], &backups[0])
		if err != nil {
			return fmt.Errorf("cannot restore %s: %w", args[0], err)
		}
		if c.say("restored the backup of %s", backups[0].When()); aside != "" {
			c.say("the database that was there is now %s", aside)
		}
		return nil
	})
	return command
}
